"""Fills again, from the logs, every table that only follows from them."""

from ultimatethinking.store.base import SessionKey
from ultimatethinking.store.derived import derive
from ultimatethinking.store.postgres import cards, index
from ultimatethinking.store.postgres.connections import Connection
from ultimatethinking.store.postgres.encoding import decode

_DERIVED = "thinking_thoughts, thinking_cards, thinking_term_counts, thinking_dead_end_stamps"


def rebuild_derived(db: Connection) -> None:
    """Rebuild the indexes. Call it in a transaction, which then keeps every other one waiting.

    A session whose log cannot be replayed is left out of them.
    """
    db.execute(f"TRUNCATE {_DERIVED}")
    sessions = db.execute("SELECT session, workspace, id FROM thinking_sessions ORDER BY recency")
    for session, *name in sessions.fetchall():
        key = SessionKey(*map(decode, name))
        rows = db.execute(
            "SELECT events FROM thinking_entries WHERE session = %s ORDER BY version", [session]
        )
        if derived := derive(key, [events for (events,) in rows.fetchall()]):
            index.add(db, session, derived.thoughts)
            cards.update(db, key, derived.cards, version=0, whole=True, saved=False)
