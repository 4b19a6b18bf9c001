"""What a store keeps beside a session's log, worked out again from that log."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

from ultimatethinking.errors import StoreError
from ultimatethinking.ledger.export import document
from ultimatethinking.store.base import SessionKey
from ultimatethinking.store.log import replay_whole
from ultimatethinking.store.search import IndexRow, index_row

logger = logging.getLogger(__name__)


class Derived(NamedTuple):
    thoughts: list[IndexRow]


def derive(key: SessionKey, entries: Sequence[bytes]) -> Derived | None:
    """None if the log is damaged, so that one bad session does not keep the others closed."""
    try:
        ledger = document.whole_ledger(replay_whole(key, entries))
    except StoreError as error:
        logger.warning("%s", error)
        return None
    return Derived([index_row(node) for node in ledger.thoughts.values()])
