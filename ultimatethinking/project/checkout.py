"""Which checkout and which project a folder belongs to.

A checkout is a working tree. A project is a repository with all its worktrees. Outside git, the
folder is both. Git's own small files are read and git is never run, because a repository's
configuration can name programs that git would start.
"""

import os
import re
import stat
from dataclasses import dataclass
from pathlib import Path

from ultimatethinking.config import is_catch_all
from ultimatethinking.path_names import path_named

_MOST_BYTES = 65_536  # of one of git's files
_CORE_WORKTREE = re.compile(r'^\s*worktree\s*=\s*"?(.+?)"?\s*$', re.MULTILINE)


@dataclass(frozen=True)
class Checkout:
    """Every path is absolute, with links resolved."""

    start: Path  # the folder that was asked about
    root: Path  # the top of its working tree
    repository: Path | None  # the git directory that all the worktrees share; None outside git

    @property
    def project(self) -> Path:
        """Names the project, and is the same from each of its worktrees."""
        if not self.repository:
            return self.root
        return self.repository.parent if self.repository.name == ".git" else self.repository

    def worktrees(self) -> list[Path]:
        """The roots of the project's checkouts as they are on disk, this one first."""
        named = _named_worktrees(self.repository) if self.repository else []
        # Anything can be written in git's files, so a folder counts only if it points back.
        others = (root for root in named if root != self.root and not is_catch_all(root))
        return [self.root, *(root for root in others if _repository_at(root) == self.repository)]


def find_checkout(folder: str | os.PathLike[str]) -> Checkout | None:
    """None when the project is unknown: for `/`, the home folder, and a name that is no folder."""
    folder = path_named(folder)
    if not (Path(folder).is_absolute() and os.path.isdir(folder)):  # noqa: PTH112 - never raises
        return None
    start = Path(os.path.realpath(folder))
    if is_catch_all(start):
        return None
    for root in (start, *start.parents):
        if is_catch_all(root):  # a repository of dotfiles does not make all of home one project
            break
        if repository := _repository_at(root):
            return Checkout(start, root, repository)
    return Checkout(start, start, None)


def _repository_at(root: Path) -> Path | None:
    """The shared git directory, if this folder is the top of a working tree or is bare."""
    dot_git = root / ".git"
    if _is_git_directory(dot_git):
        return Path(os.path.realpath(dot_git))
    # A linked worktree or a submodule has a file there, which names its own git directory.
    pointer = _text(dot_git)
    if pointer.startswith("gitdir:") and (own := _named(root, pointer.removeprefix("gitdir:"))):
        by_layout = own.parent.parent if own.parent.name == "worktrees" else own
        return _named(own, _text(own / "commondir")) or by_layout
    return root if root.name != ".git" and _is_git_directory(root) else None


def _is_git_directory(folder: Path) -> bool:
    return os.path.lexists(folder / "HEAD") and os.path.isdir(folder / "objects")  # noqa: PTH112


def _named_worktrees(repository: Path) -> list[Path]:
    """The working trees that the repository's files name, the main one first."""
    roots = []
    if repository.name == ".git":
        roots.append(repository.parent)
    elif setting := _CORE_WORKTREE.search(_text(repository / "config")):  # as for a submodule
        roots += filter(None, [_named(repository, setting[1])])
    try:
        linked = sorted((repository / "worktrees").iterdir())
    except OSError:
        linked = []
    pointers = (_named(own, _text(own / "gitdir")) for own in linked)
    return list(dict.fromkeys([*roots, *(pointer.parent for pointer in pointers if pointer)]))


def _named(base: Path, text: str) -> Path | None:
    """The path that one of git's files names, which may be relative to `base`."""
    path = base / text.strip()
    # On Windows, even looking at another machine's share connects to it.
    is_remote = path.drive.startswith("\\\\") and path.drive != base.drive
    return None if not text.strip() or "\0" in text or is_remote else Path(os.path.realpath(path))


def _text(path: Path) -> str:
    """Empty unless it is a regular file that can be read. Opening a pipe would wait for ever."""
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            return ""
        with path.open("rb") as file:
            return os.fsdecode(file.read(_MOST_BYTES))
    except (OSError, ValueError):
        return ""
