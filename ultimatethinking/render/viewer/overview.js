// The side pane while nothing is chosen: the goal, where the reasoning stands, and the keys.

const KEYS = [
  [["↓", "↑"], "Next or previous (also j, k)"],
  [["←", "→"], "To a premise, or to what rests on it"],
  [["r"], "Read the chosen entry: the arrows then scroll it"],
  [["w"], "Widen the chosen entry"],
  [["/"], "Search; Enter goes to the next match"],
  [["Esc"], "Back to the timeline, then to this overview"],
  [["?"], "Show these keys"],
];

function overview(session) {
  const newestFirst = [...session.nodes].reverse();
  const ids = (entries, test) => entries.filter(test).map((entry) => entry.id);
  const conclusions = newestFirst.filter((node) => session.conclusions.has(node.id));
  const standing = ids(conclusions, (node) => !hasFallen(node));
  const findings = newestFirst
    .flatMap((node) => session.openFindingsOf(node).map((finding) => [node, finding]))
    .sort(([, a], [, b]) => (b.level === "error") - (a.level === "error"));
  const everything = [...newestFirst, ...session.items];
  const isOpen = (item) => item.status === "open" && "aodq".includes(item.id[0]);
  const isDecision = (node) => isRecord(node) && node.tool === "decision_matrix";
  return el(
    "article",
    el("header", el("h2", "Overview")),
    goalSection(session),
    standing.length
      ? mentions(standing.length > 1 ? "Conclusions" : "Conclusion", session, standing)
      : mentions(
          "Latest thought",
          session,
          session.thoughts.slice(-1).map((node) => node.id),
        ),
    mentions("Fallen conclusions", session, ids(conclusions, hasFallen)),
    listing("Open findings", findings, ([node, finding]) => findingNote(session, node, finding)),
    mentions("Decisions", session, ids(newestFirst, isDecision)),
    mentions(
      "Ruled out",
      session,
      ids(everything, (entry) => entry.status === "refuted"),
    ),
    mentions("Still open", session, ids(session.items, isOpen)),
    listing("Plan", session.plan, (id) => task(session, id)),
    el(
      "section.keyboard",
      el("h3", "Keys"),
      el(
        "dl.keys",
        KEYS.map(([keys, use]) => [
          el(
            "dt",
            keys.map((key) => el("kbd", key)),
          ),
          el("dd", use),
        ]),
      ),
    ),
  );
}

function goalSection(session) {
  const { goal } = session;
  if (!goal) return null;
  return el(
    "section.goal",
    el("h3", `Goal, ${goal.progress}% done`),
    el("p.prose.lead", goal.title),
    goalParts(session),
  );
}

function goalParts(session, pattern) {
  const { description, criteria, milestones } = session.goal;
  return [
    description && prose("div.muted", description, pattern),
    [...listOf(criteria), ...listOf(milestones)].map(({ id }) => task(session, id)),
  ];
}

/** A criterion, a milestone or a step of the plan. */
function task(session, id) {
  const item = session.get(id);
  const done = item.status === "resolved";
  const { resolvedBy, dueAt } = item.ledger;
  const remarks = [
    dueAt && `milestone at thought ${dueAt}`,
    resolvedBy && `met by ${resolvedBy.join(", ")}`,
    session.unbacked.includes(id) && "ticked by hand",
  ].filter(Boolean);
  return el(
    done ? "button.task.resolved" : "button.task",
    { "data-id": id },
    el("span.tick", { role: "img", "aria-label": done ? "done" : "not done" }, done ? "✓" : "○"),
    el("span", item.text, remarks.length > 0 && el("small.muted", remarks.join(" · "))),
  );
}
