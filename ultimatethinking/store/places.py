"""Which project a stored workspace belongs to, though folders are removed and their paths reused.

A workspace stays with the project that was recorded for it, unless that repository has moved.
"""

import hashlib
import os
from pathlib import Path

from ultimatethinking.path_names import name_of, path_named
from ultimatethinking.project.checkout import Checkout, find_checkout
from ultimatethinking.store.base import Place, Store


def place_of(checkout: Checkout) -> Place:
    return Place(name_of(checkout.root), name_of(checkout.project))


def path_tag(path: str) -> str:
    """A short stand-in for a path, to tell two names apart."""
    return f"@{hashlib.sha256(path.encode(errors='replace')).hexdigest()[:8]}"


def workspace_for(store: Store, folder: str, own: Checkout) -> str:
    """Where a caller in that folder keeps its sessions.

    That is the folder's path, unless another project had the path first. It is then a name below
    the folder, so that it still reads as this project's if its recorded place is lost.
    """
    recorded = store.workspaces()
    second_name = f"{folder}{os.sep}{path_tag(name_of(own.project))}"
    is_taken = second_name in recorded or is_anothers(recorded.get(folder), own)
    return second_name if is_taken else folder


def is_anothers(recorded: Place | None, own: Checkout) -> bool:
    if not recorded or recorded.project == name_of(own.project):
        return False
    # A repository that moved is gone from its place, and has left its worktree behind.
    # One that was deleted together with its checkout, such as a nested clone, has not.
    there = find_checkout(recorded.project)
    is_there = there and there.repository and name_of(there.project) == recorded.project
    return bool(is_there) or not os.path.isdir(path_named(recorded.checkout))  # noqa: PTH112


def place_on_disk(folder: Path) -> Place | None:
    if checkout := find_checkout(folder):
        return place_of(checkout)
    # A folder that is gone may have been a worktree, so it counts as a checkout of its own.
    around = next(filter(None, map(find_checkout, folder.parents)), None)
    return Place(name_of(folder), name_of(around.project)) if around else None
