// The part of the address after #. It names what is shown, for reloads, links and the Back button.

const address = {
  /** Any of workspace, session, near, entry, search, page and project. */
  read: () => Object.fromEntries(new URLSearchParams(location.hash.slice(1))),

  of: (parts) => `#${new URLSearchParams(Object.entries(parts).filter(([, value]) => value))}`,

  /** Adds a step that Back undoes. */
  push(parts, state = history.state) {
    if (address.of(parts) !== address.of(address.read())) address.write("pushState", parts, state);
  },

  replace(parts, state = history.state) {
    address.write("replaceState", parts, state);
  },

  write(method, parts, state) {
    try {
      history[method](state, "", address.of(parts));
    } catch {
      // Sandboxed previews forbid it, and Safari limits its rate. The page works without it.
    }
  },
};
