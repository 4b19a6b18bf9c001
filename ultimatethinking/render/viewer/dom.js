// Building elements. A session's words enter the page only here, and only as text nodes.

const byId = (id) => document.getElementById(id);

// Control characters but tab and newline, and the marks that reorder text on screen.
const UNPRINTABLE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

function printable(text) {
  return text.replaceAll("\r\n", "\n").replace(UNPRINTABLE, (character) => {
    const code = character.charCodeAt(0).toString(16);
    return code.length > 2 ? `\\u${code}` : `\\x${code.padStart(2, "0")}`;
  });
}

/** Any value of imported data as text. String() throws on an object with a `toString` key. */
function asText(value) {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
}

/** el("p.note.muted", {title}, ...children). Children nest, and false, null and "" are skipped. */
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  if (children[0]?.constructor === Object) {
    for (const [name, value] of Object.entries(children.shift())) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child instanceof Node) element.append(child);
    else if (child || child === 0) element.append(printable(asText(child)));
  }
  return element;
}

/** The text, with each match of a search pattern marked. */
function marked(text, pattern) {
  if (!pattern) return text;
  return text
    .normalize()
    .split(pattern)
    .map((part, at) => (at % 2 ? el("mark", part) : part));
}

function counted(count, noun, plural = `${noun}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

/** "A, B, and C". */
const inWords = (names) => new Intl.ListFormat("en").format(names.map(asText));

const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });
const CALENDAR = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function when(timestamp, format = CALENDAR) {
  const date = new Date(timestamp);
  return Number.isNaN(date.getTime()) ? "" : format.format(date);
}

/**
 * Keeps one child for each key, and builds it again only when its signature changes, so that an
 * update does not take an element from under the pointer or the focus.
 */
class KeyedList {
  constructor(parent) {
    this.parent = parent;
    this.children = new Map();
  }

  get(key) {
    return this.children.get(key)?.element;
  }

  /** `wanted` holds {key, signature, build}, in order. */
  update(wanted) {
    const focused = [...this.children].find(
      ([, { element }]) => element === document.activeElement,
    );
    const next = new Map();
    for (const { key, signature, build } of wanted) {
      const old = this.children.get(key);
      next.set(key, old?.signature === signature ? old : { signature, element: build() });
    }
    for (const [key, old] of this.children) if (next.get(key) !== old) old.element.remove();
    let place = this.parent.firstChild;
    for (const { element } of next.values()) {
      if (element === place) place = place.nextSibling;
      else this.parent.insertBefore(element, place);
    }
    this.children = next;
    if (focused) this.get(focused[0])?.focus({ preventScroll: true });
  }
}

/** Notes what the reader is looking at. After a change, `restore` scrolls it back to its place. */
function placeIn(scroller, list, chosenId) {
  const frame = scroller.getBoundingClientRect();
  const boxOf = (key) => list.get(key)?.getBoundingClientRect();
  const inView = (box) => box?.height > 0 && box.bottom > frame.top && box.top < frame.bottom;
  const anchor = [chosenId, ...list.children.keys()].find((key) => inView(boxOf(key)));
  const before = boxOf(anchor);
  const belowView = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight;
  return {
    atEnd: Boolean(before) && belowView < 8,
    restore() {
      const after = boxOf(anchor);
      if (after?.height) scroller.scrollBy(after.left - before.left, after.top - before.top);
    },
  };
}
