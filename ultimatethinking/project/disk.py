"""Reads files and lists folders for one call, and does each only once."""

import os
from collections import deque
from pathlib import Path

from ultimatethinking.project.source import Source

_MOST_KEPT_BYTES = 64_000_000  # Past this, the files read first are let go.
_MOST_LISTED = 200_000  # names, over all the folders that one call lists
_NOT_SEARCHED = frozenset((".git", "node_modules", ".venv", "venv", "site-packages", "__pycache__"))
# Should the file become a pipe or a link after it was looked at, opening must not wait or follow.
_OPEN_FLAGS = os.O_RDONLY | sum(
    getattr(os, flag, 0) for flag in ("O_NONBLOCK", "O_NOFOLLOW", "O_NOCTTY", "O_BINARY")
)

# The path of every file under a folder, by the last word of its name in lower case.
Names = dict[str, list[str]]


class Disk:
    """It opens whatever it is given. `ProjectFiles` decides what that may be."""

    def __init__(self) -> None:
        self._sources: dict[Path, tuple[Source | None, int]] = {}
        self._names: dict[Path, Names | None] = {}
        self._kept_bytes = self._listed = 0

    def read(self, path: Path, seen: os.stat_result) -> Source | None:
        """The regular file that `seen` describes. None if it is not text, or was replaced."""
        if path not in self._sources:
            self._sources[path] = _read(path, seen), seen.st_size
            self._kept_bytes += seen.st_size
        source = self._sources[path][0]
        while self._kept_bytes > _MOST_KEPT_BYTES:
            self._kept_bytes -= self._sources.pop(next(iter(self._sources)))[1]
        return source

    def names(self, root: Path, most: int) -> Names | None:
        """None if the folder has more than `most` files and folders. Links are not followed."""
        if root not in self._names:
            self._names[root] = self._list(root, min(self._listed + most, _MOST_LISTED))
        return self._names[root]

    def _list(self, root: Path, stop_at: int) -> Names | None:
        names: Names = {}
        folders = deque([""])
        while folders:
            folder = folders.popleft()
            try:
                with os.scandir(root / folder) as children:
                    for child in children:
                        self._listed += 1
                        if self._listed > stop_at:
                            return None
                        if not child.is_dir(follow_symlinks=False):
                            name = last_word(child.name.casefold())
                            names.setdefault(name, []).append(folder + child.name)
                        elif child.name not in _NOT_SEARCHED:
                            folders.append(f"{folder}{child.name}/")
            except OSError:
                continue
        return names


def last_word(path: str) -> str:
    return path.rpartition("/")[2].rpartition(" ")[2]


def _read(path: Path, seen: os.stat_result) -> Source | None:
    with os.fdopen(os.open(path, _OPEN_FLAGS), "rb") as file:
        if not os.path.samestat(seen, os.fstat(file.fileno())):
            return None
        content = file.read(seen.st_size + 1)
    return Source.decode(content) if len(content) == seen.st_size else None
