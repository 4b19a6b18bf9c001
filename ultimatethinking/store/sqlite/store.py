"""Session logs in SQLite, shared safely by the processes of one machine."""

import logging
import os
import sqlite3
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ultimatethinking.ledger.model import Json
from ultimatethinking.store.base import (
    Commit,
    Place,
    Position,
    SessionKey,
    SessionSummary,
    Store,
    Tail,
    Writer,
)
from ultimatethinking.store.cards.in_memory import MemoryCards
from ultimatethinking.store.cards.model import BATCH, CardReader
from ultimatethinking.store.deferred import DeferredWriter
from ultimatethinking.store.log import import_commit
from ultimatethinking.store.mirror import Mirror, read_mirrors
from ultimatethinking.store.recency import recency
from ultimatethinking.store.search import Hit, Query, Workspaces
from ultimatethinking.store.sqlite import cards, index, steps
from ultimatethinking.store.sqlite.damage import Damage
from ultimatethinking.store.sqlite.database import Database
from ultimatethinking.store.sqlite.holds import Holds
from ultimatethinking.store.sqlite.turns import remove_turn_file, turn

logger = logging.getLogger(__name__)

_POSITION = "SELECT serial, version FROM sessions WHERE workspace = ? AND id = ?"
_SUMMARY = "title, origin, created_at, updated_at, thoughts, last_number, unfinished"
# It steps through the index from one name to the next, and so does not visit every session.
_WORKSPACES = """
    WITH RECURSIVE names (name) AS (
        SELECT min(workspace) FROM sessions UNION ALL
        SELECT (SELECT min(workspace) FROM sessions WHERE workspace > name) FROM names
        WHERE name IS NOT NULL
    )
    SELECT name, checkout, project FROM names LEFT JOIN places ON workspace = name
    WHERE name IS NOT NULL"""

# A spoiled index of names hides a session with no error. This looks past it, at the newest few.
_MISSED_BY_THE_INDEX = """
    SELECT 1 FROM sessions NOT INDEXED
    WHERE session > (SELECT max(session) - 500 FROM sessions) AND workspace = ? AND id = ?"""


class SqliteStore(Store):
    persistent = True

    def __init__(self, directory: Path, workspace: str) -> None:
        """`workspace` takes the JSON sessions found in the directory that name none."""
        self._directory = directory
        self._workspace = workspace
        self._database = Database(directory, self._seed)
        self._holds = Holds(directory)
        self._mirror = Mirror(directory, self, self._write_times)
        self._started = False

    def read(self, key: SessionKey, since: Position | None = None) -> Tail | None:
        if since and self._database.peek(_POSITION, key) == since:
            return Tail(since, ())
        if self._is_blank():
            return None
        with self._database.transaction(write=False) as db:
            return _Log(db, key).read(since)

    @contextmanager
    def writing(self, key: SessionKey) -> Iterator[Writer]:
        with ExitStack() as after_commit, self._database.transaction(write=True) as db:
            log = _Log(db, key)
            yield log
            if log.rewritten:
                after_commit.enter_context(self._mirror.removing([key]))
        if log.appended:
            self._mirror.mark_changed(key, log.appended)
        if log.rewritten:
            self._erase_traces()

    @contextmanager
    def updating(self, key: SessionKey) -> Iterator[Writer]:
        with turn(self._directory, key), DeferredWriter(self, key) as writer:
            yield writer

    def history(self, key: SessionKey) -> Sequence[bytes]:
        if self._is_blank():
            return []
        with self._database.transaction(write=False) as db:
            return _Log(db, key).entries_after(0)

    def sessions(
        self, workspace: Workspaces, limit: int | None = None, *, session_id: str | None = None
    ) -> list[SessionSummary]:
        if self._is_blank():
            return []
        condition, values = index.within(workspace, session_id)
        with self._database.transaction(write=False) as db:
            rows = db.execute(
                f"SELECT workspace, id, {_SUMMARY} FROM sessions WHERE {condition} "
                f"ORDER BY {index.LATEST_FIRST} LIMIT :limit",
                {**values, "limit": -1 if limit is None else limit},
            ).fetchall()
        return [
            SessionSummary(
                SessionKey(*row[:2]), row[2], row[3], row[4], row[5], row[6], row[7], bool(row[8])
            )
            for row in rows
        ]

    def workspaces(self) -> dict[str, Place | None]:
        if self._is_blank():
            return {}
        with self._database.transaction(write=False) as db:
            rows = db.execute(_WORKSPACES).fetchall()
        return {name: Place(*place) if place[0] else None for name, *place in rows}

    def set_place(self, workspace: str, place: Place) -> None:
        with self._database.transaction(write=True) as db:
            db.execute("REPLACE INTO places VALUES (?, ?, ?)", (workspace, *place))

    def search(self, query: Query, offset: int, limit: int) -> tuple[int, list[Hit]]:
        if self._is_blank():
            return 0, []
        with self._database.transaction(write=False) as db:
            return index.search(db, query, offset, limit)

    @contextmanager
    def cards(self, workspaces: Collection[str] | None) -> Iterator[CardReader]:
        if self._is_blank():
            yield MemoryCards().reader(())
            return
        with self._database.transaction(write=False) as db:
            yield cards.Reader(db, workspaces)

    def dead_end_stamp(self, workspaces: Collection[str]) -> object:
        if row := self._database.peek(cards.DEAD_END_STAMP):
            return row[0]
        if self._is_blank():
            return None
        with self._database.transaction(write=False) as db:
            return db.execute(cards.DEAD_END_STAMP).fetchall()[0][0]

    def delete(self, *keys: SessionKey) -> None:
        if self._is_blank():
            return
        with ExitStack() as after_commit, self._database.transaction(write=True) as db:
            _erase(db, [log.session for key in keys if (log := _Log(db, key)).session])
            db.execute("DELETE FROM places WHERE workspace NOT IN (SELECT workspace FROM sessions)")
            after_commit.enter_context(self._mirror.removing(keys))
            for key in keys:
                self._holds.remove(key)
                remove_turn_file(self._directory, key)
        self._erase_traces()

    def hold(self, key: SessionKey, *, alone: bool = False) -> bool:
        if key in self._holds and not alone:
            return True
        with self._database.transaction(write=True):
            return self._holds.take(key, alone=alone)

    def release(self, key: SessionKey) -> None:
        self._holds.release(key)

    def salvage(self) -> None:
        with self._database.transaction(write=False):
            raise Damage

    def close(self) -> None:
        self._mirror.close()
        self._holds.close()
        self._database.close()

    def _is_blank(self) -> bool:
        """Reading a store that was never written must not create it."""
        if not self._started:
            try:
                names = os.listdir(self._directory)  # noqa: PTH208 - far quicker than iterdir
            except FileNotFoundError:
                return True
            except OSError:
                return False  # opening the database will say what is wrong
            self._started = any(n == self._database.path.name or n.endswith(".json") for n in names)
        return not self._started

    def _seed(self, db: sqlite3.Connection, damaged: Path | None) -> None:
        """Fill a new database: from a damaged one as far as that goes, then from the mirrors."""
        documents: dict[SessionKey, Json] = {}
        for key, exported in read_mirrors(self._directory, self._workspace):
            documents.setdefault(key, exported)
        if damaged:
            self._rescue(db, damaged, documents)
        for key, exported in documents.items():
            log = _Log(db, key)
            if not log.session:
                log.append(import_commit(exported, key))

    def _rescue(
        self, db: sqlite3.Connection, damaged: Path, documents: dict[SessionKey, Json]
    ) -> None:
        """Copy the whole logs into `db`, and merge what is left of the others into `documents`."""
        from ultimatethinking.store.salvage import salvaged_document
        from ultimatethinking.store.sqlite import repair

        rescued = repair.rescue_file(damaged)
        repair.restore_whole_logs(db, rescued)
        for number, partial in rescued.logs.items():
            key = partial.key or SessionKey(self._workspace, f"salvaged-{number}")
            if not partial.is_whole and (
                salvaged := salvaged_document(key.id, partial.in_order(), documents.get(key))
            ):
                documents[key] = salvaged

    def _write_times(self) -> dict[SessionKey, int]:
        with self._database.transaction(write=False) as db:
            rows = db.execute("SELECT workspace, id, written_ns FROM sessions").fetchall()
        return {SessionKey(workspace, name): written_ns for workspace, name, written_ns in rows}

    def _erase_traces(self) -> None:
        self._mirror.flush()  # also waits out a write that began with the old text
        if not self._database.erase_journal():
            logger.warning("Removed text stays in the database's journal until its readers close.")


class _Log:
    """One session's rows, within a transaction."""

    def __init__(self, db: sqlite3.Connection, key: SessionKey) -> None:
        self._db, self._key = db, key
        row = db.execute(
            "SELECT session, serial, version FROM sessions WHERE workspace = ? AND id = ?", key
        ).fetchone()
        if not row and db.execute(_MISSED_BY_THE_INDEX, key).fetchone():
            raise Damage
        self.session: int = row[0] if row else 0
        self._position = Position(*row[1:]) if row else None
        self.appended = 0  # bytes
        self.rewritten = False

    def read(self, since: Position | None) -> Tail | None:
        position = self._position
        if not position:
            return None
        if since == position:
            return Tail(position, ())
        if since and since.serial == position.serial and since.version < position.version:
            return Tail(position, self.entries_after(since.version))
        checkpoint = self._db.execute(
            "SELECT version, events FROM checkpoints WHERE session = ?", (self.session,)
        ).fetchone()
        if checkpoint:
            return Tail(position, [checkpoint[1], *self.entries_after(checkpoint[0])])
        return Tail(position, self.entries_after(0))

    def entries_after(self, version: int) -> list[bytes]:
        rows = self._db.execute(
            "SELECT events FROM entries WHERE session = ? AND version > ? ORDER BY version",
            (self.session, version),
        )
        return [events for (events,) in rows]

    def append(self, commit: Commit) -> Position:
        if commit.rewrite and self._position:
            _erase(self._db, [self.session])
            self._position, self.rewritten = None, True
        position = self._save_summary(commit)
        row = (self.session, position.version)
        self._db.execute("INSERT INTO entries VALUES (?, ?, ?)", (*row, commit.entry))
        if commit.checkpoint:
            self._db.execute("REPLACE INTO checkpoints VALUES (?, ?, ?)", (*row, commit.checkpoint))
        step = steps.plain_step(commit)
        last_row = index.update(self._db, self.session, commit.added, commit.statuses, step)
        if not step:
            workspace = self._key.workspace
            cards.update(self._db, self.session, workspace, commit.cards, whole=commit.imported)
        elif last_row % BATCH == 0 or cards.fills_a_batch(self._db, len(step.text.encode())):
            cards.index_waiting(self._db)
        self._position = position
        self.appended += len(commit.entry)
        return position

    def _save_summary(self, commit: Commit) -> Position:
        (highest,) = self._db.execute("SELECT ifnull(max(recency), 0) FROM sessions").fetchone()
        # A summary's fields after its key are the columns of _SUMMARY.
        values = (time.time_ns(), *commit.summary[1:])
        latest = recency(commit, highest)
        if self._position:
            position = Position(self._position.serial, self._position.version + 1)
            self._db.execute(
                f"UPDATE sessions SET (version, written_ns, {_SUMMARY}, recency) = "
                "(?, ?, ?, ?, ?, ?, ?, ?, ?, ifnull(?, recency)) WHERE session = ?",
                (position.version, *values, None if commit.keeps_place else latest, self.session),
            )
            return position
        position = Position(int.from_bytes(os.urandom(7)), 1)
        inserted = self._db.execute(
            "INSERT INTO sessions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (*self._key, *position, *values, latest),
        )
        self.session = inserted.lastrowid or 0
        return position


def _erase(db: sqlite3.Connection, sessions: list[int]) -> None:
    index.remove(db, sessions)
    cards.remove(db, sessions)
    for table in ("entries", "checkpoints", "sessions"):
        db.executemany(f"DELETE FROM {table} WHERE session = ?", [(s,) for s in sessions])
