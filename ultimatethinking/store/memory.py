"""A store that lasts as long as the process, and touches no file."""

import itertools
import threading
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field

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
from ultimatethinking.store.cards.model import CardReader
from ultimatethinking.store.deferred import DeferredWriter
from ultimatethinking.store.recency import recency
from ultimatethinking.store.search import Hit, IndexRow, Query, Workspaces, names_of


@dataclass
class _Log:
    position: Position
    summary: SessionSummary
    recency: int = 0
    size: int = 0  # of its entries, in bytes
    entries: list[bytes] = field(default_factory=list)  # a checkpoint replaces those before it
    index: dict[int, IndexRow] = field(default_factory=dict)


class MemoryStore(Store):
    persistent = False

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._logs: dict[SessionKey, _Log] = {}  # last written last
        self._places: dict[str, Place] = {}
        self._cards = MemoryCards()
        self._highest_recency = 0
        self._serials = itertools.count(1)

    def read(self, key: SessionKey, since: Position | None = None) -> Tail | None:
        with self._lock:
            log = self._logs.get(key)
            if not log:
                return None
            start = 0
            if since and since.serial == log.position.serial:
                start = max(0, len(log.entries) - (log.position.version - since.version))
            return Tail(log.position, log.entries[start:])

    @contextmanager
    def writing(self, key: SessionKey) -> Iterator[Writer]:
        with self._lock:
            writer = _Writer(self, key)
            yield writer
            for position, commit in writer.pending:
                self._commit(key, position, commit)

    def updating(self, key: SessionKey) -> AbstractContextManager[Writer]:
        return DeferredWriter(self, key)

    def bytes_in_memory(self, key: SessionKey) -> int:
        log = self._logs.get(key)
        return log.size if log else 0

    def history(self, key: SessionKey) -> Sequence[bytes]:
        tail = self.read(key)
        return tail.entries if tail else []

    def sessions(
        self, workspace: Workspaces, limit: int | None = None, *, session_id: str | None = None
    ) -> list[SessionSummary]:
        with self._lock:
            return [log.summary for log in self._newest_first(workspace, session_id)][:limit]

    def workspaces(self) -> dict[str, Place | None]:
        with self._lock:
            return {key.workspace: self._places.get(key.workspace) for key in self._logs}

    def set_place(self, workspace: str, place: Place) -> None:
        self._places[workspace] = place

    def search(self, query: Query, offset: int, limit: int) -> tuple[int, list[Hit]]:
        with self._lock:
            hits = [
                Hit(*log.summary.key, row.number, row.status, row.flagged, row.text)
                for log in self._newest_first(query.workspace, query.session_id)
                for row in log.index.values()
                if query.matches(row)
            ]
        return len(hits), hits[offset : offset + limit]

    @contextmanager
    def cards(self, workspaces: Collection[str] | None) -> Iterator[CardReader]:
        with self._lock:
            yield self._cards.reader(workspaces)

    def dead_end_stamp(self, workspaces: Collection[str]) -> object:
        return self._cards.dead_end_stamp

    def delete(self, *keys: SessionKey) -> None:
        with self._lock:
            for key in keys:
                self._logs.pop(key, None)
                self._cards.remove(key)

    def _newest_first(self, workspace: Workspaces, session_id: str | None = None) -> list[_Log]:
        logs = [
            log
            for key, log in reversed(self._logs.items())
            if (workspace is None or key.workspace in names_of(workspace))
            and session_id in (None, key.id)
        ]
        return sorted(logs, key=lambda log: log.recency, reverse=True)

    def _commit(self, key: SessionKey, position: Position, commit: Commit) -> None:
        log = self._logs.pop(key, None)
        if not log or commit.rewrite:
            log = _Log(position, commit.summary)
        if commit.rewrite:
            self._cards.remove(key)
        self._cards.update(key, commit.cards, commit.window_start)
        self._logs[key] = log
        log.position, log.summary = position, commit.summary
        if not commit.keeps_place:
            log.recency = recency(commit, self._highest_recency)
        self._highest_recency = max(self._highest_recency, log.recency)
        if commit.checkpoint:
            log.entries, log.size = [], 0
        # A copy, because orjson's bytes keep a buffer many times their length.
        log.entries.append(bytes(memoryview(commit.checkpoint or commit.entry)))
        log.size += len(log.entries[-1])
        log.index.update((row.number, row) for row in commit.added)
        for number, status in commit.statuses.items():
            if number in log.index:
                log.index[number] = log.index[number]._replace(status=status)
        while log.index and (oldest := next(iter(log.index))) < commit.window_start:
            del log.index[oldest]


class _Writer:
    def __init__(self, store: MemoryStore, key: SessionKey) -> None:
        self._store, self._key = store, key
        self.pending: list[tuple[Position, Commit]] = []

    def read(self, since: Position | None) -> Tail | None:
        return self._store.read(self._key, since)

    def append(self, commit: Commit) -> Position:
        log = self._store._logs.get(self._key)
        last = self.pending[-1][0] if self.pending else log and log.position
        if last and not commit.rewrite:
            position = Position(last.serial, last.version + 1)
        else:
            position = Position(next(self._store._serials), 1)
        self.pending.append((position, commit))
        return position
