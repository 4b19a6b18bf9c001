"""What a store keeps beside a session's log, worked out again from that log."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

import orjson

from ultimatethinking.errors import StoreError
from ultimatethinking.ledger import events
from ultimatethinking.ledger.export import document
from ultimatethinking.ledger.kinds import Kind
from ultimatethinking.store.base import SessionKey
from ultimatethinking.store.cards.making import all_cards
from ultimatethinking.store.cards.model import CardChanges
from ultimatethinking.store.log import replay_whole
from ultimatethinking.store.search import IndexRow, index_row

logger = logging.getLogger(__name__)


class Derived(NamedTuple):
    thoughts: list[IndexRow]
    cards: CardChanges


def derive(key: SessionKey, entries: Sequence[bytes]) -> Derived | None:
    """None if the log is damaged, so that one bad session does not keep the others closed."""
    try:
        ledger = document.whole_ledger(replay_whole(key, entries))
    except StoreError as error:
        logger.warning("%s", error)
        return None
    if not ledger.created_at:
        return None
    # A log starts from a document if the session was imported, or if it was cleared.
    first = events.decode(orjson.loads(entries[0])[0])
    imported = first.document["thoughts"] if isinstance(first, events.Restored) else None
    if imported == [] and len(entries) == 1 and ledger.counters.get(Kind.THOUGHT):
        return Derived([], CardChanges())  # all that is left is the goal of a cleared session
    rows = [index_row(node) for node in ledger.thoughts.values()]
    return Derived(rows, all_cards(ledger, imported or ()))
