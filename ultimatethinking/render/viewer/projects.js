// The project page: every session, grouped by project, and what one project's sessions add up to.

const SESSIONS_AT_FIRST = 30; // of one project

class ProjectPage {
  list = new KeyedList(byId("project-list"));
  sessions = [];
  project = null;
  limits = new Map(); // by project, once the reader has asked for more of its sessions
  turn = 0;

  constructor() {
    byId("filter").addEventListener("input", () => this.drawList());
  }

  /** `from` is the session that the reader came from, whose project is shown if none is named. */
  async show(project, from) {
    const turn = ++this.turn;
    const listed = await ask("sessions");
    if (turn !== this.turn || !listed.sessions) return;
    this.sessions = listed.sessions;
    this.names = shortNames(this.sessions.map((session) => session.project));
    const origin = this.sessions.find((session) => keyOf(session) === keyOf(from));
    const wanted = project ?? (origin ?? this.sessions[0])?.project;
    if (wanted !== this.project) this.drawKnowledge(null);
    this.project = wanted;
    address.replace({ ...address.read(), project: wanted });
    const isStored = this.names.has(wanted);
    showNotice("project", wanted && !isStored && `No session of ${wanted} is stored.`);
    this.drawHeading();
    this.drawList();
    if (!isStored) return;
    const knowledge = await ask("project", { name: wanted });
    if (turn === this.turn) this.drawKnowledge(knowledge);
  }

  leave() {
    this.turn++;
    showNotice("project", null);
  }

  drawHeading() {
    const own = this.sessions.filter((session) => session.project === this.project);
    const name = this.names.get(this.project) ?? "Projects";
    const facts = [counted(own.length, "session"), `last written ${when(own[0]?.updatedAt)}`];
    headings.set("projects", [name, own.length ? facts : []]);
    showHeading();
  }

  drawList() {
    const pattern = searchPattern(byId("filter").value);
    const fits = ({ title, id, workspace, project, unfinished }) =>
      [title, id, workspace, project, unfinished && "unfinished"].some(
        (text) => text && pattern.test(text.normalize()),
      );
    const shown = pattern ? this.sessions.filter(fits) : this.sessions;
    const keyed = ([project, sessions]) => {
      // Other projects are folded, until a filter asks for their sessions.
      const isOpen = pattern || project === this.project;
      const limit = isOpen ? (this.limits.get(project) ?? SESSIONS_AT_FIRST) : 0;
      const drawn = [sessions.length, sessions.slice(0, limit), this.names.get(project)];
      return {
        key: project,
        signature: asText([drawn, project === this.project, pattern?.source]),
        build: () => this.group(project, sessions, limit, pattern),
      };
    };
    const groups = [...Map.groupBy(shown, (session) => session.project)].map(keyed);
    const none = {
      key: null,
      build: () => el("p.empty", pattern && "No session fits the filter."),
    };
    this.list.update(groups.length ? groups : [{ ...none, signature: Boolean(pattern) }]);
  }

  group(project, sessions, limit, pattern) {
    const folders = shortNames([project, ...sessions.map((session) => session.workspace)]);
    const link = (session) => {
      const folder = session.workspace !== project && folders.get(session.workspace);
      return sessionLink(session, folder, { pattern });
    };
    const more = el("button.control.more", `Show more of ${sessions.length.toLocaleString("en")}`);
    more.addEventListener("click", () => {
      this.limits.set(project, limit * 4);
      this.drawList();
      this.list.get(project).querySelectorAll("a.session")[limit].focus();
    });
    return el(
      "section",
      el(
        "a.project",
        {
          href: address.of({ page: "projects", project }),
          "aria-current": project === this.project,
        },
        el("b", marked(this.names.get(project), pattern)),
        el("span.muted", sessions.length.toLocaleString("en")),
        el("small.muted.folder", marked(project, pattern)),
      ),
      sessions.slice(0, limit).map(link),
      limit > 0 && sessions.length > limit && more,
    );
  }

  drawKnowledge(knowledge) {
    const titles = new Map(this.sessions.map((session) => [keyOf(session), titleOf(session)]));
    const article = knowledge ? knowledgeArticle(knowledge, titles) : el("article");
    if (this.built?.isEqualNode(article)) return;
    this.built = article.cloneNode(true);
    keepUnfolded(byId("knowledge"), article);
    byId("knowledge").replaceChildren(article);
  }
}
