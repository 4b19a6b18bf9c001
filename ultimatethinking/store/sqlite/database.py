"""The database file: opening it, transactions, and what to do when they fail."""

import logging
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from ultimatethinking.config import FORMAT_VERSION
from ultimatethinking.errors import StoreError, StoreRepaired
from ultimatethinking.store.files import aside_name, set_aside
from ultimatethinking.store.sqlite import backlog
from ultimatethinking.store.sqlite.damage import Damage, error_code, is_damage
from ultimatethinking.store.sqlite.schema import migrate
from ultimatethinking.store.sqlite.snapshot import Snapshot

logger = logging.getLogger(__name__)

FILE_NAME = "ledger.db"
LOCK_WAIT_SECONDS = 5.0
_OLDEST_SQLITE = (3, 34)  # the first with the trigram tokenizer
# It names the file that was set aside, until a new database has been filled from that.
_SALVAGE_NOTE = "salvage"
_UNWRITABLE = (
    *(sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM),
    *(sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR),
)

# Fills a new database, in the transaction that creates it. It gets the damaged one, if any.
Seed = Callable[[sqlite3.Connection, Path | None], None]


class Database:
    """One connection, opened on first use and again after a failure or if the file is replaced."""

    def __init__(self, directory: Path, seed: Seed) -> None:
        self.path = directory / FILE_NAME
        self._name = str(self.path)
        self._seed = seed
        self._snapshot = Snapshot(self.path)
        self._in_use: sqlite3.Connection | None = None  # by the transaction in progress
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._inode: int | None = None

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[sqlite3.Connection]:
        """One begun inside another joins it."""
        with self._lock:
            if self._in_use:
                yield self._in_use
                return
            try:
                connection = self._in_use = self._begin(write=write)
                try:
                    self._refuse_newer(connection)
                    yield connection
                    connection.execute("COMMIT")
                finally:
                    self._in_use = None
                    if connection.in_transaction:
                        connection.execute("ROLLBACK")
            except (sqlite3.Error, OSError) as error:
                explained = self._mend(write=write) if is_damage(error) else self._explain(error)
                raise explained from error

    def peek(self, query: str, values: Sequence[object] = ()) -> tuple[object, ...] | None:
        """One row, at a third of the cost of a transaction, to see whether anything has changed.

        None also stands for any failure, which a transaction will then meet and explain.
        """
        with self._lock:
            if not self._connection or self._present_inode() != self._inode:
                return None
            try:
                rows = self._connection.execute(query, values).fetchall()
            except sqlite3.Error:
                return None
            return rows[0] if rows else None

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
            self._snapshot.close()
            if self._connection:
                self._connection.close()
                self._connection = None

    def _begin(self, *, write: bool) -> sqlite3.Connection:
        if not (write or self._connection) and self._snapshot.stands_in():
            return self._begin_on_snapshot()
        while True:
            try:
                connection = self._connection or self._connect()
            except sqlite3.Error as error:
                if write or error_code(error) not in _UNWRITABLE:
                    raise
                return self._begin_on_snapshot()
            # A deferred write would fail, not wait, if another process wrote since its read.
            _patiently(connection, "BEGIN IMMEDIATE" if write else "BEGIN")
            # Only now, since the file may have been replaced while this waited for the lock.
            if self._present_inode() == self._inode:
                return connection
            self.close()

    def _begin_on_snapshot(self) -> sqlite3.Connection:
        connection = self._snapshot.connection()
        connection.execute("BEGIN")
        return connection

    def _connect(self) -> sqlite3.Connection:
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            raise StoreError(
                f"This Python has SQLite {sqlite3.sqlite_version}, and storing sessions needs "
                "3.34 or later. Use a newer Python."
            )
        self._create_file()
        self._inode = self._present_inode()
        # A short timeout, retried in Python, lets a signal through while the file is locked.
        connection = self._connection = sqlite3.connect(
            self.path, timeout=0.1, isolation_level=None, check_same_thread=False
        )
        try:
            self._prepare(connection)
        except BaseException as error:
            if not is_damage(error):  # A damaged file is closed once it has been dealt with.
                connection.close()
                self._connection = None
            raise
        self._snapshot.close()
        return connection

    def _create_file(self) -> None:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Only if it is new: closing any descriptor of a file drops the process's locks on it.
        with suppress(FileExistsError):
            os.close(os.open(self.path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))

    def _prepare(self, connection: sqlite3.Connection) -> None:
        self._refuse_newer(connection)
        _patiently(connection, "PRAGMA journal_mode = WAL")
        _patiently(connection, "PRAGMA synchronous = NORMAL")
        connection.execute("PRAGMA secure_delete = ON")
        while (progress := self._migration_progress(connection)) != (FORMAT_VERSION, None):
            try:
                _patiently(connection, "BEGIN IMMEDIATE")
            except sqlite3.OperationalError as error:
                # A process that is getting on with the migration is worth waiting for.
                is_busy = error_code(error) == sqlite3.SQLITE_BUSY
                if not is_busy or self._migration_progress(connection) == progress:
                    raise
            else:
                self._migrate_one_step(connection)

    def _migration_progress(self, connection: sqlite3.Connection) -> tuple[int, int | None]:
        connection.execute("BEGIN")  # so that the backlog cannot vanish while it is counted
        try:
            return self._refuse_newer(connection), backlog.size(connection)
        finally:
            connection.rollback()

    def _migrate_one_step(self, connection: sqlite3.Connection) -> None:
        """Commits the write transaction that it is called in."""
        version = self._refuse_newer(connection)  # another process may have got there first
        migrate(connection, version)
        if backlog.size(connection) is not None:
            backlog.work_off_some(connection)
        note = self.path.with_name(_SALVAGE_NOTE)
        if version == 0:
            damaged = Path(note.read_text(encoding="utf-8")).name if note.exists() else None
            self._seed(connection, self.path.parent / damaged if damaged else None)
        connection.execute("COMMIT")
        note.unlink(missing_ok=True)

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
            return os.stat(self._name).st_ino  # noqa: PTH116 - quicker, and every call asks
        except OSError:
            return None

    def _explain(self, error: sqlite3.Error | OSError) -> StoreError:
        if "no such module: fts5" in str(error) or "no such tokenizer" in str(error):
            return StoreError(
                "This Python's SQLite was built without FTS5, the full-text search that storing "
                "sessions needs. Use another Python, such as one that uv installs."
            )
        code = error_code(error)
        if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            advice = "Another program has it locked: close that, then send the call again."
        elif code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            advice = "The disk may be full: free some space, then send the call again."
        else:
            advice = "Make the directory writable, or set ULTIMATE_THINKING_DIR to one that is."
        cause = error.strerror if isinstance(error, OSError) else error
        return StoreError(f"Cannot use {self.path} ({cause}), so nothing changed. {advice}")

    def _mend(self, *, write: bool) -> StoreError:
        """Deal with damage by the mildest means that the logs and the disk allow."""
        try:
            if not self._connection:  # The damage was met in the snapshot.
                return self._rebuild_snapshot() or self._set_aside(then_read=False)
            if not self._rebuild(self._connection):
                return self._set_aside(then_read=not write)
        except sqlite3.Error as error:
            can_read_around = not write and error_code(error) in _UNWRITABLE
            return (can_read_around and self._rebuild_snapshot()) or self._explain(error)
        logger.warning("An index of %s was damaged, and has been rebuilt.", self.path)
        return StoreRepaired(f"An index of {self.path} was rebuilt. Send the call again.")

    def _rebuild_snapshot(self) -> StoreRepaired | None:
        """For a disk that takes no writes. None if a log is damaged."""
        self.close()
        with suppress(OSError, sqlite3.Error):
            if self._snapshot.rebuild():
                logger.warning("An index of %s is damaged, and was rebuilt in memory.", self.path)
                return StoreRepaired(f"An index of {self.path} was rebuilt. Send the call again.")
        return None

    def _rebuild(self, connection: sqlite3.Connection) -> bool:
        """Mend the file where it lies, if only what follows from the logs is damaged."""
        from ultimatethinking.store.sqlite.repair import rebuild_in_place

        try:
            connection.rollback()
            _patiently(connection, "BEGIN IMMEDIATE")
            if not rebuild_in_place(connection, self.path):
                connection.rollback()
                return False
            connection.commit()
        except sqlite3.Error as error:
            with suppress(sqlite3.Error):
                connection.rollback()
            if is_damage(error):
                return False
            self.close()
            raise
        try:
            _patiently(connection, "VACUUM")
        except sqlite3.Error as error:
            logger.warning("Old pages stay in %s until it is vacuumed: %s", self.path, error)
        self.close()
        return True

    def _set_aside(self, *, then_read: bool) -> StoreError:
        """`then_read` asks for the snapshot to be tried, if the disk does not allow this."""
        try:
            if self._present_inode() != self._inode:
                self.close()
                return StoreError(f"{self.path} was damaged and replaced. Send the call again.")
            if os.name == "nt":
                self.close()  # elsewhere, closing first would write the journal into the file
            moved = aside_name(self.path)
            self.path.with_name(_SALVAGE_NOTE).write_text(moved.name, encoding="utf-8")
            set_aside(self.path, moved, companions=("-wal", "-shm"))
            self._create_file()  # Or a command that only reads would make do with the mirrors.
        except OSError as error:
            self.close()
            # Never advise moving the file by hand: nothing would then be salvaged from it.
            return (then_read and self._rebuild_snapshot()) or StoreError(
                f"{self.path} is damaged and cannot be mended there ({error.strerror}). "
                "Free some space, make the directory writable, or use a copy of it on another "
                "disk. Then send the call again."
            )
        self.close()
        return StoreError(
            f"{self.path} was damaged and is set aside as {moved.name}. "
            "Send the call again: what can be read of it, and of the JSON mirrors, will be loaded."
        )


def _patiently(connection: sqlite3.Connection, statement: str) -> sqlite3.Cursor:
    deadline = time.monotonic() + LOCK_WAIT_SECONDS
    while True:
        try:
            return connection.execute(statement)
        except UnicodeDecodeError as error:  # SQLite's message quotes a spoiled part of the schema.
            raise Damage from error
        except sqlite3.OperationalError as error:
            if error_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.001)
