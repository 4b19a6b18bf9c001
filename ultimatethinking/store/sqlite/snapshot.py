"""Reads a database on a disk that takes no writes, by way of a copy in memory.

Even to read in WAL mode SQLite writes a file beside the database, and an older format would have
to be migrated.
"""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from ultimatethinking.config import FORMAT_VERSION
from ultimatethinking.store.sqlite import backlog
from ultimatethinking.store.sqlite.schema import migrate

_State = list[tuple[int, int]]  # the size and time of the database and of its journal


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
            self._copy = self._load()
        return self._copy

    def close(self) -> None:
        if self._copy:
            self._copy.close()
            self._copy = None

    def _state(self) -> _State:
        files = (self._path, Path(f"{self._path}-wal"))
        found = [file.stat() for file in files if file.exists()]
        return [(status.st_size, status.st_mtime_ns) for status in found if status.st_size]

    def _load(self) -> sqlite3.Connection:
        # An immutable database's journal is ignored. With no locks and sole use, it is read.
        no_locks = "win32-none" if os.name == "nt" else "unix-none"
        how = f"vfs={no_locks}" if len(self._copied) > 1 else "immutable=1"
        copy = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        try:
            with closing(sqlite3.connect(f"{self._path.as_uri()}?mode=ro&{how}", uri=True)) as db:
                db.execute("PRAGMA locking_mode = EXCLUSIVE")
                db.backup(copy)
            copy.execute("PRAGMA temp_store = MEMORY")
            if (version := copy.execute("PRAGMA user_version").fetchone()[0]) < FORMAT_VERSION:
                migrate(copy, version)
            while backlog.size(copy) is not None:
                backlog.work_off_some(copy)
        except BaseException:
            copy.close()
            raise
        return copy
