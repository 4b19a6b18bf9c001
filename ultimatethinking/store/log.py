"""Between a ledger and a store: replaying entries, and making commits."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from ultimatethinking.errors import DamagedLog
from ultimatethinking.ledger import events, fold
from ultimatethinking.ledger.effects import Effects
from ultimatethinking.ledger.export import document
from ultimatethinking.ledger.model import Json
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.prose.text import shorten
from ultimatethinking.store.base import Commit, Position, SessionKey, SessionSummary, Store, Tail
from ultimatethinking.store.cards.making import all_cards
from ultimatethinking.store.json_bytes import load_json
from ultimatethinking.store.search import index_row

_TITLE_LENGTH = 80
# What replaying raises when an entry is not as it was written.
BAD_LOG_ERRORS = (ValueError, LookupError, TypeError, AttributeError)


class Follower:
    """A ledger that follows one session's log."""

    def __init__(self, key: SessionKey) -> None:
        self.key = key
        self.ledger = Ledger()
        self.position: Position | None = None  # None while the session does not exist

    def catch_up(self, tail: Tail | None) -> None:
        if tail is None:
            self.forget()
            return
        self.position = None  # so that a replay that fails half-way starts afresh next time
        replay(self.ledger, self.key, tail.entries)
        self.position = tail.position

    def forget(self) -> None:
        self.ledger.reset()
        self.position = None


def load(store: Store, key: SessionKey) -> Ledger | None:
    """A session's window."""
    follower = Follower(key)
    with _salvaging(store):
        follower.catch_up(store.read(key))
    return follower.ledger if follower.position else None


def whole_document(store: Store, key: SessionKey) -> Json | None:
    """A session's export, with the thoughts that have left the window if the store kept them."""
    entries = store.history(key)
    with _salvaging(store):
        return replay_whole(key, entries, keep_evicted=store.persistent) if entries else None


@contextmanager
def _salvaging(store: Store) -> Iterator[None]:
    try:
        yield
    except DamagedLog:
        store.salvage()
        raise


def replay_whole(key: SessionKey, entries: Iterable[bytes], *, keep_evicted: bool = True) -> Json:
    """The export of the session that these entries, a log from its start, describe."""
    ledger = Ledger(keep_evicted=keep_evicted)
    replay(ledger, key, entries)
    return document.to_document(ledger, key.id)


def session_summary(ledger: Ledger, key: SessionKey) -> SessionSummary:
    last = ledger.last_thought
    first = next(iter(ledger.thoughts.values()), None)
    # A title is replayed to models with no room for a mark, so flagged text is never one.
    opening = first.text if first and not first.flagged else None
    title = ledger.goal.title if ledger.goal else opening
    return SessionSummary(
        key=key,
        title=shorten(title, _TITLE_LENGTH).replace("\0", "\ufffd") if title else None,
        origin=ledger.origin,
        created_at=ledger.created_at or "",
        updated_at=ledger.updated_at or "",
        thoughts=ledger.thought_total,
        last_number=last.number if last else None,
        unfinished=bool(last and not last.ends_chain),
    )


def _restoring(exported: Json) -> bytes:
    """A log entry that replaces the whole state with this document's."""
    return b"[" + events.encode(events.Restored(exported, at=exported["updatedAt"])) + b"]"


def checkpoint(ledger: Ledger, key: SessionKey) -> bytes:
    return _restoring(document.to_document(ledger, key.id))


def import_commit(exported: Json, key: SessionKey) -> Commit:
    """The commit that starts a session's log from a validated document."""
    ledger = Ledger()
    document.restore(ledger, exported)
    return Commit(
        entry=_restoring(exported),
        summary=session_summary(ledger, key),
        added=[index_row(document.node_from(entry)) for entry in exported["thoughts"]],
        cards=all_cards(document.whole_ledger(exported), imported=exported["thoughts"]),
        checkpoint=checkpoint(ledger, key) if ledger.has_evicted else None,
        imported=True,
    )


def replay(ledger: Ledger, key: SessionKey, entries: Iterable[bytes]) -> None:
    try:
        for entry in entries:
            effects = Effects()
            for stored in load_json(entry):
                fold.apply(ledger, events.decode(stored), effects)
    except BAD_LOG_ERRORS as error:
        raise DamagedLog(
            f"The log of session {key.id!r} is damaged ({type(error).__name__}) and was left as "
            "it is. Work in another session, or restore the store from a backup."
        ) from error
