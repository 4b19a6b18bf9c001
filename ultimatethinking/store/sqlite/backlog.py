"""The sessions whose cards a migration has yet to make.

Making them all can take longer than a hook runs, or than another process waits for the write lock.
So they are made in short transactions, and whichever process opens the database next carries on.
No process uses the database before that is done. The table exists only until then.
"""

import sqlite3
import time

from ultimatethinking.store.base import SessionKey
from ultimatethinking.store.sqlite import cards
from ultimatethinking.store.sqlite.derived import derive_session

_STEP_SECONDS = 0.2


def start(db: sqlite3.Connection) -> None:
    cards.empty(db)
    db.execute("CREATE TABLE IF NOT EXISTS backlog (session INTEGER PRIMARY KEY)")
    db.execute("REPLACE INTO backlog SELECT session FROM sessions")


def size(db: sqlite3.Connection) -> int | None:
    """None once the migration is complete."""
    if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'backlog'").fetchall():
        return None
    count: int = db.execute("SELECT count(*) FROM backlog").fetchall()[0][0]
    return count


def work_off_some(db: sqlite3.Connection) -> None:
    """Call it in a write transaction, while there is a backlog."""
    deadline = time.monotonic() + _STEP_SECONDS
    waiting = db.execute(
        "SELECT session, workspace, id FROM backlog JOIN sessions USING (session) ORDER BY session"
    )
    for session, workspace, session_id in waiting.fetchall():
        if derived := derive_session(db, session, SessionKey(workspace, session_id)):
            cards.update(db, session, workspace, derived.cards, whole=True)
        db.execute("DELETE FROM backlog WHERE session = ?", (session,))
        if time.monotonic() >= deadline:
            return
    db.execute("DROP TABLE backlog")
