// An entry in brief, as the timeline, the graph and the details all show it.

const BRIEF_LENGTH = 240;
const LEAD_IN = 24; // characters shown before a match
const STATUS_SIGNS = { stale: "◌", revised: "↻", refuted: "✕", resolved: "✓", confirmed: "✓" };

function statusBadge(entry) {
  let status = statusOf(entry);
  if (status === "active") {
    if (entry.category !== "hypothesis" || !entry.ledger.resolvedBy) return null;
    status = "confirmed";
  }
  return el(`span.badge.${status}`, `${STATUS_SIGNS[status] ?? ""} ${status}`.trim());
}

const idTag = (entry) => entry.id !== GOAL_ID && el("span.id", entry.id);

function findingBadge(findings) {
  if (!findings.length) return null;
  const level = findings.some((finding) => finding.level === "error") ? "error" : "warning";
  const title = findings.map((finding) => finding.code).join(", ");
  const label = findings.length > 1 ? `${findings.length} findings` : level;
  return el(`span.badge.${level}`, { title }, `! ${label}`);
}

/** The start of the entry's text or, in a search, the words around the match. */
function excerpt(session, entry, pattern) {
  const found = pattern && session.match(entry, pattern);
  const text = textOf(entry);
  if (!found) return text.slice(0, BRIEF_LENGTH);
  const at = found.search(pattern);
  const wordStart = found.indexOf(" ", at - LEAD_IN) + 1;
  const start = at <= 1.5 * LEAD_IN ? 0 : wordStart && wordStart <= at ? wordStart : at - LEAD_IN;
  const piece = `${start ? "…" : ""}${found.slice(start, start + BRIEF_LENGTH)}`;
  const rest = found === text.normalize() ? "" : ` · ${text.slice(0, BRIEF_LENGTH)}`;
  return [marked(piece, pattern), rest];
}

/** A button that chooses the entry. `shape` is its class: row, card or mention. */
function brief(shape, session, entry, { pattern, trailer } = {}) {
  const concludes = session.conclusions.has(entry.id);
  const classes = [
    shape,
    hasFallen(entry) && `fallen.${entry.status}`,
    concludes && "concludes",
    isRecord(entry) && "record",
    isItem(entry) && "item",
  ];
  return el(
    `button.entry.${classes.filter(Boolean).join(".")}`,
    { "data-id": entry.id },
    el(
      "span.head",
      idTag(entry),
      el(concludes ? "span.kind.conclusion" : "span.kind", session.kindOf(entry)),
      isThought(entry) &&
        entry.branchId &&
        el("span.badge.branch", { title: `branch ${entry.branchId}` }, entry.branchId),
      el("span.gap"),
      findingBadge(session.openFindingsOf(entry)),
      statusBadge(entry) ?? trailer,
    ),
    el("span.text", excerpt(session, entry, pattern)),
  );
}

/** What KeyedList needs to keep an entry's row or card up to date. */
function keyedBrief(session, entry, pattern, build) {
  const findings = session.openFindingsOf(entry).map((finding) => finding.id);
  const match = pattern && session.match(entry, pattern) && pattern.source;
  const shown = [
    textOf(entry).slice(0, BRIEF_LENGTH),
    session.kindOf(entry),
    entry.createdAt,
    entry.status,
    findings,
  ];
  return { key: entry.id, signature: asText([shown, entry.ledger.resolvedBy, match]), build };
}

/** Marks each row or card with its part, and leaves one of them in the order of the Tab key. */
function markParts(list, spotlight) {
  const shown = [...list.children].filter(([, { element }]) => !element.hidden).map(([id]) => id);
  const tabStop = shown.includes(spotlight?.id) ? spotlight.id : shown[0];
  for (const [id, { element }] of list.children) {
    const part = spotlight?.partOf(id);
    element.tabIndex = id === tabStop ? 0 : -1;
    if (part === element.dataset.part) continue;
    if (part) element.dataset.part = part;
    else delete element.dataset.part;
    element.ariaCurrent = part === "chosen" ? "true" : null;
  }
}

function mention(session, id, pattern) {
  const entry = session.get(id);
  if (entry) return brief("mention", session, entry, { pattern });
  const holder = session.findingHolders.get(id);
  if (holder)
    return findingNote(
      session,
      holder,
      holder.findings.find((each) => each.id === id),
    );
  const elsewhere = splitQualified(id);
  if (!elsewhere) return el("p.note", `${asText(id)} is not on this page.`);
  const head = el(
    "span.head",
    el("span.id", elsewhere.entry),
    el("span.source", `in session ${elsewhere.session}`),
    el("span.gap"),
    session.workspace && el("span.id-link", "Open"),
  );
  return linkElsewhere("entry.mention", session, elsewhere, head);
}

/** An exported page holds one session, so there it is no link. */
function linkElsewhere(classes, session, elsewhere, content) {
  if (!session.workspace) return el(`span.elsewhere.${classes}`, content);
  const href = address.of({ ...elsewhere, near: session.workspace });
  return el(`a.elsewhere.${classes}`, { href }, content);
}

function idLink(session, id) {
  const elsewhere = splitQualified(id);
  if (elsewhere) return linkElsewhere(session.workspace ? "id-link" : "id", session, elsewhere, id);
  const isHere = session.get(id) || session.findingHolders.has(id);
  return isHere ? el("button.id-link", { "data-id": id }, id) : el("span.id", asText(id));
}

const MOST_LISTED = 6;

/** A titled part of the side pane, with the rest of a long list folded away. */
function listing(title, members, render, tone = "") {
  if (!members.length) return null;
  const shown = members.length > MOST_LISTED + 1 ? MOST_LISTED : members.length;
  const rest = members.slice(shown).map(render);
  return el(
    `section.${tone}`,
    el("h3", title),
    members.slice(0, shown).map(render),
    rest.length > 0 &&
      el("details", { "data-name": title }, el("summary", `${rest.length} more`), rest),
  );
}

/** Unfolds in a new drawing the lists that the reader had unfolded in the old one. */
function keepUnfolded(old, fresh) {
  const unfolded = [...old.querySelectorAll("details[open]")].map((each) => each.dataset.name);
  for (const each of fresh.querySelectorAll("details")) {
    each.open = unfolded.includes(each.dataset.name);
  }
}

function mentions(title, session, ids, tone) {
  return listing(title, listOf(ids), (id) => mention(session, id), tone);
}

function findingNote(session, entry, finding, pattern) {
  const open = session.openFindings.has(finding.id);
  const dismissers = listOf(finding.resolvedBy).map((id) => idLink(session, id));
  return el(
    `div.finding.callout.${open ? finding.level : "lapsed"}`,
    el(
      "p.head",
      el("b", `${finding.level}: ${finding.code}`),
      el("span.muted", "about"),
      (finding.about.length ? finding.about : [entry.id]).map((id) => idLink(session, id)),
      !open && el("span.muted", dismissers.length ? "· dismissed by" : "· no longer open"),
      dismissers,
    ),
    prose("div", finding.message, pattern),
  );
}
