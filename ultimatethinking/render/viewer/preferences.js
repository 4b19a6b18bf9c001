// What the reader has set, which the browser keeps: the theme and the side pane's width.

const preferences = {
  get(name) {
    try {
      return localStorage.getItem(`ultimatethinking.${name}`);
    } catch {
      return null; // Sandboxed previews have no storage.
    }
  },

  set(name, value) {
    try {
      localStorage.setItem(`ultimatethinking.${name}`, value);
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
