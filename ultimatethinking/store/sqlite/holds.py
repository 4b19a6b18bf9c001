"""Which sessions live processes are using.

A hold is a shared lock on an empty file, so it ends with its process however that dies. SQLite
takes the lock, because it does so alike on every system.
"""

import sqlite3
from contextlib import suppress
from pathlib import Path

from ultimatethinking.store.base import SessionKey
from ultimatethinking.store.files import file_stem, nameless_stem


class Holds:
    def __init__(self, directory: Path) -> None:
        self._directory = directory / "holds"
        self._held: dict[SessionKey, sqlite3.Connection] = {}

    def __contains__(self, key: SessionKey) -> bool:
        return key in self._held

    def take(self, key: SessionKey, *, alone: bool) -> bool:
        """Call it in a write transaction of the store, so that no two processes race here."""
        self.release(key)
        self._directory.mkdir(mode=0o700, exist_ok=True)
        lock = sqlite3.connect(
            self._path(key), timeout=0, isolation_level=None, check_same_thread=False
        )
        try:
            if alone:
                lock.executescript("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE; ROLLBACK")
            lock.execute("BEGIN")
            lock.execute("SELECT count(*) FROM sqlite_master").fetchall()
        except sqlite3.Error:
            lock.close()
            return False
        self._held[key] = lock
        return True

    def release(self, key: SessionKey) -> None:
        if lock := self._held.pop(key, None):
            lock.close()

    def remove(self, key: SessionKey) -> None:
        self.release(key)
        # A store of format 1 named the file after the session.
        for path in (self._path(key), self._directory / file_stem(key)):
            with suppress(OSError):
                path.unlink()

    def close(self) -> None:
        for key in list(self._held):
            self.release(key)

    def _path(self, key: SessionKey) -> Path:
        return self._directory / nameless_stem(key)
