"""The only way from a citation to the disk. Nothing outside the project is opened."""

import os
import re
import stat
import time
from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property
from pathlib import Path

from ultimatethinking.config import Settings
from ultimatethinking.path_names import name_of, path_named
from ultimatethinking.project.checkout import Checkout, find_checkout
from ultimatethinking.project.disk import Disk, Names, last_word
from ultimatethinking.project.git import Git
from ultimatethinking.project.source import Source

MOST_FILES = 20  # for one thought, in one folder
LARGEST_FILE = 1_000_000
MOST_ENTRIES = 50_000  # in a search of a folder by name
_WINDOWS_MAX_PATH = 260
_CLOCK_TICK_SECONDS = 0.1


class Unread(Enum):
    MISSING = auto()
    UNKNOWN = auto()  # outside the folder, not text, too large or unreadable


def _is_beyond_windows(path: Path) -> bool:
    """Windows says "not found" for a path that is too long or has a character that it forbids.

    Other systems give another error, and such a file may well exist in the repository.
    """
    forbidden = re.search(r'[\x00-\x1f<>:"|?*]', str(path).removeprefix(path.drive))
    return bool(forbidden) or len(str(path)) >= _WINDOWS_MAX_PATH


class CallFiles:
    """The project's files during one call, however many thoughts and checks look at them."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def for_a_thought(self) -> "ProjectFiles | None":
        """None where the workspace is only a name, or a folder that is not a project."""
        return ProjectFiles(self.checkout.start, self) if self.checkout else None

    @cached_property
    def disk(self) -> Disk:
        return Disk()

    @cached_property
    def checkout(self) -> Checkout | None:
        """A workspace that was given is a project by itself, whatever git says."""
        found = find_checkout(self._settings.workspace)
        if found and not self._settings.start_folder:
            return Checkout(found.start, found.start, None)
        return found

    @cached_property
    def worktrees(self) -> list[Path]:
        return self.checkout.worktrees() if self.checkout else []

    @cached_property
    def folders(self) -> list[Path]:
        """Where an agent may be citing from: in each worktree, the start folder and the top."""
        assert self.checkout
        start = self.checkout.start.relative_to(self.checkout.root)
        folders = (folder for root in self.worktrees for folder in (root / start, root))
        return list(dict.fromkeys(filter(self.includes, folders)))

    def includes(self, folder: Path) -> bool:
        """Whether that folder is there, inside the project, and reached through no link."""
        return (
            any(folder.is_relative_to(root) for root in self.worktrees)
            and os.path.isdir(folder)  # noqa: PTH112 - pathlib raises on a long name
            and Path(os.path.realpath(folder)) == folder
        )


class ProjectFiles:
    """The files under one folder, as one thought sees them."""

    def __init__(self, root: Path, call: CallFiles) -> None:
        self._root, self._call = root, call
        self._read: dict[str, Source | Unread] = {}
        self._committed: dict[str, Source | None] = {}
        self._others: dict[Path, ProjectFiles] = {}
        self._opened = 0

    @property
    def folder(self) -> str:
        return name_of(self._root)

    @property
    def is_in_own_checkout(self) -> bool:
        own = self._call.checkout
        return bool(own and self._root in (own.start, own.root))

    def everywhere(self) -> Iterator["ProjectFiles"]:
        """These files, then those of the checkout's top, then those of the other worktrees."""
        yield self
        yield from (self._under(root) for root in self._call.folders if root != self._root)

    def at(self, folder: str) -> "ProjectFiles | None":
        """The files under another folder. None if that is gone, or is not the project's."""
        if folder == self.folder:
            return self
        path = Path(path_named(folder))
        return self._under(path) if self._call.includes(path) else None

    def relative(self, cited: str) -> str | None:
        """The path from the root, if by its spelling it is inside."""
        path = Path(os.path.normpath(self._root / path_named(cited)))
        inside = path != self._root and path.is_relative_to(self._root)
        return name_of(path.relative_to(self._root).as_posix()) if inside else None

    def read(self, cited: str) -> Source | Unread:
        if cited not in self._read:
            try:
                self._read[cited] = self._load(cited)
            except (FileNotFoundError, NotADirectoryError):
                out_of_reach = os.name == "nt" and _is_beyond_windows(self._root / cited)
                self._read[cited] = Unread.UNKNOWN if out_of_reach else Unread.MISSING
            except (OSError, ValueError):
                self._read[cited] = Unread.UNKNOWN
        return self._read[cited]

    def stamp(self, cited: str) -> tuple[int, ...] | None:
        """Differs whenever the file has changed. None if it is missing, or too new to rely on."""
        try:
            seen = path.lstat() if (path := self._resolve(cited)) else None
        except (OSError, ValueError):
            return None
        # A second write within one tick of the file system's clock would leave the same times.
        if not seen or time.time() - seen.st_mtime < _CLOCK_TICK_SECONDS:
            return None
        return seen.st_ino, seen.st_size, seen.st_mtime_ns, seen.st_ctime_ns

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
        """The files whose path ends so, case aside. None if the folder is too large to tell."""
        if (names := self._names) is None:
            return None
        tail = tail.casefold()
        endings = (f"/{tail}", f" {tail}")  # a space in a name cuts a citation short
        named = names.get(last_word(tail), ())
        return [path for path in named if f"/{path}".casefold().endswith(endings)]

    def has_suffix(self, suffix: str) -> bool:
        return any(name.endswith(suffix) for name in self._names or ())

    def _resolve(self, cited: str) -> Path | None:
        # By spelling first: on Windows, even looking at a network path connects to it.
        if (relative := self.relative(cited)) is None:
            return None
        path = Path(os.path.realpath(self._root / path_named(relative)))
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
        return self._call.disk.read(path, seen) or Unread.UNKNOWN

    def _under(self, root: Path) -> "ProjectFiles":
        return self._others.setdefault(root, ProjectFiles(root, self._call))

    @property
    def _names(self) -> Names | None:
        return self._call.disk.names(self._root, MOST_ENTRIES)
