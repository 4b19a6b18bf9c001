"""Session logs in PostgreSQL, shared safely by any number of processes and machines."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from ultimatethinking.errors import StoreError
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
from ultimatethinking.store.cards.model import CardReader
from ultimatethinking.store.postgres import cards, index
from ultimatethinking.store.postgres.connections import BULK_ANSWER_SECONDS, Connection, Connector
from ultimatethinking.store.postgres.database import Database
from ultimatethinking.store.postgres.encoding import (
    decode,
    encode,
    session_digest,
    workspace_digest,
)
from ultimatethinking.store.postgres.holds import Holds
from ultimatethinking.store.recency import recency_by_clock
from ultimatethinking.store.search import Hit, Query, Workspaces

_SUMMARY = "title, origin, created_at, updated_at, thoughts, last_number, unfinished"
_CHANGING = f"serial, version, written, {_SUMMARY}"
_SAVE_SUMMARY = f"""
    INSERT INTO thinking_sessions (session, workspace_digest, workspace, id, {_CHANGING}, recency)
    VALUES (%s, %s, %s, %s, %s, %s, clock_timestamp(), %s, %s, %s, %s, %s, %s, %s,
        greatest(%s, (SELECT max(recency) + 1 FROM thinking_sessions WHERE NOT %s)))
    ON CONFLICT (session) DO UPDATE
    SET ({_CHANGING}) = (excluded.{_CHANGING.replace(", ", ", excluded.")}),
        recency = CASE WHEN %s THEN thinking_sessions.recency ELSE excluded.recency END"""
_INSERT_ENTRY = "INSERT INTO thinking_entries VALUES (%s, %s, %s, %s)"
# Each locks its sessions, and the database has room for only so many locks.
_DELETED_AT_ONCE = 200


class PostgresStore(Store):
    persistent = True

    def __init__(self, url: str) -> None:
        connector = Connector(url)
        self._database = Database(connector)
        self._holds = Holds(connector)

    def read(self, key: SessionKey, since: Position | None = None) -> Tail | None:
        with self._database.transaction() as db:
            return _Log(db, key).read(since)

    @contextmanager
    def writing(self, key: SessionKey) -> Iterator[Writer]:
        with self._database.transaction([key]) as db:
            yield _Log(db, key)

    def history(self, key: SessionKey) -> Sequence[bytes]:
        with self._database.transaction() as db:
            return _Log(db, key).entries_after(0)

    def sessions(
        self, workspace: Workspaces, limit: int | None = None, *, session_id: str | None = None
    ) -> list[SessionSummary]:
        scope, values = index.within(workspace, session_id)
        with self._database.transaction() as db:
            rows = db.execute(
                f"SELECT workspace, id, {_SUMMARY} FROM thinking_sessions WHERE {scope} "
                f"ORDER BY {index.LATEST_FIRST} LIMIT %(limit)s",
                values | {"limit": limit},
            ).fetchall()
        return [_summary_from(row) for row in rows]

    def workspaces(self) -> dict[str, Place | None]:
        with self._database.transaction() as db:
            rows = db.execute(
                "SELECT DISTINCT ON (workspace_digest) workspace, checkout, project "
                "FROM thinking_sessions LEFT JOIN thinking_places USING (workspace_digest)"
            ).fetchall()
        return {
            decode(name): Place(*map(decode, place)) if place[0] else None for name, *place in rows
        }

    def set_place(self, workspace: str, place: Place) -> None:
        with self._database.transaction([SessionKey(workspace, "")]) as db:
            db.execute(
                "INSERT INTO thinking_places VALUES (%s, %s, %s) ON CONFLICT (workspace_digest) "
                "DO UPDATE SET checkout = excluded.checkout, project = excluded.project",
                [workspace_digest(workspace), *map(encode, place)],
            )

    def search(self, query: Query, offset: int, limit: int) -> tuple[int, list[Hit]]:
        with self._database.transaction() as db:
            return index.search(db, query, offset, limit)

    @contextmanager
    def cards(self, workspaces: Collection[str] | None) -> Iterator[CardReader]:
        with self._database.transaction() as db:
            yield cards.Reader(db, workspaces)

    def dead_end_stamp(self, workspaces: Collection[str]) -> object:
        with self._database.transaction() as db:
            return cards.dead_end_stamp(db, workspaces)

    def delete(self, *keys: SessionKey) -> None:
        for start in range(0, len(keys), _DELETED_AT_ONCE):
            batch = keys[start : start + _DELETED_AT_ONCE]
            try:
                with self._database.transaction(batch) as db:
                    _erase(db, [session_digest(key) for key in batch])
                    db.execute(
                        "DELETE FROM thinking_places AS p WHERE NOT EXISTS (SELECT FROM "
                        "thinking_sessions WHERE workspace_digest = p.workspace_digest)"
                    )
            except StoreError as error:
                if not start:
                    raise
                raise StoreError(f"{start} sessions were removed. For the rest: {error}") from None
            for key in batch:
                self._holds.release(key)

    def hold(self, key: SessionKey, *, alone: bool = False) -> bool:
        return self._holds.take(key, alone=alone)

    def release(self, key: SessionKey) -> None:
        self._holds.release(key)

    def close(self) -> None:
        self._holds.close()
        self._database.close()


class _Log:
    """One session's rows, within a transaction.

    Every entry has a serial of its own. A database restored from a backup counts the same
    versions again with other entries, and only so can a reader that was ahead of it be told.
    """

    def __init__(self, db: Connection, key: SessionKey) -> None:
        self._db, self._key, self._session = db, key, session_digest(key)
        self._version: int | None = None  # not read yet

    def read(self, since: Position | None) -> Tail | None:
        if since:
            rows = self._db.execute(
                "SELECT serial, version, CASE WHEN version > %(version)s THEN events END "
                "FROM thinking_entries WHERE session = %(session)s AND version >= %(version)s "
                "ORDER BY version",
                {"session": self._session, "version": since.version},
                binary=True,
            ).fetchall()
            if rows and rows[0][:2] == since:
                self._version = rows[-1][1]
                return Tail(Position(*rows[-1][:2]), [row[2] for row in rows[1:]])
        return self._read_afresh()

    def entries_after(self, version: int, through: int | None = None) -> list[bytes]:
        rows = self._db.execute(
            "SELECT events FROM thinking_entries WHERE session = %s AND version > %s "
            "ORDER BY version LIMIT %s",
            [self._session, version, None if through is None else through - version],
            binary=True,
        )
        return [events for (events,) in rows.fetchall()]

    def append(self, commit: Commit) -> Position:
        db, session = self._db, self._session
        if commit.rewrite:
            _erase(db, [session])
            self._version = 0
        position = Position(int.from_bytes(os.urandom(7)), self._last_version() + 1)
        # One statement for the usual call, since its session is locked for every round trip.
        statement = f"WITH summary AS ({_SAVE_SUMMARY})"
        values = [session, *_summary_values(self._key, position, commit.summary)]
        values += recency_by_clock(commit), commit.imported, commit.keeps_place
        statuses = dict(commit.statuses)
        if len(commit.added) == 1:
            (row,) = commit.added
            row = row._replace(status=statuses.pop(row.number, row.status))
            statement += f", thought AS ({index.INSERT_ROW})"
            values += index.row_values(session, row)
        elif commit.added:
            db.patience = BULK_ANSWER_SECONDS
            index.add(db, session, commit.added)
        changes = commit.cards
        saved = len(changes.cards) == 1 and not (changes.replaces_goal or changes.adds_dead_end)
        if saved:
            statement += f", card AS ({cards.SAVE})"
            values += cards.card_values(self._key, changes)[0]
        values += session, position.version, position.serial, commit.entry
        db.execute(f"{statement} {_INSERT_ENTRY}", values)
        index.set_statuses(db, session, statuses)
        cards.update(db, self._key, changes, position.version, whole=commit.imported, saved=saved)
        if commit.checkpoint:
            db.execute(
                "INSERT INTO thinking_checkpoints VALUES (%s, %s, %s) ON CONFLICT (session) "
                "DO UPDATE SET version = excluded.version, events = excluded.events",
                [session, position.version, commit.checkpoint],
            )
        self._version = position.version
        return position

    def _read_afresh(self) -> Tail | None:
        row = self._db.execute(
            "SELECT serial, s.version, c.version, c.events FROM thinking_sessions AS s "
            "LEFT JOIN thinking_checkpoints AS c USING (session) WHERE session = %s",
            [self._session],
            binary=True,
        ).fetchone()
        self._version = row[1] if row else 0
        if not row:
            return None
        serial, version, checkpointed, checkpoint = row
        # Bounded, because a read inside another session's write sees later commits.
        entries = self.entries_after(checkpointed or 0, through=version)
        return Tail(Position(serial, version), [checkpoint, *entries] if checkpoint else entries)

    def _last_version(self) -> int:
        if self._version is None:
            row = self._db.execute(
                "SELECT version FROM thinking_sessions WHERE session = %s", [self._session]
            ).fetchone()
            return int(row[0]) if row else 0
        return self._version


def _summary_values(key: SessionKey, position: Position, summary: SessionSummary) -> list[object]:
    texts = summary.title, summary.origin, summary.created_at, summary.updated_at
    return [
        *(workspace_digest(key.workspace), encode(key.workspace), encode(key.id), *position),
        *(None if text is None else encode(text) for text in texts),
        *(summary.thoughts, summary.last_number, summary.unfinished),
    ]


def _summary_from(row: Sequence[Any]) -> SessionSummary:
    values: list[Any] = [decode(value) if isinstance(value, bytes) else value for value in row]
    return SessionSummary(SessionKey(*values[:2]), *values[2:])


def _erase(db: Connection, sessions: list[UUID]) -> None:
    db.patience = BULK_ANSWER_SECONDS
    cards.remove(db, sessions)
    for table in ("thoughts", "entries", "checkpoints", "sessions"):
        db.execute(f"DELETE FROM thinking_{table} WHERE session = ANY(%s)", [sessions])
