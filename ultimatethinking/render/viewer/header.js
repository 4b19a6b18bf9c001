// The top of the page: which session this is, and how far its goal has got.

const headings = new Map(); // by page: its title, and the facts under it
const notices = new Map(); // by what they are about, so that one does not clear another

function showHeader(session) {
  const fallen = session.thoughts.filter(hasFallen).length;
  const branches = new Set(session.thoughts.map((thought) => thought.branchId).filter(Boolean));
  const facts = [
    counted(session.thoughts.length, "thought"),
    session.truncated && "earlier ones were not kept",
    fallen && `${fallen.toLocaleString("en")} fallen`,
    branches.size && counted(branches.size, "branch", "branches"),
    session.openFindings.size && counted(session.openFindings.size, "open finding"),
    session.sessionId && `session ${session.sessionId}`,
    when(session.updatedAt),
  ];
  headings.set("session", [session.title, facts]);
  showHeading();
  byId("progress").hidden = !session.goal;
  byId("percent").textContent = `${session.goal?.progress ?? 0}%`;
  byId("progress").querySelector("progress").value = session.goal?.progress ?? 0;
}

function showHeading() {
  const [title, facts] = headings.get(document.body.dataset.page) ?? ["", []];
  document.title = [printable(title), "ultimatethinking"].filter(Boolean).join(" · ");
  byId("title").textContent = printable(title);
  byId("facts").textContent = printable(facts.filter(Boolean).join(" · "));
}

function showNotice(topic, message) {
  notices.set(topic, message);
  const text = printable([...notices.values()].filter(Boolean).join(" "));
  byId("notice").hidden = !text;
  if (byId("notice").textContent !== text) byId("notice").textContent = text;
}
