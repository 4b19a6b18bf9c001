"""Fills again, from the logs, every table that only follows from them."""

import sqlite3

from ultimatethinking.store.base import SessionKey
from ultimatethinking.store.derived import Derived, derive
from ultimatethinking.store.sqlite import cards, index


def rebuild_derived(db: sqlite3.Connection) -> None:
    """Rebuild the indexes, when one is damaged.

    Call it in a write transaction. A session whose log cannot be replayed is left out of them.
    """
    index.empty(db)
    cards.empty(db)
    for session, *name in db.execute("SELECT session, workspace, id FROM sessions").fetchall():
        if derived := derive_session(db, session, SessionKey(*name)):
            index.update(db, session, derived.thoughts, {})
            cards.update(db, session, name[0], derived.cards, whole=True)


def derive_session(db: sqlite3.Connection, session: int, key: SessionKey) -> Derived | None:
    rows = db.execute("SELECT events FROM entries WHERE session = ? ORDER BY version", (session,))
    return derive(key, [events for (events,) in rows])
