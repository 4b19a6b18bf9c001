"""What a project's sessions add up to: its pins, conclusions, dead ends and open questions."""

import os
from collections.abc import Sequence

from ultimatethinking.config import Settings
from ultimatethinking.ledger.model import Json
from ultimatethinking.recall.excerpts import excerpt
from ultimatethinking.recall.project import Recall
from ultimatethinking.recall.recollection import Recollection
from ultimatethinking.store.base import Store
from ultimatethinking.store.cards.model import Role
from ultimatethinking.store.scope import Reach, Scope

_MOST_LISTED = 100  # of each kind
_TEXT_LENGTH = 400
_ROLES = {
    "conclusions": Role.CONCLUSION,
    "deadEnds": Role.DEAD_END,
    "openQuestions": Role.OPEN_QUESTION,
}


class _ListedScope(Scope):
    """Reaches the workspaces that the page lists under a project, even if its folder is gone."""

    def __init__(self, store: Store, settings: Settings, workspaces: Sequence[str]) -> None:
        super().__init__(store, settings)
        self._listed = workspaces

    def reaches(self) -> dict[str, Reach]:
        return dict.fromkeys(self._listed, Reach.PROJECT)


def knowledge(store: Store, workspaces: Sequence[str], *, confined: bool) -> Json:
    """The code is read in the first workspace that exists. `confined`: and nowhere above it."""
    folder = next(filter(_is_folder, workspaces), None)
    settings = Settings().kept_to(folder or workspaces[0])
    if folder and not confined:
        settings = settings.started_in(folder)
    recall = Recall(_ListedScope(store, settings, workspaces), settings)
    # One more than is listed tells whether there are more.
    found = {"pins": recall.pins(_MOST_LISTED + 1)} | {
        name: recall.outcomes([role], most=_MOST_LISTED + 1) for name, role in _ROLES.items()
    }
    return {"comparedWith": folder if recall.code() else None} | {
        name: {"entries": list(map(_entry, each[:_MOST_LISTED])), "more": len(each) > _MOST_LISTED}
        for name, each in found.items()
    }


def _is_folder(workspace: str) -> bool:
    """A team token's name is no folder, even if the working directory has one of that name."""
    return os.path.isabs(workspace) and os.path.isdir(workspace)  # noqa: PTH112, PTH117


def _entry(found: Recollection) -> Json:
    return {
        "workspace": found.stored.workspace,
        "sessionId": found.stored.session_id,
        "id": found.card.id,
        "status": found.card.status,
        "createdAt": found.card.at,
        "text": found.text(_TEXT_LENGTH),
        "changed": found.changed,
        "reason": found.reason and excerpt(found.reason, {}, _TEXT_LENGTH),
    }
