// The timeline: thoughts and records in the order in which they came. A search filters it,
// and puts the goal and the items that match above them.

class Timeline {
  pane = byId("timeline");
  rows = new KeyedList(byId("rows"));

  draw(session, pattern, matches) {
    const chains = new Set();
    const keyed = (node) => {
      const startsChain = isThought(node) && chains.size > 0 && !chains.has(node.ledger.chain);
      if (isThought(node)) chains.add(node.ledger.chain);
      return keyedBrief(session, node, pattern, () => {
        const trailer = el("time", when(node.createdAt, CLOCK));
        return brief(startsChain ? "row.new-chain" : "row", session, node, { pattern, trailer });
      });
    };
    const items = session.items.filter((item) => matches.has(item.id));
    this.rows.update([...items, ...session.nodes].map(keyed));
    for (const [id, { element }] of this.rows.children) element.hidden = !matches.has(id);
    byId("no-rows").hidden = matches.size > 0;
    const nothing = byId("hits") ? "No match in this session." : "Nothing matches.";
    byId("no-rows").textContent = pattern ? nothing : "No thoughts yet.";
  }

  light(spotlight) {
    markParts(this.rows, spotlight);
  }

  reveal(id) {
    this.rows.get(id)?.scrollIntoView({ block: "nearest" });
  }
}
