"""`Store.updating` for a store whose write lock covers all its sessions."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from ultimatethinking.errors import StoreError
from ultimatethinking.store.base import Commit, Position, SessionKey, Store, Tail, Writer


@contextmanager
def deferred_writing(store: Store, key: SessionKey) -> Iterator[Writer]:
    """A writer that takes the store's write lock only once it has something to append."""
    with ExitStack() as stack:
        yield _DeferredWriter(store, key, stack)


class _DeferredWriter:
    def __init__(self, store: Store, key: SessionKey, stack: ExitStack) -> None:
        self._store, self._key, self._stack = store, key, stack
        self._seen: Position | None = None
        self._writer: Writer | None = None

    def read(self, since: Position | None) -> Tail | None:
        tail = self._writer.read(since) if self._writer else self._store.read(self._key, since)
        self._seen = tail.position if tail else None
        return tail

    def append(self, commit: Commit) -> Position:
        if not self._writer:
            self._writer = self._stack.enter_context(self._store.writing(self._key))
            seen = self._seen
            self.read(seen)
            if self._seen != seen:  # an import or a deletion does not wait for an update
                raise StoreError(
                    f"Another program replaced or deleted session {self._key.id!r} during the "
                    "call, so nothing changed. Send the call again."
                )
        return self._writer.append(commit)
