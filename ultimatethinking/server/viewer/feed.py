"""What the live page shows: the sessions, one of them, a project, or the matches of a search."""

from dataclasses import dataclass

from ultimatethinking.config import Settings
from ultimatethinking.errors import Refusal
from ultimatethinking.ledger.model import Json
from ultimatethinking.render.page import page_data
from ultimatethinking.server.viewer.knowledge import knowledge
from ultimatethinking.server.viewer.matches import find_matches
from ultimatethinking.server.viewer.projects import project_on_disk, projects_by_workspace
from ultimatethinking.store.base import Position, SessionKey, SessionSummary, Store
from ultimatethinking.store.log import whole_document
from ultimatethinking.store.scope import Scope

_MOST_POLLED = 500  # sessions in the list that the page asks for each second


@dataclass(frozen=True)
class Feed:
    store: Store
    workspace: str  # its sessions come before those of the others
    scope: str | None  # the only workspace to show, if any
    first: SessionKey | None  # for a page that names no session
    empty: str  # the notice when there are no sessions

    def state(self, key: SessionKey | None, since: Position | None, near: str | None) -> Json:
        """The latest sessions, and one of them unless the page has it already.

        A key may lack its workspace, as in a link from a session of the workspace `near`.
        """
        sessions = self.store.sessions(self.scope, _MOST_POLLED)
        projects = self._projects()
        own = self._workspaces_of(self._own_project(projects), projects)

        def followed(summary: SessionSummary) -> bool:
            """Whether the page may move on to this session when an agent writes to it."""
            return not self.first and (not own or summary.key.workspace in own)

        state: Json = {
            "sessions": [_listed(s, projects) | {"followed": followed(s)} for s in sessions]
        }
        key = key or self.first or self._latest(own)
        if not key:
            return state | {"notice": self.empty}
        try:
            if not key.workspace:
                found = self._linked(key.id, near, projects) if near else self._latest(own, key.id)
                key = found or key
            return state | self._session(key, since)
        except Refusal as refusal:  # one damaged log must not hide the other sessions
            return state | {"notice": str(refusal)}

    def all_sessions(self) -> Json:
        projects = self._projects()
        return {"sessions": [_listed(s, projects) for s in self.store.sessions(self.scope)]}

    def project(self, name: str) -> Json:
        workspaces = self._workspaces_of(name, self._projects())
        if not workspaces:
            return {"notice": f"No session of {name} is stored."}
        # Cited code is compared with the reader's own checkout, else with the main one.
        by_preference = sorted(
            workspaces, key=lambda each: (each != self.workspace, each != name, each)
        )
        return knowledge(self.store, by_preference, confined=self.scope is not None)

    def search(self, text: str, besides: SessionKey | None, limit: int) -> Json:
        return find_matches(self.store, self.scope, text, besides, limit)

    def _projects(self) -> dict[str, str]:
        projects = projects_by_workspace(self.store)
        return {name: projects[name] for name in projects if self.scope in (None, name)}

    def _own_project(self, projects: dict[str, str]) -> str:
        return projects.get(self.workspace) or project_on_disk(self.workspace)

    @staticmethod
    def _workspaces_of(project: str, projects: dict[str, str]) -> tuple[str, ...]:
        return tuple(workspace for workspace in projects if projects[workspace] == project)

    def _latest(self, own: tuple[str, ...], session_id: str | None = None) -> SessionKey | None:
        """The latest session of the working directory, else of its project, else of all."""
        for workspaces in (self.workspace, own, self.scope):
            if found := self.store.sessions(workspaces, 1, session_id=session_id):
                return found[0].key
        return None

    def _linked(self, session_id: str, near: str, projects: dict[str, str]) -> SessionKey | None:
        """The session that an agent in `near` means by that id. Refuses if it is ambiguous."""
        workspaces = self._workspaces_of(projects.get(near, ""), projects)
        keys = [s.key for s in self.store.sessions(workspaces, session_id=session_id)]
        if len(keys) > 1:
            return Scope(self.store, Settings().started_in(near)).find(session_id)
        return next(iter(keys), None)

    def _session(self, key: SessionKey, since: Position | None) -> Json:
        if key.workspace and self.scope not in (None, key.workspace):
            return {"notice": f"This viewer shows only the sessions of {self.scope}."}
        # The position is read first, so a write in between is sent twice and never missed.
        if tail := self.store.read(key, since):
            shown = {"shown": key._asdict() | {"position": "{}.{}".format(*tail.position)}}
            if tail.position == since:
                return shown
            if document := whole_document(self.store, key):
                return shown | {"data": page_data(document)}
        return {"notice": f"Session {key.id} is no longer stored. Pick another from Sessions."}


def _listed(summary: SessionSummary, projects: dict[str, str]) -> Json:
    return summary.key._asdict() | {
        "project": projects.get(summary.key.workspace, summary.key.workspace),
        "title": summary.title,
        "updatedAt": summary.updated_at,
        "thoughts": summary.thoughts,
        "unfinished": summary.unfinished,
    }
