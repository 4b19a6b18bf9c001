// The thought graph: cards where the layout put them, in a pane that scrolls, pans and zooms.

const ZOOM = { least: 0.2, readable: 0.72, most: 1.6, step: 1.25 };

class Graph {
  pane = byId("viewport");
  cards = new KeyedList(byId("cards"));
  size = [0, 0];
  gutter = 0; // room at each side for arcs
  zoom = 1;
  fitDownTo = ZOOM.readable; // how far it shrinks to fit the width; null once the reader zooms

  draw(session, pattern, matches) {
    const { graph } = session;
    const keyed = (entry) =>
      keyedBrief(session, entry, pattern, () => brief("card", session, entry, { pattern }));
    this.cards.update(Object.keys(graph.cards).map((id) => keyed(session.get(id))));
    for (const [id, { element }] of this.cards.children) {
      element.classList.toggle("match", Boolean(pattern) && matches.has(id));
      element.style.left = `${graph.cards[id][0]}px`;
      element.style.top = `${graph.cards[id][1]}px`;
    }
    if (graph === this.drawn) return;
    this.drawn = graph;
    this.size = graph.size;
    this.gutter = graph.links.some((link) => !link.points) ? WIDEST_ARC - 20 : 0;
    const { style } = byId("canvas");
    style.setProperty("--card-width", `${graph.cardSize[0]}px`);
    style.setProperty("--card-height", `${graph.cardSize[1]}px`);
    [style.width, style.height] = graph.size.map((length) => `${length}px`);
    drawLinks(graph);
    this.scale();
  }

  light(session, spotlight) {
    markParts(this.cards, spotlight);
    lightLinks(session, spotlight);
  }

  scale() {
    const width = this.size[0] + 2 * this.gutter;
    if (this.fitDownTo) {
      this.zoom = Math.max(this.fitDownTo, Math.min(1, this.pane.clientWidth / width));
    }
    byId("canvas").style.transform = `scale(${this.zoom}) translateX(${this.gutter}px)`;
    byId("extent").style.width = `${Math.floor(width * this.zoom)}px`;
    byId("extent").style.height = `${Math.floor(this.size[1] * this.zoom)}px`;
  }

  /** Fits a frame whose width has changed, and keeps the same rows in its middle. */
  refit() {
    const { pane, zoom } = this;
    const middle = pane.scrollTop + pane.clientHeight / 2;
    const atTop = pane.scrollTop === 0;
    this.scale();
    if (this.zoom !== zoom && !atTop)
      pane.scrollTop = (middle * this.zoom) / zoom - pane.clientHeight / 2;
  }

  /** Zooms about the middle of the pane. With no factor, fits the width again. */
  zoomBy(factor) {
    const { pane } = this;
    const across = (pane.scrollLeft + pane.clientWidth / 2) / pane.scrollWidth;
    const down = (pane.scrollTop + pane.clientHeight / 2) / pane.scrollHeight;
    this.fitDownTo = factor ? null : ZOOM.least;
    if (factor) this.zoom = Math.max(ZOOM.least, Math.min(ZOOM.most, this.zoom * factor));
    this.scale();
    pane.scrollLeft = across * pane.scrollWidth - pane.clientWidth / 2;
    pane.scrollTop = down * pane.scrollHeight - pane.clientHeight / 2;
  }

  /** Scrolls to a card unless it is in view, with its companion too if both fit. */
  reveal(id, companion) {
    const [card, other] = [id, companion].map((key) =>
      this.cards.get(key)?.getBoundingClientRect(),
    );
    if (!card) return;
    const frame = this.pane.getBoundingClientRect();
    const shift = (start, end) => {
      const both = other && [Math.min(card[start], other[start]), Math.max(card[end], other[end])];
      const fits = both && both[1] - both[0] + 40 < frame[end] - frame[start];
      const [low, high] = fits ? both : [card[start], card[end]];
      if (low >= frame[start] + 8 && high <= frame[end] - 8) return 0;
      return (low + high - frame[start] - frame[end]) / 2;
    };
    this.pane.scrollBy(shift("left", "right"), shift("top", "bottom"));
  }
}
