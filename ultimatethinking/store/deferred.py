"""`Store.updating` for a store whose write lock covers all its sessions."""

from contextlib import AbstractContextManager
from types import TracebackType
from typing import Self

from ultimatethinking.errors import StoreError
from ultimatethinking.store.base import Commit, Position, SessionKey, Store, Tail, Writer


class DeferredWriter:
    """A writer that takes the store's write lock only once it has something to append."""

    def __init__(self, store: Store, key: SessionKey) -> None:
        self._store, self._key = store, key
        self._seen: Position | None = None
        self._writing: AbstractContextManager[Writer] | None = None
        self._writer: Writer | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if self._writing and self._writer:
            self._writing.__exit__(kind, error, traceback)

    def read(self, since: Position | None) -> Tail | None:
        tail = self._writer.read(since) if self._writer else self._store.read(self._key, since)
        self._seen = tail.position if tail else None
        return tail

    def append(self, commit: Commit) -> Position:
        if not self._writer:
            self._writing = self._store.writing(self._key)
            self._writer = self._writing.__enter__()
            seen = self._seen
            self.read(seen)
            if self._seen != seen:  # An import or a deletion does not wait for an update.
                raise StoreError(
                    f"Another program replaced or deleted session {self._key.id!r} during the "
                    "call, so nothing changed. Send the call again."
                )
        return self._writer.append(commit)
