// One session's data, and the questions that the panes ask of it.

const FALLEN = new Set(["stale", "revised", "refuted"]);
const STATUSES = new Set([...FALLEN, "active", "open", "resolved", "moot"]);
// The page treats the goal as one more item, so that it can be found and chosen.
const GOAL_ID = "goal";
const ITEM_KINDS = {
  g: "goal",
  a: "assumption",
  o: "objection",
  d: "disconfirming test",
  q: "question",
  c: "criterion",
  m: "milestone",
  p: "plan step",
};
const UNSEARCHED = new Set(["createdAt", "ledger"]);

const isThought = (entry) => entry.id[0] === "t";
const isRecord = (entry) => entry.id[0] === "r";
const isItem = (entry) => entry.id[0] in ITEM_KINDS;
const textOf = (entry) =>
  isRecord(entry) ? summaryOf(entry) : entry[isThought(entry) ? "thought" : "text"];
const statusOf = (entry) => (STATUSES.has(entry.status) ? entry.status : "open");
const hasFallen = (entry) => FALLEN.has(entry.status);
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const listOf = (value) => (Array.isArray(value) ? value : []);
const objectsIn = (value) => listOf(value).filter(isObject);
const isNumber = (value) => typeof value === "number";

/** `SESSION/t3` as {session, entry}, else null. A session's id may have slashes of its own. */
function splitQualified(id) {
  const [, session, entry] = (typeof id === "string" && id.match(/^(.+)\/([a-z]\d+)$/s)) || [];
  return session ? { session, entry } : null;
}

function kindOf(entry) {
  if (isThought(entry)) return entry.category ?? (entry.isRevision ? "revision" : "thought");
  return isRecord(entry) ? entry.tool.replaceAll("_", " ") : ITEM_KINDS[entry.id[0]];
}

function wordsIn(value) {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value ? Object.values(value).flatMap(wordsIn) : [];
}

/** A literal, caseless search. Its one group lets String.split keep the matches. */
function searchPattern(query) {
  const literal = query
    .trim()
    .normalize()
    .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
    .replace(/ss|ß/giu, "(?:ss|ß)"); // as the store's search does
  return literal ? new RegExp(`(${literal})`, "iu") : null;
}

class Session {
  /** Only the live page knows the `workspace`, and can open other sessions. */
  constructor(data, workspace) {
    Object.assign(this, data, { workspace });
    this.items = [...(data.goal ? [goalItem(data.goal)] : []), ...data.items];
    this.entries = new Map([...data.nodes, ...this.items].map((entry) => [entry.id, entry]));
    this.thoughts = data.nodes.filter(isThought);
    this.hasReceipts = this.thoughts.some((thought) => listOf(thought.receipts).length > 0);
    this.conclusions = new Set(data.conclusions);
    this.openFindings = new Set(data.openFindings);
    this.dependents = new Map([...this.entries.keys()].map((id) => [id, []]));
    for (const node of data.nodes) {
      for (const premise of this.premisesOf(node.id)) this.dependents.get(premise)?.push(node.id);
    }
    const findings = data.nodes.flatMap((node) =>
      listOf(node.findings).map(({ id }) => [id, node]),
    );
    this.findingHolders = new Map(findings);
    this.words = new Map();
  }

  get(id) {
    return this.entries.get(id);
  }

  get title() {
    return (this.goal?.title ?? this.thoughts[0]?.thought ?? "Empty session").slice(0, 200);
  }

  /** A closing thought with no category can be its chain's conclusion. */
  kindOf(entry) {
    return this.conclusions.has(entry.id) ? "conclusion" : kindOf(entry);
  }

  premisesOf(id) {
    return listOf(this.get(id)?.ledger.dependsOn);
  }

  dependentsOf(id) {
    return this.dependents.get(id) ?? [];
  }

  /** All that an entry rests on, at any depth. */
  below(id) {
    return reachable(id, (each) => this.premisesOf(each));
  }

  /** All that rests on an entry, at any depth. */
  above(id) {
    return reachable(id, (each) => this.dependentsOf(each));
  }

  /** The id of the premise that made an entry stale. */
  causeOf(entry) {
    return entry.status === "stale" ? entry.ledger.staleFrom : undefined;
  }

  openFindingsOf(entry) {
    return listOf(entry.findings).filter((finding) => this.openFindings.has(finding?.id));
  }

  /** What a search finds. An item is left out if a thought that raised it is found. */
  matching(pattern) {
    const nodes = this.nodes.filter((node) => this.match(node, pattern));
    const found = new Set(nodes.map((node) => node.id));
    const items = this.items.filter(
      (item) => this.match(item, pattern) && !listOf(item.thoughts).some((id) => found.has(id)),
    );
    return [...items, ...nodes];
  }

  /** The first of an entry's texts that a search matches, its main text before the others. */
  match(entry, pattern) {
    if (!this.words.has(entry.id)) {
      const fields = Object.keys(entry).filter((name) => !UNSEARCHED.has(name));
      const words = [
        textOf(entry),
        this.kindOf(entry),
        ...wordsIn(fields.map((name) => entry[name])),
      ];
      this.words.set(
        entry.id,
        words.map((text) => text.normalize()),
      );
    }
    return this.words.get(entry.id).find((text) => pattern.test(text));
  }
}

function goalItem({ title, description, completed }) {
  const status = completed ? "resolved" : "open";
  return { id: GOAL_ID, text: title, description, status, ledger: {} };
}

function reachable(start, neighboursOf) {
  const found = new Set(neighboursOf(start));
  for (const id of found) for (const next of neighboursOf(id)) found.add(next);
  return found;
}

/** What the chosen entry lights up. */
class Spotlight {
  constructor(session, id) {
    this.id = id;
    this.support = session.below(id);
    this.dependents = session.above(id);
    this.cause = session.causeOf(session.get(id));
    // What brought it or its premise down belongs to the story, though nothing rests on that.
    this.linked = new Set();
    for (const link of session.graph.links) {
      if (this.tells(link)) this.linked.add(link.from).add(link.to);
    }
  }

  tells({ from, to, kind }) {
    if (from === this.cause && (kind === "refutes" || kind === "revision")) return true;
    return kind !== "order" && (from === this.id || to === this.id);
  }

  partOf(id) {
    if (id === this.id) return "chosen";
    if (id === this.cause) return "cause";
    if (this.support.has(id)) return "support";
    if (this.dependents.has(id)) return "dependent";
    return this.linked.has(id) ? "linked" : undefined;
  }
}
