"""The part of a store that tools and checks are given: reading, within what the caller may see."""

from contextlib import suppress
from dataclasses import replace
from functools import cache

from ultimatethinking.errors import Refusal
from ultimatethinking.ledger.export.document import whole_ledger
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.store import log
from ultimatethinking.store.base import SessionKey, SessionSummary
from ultimatethinking.store.scope import Reach, Scope
from ultimatethinking.store.search import Hit, Query, names_of


class StoredSessions:
    """The sessions of the caller's project, read-only. No method changes or hands out the store."""

    def __init__(self, scope: Scope) -> None:
        self._scope, self._store = scope, scope.store

    @property
    def persistent(self) -> bool:
        return self._store.persistent

    @property
    def project_is_unknown(self) -> bool:
        """If so, the sessions may be those of any number of projects."""
        return self._scope.project_is_unknown

    def workspaces(self) -> tuple[str, ...]:
        """Those of the project, the caller's own first."""
        return self._scope.workspaces()

    def in_workspace(self, limit: int | None = None) -> list[SessionSummary]:
        """The sessions written from the caller's own workspace, latest first."""
        return self._store.sessions(self._scope.workspace, limit)

    def in_project(self, limit: int | None = None) -> list[SessionSummary]:
        """For showing: the id in each key is the name by which the caller reaches the session."""
        return [
            session._replace(key=session.key._replace(id=self._scope.name_for(session.key)))
            for session in self._scope.sessions(Reach.PROJECT, limit)
        ]

    def find(self, session_id: str) -> SessionKey | None:
        """The session that an id means. Raises Refusal, naming them, if several fit equally."""
        return self._scope.find(session_id)

    def load(self, key: SessionKey) -> Ledger | None:
        """A copy of the window of one of the project's sessions."""
        return log.load(self._store, key) if self._scope.includes(key.workspace) else None

    def linkable(self, session_id: str) -> Ledger | None:
        """The window of the session that a qualified id names. None if there is no one such."""
        with suppress(Refusal):  # The thought that links to it is kept all the same.
            key = self.find(session_id)
            if key and key.workspace in self.workspaces():
                return log.load(self._store, key)
        return None

    def load_whole(self, key: SessionKey) -> Ledger | None:
        """As `load`, with all that has left the window too. It replays the whole log."""
        allowed = self._scope.includes(key.workspace)
        document = log.whole_document(self._store, key) if allowed else None
        return whole_ledger(document) if document else None

    def search(self, query: Query, offset: int, limit: int) -> tuple[int, list[Hit]]:
        """As `Store.search`. A query that names no workspace searches the whole project.

        Each hit has the name by which the caller reaches its session.
        """
        if query.workspace is None:
            allowed = self.workspaces()
        else:
            allowed = tuple(filter(self._scope.includes, names_of(query.workspace)))
        total, hits = self._store.search(replace(query, workspace=allowed), offset, limit)
        name = cache(self._scope.name_for)
        return total, [
            hit._replace(session_id=name(SessionKey(hit.workspace, hit.session_id))) for hit in hits
        ]
