// What the page is showing: a session, a chosen entry and a search. It keeps the panes in step.

class App {
  timeline = new Timeline();
  graph = new Graph();
  side = new Side();
  session = null;
  sessionParts = {}; // what names the session in the address
  spotlight = null;
  query = "";
  pattern = null;
  matches = new Set(); // with no search, every row
  restingAt = new Map(); // how far the page itself last scrolled each pane

  get chosen() {
    return this.spotlight?.id;
  }

  get addressParts() {
    return { ...this.sessionParts, entry: this.chosen, search: this.query };
  }

  /** Whether the reader has chosen, searched, selected or scrolled to something. */
  get isBeingRead() {
    const scrolled = [...this.restingAt].some(([pane, top]) => Math.abs(pane.scrollTop - top) > 8);
    return Boolean(this.chosen || this.pattern) || scrolled || !getSelection().isCollapsed;
  }

  /** Shows another session, from its start. */
  open(data, sessionParts = {}) {
    [this.session, this.sessionParts] = [new Session(data, sessionParts.workspace), sessionParts];
    this.timeline.rows.update([]);
    this.graph.cards.update([]);
    this.graph.fitDownTo = ZOOM.readable;
    this.draw();
    this.light(null);
    const panes = [this.timeline.pane, this.graph.pane, this.side.pane];
    for (const pane of panes) pane.scrollTo(0, 0);
    this.graph.reveal(this.session.nodes[0]?.id);
    this.restingAt = new Map(panes.map((pane) => [pane, pane.scrollTop]));
  }

  /** Shows a later state of the same session, and keeps the reader's place. */
  update(data) {
    const { chosen } = this;
    this.session = new Session(data, this.sessionParts.workspace);
    const lists = [
      [this.timeline.pane, this.timeline.rows],
      [this.graph.pane, this.graph.cards],
    ];
    const places = lists.map(([pane, list]) => [pane, placeIn(pane, list, chosen)]);
    this.draw();
    for (const [pane, place] of places) {
      // A reader who waits at the end with nothing chosen is following the agent.
      const follows = place.atEnd && !chosen && !this.pattern;
      if (follows) pane.scrollTop = pane.scrollHeight;
      else place.restore();
      if (follows) this.restingAt.set(pane, pane.scrollTop);
    }
    if (this.missing || (chosen && !this.session.get(chosen))) this.show(this.missing ?? chosen);
    else this.light(chosen);
  }

  /** Shows the entry and the search that an address names. */
  showAddress({ entry, search = "" }) {
    if (search !== this.query) this.setQuery(search);
    this.show(entry);
  }

  /** The reader's own choice, which Back undoes. */
  choose(id) {
    this.show(id);
    address.push(this.addressParts);
  }

  show(wanted) {
    const { session } = this;
    const id = session.findingHolders.get(wanted)?.id ?? wanted;
    const entry = session.get(id);
    this.missing = id && !entry && session.sessionId ? id : null;
    showNotice("entry", this.missing && `Session ${session.sessionId} has no entry ${id}.`);
    this.light(id);
    if (!entry) return;
    byId("announcer").textContent = printable(
      `${id}, ${statusOf(entry)}: ${excerpt(session, entry)}`,
    );
    // An item seldom has a row or a card, so go to the thought that raised or settled it.
    const holder = isItem(entry) ? (entry.thoughts ?? entry.ledger.resolvedBy)?.[0] : id;
    this.graph.refit(); // The side pane may have grown to hold a table.
    this.timeline.reveal(this.timeline.rows.get(id) ? id : holder);
    this.graph.reveal(this.graph.cards.get(id) ? id : holder, this.spotlight.cause);
    this.side.revealMatch();
  }

  search(query) {
    this.setQuery(query);
    address.replace({ ...address.read(), search: query });
  }

  setQuery(query) {
    [this.query, this.pattern] = [query, searchPattern(query)];
    byId("search").value = query;
    this.draw();
    this.light(this.chosen);
    this.side.revealMatch();
    const shown = this.matches.has(this.chosen) ? this.chosen : [...this.matches][0];
    this.timeline.reveal(shown);
    if (this.pattern) this.graph.reveal(shown);
    document.dispatchEvent(new Event("querychange"));
  }

  /** Chooses the next or the previous row of the timeline. */
  step(direction, { wrap = false } = {}) {
    const ids = [...this.timeline.rows.children.keys()];
    if (direction < 0) ids.reverse();
    const later = ids.slice(ids.indexOf(this.chosen) + 1);
    const next = [...later, ...(wrap ? ids : [])].find((id) => this.matches.has(id));
    if (next) this.choose(next);
  }

  draw() {
    const { session, pattern } = this;
    const found = pattern ? session.matching(pattern) : session.nodes;
    this.matches = new Set(found.map((entry) => entry.id));
    byId("match-count").value = pattern ? counted(found.length, "match", "matches") : "";
    document.body.classList.toggle("searching", Boolean(pattern));
    showHeader(session);
    this.timeline.draw(session, pattern, this.matches);
    this.graph.draw(session, pattern, this.matches);
  }

  light(id) {
    const { session, pattern } = this;
    const spotlight = session.get(id) ? new Spotlight(session, id) : null;
    this.spotlight = spotlight;
    document.body.classList.toggle("chosen", Boolean(spotlight));
    this.timeline.light(spotlight);
    this.graph.light(session, spotlight);
    const article = spotlight ? details(session, spotlight, pattern) : overview(session);
    this.side.fill(article, asText([this.sessionParts, this.chosen]));
  }
}

const app = new App();
