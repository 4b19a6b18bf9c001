// The data of a tool's record: a matrix, a verdict with its reasons, or anything else as it comes.

const DEEPEST_SHOWN = 6;
const JUDGING_TOOLS = new Set([
  ...["verify_conclusion", "completeness_check", "adversarial_review", "reflect_and_critique"],
]);
// The verdicts that need no reason.
const GOOD_VERDICTS = new Set(["supported", "complete", "survived"]);
// The lists of a verdict's reply: the title and the tone of each.
const REASON_LISTS = new Map([
  ["weakestLink", ["Weakest link", "warning"]],
  ["blocking", ["What blocks", "error"]],
  ["gaps", ["Gaps", "error"]],
  ["attacks", ["Questions to answer", "warning"]],
  ["advisory", ["Advisory", "warning"]],
  ["findings", ["Findings at the time", "warning"]],
  ["biasSignals", ["Signs of bias", "warning"]],
  ["assumptions", ["Untested assumptions", "warning"]],
  ["unsupported", ["Unsupported", "warning"]],
  ["opened", ["Objections raised", "lapsed"]],
  ["survived", ["What it survived", "resolved"]],
]);

function recordData(session, record, pattern) {
  const { tool, data } = record;
  if (!isObject(data) || !Object.keys(data).length) return null;
  if (isMatrix(record)) {
    const matrix = new Matrix(data);
    return [matrixTable(matrix), flipPoints(matrix)];
  }
  if (JUDGING_TOOLS.has(tool)) return verdictReasons(session, data, pattern);
  return el("section.data", anyData(session, data, pattern));
}

/** What the agent was told, in the words of the reply. Later thoughts do not change it. */
function verdictReasons(session, data, pattern) {
  const { verdict, note, qualityBar, omitted, observed, stated, ...rest } = data;
  const lists = [...REASON_LISTS].filter(([name]) => rest[name]);
  const others = Object.entries(rest).filter(([name]) => !REASON_LISTS.has(name));
  const unexplained = !lists.length && !others.length && !note && !GOOD_VERDICTS.has(verdict);
  return [
    note && el("p.note", asText(note)),
    isNumber(observed) && el("p.note", `Evidence: ${observed} observed, ${asText(stated)} stated.`),
    unexplained && el("p.note", "This record was stored without its reasons."),
    lists.map(([name, [title, tone]]) => {
      const section = listing(title, [rest[name]].flat(), (each) =>
        reason(session, each, tone, pattern),
      );
      if (omitted?.[name]) section?.append(el("p.note", `And ${asText(omitted[name])} more.`));
      return section;
    }),
    isObject(qualityBar) && el("section", el("h3", "Quality bar"), qualityLines(qualityBar)),
    others.map(([name, value]) =>
      el("section.data", el("h3", spelledOut(name)), anyData(session, value, pattern)),
    ),
  ];
}

function reason(session, told, tone, pattern) {
  const words = told?.message ?? told?.text;
  if (words === undefined) return el("div.data", anyData(session, told, pattern));
  const about = told.about ? listOf(told.about) : [told.id].filter(Boolean);
  const linked = (label, ids) =>
    ids && [el("span.muted", label), [ids].flat().map((id) => idLink(session, id))];
  return el(
    `div.reason.callout.${tone}`,
    el(
      "p.head",
      told.code && el("b", asText(told.code)),
      about.map((id) => idLink(session, id)),
      linked("against", told.against),
      linked("answered by", told.by),
    ),
    prose("div", words, pattern),
    told.why && el("p.note", marked(asText(told.why), pattern)),
  );
}

function qualityLines(qualityBar) {
  const line = ([name, met]) => {
    const [tone, sign, label] =
      met === null
        ? ["lapsed", "–", "nothing to judge by"]
        : met
          ? ["resolved", "✓", "met"]
          : ["error", "✕", "not met"];
    return el(
      `li.${tone}`,
      el("span.tick", { "aria-hidden": true }, sign),
      el("span", spelledOut(name), " ", el("small.muted", label)),
    );
  };
  return el("ul.quality", Object.entries(qualityBar).map(line));
}

/** `nextSteps` as "Next steps". */
function spelledOut(name) {
  const words = name.replace(
    /([a-z])([A-Z])/g,
    (_, last, first) => `${last} ${first.toLowerCase()}`,
  );
  return words.charAt(0).toUpperCase() + words.slice(1);
}

function anyData(session, value, pattern, depth = 0) {
  if (typeof value === "string" && isEntryId(session, value)) return idLink(session, value);
  if (typeof value !== "object" || !value || depth > DEEPEST_SHOWN) {
    return el("span.prose", marked(asText(value ?? "–"), pattern));
  }
  const inner = (each) => anyData(session, each, pattern, depth + 1);
  if (isObject(value)) {
    const pair = ([name, each]) => el("div", el("dt", spelledOut(name)), el("dd", inner(each)));
    return el("dl", Object.entries(value).map(pair));
  }
  if (value.every((each) => isEntryId(session, each))) return value.map((id) => [inner(id), " "]);
  return el(
    "ul",
    value.map((each) => el("li", inner(each))),
  );
}

const isEntryId = (session, id) => id !== GOAL_ID && Boolean(session.get(id));
