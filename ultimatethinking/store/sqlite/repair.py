"""Reads the logs out of a damaged database, and builds a sound one from them."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from ultimatethinking.errors import DamagedLog
from ultimatethinking.store.base import SessionKey
from ultimatethinking.store.log import replay_whole
from ultimatethinking.store.sqlite.derived import rebuild_derived
from ultimatethinking.store.sqlite.pages import rows_on_pages
from ultimatethinking.store.sqlite.schema import migrate

Row = tuple[Any, ...]
Opener = Callable[[], sqlite3.Connection]

# How many rows in a row may be unreadable before the rest of a table is given up.
_LONGEST_GAP = 20_000
# The columns of `sessions` in format 1, after the first. Format 2 adds the recency.
_SESSION_TYPES = (str, str, int, int, int, str | None, str | None, str, str, int, int | None, int)
# Python raises the second when SQLite's own message quotes a spoiled name.
_UNREADABLE = (sqlite3.Error, UnicodeDecodeError)


@dataclass
class RescuedLog:
    key: SessionKey | None = None
    summary: Row | None = None  # its row of `sessions`
    entries: dict[int, bytes] = field(default_factory=dict)  # by version
    checkpoint: tuple[int, bytes] | None = None

    @cached_property
    def is_whole(self) -> bool:
        """Whether every entry is there and replays. Ask only once all have been gathered."""
        if not (self.key and self.summary and len(self.entries) == self.summary[4]):
            return False
        try:
            replay_whole(self.key, [self.entries[n + 1] for n in range(len(self.entries))])
        except (KeyError, DamagedLog):
            return False
        return True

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
    has_every_session: bool = False
    _names: set[SessionKey] = field(default_factory=set)

    @property
    def is_whole(self) -> bool:
        return self.has_every_session and all(log.is_whole for log in self.logs.values())

    def log(self, session: int) -> RescuedLog:
        return self.logs.setdefault(session, RescuedLog())

    def name(self, session: int, key: SessionKey) -> SessionKey:
        """Names a log that has no name. A spoiled index can let two sessions take the same one."""
        log = self.log(session)
        if not log.key:
            log.key = key._replace(id=f"{key.id}-{session}") if key in self._names else key
            self._names.add(log.key)
        return log.key


def rescue_file(path: Path) -> Rescue:
    """All that can be read of a file that was set aside, which is not changed."""
    found = _query(_read_only(path))
    with suppress(OSError):
        for rowid, row in rows_on_pages(path):
            _add_loose_row(found, rowid, row)
    return found


def _add_loose_row(found: Rescue, rowid: int, row: Row) -> None:
    """Fill a gap with a row from a page. Only its shape says which table it is from."""
    match row:
        case (int(session), int(version), bytes(events)):
            if session in found.logs or not found.has_every_session:
                found.log(session).entries.setdefault(version, events)
        case (None, *_) if _is_session(row) and not found.has_every_session:
            found.name(rowid, SessionKey(*row[1:3]))
            found.log(rowid).summary = found.log(rowid).summary or (rowid, *row[1:])


def _is_session(row: Row) -> bool:
    return _has_types(row[1:], *_SESSION_TYPES) or _has_types(row[1:], *_SESSION_TYPES, int)


def _read_only(path: Path) -> Opener:
    return lambda: sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)


def _query(open_file: Opener) -> Rescue:
    """What SQLite can read, on a connection of its own: one that has met damage cannot write."""
    found = Rescue()
    with suppress(*_UNREADABLE), closing(open_file()) as db:
        # With this, SQLite reads a file that is shorter than its header says.
        db.execute("PRAGMA writable_schema = ON")
        sessions = _Table(db, "sessions")
        rows = list(sessions)
        for row in filter(_is_session, rows):
            found.name(row[0], SessionKey(*row[1:3]))
            found.log(row[0]).summary = row
        for row in _Table(db, "entries"):
            if _has_types(row, int, int, bytes):
                found.log(row[0]).entries[row[1]] = row[2]
        found.has_every_session = sessions.is_sound and all(map(_is_session, rows))
        with suppress(*_UNREADABLE):  # The index of names is a second copy of them.
            for row in db.execute(
                "SELECT session, workspace, id FROM sessions INDEXED BY sqlite_autoindex_sessions_1"
            ):
                if _has_types(row, int, str, str) and row[0] in found.logs:
                    found.name(row[0], SessionKey(*row[1:]))
        for row in _Table(db, "checkpoints"):
            if _has_types(row, int, int, bytes) and row[0] in found.logs:
                found.logs[row[0]].checkpoint = row[1:]
        found.places = [row for row in _Table(db, "places") if _has_types(row, str, str, str)]
    return found


def _has_types(row: Row, *types: Any) -> bool:
    return len(row) == len(types) and all(map(isinstance, row, types))


def restore_whole_logs(db: sqlite3.Connection, found: Rescue) -> None:
    """Copy the undamaged logs into a database with empty tables.

    Checkpoints are left behind: they only save time, and may be what is damaged.
    """
    for session, log in found.logs.items():
        if not (log.key and log.summary and log.is_whole):
            continue
        row: Row = (session, *log.key, *log.summary[3:])
        if len(row[1:]) == len(_SESSION_TYPES):
            row = (*row, row[5] // 1000)  # Its recency is the time of its last write.
        db.execute(f"INSERT INTO sessions VALUES ({', '.join('?' * len(row))})", row)
        rows = [(session, *entry) for entry in log.entries.items()]
        db.executemany("INSERT INTO entries VALUES (?, ?, ?)", rows)
    db.executemany("REPLACE INTO places VALUES (?, ?, ?)", found.places)
    rebuild_derived(db)


def rebuild_in_place(db: sqlite3.Connection, path: Path) -> bool:
    """If every log is whole, make all the tables anew. Call it in a write transaction.

    Dropping a table would walk its damaged pages, so the tables are struck from the schema
    instead. Their pages stay in the file until a VACUUM.
    """
    found = _query(_read_only(path))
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


def rebuild_into(db: sqlite3.Connection, open_file: Opener) -> bool:
    """If every log of the file is whole, fill an empty database from them."""
    found = _query(open_file)
    if found.is_whole:
        migrate(db, 0)
        restore_whole_logs(db, found)
    return found.is_whole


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
        except _UNREADABLE:  # The schema cannot be read, or has no such table.
            self.is_sound = False
            return
        while gap < _LONGEST_GAP:
            with suppress(*_UNREADABLE):
                for row in self._db.execute(f"{select} > ? ORDER BY rowid", (position,)):
                    if row[0] > position:  # A spoiled row may have any number.
                        position, gap = row[0], 0
                    yield row[1:]
                return
            # A cursor reads one row ahead, so the row after the last that it gave may be sound.
            self.is_sound, position, gap = False, position + 1, gap + 1
            with suppress(*_UNREADABLE):
                if row := self._db.execute(f"{select} = ?", (position,)).fetchone():
                    yield row[1:]
