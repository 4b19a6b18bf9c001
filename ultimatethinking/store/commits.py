"""Makes the commit for events that have just been applied to a session's ledger."""

from collections.abc import Sequence

from ultimatethinking.ledger.effects import Effects
from ultimatethinking.ledger.kinds import number_of
from ultimatethinking.store import log
from ultimatethinking.store.base import Commit
from ultimatethinking.store.cards.making import changed_cards
from ultimatethinking.store.search import index_row

# A checkpoint costs about as much as the window is long, so a longer window has fewer.
_LEAST_CHECKPOINT_INTERVAL = 1000


def next_commit(
    session: log.Follower, encoded_events: Sequence[bytes], effects: Effects, window: int = 0
) -> Commit:
    ledger, key = session.ledger, session.key
    version = session.position.version + 1 if session.position else 1
    interval = max(_LEAST_CHECKPOINT_INTERVAL, window)
    return Commit(
        entry=b"[" + b",".join(encoded_events) + b"]",
        summary=log.session_summary(ledger, key),
        added=[index_row(node) for node in effects.added if node.is_thought],
        statuses={number_of(n.id): n.status for n in effects.touched.values() if n.is_thought},
        cards=changed_cards(ledger, effects),
        window_start=number_of(next(iter(ledger.thoughts), "t0")),
        checkpoint=log.checkpoint(ledger, key) if version % interval == 0 else None,
    )
