"""The interface of a store. tests/store/test_contract.py tests every store against it.

A session's log is a list of entries. An entry is one call's events, as a JSON array.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from ultimatethinking.store.cards.model import CardChanges, CardReader
from ultimatethinking.store.search import Hit, IndexRow, Query, Workspaces


class SessionKey(NamedTuple):
    workspace: str
    id: str


class Place(NamedTuple):
    """Where in git a workspace was when it was written from: see `project.checkout`."""

    checkout: str
    project: str


class Position(NamedTuple):
    """How far a reader has got in a log."""

    serial: int  # tells this log from any other of the same length; only its store can read it
    version: int  # the number of entries


class Tail(NamedTuple):
    """The entries that bring a reader to `position`. From another log, they start afresh."""

    position: Position
    entries: Sequence[bytes]


class SessionSummary(NamedTuple):
    key: SessionKey
    title: str | None
    origin: str | None
    created_at: str
    updated_at: str
    thoughts: int
    last_number: int | None
    unfinished: bool


@dataclass(slots=True)
class Commit:
    """One entry, with what keeps listings and search in step with it."""

    entry: bytes
    summary: SessionSummary
    added: Sequence[IndexRow] = ()
    statuses: Mapping[int, str] = field(default_factory=dict)  # by the number in the thought's id
    cards: CardChanges = field(default_factory=CardChanges)
    window_start: int = 0  # a store that is not persistent lets earlier thoughts go
    checkpoint: bytes | None = None  # one entry that stands for the whole log up to here
    rewrite: bool = False  # the entry replaces the log, and all earlier text must go
    imported: bool = False  # the entry is a session from elsewhere, and not new work
    keeps_place: bool = False  # the session stays where it is in the order of latest first


class Writer(Protocol):
    def read(self, since: Position | None) -> Tail | None: ...

    def append(self, commit: Commit) -> Position: ...


class Store(ABC):
    """Safe to share between threads. Every failure is a StoreError."""

    persistent: bool

    @abstractmethod
    def read(self, key: SessionKey, since: Position | None = None) -> Tail | None:
        """What a reader lacks, from the checkpoint if it must start afresh. None: no session."""

    @abstractmethod
    def writing(self, key: SessionKey) -> AbstractContextManager[Writer]:
        """Keep other writers of the session out. Commits on leaving, unless by an exception.

        It may keep out the writers of other sessions too, so do nothing slow inside it.
        """

    def updating(self, key: SessionKey) -> AbstractContextManager[Writer]:
        """As `writing`, for a caller that has slow work to do between `read` and `append`.

        No other session waits for that work.
        """
        return self.writing(key)

    @abstractmethod
    def history(self, key: SessionKey) -> Sequence[bytes]:
        """The log from its start, as far as the store has kept it."""

    @abstractmethod
    def sessions(
        self, workspace: Workspaces, limit: int | None = None, *, session_id: str | None = None
    ) -> list[SessionSummary]:
        """The sessions there, or only those of one id, latest first: see `store.recency`."""

    @abstractmethod
    def workspaces(self) -> dict[str, Place | None]:
        """Each workspace that has a session, with its place if one was set."""

    @abstractmethod
    def set_place(self, workspace: str, place: Place) -> None:
        """Keep this for as long as the workspace has a session."""

    @abstractmethod
    def search(self, query: Query, offset: int, limit: int) -> tuple[int, list[Hit]]:
        """The number of matches and some of them: newest session first, each oldest first."""

    @abstractmethod
    def cards(self, workspaces: Collection[str] | None) -> AbstractContextManager[CardReader]:
        """The recall index of these workspaces, or with None of all. Keep it open only briefly."""

    @abstractmethod
    def dead_end_stamp(self, workspaces: Collection[str]) -> object:
        """A value that changes whenever these workspaces gain a dead end or lose a session.

        It is cheap enough to ask at every thought, and tells when a copy must be read again.
        """

    @abstractmethod
    def delete(self, *keys: SessionKey) -> None:
        """Remove sessions, and all their text, for good."""

    def bytes_in_memory(self, key: SessionKey) -> int:
        """The size of the session's log, if this process's memory is where it is kept."""
        return 0

    def hold(self, key: SessionKey, *, alone: bool = False) -> bool:
        """Tell other processes, until `release` or death, that this one uses the session.

        With `alone` it fails if another holds it. Call it outside `writing`.
        """
        return True

    def release(self, key: SessionKey) -> None:  # noqa: B027 - only shared stores need it
        """End a hold, if there is one."""

    def salvage(self) -> None:  # noqa: B027 - not every store can
        """Deal with a log that did not replay, and raise a StoreError that says what was done."""

    def close(self) -> None:  # noqa: B027 - only shared stores need it
        """Finish pending work and let go of files and connections."""
