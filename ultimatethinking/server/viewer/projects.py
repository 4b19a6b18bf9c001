"""Which project each stored workspace belongs to."""

from functools import lru_cache
from pathlib import Path

from ultimatethinking.project.checkout import find_checkout
from ultimatethinking.store.base import Store


def projects_by_workspace(store: Store) -> dict[str, str]:
    return {
        workspace: place.project if place else project_on_disk(workspace)
        for workspace, place in store.workspaces().items()
    }


@lru_cache(maxsize=4096)  # The page asks each second.
def project_on_disk(workspace: str) -> str:
    """The repository around a folder, even one that is gone. Outside git, the workspace itself."""
    folder = Path(workspace)
    nearest = next(filter(None, map(find_checkout, (folder, *folder.parents))), None)
    return str(nearest.project) if nearest and nearest.repository else workspace
