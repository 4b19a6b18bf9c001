// What a project's sessions add up to. Each entry opens in its session.

const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
// For each list: its title, and what to say when it is empty.
const KNOWLEDGE_LISTS = [
  ["pins", "Pinned by an agent", "No thought is tagged “pinned”."],
  ["openQuestions", "Open questions", "No question is open."],
  ["conclusions", "Standing conclusions", "No conclusion stands."],
  ["deadEnds", "Dead ends", "Nothing has been refuted."],
];

/** `titles` has the title of each session, by its key. */
function knowledgeArticle(knowledge, titles) {
  if (knowledge.notice) return el("article", el("p.note", knowledge.notice));
  const section = ([name, title, none]) => {
    const { entries, more } = knowledge[name];
    const list = listing(title, entries, (entry) => knowledgeLink(entry, titles), name);
    const rest = `These are the latest ${entries.length}. A search finds earlier ones.`;
    if (more) list.querySelector("details").append(el("p.note", rest));
    return list ?? el(`section.${name}`, el("h3", title), el("p.note", none));
  };
  const { comparedWith } = knowledge;
  const aboutCode = comparedWith
    ? `Cited code was compared with the files in ${comparedWith}.`
    : "The project's files are not here, so changes to cited code are not marked.";
  return el("article", KNOWLEDGE_LISTS.map(section), el("p.note", aboutCode));
}

function knowledgeLink(entry, titles) {
  const { workspace, sessionId, id, text, changed, reason } = entry;
  return el(
    `a.entry.mention.${hasFallen(entry) ? entry.status : ""}`,
    { href: address.of({ workspace, session: sessionId, entry: id }) },
    el(
      "span.head",
      idTag(entry),
      el("span.source", titles.get(keyOf({ workspace, id: sessionId })) ?? sessionId),
      el("span.gap"),
      changed && el("span.badge.warning", "code changed"),
      hasFallen(entry) && statusBadge(entry),
      !changed && !hasFallen(entry) && el("time", when(entry.createdAt, DAY)),
    ),
    el("span.text", text),
    reason && el("span.text.because", el("b", "Because: "), reason),
  );
}
