"""The sessions of one workspace that are in memory."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from ultimatethinking.ledger.export.document import to_document
from ultimatethinking.ledger.model import Json
from ultimatethinking.store.base import Position, SessionKey, Store
from ultimatethinking.store.log import Follower, whole_document


class OpenSession(Follower):
    def __init__(self, key: SessionKey) -> None:
        super().__init__(key)
        self.lock = threading.Lock()
        self.users = 0
        self._export: tuple[Position | None, Json] | None = None

    def export(self, store: Store) -> Json:
        """The whole session. Replaying it all is slow, so that is kept for the next page."""
        if not (self.ledger.evicted_count and store.persistent):
            return to_document(self.ledger, self.key.id or None)
        if not self._export or self._export[0] != self.position:
            self._export = self.position, whole_document(store, self.key) or {}
        return self._export[1]

    def drop_export(self) -> None:
        self._export = None


class SessionCache:
    def __init__(self, store: Store, workspace: str, capacity: int) -> None:
        self._store, self._workspace, self._capacity = store, workspace, capacity
        self._sessions: dict[str, OpenSession] = {}  # least recently used first
        self._lock = threading.Lock()

    @contextmanager
    def use(self, session_id: str) -> Iterator[OpenSession]:
        """The session, for this thread alone. The caller catches it up with the store."""
        with self._lock:
            session = self._sessions.pop(session_id, None)
            session = session or OpenSession(SessionKey(self._workspace, session_id))
            self._sessions[session_id] = session
            session.users += 1
        try:
            with session.lock:
                yield session
        finally:
            with self._lock:
                session.users -= 1
                if not session.position and not session.users:
                    del self._sessions[session_id]

    def trim(self, keep: tuple[str | None, ...]) -> None:
        """Let the least recently used go. A store that is not persistent forgets them too."""
        if len(self._sessions) <= self._capacity:
            return
        with self._lock:
            idle = [s.key for s in self._sessions.values() if not s.users and s.key.id not in keep]
            for key in idle[: max(0, len(self._sessions) - self._capacity)]:
                del self._sessions[key.id]
                self._store.release(key)
                if not self._store.persistent:
                    self._store.delete(key)
