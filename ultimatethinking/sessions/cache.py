"""The sessions that one workspace's calls have brought into memory.

At most `max_sessions` are open. A closed one loses its hold, and its ledger waits on a shelf while
there is room. With no store on disk its log stays in memory, until the closed logs grow too large.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from ultimatethinking.config import Settings
from ultimatethinking.ledger.model import Json
from ultimatethinking.sessions.readings import Readings
from ultimatethinking.store.base import SessionKey, Store
from ultimatethinking.store.log import Follower
from ultimatethinking.store.shelf import Shelf

MOST_CLOSED_LOG_BYTES = 128 * 1024 * 1024
_MOST_SHELVED_THOUGHTS = 20_000
_MOST_DROPPED = 100_000  # ids remembered, so that a call to one can be told


class OpenSession(Follower):
    def __init__(self, key: SessionKey) -> None:
        super().__init__(key)
        self.lock = threading.Lock()
        self.users = 0
        self.was_written_here = False  # by this process, since it was opened
        self.links_delivered: list[Json] = []  # `links_sent`, as this process last delivered it
        self.readings = Readings(self)


class SessionCache:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store, self._capacity = store, settings.max_sessions
        self._open: dict[SessionKey, OpenSession] = {}  # least recently used first
        full_windows = settings.max_sessions * settings.max_history_size
        self._shelf = Shelf[OpenSession](min(full_windows, _MOST_SHELVED_THOUGHTS))
        self._closed_logs: dict[SessionKey, int] = {}  # their sizes, least recently used first
        self._closed_bytes = 0
        self._dropped: dict[SessionKey, None] = {}  # oldest first
        self._lock = threading.Lock()

    def __contains__(self, key: SessionKey) -> bool:
        """Whether the session existed when it was last used, and its ledger is still here."""
        return key in self._open or key in self._shelf

    @contextmanager
    def use(self, key: SessionKey) -> Iterator[OpenSession]:
        """The session, for this thread alone. The caller catches it up with the store."""
        with self._lock:
            session = self._open.pop(key, None) or self._reopen(key)
            self._open[key] = session
            session.users += 1
        try:
            with session.lock:
                yield session
        finally:
            with self._lock:
                session.users -= 1
                if session.position:
                    self._dropped.pop(key, None)
                elif not session.users:
                    del self._open[key]

    def was_dropped(self, key: SessionKey) -> bool:
        return key in self._dropped

    def forget_drop(self, key: SessionKey) -> None:
        with self._lock:
            self._dropped.pop(key, None)

    def trim(self, keep: tuple[SessionKey | None, ...]) -> None:
        """Close the least recently used sessions that are over the limit."""
        if len(self._open) <= self._capacity:
            return
        with self._lock:
            idle = [s for s in self._open.values() if not s.users and s.key not in keep]
            for session in idle[: max(0, len(self._open) - self._capacity)]:
                self._close(session)
            while self._closed_bytes > MOST_CLOSED_LOG_BYTES:
                self._drop(next(iter(self._closed_logs)))

    def close_all(self) -> None:
        with self._lock:
            for session in list(self._open.values()):
                self._close(session)

    def _reopen(self, key: SessionKey) -> OpenSession:
        self._closed_bytes -= self._closed_logs.pop(key, 0)
        return self._shelf.take(key) or OpenSession(key)

    def _close(self, session: OpenSession) -> None:
        del self._open[session.key]
        session.readings.forget()
        self._shelf.put(session)
        self._store.release(session.key)
        if size := self._store.bytes_in_memory(session.key):
            self._closed_logs[session.key] = size
            self._closed_bytes += size

    def _drop(self, key: SessionKey) -> None:
        self._closed_bytes -= self._closed_logs.pop(key)
        self._shelf.take(key)
        self._store.delete(key)
        self._dropped[key] = None
        if len(self._dropped) > _MOST_DROPPED:
            del self._dropped[next(iter(self._dropped))]
