// The side pane: filling it without losing the reader's place, and its width.

const SIDE_WIDTH = { least: 300, leftForTheRest: 380, step: 40 };
const SIDEWAYS_STEP = 80;

class Side {
  pane = byId("side");
  grip = byId("grip");
  built = null; // the article as it was built, before the reader unfolded anything in it

  constructor() {
    if (preferences.get("width")) this.setWidth(Number(preferences.get("width")));
    new ResizeObserver(() => this.markOverflowing()).observe(this.pane);
  }

  /** The tables and blocks of code, which scroll sideways. */
  get scrollers() {
    return [...this.pane.querySelectorAll(".scroller")];
  }

  get overflowing() {
    return this.scrollers.filter((each) => each.scrollWidth > each.clientWidth);
  }

  /** Shows an article about `subject`. One that did not change stays, with any selected text. */
  fill(article, subject) {
    const { pane } = this;
    const same = subject === this.subject;
    if (same && article.isEqualNode(this.built)) return;
    [this.built, this.subject] = [article.cloneNode(true), subject];
    const [top, lefts] = [pane.scrollTop, this.scrollers.map((each) => each.scrollLeft)];
    const focusedScroller = this.scrollers.indexOf(document.activeElement);
    const hadFocus = pane.contains(document.activeElement);
    if (same) keepUnfolded(pane, article);
    pane.replaceChildren(article);
    if (!same) this.makeRoomFor(pane.querySelector(".scroller:has(table)"));
    this.markOverflowing();
    pane.scrollTop = same ? top : 0;
    if (same) this.scrollers.forEach((each, at) => (each.scrollLeft = lefts[at] ?? 0));
    const focused = (same && this.scrollers[focusedScroller]) || pane;
    if (hadFocus) focused.focus({ preventScroll: true });
  }

  /** A table is read as a whole, so the pane grows to hold it, as far as the window allows. */
  makeRoomFor(table) {
    document.body.style.removeProperty("--side-for-table");
    const lacking = table ? table.scrollWidth - table.clientWidth : 0;
    if (lacking <= 0) return;
    document.body.style.setProperty("--side-for-table", `${this.pane.offsetWidth + lacking + 1}px`);
  }

  /** The Tab key stops at what has to be scrolled to be read. */
  markOverflowing() {
    const { overflowing } = this;
    for (const each of this.scrollers) each.tabIndex = overflowing.includes(each) ? 0 : -1;
    this.grip.ariaValueNow = this.pane.offsetWidth;
  }

  revealMatch() {
    const mark = this.pane.querySelector("mark");
    if (!mark) return;
    mark.closest("details")?.setAttribute("open", "");
    const [box, frame] = [mark, this.pane].map((each) => each.getBoundingClientRect());
    const headerBottom = this.pane.querySelector("header").getBoundingClientRect().bottom;
    const inView = box.top >= headerBottom && box.bottom <= frame.bottom;
    mark.scrollIntoView({ block: inView ? "nearest" : "center", inline: "center" });
  }

  scrollSideways(direction) {
    const focused = this.scrollers.filter((each) => each === document.activeElement);
    for (const each of focused.length ? focused : this.overflowing) {
      each.scrollBy(direction * SIDEWAYS_STEP, 0);
    }
  }

  setWidth(pixels) {
    const most = window.innerWidth - SIDE_WIDTH.leftForTheRest;
    const width = Math.round(Math.max(SIDE_WIDTH.least, Math.min(most, pixels)));
    document.body.style.setProperty("--side", `${width}px`);
    return width;
  }

  resize(pixels) {
    this.makeRoomFor(null);
    preferences.set("width", this.setWidth(pixels));
  }

  /** Lets the chosen entry cover the graph, or gives the room back. */
  toggleWide() {
    document.body.classList.toggle("wide");
  }
}
