"""Which stored sessions are one caller's.

A session is stored under its workspace, which is the folder that it was written from. A caller
that started in a git checkout also reaches the other workspaces of that checkout and project.
A caller that was given its workspace, by `--workspace` or by a token, reaches that one alone.
"""

import os
from enum import IntEnum
from functools import cached_property
from pathlib import Path

from ultimatethinking.config import Settings
from ultimatethinking.errors import Refusal
from ultimatethinking.path_names import name_of, path_named
from ultimatethinking.project.checkout import Checkout, find_checkout
from ultimatethinking.prose.text import listed, shorten
from ultimatethinking.store.base import Place, SessionKey, SessionSummary, Store
from ultimatethinking.store.namesakes import long_name, without_tag
from ultimatethinking.store.places import is_anothers, place_of, place_on_disk, workspace_for


class Reach(IntEnum):
    """How far a workspace is from the caller's own. Each reach includes those before it."""

    FOLDER = 1
    CHECKOUT = 2
    PROJECT = 3


class Scope:
    def __init__(self, store: Store, settings: Settings) -> None:
        self.store, self.folder = store, settings.workspace
        self._start_folder = settings.start_folder
        # The start folder, if the client then named another as the project.
        self._moved_from = None if self._start_folder == self.folder else self._start_folder
        self.resumed: dict[str, SessionKey] = {}  # by id, which means that session from then on
        # Worked out once for each workspace and recorded place, since that may read the disk.
        self._reaches: dict[tuple[str, Place | None], Reach | None] = {}

    @cached_property
    def checkout(self) -> Checkout | None:
        """None when the workspace was given, or the project is unknown."""
        return find_checkout(self.folder) if self._start_folder else None

    @cached_property
    def workspace(self) -> str:
        """What the caller's own sessions are stored under: nearly always its folder."""
        if self.store.persistent and self.checkout:
            return workspace_for(self.store, self.folder, self.checkout)
        return self.folder

    @property
    def project_is_unknown(self) -> bool:
        """Whether the workspace is `/` or the home folder by default, and so may mix projects."""
        return bool(self._start_folder) and not self.checkout

    @property
    def is_one_workspace(self) -> bool:
        """Whether an id can only mean a session of the caller's own workspace."""
        in_git = self.checkout and self.checkout.repository
        return not (self.store.persistent and (in_git or self._moved_from))

    def reaches(self) -> dict[str, Reach]:
        """The project's workspaces that have sessions, and the caller's own, nearest first."""
        found = {self.workspace: Reach.FOLDER}
        if self.store.persistent and self.checkout and self.checkout.repository:
            stored = self.store.workspaces().items()
            if unseen := [pair for pair in stored if pair not in self._reaches]:
                tops = tuple(f"{root}{os.sep}" for root in self.checkout.worktrees())
                self._reaches |= {pair: _reach(self.checkout, tops, *pair) for pair in unseen}
            for name, place in stored:
                if reach := self._reaches[name, place]:
                    found.setdefault(name, reach)
        return dict(sorted(found.items(), key=lambda pair: pair[1]))

    def workspaces(self, within: Reach = Reach.PROJECT) -> tuple[str, ...]:
        return tuple(name for name, reach in self.reaches().items() if reach <= within)

    def includes(self, workspace: str) -> bool:
        """Whether the caller may read that workspace's sessions."""
        return workspace in (self.workspace, self._moved_from) or workspace in self.reaches()

    def sessions(self, within: Reach, limit: int | None = None) -> list[SessionSummary]:
        """Latest first."""
        return self.store.sessions(self.workspaces(within), limit)

    def latest(self) -> list[SessionSummary]:
        """The latest session of the workspace and that of the checkout, the likelier one first.

        Agents may work side by side in two folders of a checkout. So the workspace's own comes
        first, unless it is finished and the other is not.
        """
        own = self.store.sessions(self.workspace, 1)
        others = [] if self.is_one_workspace else self.sessions(Reach.CHECKOUT, 1)
        both = dict.fromkeys([*own, *filter(self._keeps_its_id, others)])
        return sorted(both, key=lambda session: bool(session.thoughts) and not session.unfinished)

    def unfinished(self) -> SessionSummary | None:
        """The workspace's latest unfinished session, or else the checkout's."""
        found = [session for session in self.sessions(Reach.CHECKOUT) if session.unfinished]
        found.sort(key=lambda session: session.key.workspace != self.workspace)
        return next(filter(self._keeps_its_id, found), None)

    def find(self, session_id: str, within: Reach = Reach.PROJECT) -> SessionKey | None:
        """The nearest session of that id. Raises Refusal if several are equally near."""
        keys = self.nearest(session_id, within)
        if len(keys) > 1:
            folders = listed(sorted(key.workspace for key in keys), 10)
            raise Refusal(
                f"{len(keys)} sessions of this project have the id {shorten(session_id, 128)!r}, "
                f"in {folders}: start in the folder of the one you mean, or use another id."
            )
        return keys[0] if keys else None

    def nearest(self, session_id: str, within: Reach = Reach.PROJECT) -> list[SessionKey]:
        """The sessions of that id at the nearest reach that has any, or the one of that name."""
        if resumed := self.resumed.get(session_id):
            return [resumed]
        reaches = {name: reach for name, reach in self.reaches().items() if reach <= within}
        keys = [s.key for s in self.store.sessions(tuple(reaches), session_id=session_id)]
        if keys:
            nearest = min(reaches[key.workspace] for key in keys)
            return [key for key in keys if reaches[key.workspace] is nearest]
        if (bare := without_tag(session_id)) != session_id:
            found = self.store.sessions(tuple(reaches), session_id=bare)
            if keys := [s.key for s in found if long_name(s.key) == session_id]:
                return keys
        # The client named the project. What was stored under `/` or home still opens by its id.
        if within is Reach.PROJECT and self._moved_from:
            return [s.key for s in self.store.sessions(self._moved_from, session_id=session_id)]
        return []

    def namesakes(self, session_id: str) -> list[SessionSummary]:
        """All the project's sessions of that id."""
        return self.store.sessions(self.workspaces(), session_id=session_id)

    def name_for(self, key: SessionKey) -> str:
        """What to show the caller, so that `find` leads back to this session and to no other."""
        is_own = key.workspace == self.workspace and key.id not in self.resumed
        if is_own or self.nearest(key.id) in ([key], []):
            return key.id
        # A command may list other projects' sessions too, and those keep their ids.
        return long_name(key) if key.workspace in self.reaches() else key.id

    def record_places(self) -> None:
        """Have the store note where the project's workspaces are, while their folders can say.

        That is how the sessions of a worktree stay the project's once it has been removed.
        """
        own = find_checkout(self.folder)
        if not (own and own.repository):
            return
        recorded = self.store.workspaces()
        unplaced = [name for name in self.workspaces() if not recorded.get(name)]
        for name in dict.fromkeys([self.workspace, *unplaced]):
            checkout = own if name == self.workspace else find_checkout(name)
            if name not in recorded or not checkout or is_anothers(recorded[name], checkout):
                continue
            if place_of(checkout) != recorded[name]:
                self.store.set_place(name, place_of(checkout))

    def _keeps_its_id(self, session: SessionSummary) -> bool:
        """Whether no nearer session has its id. If one has, going on by that id would go there."""
        key = session.key
        return key.workspace == self.workspace or key in self.nearest(key.id, Reach.CHECKOUT)


def _reach(
    own: Checkout, tops: tuple[str, ...], workspace: str, recorded: Place | None
) -> Reach | None:
    """How near a stored workspace is. None if it is not the project's.

    `tops` are the roots of the project's worktrees, each with a separator at its end.
    """
    place = recorded
    # Only folders inside the project are looked at: another's may be on a disk that hangs.
    if not (recorded and recorded.project == name_of(own.project)):
        if not f"{path_named(workspace)}{os.sep}".startswith(tops) or is_anothers(recorded, own):
            return None
        place = place_on_disk(Path(workspace))  # never recorded, or the repository has moved
    if not place or place.project != name_of(own.project):
        return None
    return Reach.CHECKOUT if place.checkout == name_of(own.root) else Reach.PROJECT
