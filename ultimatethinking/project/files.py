"""The only way from a citation to the disk. Nothing outside the workspace is opened."""

import os
import stat
from collections import deque
from enum import Enum, auto
from functools import cached_property
from pathlib import Path

from ultimatethinking.project.git import Git
from ultimatethinking.project.source import Source

MOST_FILES = 20  # for one thought
LARGEST_FILE = 1_000_000
MOST_ENTRIES = 50_000  # in a search of the workspace by name

_NOT_SEARCHED = frozenset((".git", "node_modules", ".venv", "venv", "site-packages", "__pycache__"))
# Should the file become a pipe or a link after it was looked at, opening must not wait or follow.
_OPEN_FLAGS = os.O_RDONLY | sum(
    getattr(os, flag, 0) for flag in ("O_NONBLOCK", "O_NOFOLLOW", "O_NOCTTY", "O_BINARY")
)


class Unread(Enum):
    MISSING = auto()
    UNKNOWN = auto()  # outside the workspace, not text, too large or unreadable


class ProjectFiles:
    """The files as one thought sees them."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._read: dict[str, Source | Unread] = {}
        self._committed: dict[str, Source | None] = {}
        self._opened = 0

    @classmethod
    def of(cls, workspace: str) -> "ProjectFiles | None":
        """None where the workspace is only a name, or a folder that is not a project."""
        named = Path(workspace)
        if not (named.is_absolute() and os.path.isdir(named)):  # noqa: PTH112
            return None
        root = Path(os.path.realpath(named))
        home = Path(os.path.realpath(os.path.expanduser("~")))  # noqa: PTH111 - it may be unknown
        return None if root in (home, root.parent) else cls(root)

    def relative(self, cited: str) -> str | None:
        """The path from the root, if by its spelling it is inside."""
        path = Path(os.path.normpath(self._root / cited))
        inside = path != self._root and path.is_relative_to(self._root)
        return path.relative_to(self._root).as_posix() if inside else None

    def read(self, cited: str) -> Source | Unread:
        if cited not in self._read:
            try:
                self._read[cited] = self._load(cited)
            except (FileNotFoundError, NotADirectoryError):
                self._read[cited] = Unread.MISSING
            except (OSError, ValueError):
                self._read[cited] = Unread.UNKNOWN
        return self._read[cited]

    def read_committed(self, cited: str) -> Source | None:
        """The file as its last commit has it. This starts git, which takes milliseconds."""
        if cited not in self._committed and len(self._committed) < MOST_FILES:
            path = self._resolve(cited)
            git = Git.containing(path) if path else None
            content = git.committed(path, LARGEST_FILE) if git and path else None
            self._committed[cited] = Source.decode(content) if content else None
        return self._committed.get(cited)

    def has_folder(self, name: str) -> bool:
        path = self._resolve(name)
        return bool(path and os.path.isdir(path))  # noqa: PTH112 - pathlib raises on a long name

    def ending_in(self, tail: str) -> list[str] | None:
        """The files whose path ends so, case aside. None if the workspace is too large to tell."""
        if self._names is None:
            return None
        tail = tail.casefold()
        endings = (f"/{tail}", f" {tail}")  # a space in a name cuts a citation short
        named = self._names.get(_last_word(tail), ())
        return [path for path in named if f"/{path}".casefold().endswith(endings)]

    def has_suffix(self, suffix: str) -> bool:
        return any(name.endswith(suffix) for name in self._names or ())

    def _resolve(self, cited: str) -> Path | None:
        # By spelling first: on Windows, even looking at a network path connects to it.
        if (relative := self.relative(cited)) is None:
            return None
        path = Path(os.path.realpath(self._root / relative))
        return path if path.is_relative_to(self._root) else None

    def _load(self, cited: str) -> Source | Unread:
        if not (path := self._resolve(cited)):
            return Unread.UNKNOWN
        seen = path.lstat()
        if not stat.S_ISREG(seen.st_mode) or seen.st_size > LARGEST_FILE:
            return Unread.UNKNOWN
        # A notebook's lines, as people count them, are not those of its file.
        if self._opened == MOST_FILES or path.suffix == ".ipynb":
            return Unread.UNKNOWN
        self._opened += 1
        with os.fdopen(os.open(path, _OPEN_FLAGS), "rb") as file:
            if not os.path.samestat(seen, os.fstat(file.fileno())):
                return Unread.UNKNOWN
            content = file.read(seen.st_size + 1)
        return (len(content) == seen.st_size and Source.decode(content)) or Unread.UNKNOWN

    @cached_property
    def _names(self) -> dict[str, list[str]] | None:
        """Every file's path, by the last word of its name. Links to folders are not followed."""
        names: dict[str, list[str]] = {}
        folders, left = deque([""]), MOST_ENTRIES
        while folders:
            folder = folders.popleft()
            try:
                with os.scandir(self._root / folder) as entries:
                    for entry in entries:
                        if (left := left - 1) < 0:
                            return None
                        if not entry.is_dir(follow_symlinks=False):
                            name = _last_word(entry.name.casefold())
                            names.setdefault(name, []).append(folder + entry.name)
                        elif entry.name not in _NOT_SEARCHED:
                            folders.append(f"{folder}{entry.name}/")
            except OSError:
                continue
        return names


def _last_word(path: str) -> str:
    return path.rpartition("/")[2].rpartition(" ")[2]
