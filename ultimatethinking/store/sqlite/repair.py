"""Reads the logs out of a damaged database, and builds a sound one from them."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ultimatethinking.store.base import SessionKey
from ultimatethinking.store.sqlite.derived import rebuild_derived
from ultimatethinking.store.sqlite.schema import migrate

Row = tuple[Any, ...]

# How many rows in a row may be unreadable before the rest of a table is given up.
_LONGEST_GAP = 20_000
_FORMAT_1_COLUMNS = 13  # of `sessions`


@dataclass
class RescuedLog:
    key: SessionKey | None = None
    summary: Row | None = None  # its row of `sessions`
    entries: dict[int, bytes] = field(default_factory=dict)  # by version
    checkpoint: tuple[int, bytes] | None = None

    @property
    def is_whole(self) -> bool:
        length = self.summary[4] if self.summary else None
        return len(self.entries) == length and all(n + 1 in self.entries for n in range(length))

    def in_order(self) -> list[bytes]:
        """What was read of it. The checkpoint makes up for what is missing before it."""
        placed = [(version, 0, entry) for version, entry in self.entries.items()]
        if self.checkpoint:
            placed.append((self.checkpoint[0], 1, self.checkpoint[1]))
        return [entry for _, _, entry in sorted(placed)]


@dataclass
class Rescue:
    logs: dict[int, RescuedLog] = field(default_factory=dict)  # by the session's row number
    places: list[Row] = field(default_factory=list)
    is_whole: bool = False  # no session and no entry was lost


def rescue(db: sqlite3.Connection) -> Rescue:
    found = Rescue()
    sessions, entries = _Table(db, "sessions"), _Table(db, "entries")
    for row in sessions:
        found.logs[row[0]] = RescuedLog(SessionKey(row[1], row[2]), row)
    for session, version, events in entries:
        if isinstance(version, int) and isinstance(events, bytes):
            found.logs.setdefault(session, RescuedLog()).entries[version] = events
    with suppress(sqlite3.DatabaseError):  # The index of names is a second copy of them.
        for session, *name in db.execute(
            "SELECT session, workspace, id FROM sessions INDEXED BY sqlite_autoindex_sessions_1"
        ):
            if session in found.logs and not found.logs[session].key:
                found.logs[session].key = SessionKey(*name)
    for session, version, events in _Table(db, "checkpoints"):
        if session in found.logs and isinstance(events, bytes):
            found.logs[session].checkpoint = version, events
    found.places = list(_Table(db, "places"))
    found.is_whole = sessions.is_sound and all(log.is_whole for log in found.logs.values())
    return found


def rescue_file(path: Path) -> Rescue:
    """From a file that was set aside, which is not changed."""
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as db:
            # With this, SQLite reads a file that is shorter than its header says.
            db.execute("PRAGMA writable_schema = ON")
            return rescue(db)
    except sqlite3.Error:
        return Rescue()


def restore_whole_logs(db: sqlite3.Connection, found: Rescue) -> None:
    """Copy the undamaged logs, as they are, into a database with empty tables."""
    for session, log in found.logs.items():
        if not (log.is_whole and log.summary):
            continue
        row = log.summary
        if len(row) == _FORMAT_1_COLUMNS:
            row = (*row, row[5] // 1000)  # Its recency is the time of its last write.
        db.execute(f"INSERT INTO sessions VALUES ({', '.join('?' * len(row))})", row)
        rows = [(session, *entry) for entry in log.entries.items()]
        db.executemany("INSERT INTO entries VALUES (?, ?, ?)", rows)
        if log.checkpoint:
            db.execute("INSERT INTO checkpoints VALUES (?, ?, ?)", (session, *log.checkpoint))
    db.executemany("REPLACE INTO places VALUES (?, ?, ?)", found.places)
    rebuild_derived(db)


def rebuild_in_place(db: sqlite3.Connection) -> bool:
    """If every log is whole, make all the tables anew. Call it in a write transaction.

    Dropping a table would walk its damaged pages, so the tables are struck from the schema
    instead. Their pages stay in the file until a VACUUM.
    """
    found = rescue(db)
    if not found.is_whole:
        return False
    db.execute("PRAGMA writable_schema = ON")
    try:
        db.execute("DELETE FROM sqlite_master")
    finally:
        db.execute("PRAGMA writable_schema = RESET")
    migrate(db, 0)
    restore_whole_logs(db, found)
    return True


class _Table:
    """The readable rows of a table, stepping over damaged pages."""

    def __init__(self, db: sqlite3.Connection, name: str) -> None:
        self._db, self._name = db, name
        self.is_sound = True

    def __iter__(self) -> Iterator[Row]:
        select = f"SELECT rowid, * FROM {self._name} WHERE rowid"
        position = gap = 0
        try:
            self._db.execute(f"{select} < 0 AND 0")
        except sqlite3.DatabaseError:  # The schema cannot be read, or has no such table.
            self.is_sound = False
            return
        while gap < _LONGEST_GAP:
            with suppress(sqlite3.DatabaseError):
                for row in self._db.execute(f"{select} > ? ORDER BY rowid", (position,)):
                    position, gap = row[0], 0
                    yield row[1:]
                return
            # A cursor reads one row ahead, so the row after the last that it gave may be sound.
            self.is_sound, position, gap = False, position + 1, gap + 1
            with suppress(sqlite3.DatabaseError):
                if row := self._db.execute(f"{select} = ?", (position,)).fetchone():
                    yield row[1:]
