// The matches of a search in the sessions that are not on the screen. Each opens at its entry.

const TYPING_PAUSE_MILLISECONDS = 150;
const HITS_AT_FIRST = 50;
const MOST_HITS = 5000; // the server sends no more

class Hits {
  section = byId("hits");
  turn = 0;
  workspaces = []; // all that are known, so that a folder's short name can mean no other

  /** `besides` is the session whose own matches the timeline shows. */
  search(text, besides) {
    const wanted = { text: text.trim(), workspace: besides?.workspace, id: besides?.id };
    if (asText(wanted) === asText(this.wanted)) return;
    [this.wanted, this.limit, this.drawn] = [wanted, HITS_AT_FIRST, null];
    this.turn++;
    clearTimeout(this.timer);
    this.section.hidden = !wanted.text;
    this.section.replaceChildren(el("h2", "Searching…"));
    if (wanted.text) this.timer = setTimeout(() => this.refresh(), TYPING_PAUSE_MILLISECONDS);
  }

  async refresh() {
    if (!this.wanted?.text) return;
    clearTimeout(this.timer);
    const turn = ++this.turn;
    const answer = await ask("search", { ...this.wanted, limit: this.limit });
    if (turn !== this.turn || asText(answer) === this.drawn) return;
    this.drawn = asText(answer);
    const focused = [...this.section.querySelectorAll("a, button")].indexOf(document.activeElement);
    this.section.replaceChildren(answer.notice ? el("h2", answer.notice) : this.listing(answer));
    this.section.querySelectorAll("a, button")[focused]?.focus({ preventScroll: true });
  }

  listing({ total, matches }) {
    const { text, id: besides } = this.wanted;
    const where = besides ? "other sessions" : "all sessions";
    if (!total) return el("h2", besides ? "No match in any other session." : "Nothing matches.");
    const folders = shortNames([...this.workspaces, ...matches.map((match) => match.workspace)]);
    const bySession = Map.groupBy(matches, ({ workspace, sessionId }) =>
      keyOf({ workspace, id: sessionId }),
    );
    const group = (members) => {
      const [{ workspace, sessionId }] = members;
      return [
        el(
          "h3",
          el("b", titleOf(members[0])),
          el("small.muted.folder", `${sessionId} in ${folders.get(workspace)}`),
        ),
        members.map((match) => hitLink(match, text)),
      ];
    };
    const heading = el("h2", `${counted(total, "match", "matches")} in ${where}`);
    heading.addEventListener("click", () =>
      heading.nextSibling.scrollIntoView({ block: "center" }),
    );
    return el(
      "div",
      heading,
      [...bySession.values()].map(group),
      matches.length < total && this.more(),
    );
  }

  more() {
    if (this.limit >= MOST_HITS) return el("p.note", "Search for more words to see the rest.");
    const button = el("button.control.more", "Show more");
    button.addEventListener("click", () => {
      this.limit *= 2;
      this.refresh();
    });
    return button;
  }
}

function hitLink(match, text) {
  const { workspace, sessionId, id, status, excerpt: words } = match;
  const entry = { id, status };
  const pattern = searchPattern(text);
  // An excerpt can start inside a word or a number, which would then read as another.
  const [fragment] = words.match(/^…\S* /) ?? [""];
  const shown =
    fragment && words.search(pattern) >= fragment.length ? words.replace(fragment, "…") : words;
  return el(
    `a.hit.entry.${hasFallen(entry) ? status : ""}`,
    { href: address.of({ workspace, session: sessionId, entry: id, search: text }) },
    el(
      "span.head",
      idTag(entry),
      el("span.kind", isItem(entry) && kindOf(entry)),
      el("span.gap"),
      hasFallen(entry) && statusBadge(entry),
    ),
    el("span.text", marked(shown, pattern)),
  );
}
