"""Lets a tool give several pages of one state of a session, while writes go on between them."""

import zlib
from collections.abc import Callable
from functools import cached_property

import orjson

from ultimatethinking.errors import Refusal
from ultimatethinking.ledger.export import document
from ultimatethinking.ledger.model import Json
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.plugin.paged import Reading
from ultimatethinking.store import log
from ultimatethinking.store.base import Store

_MOST_KEPT = 4  # readings of one session that are waiting for their next page


class Readings:
    """The first page's cursor names the state that it was made from.

    What is being read is kept here until its last page. Any other process can make it again by
    replaying the log up to that state.
    """

    def __init__(self, session: log.Follower) -> None:
        self._session = session
        self._kept: dict[tuple[str, str], Json] = {}  # by state and name, oldest first
        self._nodes: object = None

    def forget_if_replaced(self) -> None:
        """A clear or an import gives the ledger new containers. The old text must go with them."""
        if self._nodes is not self._session.ledger.nodes:
            self.forget()

    def forget(self) -> None:
        self._kept, self._nodes = {}, None

    def page(
        self,
        store: Store,
        name: str,
        cursor: str | None,
        make: Callable[[Reading], Json],
        cut: Callable[[Json, str | None], Json],
    ) -> Json:
        """One page: see `plugin.paged.Pager`."""
        self.forget_if_replaced()
        ledger, position = self._session.ledger, self._session.position
        present = f"{position.version if position else 0}-{_fingerprint(ledger)}"
        state, _, place = (cursor or "").strip().rpartition("@")
        state = state or present
        kept = self._kept.pop((state, name), None)
        content = kept or make(_Reading(self._session, store, state, is_present=state == present))
        reply = cut(content, place or None)
        if "nextCursor" in reply:
            reply["nextCursor"] = f"{state}@{reply['nextCursor']}"
            # A copy, because what was made from the live ledger shares its lists.
            self._kept[state, name] = kept or orjson.loads(orjson.dumps(content))
            self._nodes = ledger.nodes
            if len(self._kept) > _MOST_KEPT:
                del self._kept[next(iter(self._kept))]
        return reply


class _Reading:
    def __init__(self, session: log.Follower, store: Store, state: str, *, is_present: bool):
        self._session, self._store = session, store
        self._state, self._is_present = state, is_present

    def window(self) -> Ledger:
        return self._session.ledger if self._is_present else self._replayed

    def export(self) -> Json:
        live = self._session.ledger
        is_whole = self._is_present and not (live.has_evicted and self._store.persistent)
        return document.to_document(
            live if is_whole else self._replayed, self._session.key.id or None
        )

    @cached_property
    def _replayed(self) -> Ledger:
        key, position = self._session.key, self._session.position
        digits, _, fingerprint = self._state.partition("-")
        if position and digits.isascii() and digits.isdigit() and len(digits) <= 12:
            entries = self._store.history(key)
            # A store in memory keeps the log only from its last checkpoint.
            dropped = 0 if self._store.persistent else position.version - len(entries)
            ledger = Ledger(keep_evicted=self._store.persistent)
            log.replay(ledger, key, entries[: max(0, int(digits) - dropped)])
            if _fingerprint(ledger) == fingerprint:
                return ledger
        raise Refusal(
            "cursor is for a state of the session that is gone, as after clear_session: "
            "start again with no cursor."
        )


def _fingerprint(ledger: Ledger) -> str:
    """Tells a state from the one that has the same version after the session was cleared."""
    marks = [ledger.created_at, ledger.updated_at, ledger.counters, ledger.thought_total]
    return f"{zlib.crc32(orjson.dumps(marks, option=orjson.OPT_SORT_KEYS)):x}"
