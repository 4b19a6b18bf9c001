// A decision matrix: who won, the table of scores, and the weights at which the lead changes.

const NUMBER = new Intl.NumberFormat("en", { maximumSignificantDigits: 15 });
const ROUGH = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const MEASURED_KINDS = new Map([
  ["benefit", "more is better"],
  ["cost", "less is better"],
]);
const BEST_SCORE = 10;

const figure = (value) => (isNumber(value) ? NUMBER.format(value) : asText(value ?? "–"));

/** 6.20 stands beside 6.19, but a whole number needs no zeros. */
function toDecimals(value, decimals) {
  if (!isNumber(value) || Number.isInteger(value)) return figure(value);
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  return value.toLocaleString("en", { ...digits, signDisplay: "negative" });
}

function isMatrix({ tool, data }) {
  const named = (list) => listOf(list).length > 0 && list.every((each) => each?.name);
  return tool === "decision_matrix" && named(data?.criteria) && named(data?.options);
}

/** The data of a record. Imported data can have any shape, so each part is read with care. */
class Matrix {
  constructor(data) {
    this.data = data;
    this.criteria = data.criteria.map((each) => ({ ...each, weight: each.weight ?? 1 }));
    const scores = new Map(objectsIn(data.ranking).map(({ name, score }) => [name, score]));
    const places = [...scores.keys()];
    const scaled = Array.isArray(data.scaled) ? data.scaled : scaledOverAll(data);
    this.options = data.options
      .map(({ name, scores: given }, at) => ({
        name,
        given: listOf(given),
        scaled: listOf(scaled[at]),
        score: scores.get(name),
        dominated: listOf(data.dominated).includes(name),
      }))
      .sort((a, b) => places.indexOf(a.name) - places.indexOf(b.name));
    this.tied = data.winner ? [] : this.options.filter((each) => this.ties(each));
    this.decimals = decimalsToTellApart(this.options.map((each) => each.score));
  }

  ties({ score, dominated }) {
    return score === this.options[0].score && !dominated;
  }

  weightedSum({ scaled }, weights) {
    const term = (weight, at) =>
      isNumber(weight) && isNumber(scaled[at]) ? weight * scaled[at] : NaN;
    return weights.map(term).reduce((sum, each) => sum + each);
  }

  /** A flip's weight in few digits, rounded away from the present one so that it is still past. */
  threshold({ criterion, weight, winner }, direction) {
    const leaderAt = (changed) => {
      const weights = this.criteria.map((each) =>
        each.name === criterion ? changed : each.weight,
      );
      const sums = this.options.map((option) => this.weightedSum(option, weights));
      return this.options[sums.indexOf(Math.max(...sums))]?.name;
    };
    for (let digits = 3; digits < 15; digits++) {
      const near = Number(weight.toPrecision(digits));
      const unit = 10 ** (Math.floor(Math.log10(weight)) + 1 - digits);
      const past = direction * (near - weight) >= 0 ? near : near + direction * unit;
      if (!winner || leaderAt(past * (1 + direction * 1e-9)) === winner) return past;
    }
    return weight;
  }
}

/** Records of format 1 do not keep their scaled scores. They were scaled over all the options. */
function scaledOverAll({ criteria, options }) {
  const columns = criteria.map(({ kind }, at) => {
    const values = options.map(({ scores }) => listOf(scores)[at]);
    if (!MEASURED_KINDS.has(kind) || !values.every(isNumber)) return values;
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const worst = kind === "cost" ? high : low;
    return values.map(
      (value) => BEST_SCORE * (low < high ? Math.abs(value - worst) / (high - low) : 1),
    );
  });
  return options.map((_, at) => columns.map((column) => column[at]));
}

function decimalsToTellApart(scores) {
  const distinct = [...new Set(scores.filter(isNumber))];
  const apart = (decimals) => new Set(distinct.map((each) => each.toFixed(decimals))).size;
  let decimals = 2;
  while (decimals < 15 && apart(decimals) < distinct.length) decimals++;
  return decimals;
}

function outcomeOf({ data: { winner, margin }, options, tied }) {
  const names = (some) => inWords(some.map(({ name }) => name));
  if (options.length === 1) return `${names(options)} is the only option.`;
  if (tied.length > 1) return `A tie: ${names(tied)} have exactly the same score.`;
  if (!winner) return "There is no winner.";
  const [first, second] = [asText(winner), asText(options[1].name)];
  if (margin === 0) return `${first} wins: ${second} is level, but worse where the weight is 0.`;
  if (!isNumber(margin)) return `${first} wins.`;
  // The margin is narrow when it is under 1% of the scale.
  const narrowly = margin < BEST_SCORE / 100 ? " narrowly" : "";
  return `${first} wins${narrowly}, ${ROUGH.format(margin)} ahead of ${second}.`;
}

/** A record's stored summary, or words for a win that its rounded scores could show as a tie. */
function summaryOf(record) {
  if (!isMatrix(record) || !record.data.winner) return record.summary;
  const scores = objectsIn(record.data.ranking).map(({ score }) => score);
  const [first, second] = scores.filter(isNumber).map((score) => score.toPrecision(3));
  const seemsLevel = second && first === second;
  return seemsLevel ? `Decision: ${outcomeOf(new Matrix(record.data))}` : record.summary;
}

function matrixTable(matrix) {
  const { criteria, options, tied, decimals } = matrix;
  const { winner, margin } = matrix.data;
  const wins = (option) => option.name === winner;
  const criterionHeading = ({ name, weight, kind }) =>
    el(
      "th",
      asText(name),
      MEASURED_KINDS.has(kind) && el("small", MEASURED_KINDS.get(kind)),
      el("small", `weight\u00a0${figure(weight)}`),
    );
  const optionCells = (option) => {
    const { name, given, scaled, score, dominated } = option;
    const standing = wins(option)
      ? "✓ winner"
      : tied.includes(option)
        ? "tied"
        : dominated && "dominated";
    const tone = wins(option) ? "winner" : "";
    const cell = ({ kind }, at) =>
      MEASURED_KINDS.has(kind)
        ? el(
            `td.${tone}`,
            toDecimals(scaled[at], decimals),
            el("small", `from ${figure(given[at])}`),
          )
        : el(`td.${tone}`, figure(given[at]));
    // Scores are stored to six decimals. The margin still has a lead that those round away.
    const seemsLevel =
      option === options[1] && score === options[0].score && isNumber(margin) && margin > 0;
    const behind = seemsLevel && el("small", `${ROUGH.format(margin)} behind`);
    const bar =
      isNumber(score) && el("progress", { max: BEST_SCORE, value: score, "aria-hidden": true });
    return [
      el(`th.${tone}`, asText(name), standing && el("small", standing)),
      ...criteria.map(cell),
      el(`td.${tone}`, el("b", toDecimals(score, decimals)), behind, bar),
    ];
  };
  // The longer of the two lists runs down the pane, where there is room for it.
  const criteriaRunDown = criteria.length > options.length;
  const corner = el("th", criteriaRunDown ? "Criterion" : "Option");
  const byOption = [
    [corner, ...criteria.map(criterionHeading), el("th", "Score")],
    ...options.map(optionCells),
  ];
  const grid = criteriaRunDown
    ? byOption[0].map((_, at) => byOption.map((cells) => cells[at]))
    : byOption;
  for (const [heading] of grid) heading.scope = "row";
  for (const heading of grid[0]) heading.scope = "col";
  const [head, ...body] = grid.map((cells) => el("tr", cells));
  const isScaled = criteria.some(({ kind }) => MEASURED_KINDS.has(kind));
  return el(
    "section",
    el(
      "div.scroller",
      { role: "group", "aria-label": "Scores" },
      el("table.matrix", el("thead", head), el("tbody", body)),
    ),
    el(
      "p.note",
      "The score is the weighted mean.",
      isScaled && ` Measurements are first scaled so that the best is ${BEST_SCORE}.`,
      options.some(({ dominated }) => dominated) &&
        " A dominated option is worse than another on some criterion, and better on none.",
    ),
  );
}

function flipPoints(matrix) {
  const { criteria, options, tied, data } = matrix;
  if (options.length === 1) return null;
  const sentence = (flip, at) => {
    const present = criteria.find(({ name }) => name === flip.criterion)?.weight;
    const lead = flip.winner ? `${asText(flip.winner)} leads` : "other options share the lead";
    const name = `“${asText(flip.criterion)}”, now ${figure(present)}. `;
    if (!isNumber(present) || !isNumber(flip.weight)) return el("li", name, lead, ".");
    const direction = flip.weight > present ? 1 : -1;
    const threshold = listOf(data.thresholds)[at] ?? matrix.threshold(flip, direction);
    const side = direction > 0 ? "Above" : "Below";
    return el("li", name, el("b", `${side} ${figure(threshold)}`), ", ", lead, ".");
  };
  const flips = objectsIn(data.flips);
  const none = tied.length
    ? "With a tie, there is no lead to change."
    : `No change to one weight puts another option ahead of ${asText(data.winner)}.`;
  return el(
    "section.flips",
    el("h3", "Weights that change the winner"),
    flips.length ? el("ul", flips.map(sentence)) : el("p", none),
  );
}
