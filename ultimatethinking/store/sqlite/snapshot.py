"""Reads a database on a disk that takes no writes, by way of a copy in memory.

Even to read in WAL mode SQLite writes a file beside the database, and an older format would have
to be migrated, or a damaged index rebuilt.
"""

import os
import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path

from ultimatethinking.config import FORMAT_VERSION
from ultimatethinking.store.sqlite import backlog
from ultimatethinking.store.sqlite.schema import migrate

_State = list[tuple[int, int]]  # the size and time of the database and of its journal
# The files whose indexes could be rebuilt only in memory, as they then stood. The process keeps
# this, because a command that is redone after a repair opens its store again.
_DAMAGED: dict[Path, _State] = {}


class Snapshot:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._copy: sqlite3.Connection | None = None
        self._copied: _State = []

    def connection(self) -> sqlite3.Connection:
        # No lock is taken, so the copy is made again if another process wrote meanwhile.
        while not self._copy or self._state() != self._copied:
            self.close()
            self._copied = self._state()
            self._copy = (self.stands_in() and self._load_logs()) or self._load()
        return self._copy

    def rebuild(self) -> bool:
        """Make the copy from the logs alone, if they are whole.

        Close every other connection to the file first, or reading it here drops their locks.
        """
        self.close()
        self._copied = self._state()
        self._copy = self._load_logs()
        if self._copy:
            _DAMAGED[self._path] = self._copied
        return bool(self._copy)

    def stands_in(self) -> bool:
        """Whether the file is still as it was when `rebuild` was needed."""
        return self._path in _DAMAGED and _DAMAGED[self._path] == self._state()

    def close(self) -> None:
        if self._copy:
            self._copy.close()
            self._copy = None

    def _state(self) -> _State:
        files = (self._path, Path(f"{self._path}-wal"))
        found = [file.stat() for file in files if file.exists()]
        return [(status.st_size, status.st_mtime_ns) for status in found if status.st_size]

    def _open_file(self) -> sqlite3.Connection:
        # An immutable database's journal is ignored. With no locks and sole use, it is read.
        no_locks = "win32-none" if os.name == "nt" else "unix-none"
        how = f"vfs={no_locks}" if len(self._copied) > 1 else "immutable=1"
        db = sqlite3.connect(f"{self._path.as_uri()}?mode=ro&{how}", uri=True)
        db.execute("PRAGMA locking_mode = EXCLUSIVE")
        return db

    def _load_logs(self) -> sqlite3.Connection | None:
        from ultimatethinking.store.sqlite.repair import rebuild_into

        with ExitStack() as on_failure:
            copy = on_failure.enter_context(closing(_in_memory()))
            if not rebuild_into(copy, self._open_file):
                return None
            on_failure.pop_all()
            return copy

    def _load(self) -> sqlite3.Connection:
        copy = _in_memory()
        try:
            with closing(self._open_file()) as db:
                db.backup(copy)
            if (version := copy.execute("PRAGMA user_version").fetchone()[0]) < FORMAT_VERSION:
                migrate(copy, version)
            while backlog.size(copy) is not None:
                backlog.work_off_some(copy)
        except BaseException:
            copy.close()
            raise
        return copy


def _in_memory() -> sqlite3.Connection:
    db = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
    db.execute("PRAGMA temp_store = MEMORY")
    return db
