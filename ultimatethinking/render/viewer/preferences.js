// What the reader has set, which the browser keeps: the theme and the side pane's width.

const YEAR_SECONDS = 365 * 24 * 60 * 60;

// Local storage belongs to one port, and `view` takes a new port at each start. Cookies do not.
const cookies = {
  getItem: (name) => new URLSearchParams(document.cookie.replaceAll("; ", "&")).get(name),
  setItem(name, value) {
    document.cookie = `${name}=${value}; max-age=${YEAR_SECONDS}; samesite=strict`;
  },
};

const preferences = {
  /** An exported page, which has its data in it, is a file, and a file can set no cookie. */
  get storage() {
    return byId("data") ? localStorage : cookies;
  },

  get(name) {
    try {
      return preferences.storage.getItem(`ultimatethinking.${name}`);
    } catch {
      return null; // Sandboxed previews have no storage.
    }
  },

  set(name, value) {
    try {
      preferences.storage.setItem(`ultimatethinking.${name}`, value);
    } catch {
      // The setting then lasts until the page is closed.
    }
  },
};

function switchTheme() {
  const { dataset } = document.documentElement;
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset.theme = (dataset.theme ?? preferred) === "dark" ? "light" : "dark";
  preferences.set("theme", dataset.theme);
}

if (preferences.get("theme")) document.documentElement.dataset.theme = preferences.get("theme");
