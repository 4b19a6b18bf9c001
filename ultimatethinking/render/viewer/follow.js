// Moving to the session that an agent is writing, or offering to when the reader is busy.

// With two agents at work, the page stays with one until it has been silent for this long.
const PATIENCE_MILLISECONDS = 10_000;

class Follower {
  stamps = null; // of the sessions as they were last listed
  newest = "";
  news = null; // {session, isNew, isDue}: the other session that was written to last
  shownWrittenAt = -Infinity;

  constructor(goTo) {
    this.goTo = goTo;
    byId("follow").addEventListener("click", () => this.follow());
    byId("decline").addEventListener("click", () => {
      this.declined = keyOf(this.news?.session);
      this.offer(null);
    });
  }

  /** Only a page that chose its session by itself moves by itself. The history remembers which. */
  get mayMove() {
    const onSessionPage = document.body.dataset.page === "session";
    return onSessionPage && Boolean(history.state?.following) && !app.isBeingRead;
  }

  notice(sessions, shown) {
    const written = this.writtenAmong(sessions);
    const other = written.find((each) => each.followed && keyOf(each) !== keyOf(shown));
    if (written.some((each) => keyOf(each) === keyOf(shown))) {
      this.shownWrittenAt = Date.now();
      if (this.news) this.news.isDue = false;
    }
    if (other) this.news = { session: other, isNew: !this.stamps.has(keyOf(other)), isDue: true };
    this.stamps = new Map(sessions.map((session) => [keyOf(session), stampOf(session)]));
    this.newest = sessions[0]?.updatedAt ?? "";

    const key = keyOf(this.news?.session);
    if (!this.stamps.has(key) || key === keyOf(shown)) return this.offer(null);
    // Once the reader has been spared a move, only a further write brings one.
    this.news.isDue &&= this.mayMove;
    const isSilent = Date.now() - this.shownWrittenAt > PATIENCE_MILLISECONDS;
    if (this.news.isDue && (this.news.isNew || isSilent)) this.follow();
    else this.offer(this.news);
  }

  /** An old session can enter the list when another is deleted, or by import. That is no write. */
  writtenAmong(sessions) {
    if (!this.stamps) return [];
    return sessions.filter((session) => {
      const before = this.stamps.get(keyOf(session));
      return before ? before !== stampOf(session) : session.updatedAt >= this.newest;
    });
  }

  offer(news) {
    this.news = news;
    const onSessionPage = document.body.dataset.page === "session";
    byId("offer").hidden = !news || !onSessionPage || keyOf(news.session) === this.declined;
    const text = news ? printable(`An agent is writing “${titleOf(news.session)}”`) : "";
    if (byId("offer-text").textContent !== text) byId("offer-text").textContent = text;
  }

  follow() {
    const { session } = this.news;
    this.shownWrittenAt = Date.now();
    this.offer(null);
    this.goTo(session);
  }
}
