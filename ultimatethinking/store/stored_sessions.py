"""The part of a store that tools and checks are given: reading, within what the caller may see."""

from dataclasses import replace

from ultimatethinking.store.base import SessionSummary, Store
from ultimatethinking.store.search import Hit, Query


class StoredSessions:
    """One caller's sessions, read-only. No method changes the store or hands it out."""

    def __init__(self, store: Store, workspace: str) -> None:
        self._store, self._workspace = store, workspace

    @property
    def persistent(self) -> bool:
        return self._store.persistent

    def in_workspace(self, limit: int | None = None) -> list[SessionSummary]:
        """The sessions written from the caller's own workspace, latest first."""
        return self._store.sessions(self._workspace, limit)

    def search(self, query: Query, offset: int, limit: int) -> tuple[int, list[Hit]]:
        """As `Store.search`, in the caller's workspace whichever the query names."""
        return self._store.search(replace(query, workspace=self._workspace), offset, limit)
