// The stored sessions: asking the server about them, and links that open them.

const MOST_POLLED = 500; // the server lists no more than this each second
const NOT_CONNECTED = "Not connected. Run ultimatethinking view again and open its new address.";

/** The server's answer, or {notice} that says why there is none. */
async function ask(route, parameters = {}) {
  const query = new URLSearchParams(location.search); // which has the token
  for (const [name, value] of Object.entries(parameters)) if (value) query.set(name, value);
  try {
    const response = await fetch(`/${route}?${query}`);
    return response.ok ? await response.json() : { notice: await response.text() };
  } catch {
    return { notice: NOT_CONNECTED };
  }
}

const keyOf = (session) => (session ? JSON.stringify([session.workspace, session.id]) : null);
const partsOf = ({ workspace, id }) => ({ workspace, session: id });
const titleOf = (session) => session.title ?? "Empty session";
/** Changes whenever a session is written to. */
const stampOf = (session) => `${session.updatedAt} ${session.thoughts}`;

/** For each path, the shortest end of it that no other has: `api`, or `shop/api` and `blog/api`. */
function shortNames(paths) {
  const endsOf = (path) => [...path.matchAll(/[^\\/]+/g)].map(({ index }) => path.slice(index));
  const distinct = [...new Set(paths)];
  const uses = new Map();
  for (const end of distinct.flatMap(endsOf)) uses.set(end, (uses.get(end) ?? 0) + 1);
  const shortest = (path) => endsOf(path).findLast((end) => uses.get(end) === 1) ?? path;
  return new Map(distinct.map((path) => [path, shortest(path)]));
}

function sessionLink(session, folder, { current = false, pattern } = {}) {
  const facts = [
    counted(session.thoughts, "thought"),
    session.unfinished && "unfinished",
    when(session.updatedAt),
  ];
  return el(
    "a.session",
    { href: address.of(partsOf(session)), "aria-current": current },
    el("b", marked(titleOf(session), pattern)),
    el("small.muted", facts.filter(Boolean).join(" · ")),
    el(
      "small.muted.folder",
      { title: printable(session.workspace) },
      marked(folder ? `${session.id} in ${folder}` : `session ${session.id}`, pattern),
    ),
  );
}

/** The list under the Sessions button. It is drawn only while it is open. */
class SessionMenu {
  menu = byId("sessions");
  list = new KeyedList(byId("session-list"));
  sessions = [];

  constructor() {
    this.menu.addEventListener("toggle", () => this.draw());
    document.addEventListener("keydown", ({ key }) => key === "Escape" && this.close());
    document.addEventListener("click", ({ target }) => {
      if (!target.closest("#sessions summary")) this.close();
    });
  }

  show(sessions, shown) {
    [this.sessions, this.shown] = [sessions, shown];
    const more = sessions.length >= MOST_POLLED ? "+" : "";
    byId("session-count").textContent = `${sessions.length}${more}`;
    this.draw();
  }

  draw() {
    if (!this.menu.open) return;
    const folders = shortNames(this.sessions.map((session) => session.workspace));
    const keyed = (session) => {
      const [folder, current] = [
        folders.get(session.workspace),
        keyOf(session) === keyOf(this.shown),
      ];
      const build = () => sessionLink(session, folder, { current });
      return { key: keyOf(session), signature: asText([session, folder, current]), build };
    };
    this.list.update(this.sessions.map(keyed));
  }

  close() {
    if (this.menu.contains(document.activeElement)) this.menu.firstElementChild.focus();
    this.menu.open = false;
  }
}
