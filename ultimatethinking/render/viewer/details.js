// The side pane while an entry is chosen: why it stands or fell, its fields, and its links.

// Shown in a way of their own. Any other field is listed under its name.
const PLACED_FIELDS = new Set([
  ...["id", "status", "createdAt", "flagged", "findings", "ledger", "thought", "category", "tags"],
  ...["thoughtNumber", "totalThoughts", "nextThoughtNeeded", "needsMoreThoughts", "isRevision"],
  ...["revisesThought", "branchFromThought", "branchId", "references", "resolves", "refutes"],
  ...["confidence", "uncertainty", "reasoningType", "tool", "summary", "target", "data"],
  "receipts",
]);
// The fields whose texts became items, which have a status.
const ITEM_FIELDS = new Map([
  ["assumptions", "a"],
  ["counterArguments", "o"],
  ["disconfirmingEvidence", "d"],
  ["openQuestions", "q"],
]);

function details(session, spotlight, pattern) {
  const entry = session.get(spotlight.id);
  const findings = isItem(entry) ? [] : listOf(entry.findings);
  return el(
    "article",
    el(
      "header",
      idTag(entry),
      el("h2", session.kindOf(entry)),
      statusBadge(entry),
      el("span.gap"),
      el(
        "button.control.widen",
        { "data-widen": "", "aria-label": "Widen", title: "Widen (w)" },
        "↔",
      ),
      el("button.control", { "data-close": "", "aria-label": "Close", title: "Close (Esc)" }, "✕"),
    ),
    prose("div.lead", isMatrix(entry) ? outcomeOf(new Matrix(entry.data)) : textOf(entry), pattern),
    entry.id === GOAL_ID && goalParts(session, pattern),
    !isItem(entry) && chips(entry, pattern),
    downfall(session, entry),
    listing("Findings", findings, (finding) => findingNote(session, entry, finding, pattern)),
    isRecord(entry) && recordData(session, entry, pattern),
    !isItem(entry) && fields(session, entry, pattern),
    relations(session, entry, spotlight),
  );
}

function chips(entry, pattern) {
  const texts = [
    isThought(entry) && `thought ${entry.thoughtNumber} of ${entry.totalThoughts}`,
    entry.branchId && `branch ${asText(entry.branchId)}`,
    "confidence" in entry && `confidence ${asText(entry.confidence)}%`,
    "uncertainty" in entry && `uncertainty ${asText(entry.uncertainty)}%`,
    asText(entry.reasoningType),
    entry.nextThoughtNeeded === false && "ends its chain",
    entry.needsMoreThoughts && "needs more thoughts",
    ...listOf(entry.tags).map((tag) => `#${tag}`),
    when(entry.createdAt),
  ];
  return el(
    "p.chips",
    texts.filter(Boolean).map((text) => el("span", marked(text, pattern))),
  );
}

/** The thoughts that revised or refuted an entry, and which of the two they did. */
function undoing(entry) {
  const { revisedBy, refutedBy } = entry?.ledger ?? {};
  return revisedBy ? ["revised", [revisedBy]] : ["refuted", listOf(refutedBy)];
}

function downfall(session, entry) {
  if (!hasFallen(entry)) return null;
  const cause = session.causeOf(entry);
  const [verb, undoers] = undoing(cause ? session.get(cause) : entry);
  const undoneBy = undoers.map((id) => mention(session, id));
  if (!cause) {
    return el(`section.downfall.callout.${verb}`, el("h3", `${spelledOut(verb)} by`), undoneBy);
  }
  // Taking back a refutation does not restore what had gone stale by it.
  const standsAgain = session.get(cause) && !hasFallen(session.get(cause));
  return el(
    "section.downfall.callout.stale",
    el("h3", "Stale, because this premise fell"),
    mention(session, cause),
    undoers.length > 0 && [el("p.note", `It was ${verb} by`), undoneBy],
    standsAgain && el("p.note", "It has since been reopened, but this one was not restored."),
  );
}

function fields(session, entry, pattern) {
  return Object.entries(entry).map(([name, value]) => {
    if (PLACED_FIELDS.has(name)) return null;
    if (name === "evidence" && Array.isArray(value))
      return evidenceSection(session, entry, pattern);
    const items = listOf(entry.ledger.items).filter((id) => id[0] === ITEM_FIELDS.get(name));
    if (items.length && items.every((id) => session.get(id))) {
      return listing(spelledOut(name), items, (id) => mention(session, id, pattern));
    }
    const body = Array.isArray(value)
      ? el(
          "ul",
          value.map((each) => prose("li", each, pattern)),
        )
      : prose("div", value, pattern);
    return el("section", el("h3", spelledOut(name)), body);
  });
}

function relations(session, entry, spotlight) {
  const state = entry.ledger;
  const premises = session.premisesOf(entry.id);
  const direct = (title, ids, all, tone) => {
    const section = mentions(title, session, [...ids].reverse(), tone);
    const further = all.size - ids.length;
    if (further > 0) section?.append(el("p.note", `And ${further} more through these.`));
    return section;
  };
  // A link to another session is kept as it was sent, and counts if its target was found.
  const linked = (name) => [
    ...listOf(state[name]),
    ...listOf(entry[name]).filter((id) => splitQualified(id) && state.foundElsewhere?.[id]),
  ];
  const cited = linked("references").filter((id) => !premises.includes(id));
  const dependents = session.dependentsOf(entry.id);
  // What a thought settled is withdrawn for good when it falls, even if it is later restored.
  const withdrawn = !state.settles && (hasFallen(entry) || state.restoredBy);
  const lapse = withdrawn ? " (withdrawn when it fell)" : "";
  return [
    direct("Rests on", premises, spotlight.support, "support"),
    direct("What rests on it", dependents, spotlight.dependents, "dependent"),
    mentions("Refers to, without resting on", session, cited),
    mentions("Revises", session, state.revises),
    mentions(`Refutes${lapse}`, session, linked("refutes")),
    mentions(`Resolves${lapse}`, session, linked("resolves")),
    mentions("Branches from", session, state.branchesFrom && [state.branchesFrom]),
    mentions("Resolved by", session, state.resolvedBy),
    mentions("Restored by", session, state.restoredBy),
    isItem(entry) && entry.id[0] !== "a" && mentions("Raised by", session, entry.thoughts),
  ];
}
