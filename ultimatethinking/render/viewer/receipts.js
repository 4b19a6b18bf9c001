// A thought's evidence. An entry that cites a run which was seen has the run's receipt.

function evidenceSection(session, thought, pattern) {
  const receipts = objectsIn(thought.receipts);
  const piece = (text, at) => {
    const receipt = receipts.find((each) => each.evidence === at);
    // Where no run was ever seen, calling each entry "stated" would only be noise.
    const basis = receipt ? "observed" : session.hasReceipts && "stated";
    return el(
      "li",
      basis && el(`span.badge.basis.${receipt ? "resolved" : "lapsed"}`, basis),
      // One line that cites a command reads better wrapped than as code that scrolls.
      asText(text).includes("\n")
        ? prose("div", text, pattern)
        : el("div.prose", marked(asText(text), pattern)),
      receipt && receiptNote(receipt, pattern),
    );
  };
  return el("section.evidence", el("h3", "Evidence"), el("ul", thought.evidence.map(piece)));
}

function receiptNote(receipt, pattern) {
  const { command, lines, commit, rerun } = receipt;
  const outcome = ({ at, exit }) => [when(at), isNumber(exit) && `exit status ${exit}`];
  const sentence = (parts) => parts.filter(Boolean).join(" · ");
  const [tone, freshness] = freshnessOf(receipt);
  const printed = [`$ ${asText(command)}`, ...listOf(lines).map(asText)].join("\n");
  return el(
    `div.receipt.callout.${rerun?.failed ? "error" : tone}`,
    el(
      "div.prose",
      el("pre.scroller", { role: "group", "aria-label": "Run" }, marked(printed, pattern)),
    ),
    el(
      "p.note",
      sentence([...outcome(receipt), commit && `commit\u00a0${asText(commit).slice(0, 7)}`]),
    ),
    isObject(rerun) &&
      el("p.note", sentence([rerun.failed ? "Failed later" : "Ran again", ...outcome(rerun)])),
    el("p.freshness", freshness),
  );
}

/** The tone and the words for whether the latest run was of the code as it ended up. */
function freshnessOf({ finalCode, changed, rerun }) {
  const run = rerun ? "The later run was" : "It ran";
  if (finalCode === true) return ["resolved", `${run} on the final code.`];
  if (finalCode !== false) return ["lapsed", "Whether the code has changed since is not known."];
  const files = listOf(changed).length ? inWords(changed) : "the code";
  return ["warning", `${run} before ${files} changed.`];
}
