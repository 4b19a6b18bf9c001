// An entry's text in full. Code and tracebacks get a fixed width, and keep their lines.

const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})/;
const LIST_ITEM = /^\s*([-*+•]|\d+[.)]|[a-z][.)])\s/;
const INDENTED = /^( {2}|\t)\s*\S/;
const SENTENCE = /`|^\s*[A-Z][a-z]*[ ,.]/; // which models indent too
const JUDGED_LENGTH = 300; // of a line; some of these patterns would take seconds on a huge one
const TRACEBACK_START = /^\s*Traceback \(most recent call last\):/;
const HUNK_START = /^@@ -\d/;
const HUNK_LINE = /^[-+ \\]/;
// Lines that are code wherever they stand.
const CODE_LINES = [
  /^\s*(\$|>>>) \S/, // $ pytest -q
  /^\s*(async )?(def|class) \w+.*:\s*$/, // def load(path):
  /^\s*(import [\w.]+( as \w+)?|from [\w.]+ import [\w*(, ]+)\s*$/, // import os
  /^\s*([})\]]+[;,]?|.*\{|.*\);)\s*$/, // if (ready) {
  /^\s*(File ".+", line \d+|at .+:\d+\)?\s*$)/, // at load (app.js:3:9)
  /^(E {3}|diff --git |--- a\/|\+\+\+ b\/)/, // E   AssertionError
];
// Lines that are code only directly above more code.
const CODE_OPENERS = [
  /^(if|elif|else|for|while|with|try|except|finally)\b.*:\s*$/, // for row in rows:
  /^[\w.]*(Error|Exception)\b[:\s]/, // TypeError: x is undefined
  /^(@\w|[\w.[\]]+ [-+*]?= \S)/, // total = 0
];

/** For each line, whether it is code. In doubt it is prose, which wraps. */
function codeLines(lines) {
  let [fence, inTraceback, inHunk, inList] = [null, false, false, false];
  const judge = (line, followsCode) => {
    const mark = line.match(FENCE)?.[1];
    if (fence || mark) {
      if (!fence) fence = mark;
      else if (mark?.startsWith(fence)) fence = null;
      return true;
    }
    // A traceback ends with its first line that is not indented, which names the exception.
    const continues = inTraceback;
    inTraceback = TRACEBACK_START.test(line) || (inTraceback && INDENTED.test(line));
    inHunk = HUNK_START.test(line) || (inHunk && HUNK_LINE.test(line));
    if (continues || inTraceback || inHunk) return Boolean(line.trim());
    if (line.trim()) inList = LIST_ITEM.test(line) || (inList && INDENTED.test(line));
    if (LIST_ITEM.test(line)) return false;
    if (CODE_LINES.some((pattern) => pattern.test(line))) return true;
    return !inList && INDENTED.test(line) && (followsCode || !SENTENCE.test(line));
  };
  const isCode = [];
  for (const line of lines) isCode.push(judge(line, isCode.at(-1)));
  for (let at = lines.length - 2; at >= 0; at--) {
    const isGap = !lines[at].trim() && isCode[at - 1];
    const opens = () => CODE_OPENERS.some((pattern) => pattern.test(lines[at]));
    if (isCode[at + 1] && (isGap || opens())) isCode[at] = true;
  }
  return isCode;
}

/** The text as runs of prose and of code: {start, end, isCode}. Together they are all of it. */
function passages(text) {
  const lines = text.split("\n");
  const runs = [];
  let start = 0;
  for (const [at, isCode] of codeLines(
    lines.map((line) => line.slice(0, JUDGED_LENGTH)),
  ).entries()) {
    const end = start + lines[at].length + 1;
    if (runs.at(-1)?.isCode === isCode) runs.at(-1).end = end;
    else runs.push({ start, end, isCode });
    start = end;
  }
  return runs;
}

/** prose("div.lead", text, pattern). No character is dropped, so copying gives the text back. */
function prose(selector, value, pattern) {
  const text = pattern ? asText(value).normalize() : asText(value);
  const slice = markedSlices(text, pattern);
  const withInlineCode = ({ start, end }) => {
    const parts = text.slice(start, end).split(/(`[^`\n]+`)/);
    return parts.map((part, at) => {
      const shown = slice(start, (start += part.length));
      return at % 2 ? el("code", shown) : shown;
    });
  };
  return el(
    `${selector}.prose`,
    passages(text).map((run) =>
      run.isCode
        ? el("pre.scroller", { role: "group", "aria-label": "Code" }, slice(run.start, run.end))
        : el("p", withInlineCode(run)),
    ),
  );
}

/** Gives a function that cuts a part from the text, marking even a match that the cut divides. */
function markedSlices(text, pattern) {
  const matches = pattern ? [...text.matchAll(new RegExp(pattern, "giu"))] : [];
  return (start, end) => {
    const parts = [];
    for (const { index, 0: match } of matches) {
      const [from, to] = [Math.max(start, index), Math.min(end, index + match.length)];
      if (from >= to) continue;
      parts.push(text.slice(start, from), el("mark", text.slice(from, to)));
      start = to;
    }
    return [parts, text.slice(start, end)];
  };
}
