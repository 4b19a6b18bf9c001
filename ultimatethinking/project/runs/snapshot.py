"""What is needed to tell later which files have changed: a commit, and how the tree differs.

Only fingerprints are kept, never a file's text. A fingerprint is the id that git would give the
content, so an edit that was undone, or committed, compares equal.
"""

import hashlib
import os
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ultimatethinking.project.git import Git, GitUnavailable
from ultimatethinking.project.runs.file_kinds import is_documentation, is_tool_litter

MOST_TOUCHED_FILES = 5000
MOST_SUBMODULES = 16
_MOST_BYTES_READ = 32 << 20  # for one snapshot; further files are known by size and time alone
_OPEN_FLAGS = os.O_RDONLY | sum(
    getattr(os, flag, 0) for flag in ("O_NONBLOCK", "O_NOFOLLOW", "O_BINARY")
)


class FileState(NamedTuple):
    blob: str | None  # None if the file was not read
    size: int
    modified: float
    committed: str | None  # the blob at this path in the snapshot's commit, if there is one

    def same_content(self, other: "FileState") -> bool:
        if self.blob and other.blob:
            return self.blob == other.blob
        return (self.size, self.modified) == (other.size, other.modified)


@dataclass(frozen=True)
class Snapshot:
    commit: str | None
    files: dict[str, FileState | None]  # those that differ from the commit; None if deleted
    submodules: dict[str, "Snapshot"] = field(default_factory=dict)

    def to_json(self) -> list[Any]:
        inner = {path: snapshot.to_json() for path, snapshot in self.submodules.items()}
        return [self.commit, self.files, inner]

    @classmethod
    def from_json(cls, stored: list[Any]) -> "Snapshot":
        commit, files, inner = stored
        return cls(
            commit,
            {path: state and FileState(*state) for path, state in files.items()},
            {path: cls.from_json(snapshot) for path, snapshot in inner.items()},
        )

    def state(self, path: str) -> FileState | None:
        """The state of a file that differed from its commit, in a submodule or not."""
        for folder, inner in self.submodules.items():
            if path.startswith(f"{folder}/"):
                return inner.state(path.removeprefix(f"{folder}/"))
        return self.files.get(path)


def take_snapshot(root: Path, own_folder: Path) -> Snapshot | None:
    """None outside git, or if git cannot say. `own_folder` is our store, which may be inside."""
    if not os.path.lexists(root / ".git"):
        return None
    try:
        return _snapshot(root, Path(os.path.realpath(own_folder)))
    except GitUnavailable:
        return None


def changed_files(root: Path, then: Snapshot, now: Snapshot) -> list[str] | None:
    """The files whose content differs, less documentation. None if git cannot say."""
    try:
        return sorted(path for path in _changes(root, then, now) if not is_documentation(path))
    except GitUnavailable:
        return None


def fingerprint(root: Path, paths: Iterable[str]) -> str:
    """A few characters that change with the content of any of these files."""
    reader = _Reader(root, None)
    states = (reader.state(path, None) for path in paths)
    contents = [state and (state.blob or state.modified) for state in states]
    return hashlib.sha256(repr(contents).encode()).hexdigest()[:6]


def _snapshot(root: Path, own_folder: Path) -> Snapshot:
    commit, touched = Git(root).status()
    ours: tuple[str, ...] = ()
    if own_folder.is_relative_to(root):
        ours = (f"{own_folder.relative_to(root).as_posix()}/",)
    paths = [
        path
        for path, blob in touched.items()
        # A path that ends in a slash is another repository, such as a worktree kept inside.
        if blob or not (path.endswith("/") or path.startswith(ours) or is_tool_litter(path))
    ]
    if len(paths) > MOST_TOUCHED_FILES:
        raise GitUnavailable("too many files differ from the commit")
    reader = _Reader(root, commit)
    files = {path: reader.state(path, touched[path]) for path in paths}
    inner = {path: _snapshot(root / path, own_folder) for path in _submodules(root)}
    return Snapshot(commit, files, inner)


def _submodules(root: Path) -> list[str]:
    """Each is asked on its own, since git would run a submodule's filters on entering it."""
    listing, paths = root / ".gitmodules", []
    with suppress(OSError, ValueError):
        if stat.S_ISREG(listing.lstat().st_mode):
            paths = re.findall(r"(?m)^\s*path\s*=\s*(.*\S)", listing.read_text(encoding="utf-8"))
    return [
        path
        for path in paths[:MOST_SUBMODULES]
        if root in (folder := root / path).parents
        and ".." not in folder.parts
        and Path(os.path.realpath(folder)) == folder
        and os.path.lexists(folder / ".git")
    ]


def _changes(root: Path, then: Snapshot, now: Snapshot) -> Iterator[str]:
    recommitted = Git(root).between(then.commit, now.commit)
    reader = _Reader(root, now.commit)
    for path in {*then.files, *now.files, *recommitted}.difference(now.submodules):
        is_new_in_commit = path in recommitted and recommitted[path][0] is None
        if path in then.files:
            # Against the file itself, since a commit may have converted its line ends.
            before = then.files[path]
            after = now.files[path] if path in now.files else reader.state(path, None)
            same = before.same_content(after) if before and after else before == after
            # An untracked file that is still there, and that git does not list, is ignored.
            is_listed = path in now.files or is_new_in_commit
            same |= bool(before and after and not before.committed and not is_listed)
        elif is_new_in_commit and is_tool_litter(path):
            same = True  # It was left out of the snapshot, and `git add -A` has swept it up.
        elif path in now.files:
            same = _is_as_committed(now.files[path], recommitted.get(path))
        else:
            same = recommitted[path][0] == recommitted[path][1]
        if not same:
            yield path
    for folder, inner in now.submodules.items():
        if folder in then.submodules:
            changes = _changes(root / folder, then.submodules[folder], inner)
            yield from (f"{folder}/{path}" for path in changes)


def _is_as_committed(state: FileState | None, blobs: tuple[str | None, str | None] | None) -> bool:
    """Whether a file is as the earlier commit had it. `blobs` is given if the commits differ."""
    if state is None:
        return blobs is not None and blobs[0] is None
    return state.blob is not None and state.blob == (blobs[0] if blobs else state.committed)


class _Reader:
    """Fingerprints files, up to a total of bytes. It follows no link."""

    def __init__(self, root: Path, commit: str | None) -> None:
        self._root = root
        self._algorithm = "sha256" if commit and len(commit) == 64 else "sha1"
        self._bytes_left = _MOST_BYTES_READ

    def state(self, path: str, committed: str | None) -> FileState | None:
        file = self._root / path
        try:
            seen = file.lstat()
        except OSError:
            return None
        if stat.S_ISDIR(seen.st_mode):
            return None
        blob = None
        with suppress(OSError):
            if stat.S_ISLNK(seen.st_mode):
                blob = self._blob(os.fsencode(file.readlink()))
            elif stat.S_ISREG(seen.st_mode) and seen.st_size <= self._bytes_left:
                self._bytes_left -= seen.st_size
                with os.fdopen(os.open(file, _OPEN_FLAGS), "rb") as opened:
                    blob = self._blob(opened.read(seen.st_size))
        return FileState(blob, seen.st_size, seen.st_mtime, committed)

    def _blob(self, content: bytes) -> str:
        stored = b"blob %d\0%b" % (len(content), content)
        return hashlib.new(self._algorithm, stored, usedforsecurity=False).hexdigest()
