// Starts the live page. The address says what it shows, and it asks each second what has changed.

const POLL_MILLISECONDS = 1000;
const NOTHING = {
  nodes: [],
  items: [],
  plan: [],
  openFindings: [],
  graph: { size: [0, 0], cardSize: [0, 0], cards: {}, links: [] },
};

class LivePage {
  menu = new SessionMenu();
  hits = new Hits();
  projects = new ProjectPage();
  follower = new Follower((session) => {
    address.push(partsOf(session), { following: true });
    this.showAddress();
  });
  wanted = null; // With none, the server picks the session.
  shown = null; // {workspace, id, position}
  turn = 0;
  refreshes = 0; // that are under way

  get onSessionPage() {
    return document.body.dataset.page === "session";
  }

  get showsWanted() {
    return Boolean(this.shown) && keyOf(this.wanted) === keyOf(this.shown);
  }

  showAddress() {
    const parts = address.read();
    document.body.dataset.page = parts.page === "projects" ? "projects" : "session";
    byId(this.onSessionPage ? "timeline" : "project-pane").append(this.hits.section);
    showHeading();
    if (this.onSessionPage) {
      this.projects.leave();
      const { workspace, session: id, near } = parts;
      if (id) this.wanted = { workspace, id, near };
      if (this.showsWanted) this.showEntry();
    } else {
      if (app.session) app.showAddress({ search: parts.search });
      this.listed = null; // so that the poll draws the project
    }
    this.searchElsewhere();
    this.poll();
  }

  /** Shows the address's entry, and completes the address, so that it can only mean this one. */
  showEntry() {
    const parts = address.read();
    const state = parts.session ? history.state : { following: true };
    const exact = { ...partsOf(this.shown), entry: parts.entry, search: parts.search };
    if (this.onSessionPage) address.replace(exact, state);
    app.showAddress(parts);
    if (parts.search && document.body.dataset.tab === "overview") showTab("timeline");
  }

  searchElsewhere() {
    this.hits.search(app.query, this.onSessionPage ? this.shown : null);
  }

  /** Files may have changed too, which no write to a session would tell. */
  catchUp() {
    this.listed = null;
    this.poll();
  }

  async poll() {
    clearTimeout(this.timer);
    const turn = ++this.turn;
    const isShown = this.showsWanted;
    const { workspace, id, near } = this.wanted ?? {};
    const since = isShown && this.shown.position;
    const state = await ask("state", { workspace, id, near, since });
    if (turn !== this.turn) return; // the reader has gone to another address meanwhile
    this.timer = setTimeout(() => this.poll(), POLL_MILLISECONDS);
    // The project page does not depend on the session that was last shown.
    const matters = this.onSessionPage || !state.sessions?.length;
    showNotice("server", matters && state.notice);
    // With no connection the session stays, unless the address names another.
    if (state.sessions || !isShown) this.showSession(state);
    if (state.sessions) this.showSessions(state.sessions);
  }

  showSession({ shown, data }) {
    const same = keyOf(shown) === keyOf(this.shown);
    const typedEarly = !app.session && byId("search").value;
    // An address with no workspace can turn out to mean the session that is shown already.
    const wasUnplaced = this.wanted && !this.wanted.workspace;
    [this.shown, this.wanted] = [shown, shown ?? this.wanted];
    if (data && same && !wasUnplaced) app.update(data);
    else if (data) {
      app.open(data, partsOf(shown));
      this.showEntry();
    } else if (!shown && (!same || !app.session)) {
      app.open(NOTHING, this.wanted ? partsOf(this.wanted) : {});
      app.showAddress({ search: address.read().search });
    }
    if (typedEarly) search(typedEarly);
    this.searchElsewhere();
  }

  showSessions(sessions) {
    const listed = asText(sessions.map(stampOf));
    // A refresh that took longer than a poll would otherwise be superseded for ever.
    if (listed !== this.listed && !(this.listed && this.refreshes > 0)) {
      this.listed = listed;
      this.refresh();
    }
    this.hits.workspaces = sessions.map((session) => session.workspace);
    this.menu.show(sessions, this.shown);
    this.follower.notice(sessions, this.shown);
  }

  /** Asks again for what is drawn from all the sessions. */
  async refresh() {
    this.refreshes++;
    await Promise.all([
      this.hits.refresh(),
      !this.onSessionPage && this.projects.show(address.read().project, this.shown),
    ]).finally(() => this.refreshes--);
  }
}

const live = new LivePage();
window.addEventListener("hashchange", () => live.showAddress());
// Browsers slow the timers of a tab in the background, so catch up as soon as the reader is back.
window.addEventListener("focus", () => live.catchUp());
document.addEventListener("querychange", () => live.searchElsewhere());
live.showAddress();
