"""The database file: opening it, its schema, transactions, and what to say when they fail."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ultimatethinking.config import FORMAT_VERSION
from ultimatethinking.errors import StoreError
from ultimatethinking.store.files import set_aside
from ultimatethinking.store.sqlite.schema import migrate

FILE_NAME = "ledger.db"
LOCK_WAIT_SECONDS = 5.0
_OLDEST_SQLITE = (3, 34)  # the first with the trigram tokenizer


class Database:
    """One connection, opened on first use and again after a failure or if the file is replaced."""

    def __init__(self, directory: Path, seed: Callable[[sqlite3.Connection], None]) -> None:
        self.path = directory / FILE_NAME
        self._seed = seed  # fills a new database, in the transaction that creates it
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._inode: int | None = None

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                connection = self._connect()
                if connection.in_transaction:
                    yield connection
                    return
                # A deferred write would fail, not wait, if another process wrote since its read.
                _patiently(connection, "BEGIN IMMEDIATE" if write else "BEGIN")
                try:
                    self._refuse_newer(connection)
                    yield connection
                    connection.execute("COMMIT")
                finally:
                    if connection.in_transaction:
                        connection.execute("ROLLBACK")
            except (sqlite3.Error, OSError) as error:
                raise self._explain(error) from error

    def erase_journal(self) -> bool:
        """Empty the write-ahead log, which still has deleted text. False if a reader is in it."""
        deadline = time.monotonic() + LOCK_WAIT_SECONDS
        with self._lock, suppress(sqlite3.Error):
            while self._connection and time.monotonic() < deadline:
                if not self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                    return True
                time.sleep(0.01)
        return False

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
                self._connection = None

    def _connect(self) -> sqlite3.Connection:
        if self._connection and self._present_inode() == self._inode:
            return self._connection
        self.close()
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            raise StoreError(
                f"This Python has SQLite {sqlite3.sqlite_version}, and storing sessions needs "
                "3.34 or later. Use a newer Python."
            )
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Only if it is new: closing any descriptor of a file drops the process's locks on it.
        with suppress(FileExistsError):
            os.close(os.open(self.path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        self._inode = self._present_inode()
        # A short timeout, retried in Python, lets a signal through while the file is locked.
        connection = self._connection = sqlite3.connect(
            self.path, timeout=0.1, isolation_level=None, check_same_thread=False
        )
        try:
            self._prepare(connection)
        except BaseException as error:
            if not _is_damage(error):  # a damaged file is closed only once it is set aside
                self.close()
            raise
        return connection

    def _prepare(self, connection: sqlite3.Connection) -> None:
        version = self._refuse_newer(connection)
        _patiently(connection, "PRAGMA journal_mode = WAL")
        _patiently(connection, "PRAGMA synchronous = NORMAL")
        connection.execute("PRAGMA secure_delete = ON")
        if version == FORMAT_VERSION:
            return
        _patiently(connection, "BEGIN IMMEDIATE")
        version = self._refuse_newer(connection)  # another process may have got there first
        migrate(connection, version)
        if version == 0:
            self._seed(connection)
        connection.execute("COMMIT")

    def _refuse_newer(self, connection: sqlite3.Connection) -> int:
        version: int = _patiently(connection, "PRAGMA user_version").fetchone()[0]
        if version > FORMAT_VERSION:
            raise StoreError(
                f"{self.path} has format version {version}, and this release reads up to "
                f"{FORMAT_VERSION}. It was left untouched: upgrade ultimatethinking to open it."
            )
        return version

    def _present_inode(self) -> int | None:
        try:
            return self.path.stat().st_ino
        except OSError:
            return None

    def _explain(self, error: sqlite3.Error | OSError) -> StoreError:
        if _is_damage(error):
            return self._set_aside()
        code = _code(error)
        if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            advice = "Another program has it locked: close that, then send the call again."
        elif code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            advice = "The disk may be full: free some space, then send the call again."
        else:
            advice = "Make the directory writable, or set ULTIMATE_THINKING_DIR to one that is."
        cause = error.strerror if isinstance(error, OSError) else error
        return StoreError(f"Cannot use {self.path} ({cause}), so nothing changed. {advice}")

    def _set_aside(self) -> StoreError:
        try:
            if self._present_inode() != self._inode:
                return StoreError(f"{self.path} was damaged and replaced. Send the call again.")
            if os.name == "nt":
                self.close()  # elsewhere, closing first would write the journal into the file
            moved = set_aside(self.path, companions=("-wal", "-shm"))
        except OSError as error:
            return StoreError(
                f"{self.path} is damaged and cannot be set aside ({error.strerror}). "
                "Move it out of the directory, then send the call again."
            )
        finally:
            self.close()
        return StoreError(
            f"{self.path} was damaged and is set aside as {moved.name}. "
            "Send the call again: sessions will be loaded from their JSON mirrors."
        )


def _code(error: BaseException) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def _is_damage(error: BaseException) -> bool:
    return _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _patiently(connection: sqlite3.Connection, statement: str) -> sqlite3.Cursor:
    deadline = time.monotonic() + LOCK_WAIT_SECONDS
    while True:
        try:
            return connection.execute(statement)
        except sqlite3.OperationalError as error:
            if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.001)
