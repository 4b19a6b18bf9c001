"""Anchors tie a thought to the code that it names, so that a later change to it can be told.

An anchor is a mark of some lines (see `marks`), or a `path` and a `fingerprint` of a whole file.
Its path starts at the checkout's root, so it means the same in every subfolder and worktree.
One made in another worktree than the caller's also names that `worktree`, and is checked there.
"""

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from ultimatethinking.config import Settings
from ultimatethinking.path_names import name_of, path_named
from ultimatethinking.project.checkout import Checkout
from ultimatethinking.project.files import MOST_FILES, CallFiles, ProjectFiles, Unread
from ultimatethinking.project.marks import Mark, has_changed, mark_lines
from ultimatethinking.project.source import Source
from ultimatethinking.prose.citations import Citation
from ultimatethinking.prose.path_mentions import read_places

Anchor = Mark

_MOST_FILES_CHECKED = 100  # for one reply
_SECONDS_NAMES_ARE_KEPT = 60


class _File(NamedTuple):
    reader: ProjectFiles
    path: Path
    root: Path  # of its worktree

    @property
    def spelled(self) -> str:
        return name_of(self.path.relative_to(self.root).as_posix())


class Code:
    """The checkout's files, as one call sees them."""

    def __init__(self, checkout: Checkout, settings: Settings, call: CallFiles) -> None:
        self._checkout, self._settings, self._call = checkout, settings, call
        # Nothing outside a workspace that was given is opened, even if its checkout is larger.
        self._confined = not settings.start_folder
        self._top = checkout.start if self._confined else checkout.root
        self._sources: dict[tuple[Path, str], Source | Unread] = {}

    def anchors_in(self, texts: Sequence[str]) -> list[Anchor]:
        """One for each passage that the texts name, and for each file named without its lines."""
        citations, paths = read_places(texts)
        anchors: list[Anchor] = []
        for citation in citations:
            anchor = self._of_lines(citation)
            if anchor and anchor not in anchors:
                anchors.append(anchor)
            if len(anchors) == MOST_FILES:
                return anchors
        for written in paths:
            anchor = self._of_file(written)
            if anchor and all(anchor["path"] != other["path"] for other in anchors):
                anchors.append(anchor)
            if len(anchors) == MOST_FILES:
                break
        return anchors

    def path_of(self, written: str) -> str | None:
        """A path as anchors spell it, whether or not it exists. None if it is outside."""
        path = Path(os.path.normpath(self._checkout.start / written))
        return _spelled(path, self._checkout.root)

    def path_meant_by(self, written: str) -> str | None:
        """Like `path_of`, but it first looks for the file in the ways that anchors do."""
        found = self._find(written) or self._find_by_name(written)
        return found.spelled if found else self.path_of(written)

    def has_changed(self, anchors: Iterable[Anchor], workspace: str) -> bool:
        """A file that cannot be read counts as unchanged, since we cannot tell.

        `workspace` is the folder that they were made in. Format 1 spelled paths from there.
        """
        for anchor in anchors:
            path = anchor["path"]
            if anchor.get("fromWorkspace"):
                folder = path_named(str(anchor.get("folder") or workspace))
                path = _spelled(Path(folder, path), self._checkout.root)
            root = self._root_for(anchor)
            source = self._source(root, path) if root and path else Unread.UNKNOWN
            if source is Unread.MISSING:
                return True
            if isinstance(source, Source) and (
                has_changed(source, anchor)
                if "line" in anchor
                else _fingerprint(source) != anchor["fingerprint"]
            ):
                return True
        return False

    def lines_now(self, anchor: Anchor) -> range:
        """Where its lines are today, or were if they are gone. Empty for a whole file."""
        if "line" not in anchor:
            return range(0)
        line, count = anchor["line"], anchor["count"]
        if isinstance(source := self._source(self._checkout.root, anchor["path"]), Source):
            starts = source.places(anchor["anchor"], count, anchor["fingerprint"]) or ()
            if len(starts) >= anchor["copies"]:  # or only a twin of the passage is left
                line = min(starts, key=lambda start: abs(start - anchor["line"]), default=line)
        return range(line, line + count)

    def _of_lines(self, citation: Citation) -> Anchor | None:
        """From the first worktree in which the citation holds, since agents move between them."""
        own = self._find(citation.path) or self._find_by_name(citation.path)
        if own and (anchor := self._mark(own, citation)):
            return anchor
        for other in self._in_other_worktrees(citation.path, own):
            if anchor := self._mark(other, citation):
                return anchor
        # In prose, the words in quotes after a place are often not a quote of it.
        return self._mark(own, replace(citation, quote=None)) if own else None

    def _mark(self, file: _File, citation: Citation) -> Anchor | None:
        mark = mark_lines(file.reader, replace(citation, path=str(file.path)))
        return mark | self._whereabouts(file) if mark else None

    def _of_file(self, written: str) -> Anchor | None:
        file = self._find(written)
        source = file.reader.read(str(file.path)) if file else None
        if not (file and isinstance(source, Source)):
            return None
        return self._whereabouts(file) | {"fingerprint": _fingerprint(source)}

    def _whereabouts(self, file: _File) -> Anchor:
        if file.root == self._checkout.root:
            return {"path": file.spelled}
        return {"path": file.spelled, "worktree": name_of(file.root)}

    def _root_for(self, anchor: Anchor) -> Path | None:
        """The checkout to check it in. Once its worktree is removed, that is the reader's."""
        if "worktree" not in anchor:
            return self._checkout.root
        root = Path(path_named(str(anchor["worktree"])))
        if self._confined:  # Other worktrees are out of reach, so nothing can be said of them.
            return root if root == self._checkout.root else None
        return root if root in self._worktrees else self._checkout.root

    def _in_other_worktrees(self, written: str, own: _File | None) -> Iterator[_File]:
        # A whole path says which worktree it means, and a word such as `localhost:80` is no file.
        if self._confined or os.path.isabs(written) or not (own or Path(written).suffix):  # noqa: PTH117
            return
        start = self._checkout.start.relative_to(self._checkout.root)
        paths = [Path(path_named(own.spelled))] if own else [start / written, Path(written)]
        for root in self._call.worktrees[1:]:
            for path in dict.fromkeys(paths):
                if file := self._file_at(os.path.normpath(root / path), {root: root}):
                    yield file

    def _find(self, written: str) -> _File | None:
        """The file that exists at that path.

        Most words that come here, such as `req/s`, are no files, and cost one look at the disk.
        """
        tops = {self._top: self._checkout.root}
        # An agent that has moved to another worktree names its files by their whole paths.
        if not self._confined and os.path.isabs(written) and Path(written).suffix:  # noqa: PTH117
            tops = self._worktrees
        for base in dict.fromkeys((self._checkout.start, self._top)):
            path = os.path.normpath(os.path.join(base, written))  # noqa: PTH118 - far quicker
            if file := self._file_at(path, tops):
                return file
        return None

    def _file_at(self, path: str, tops: dict[Path, Path]) -> _File | None:
        """`tops` are the folders that may be read, each with the root of its worktree."""
        for top, root in tops.items():
            # By spelling first: on Windows, even looking at a network path connects to it.
            if path.startswith(f"{top}{os.sep}") and os.path.isfile(path):  # noqa: PTH113
                return _File(ProjectFiles(top, self._call), Path(path), root)
        return None

    def _find_by_name(self, written: str) -> _File | None:
        """Agents often cite `pool.py:42` for `src/db/pool.py`. It counts if only one file fits."""
        if os.path.isabs(written) or "." not in written:  # noqa: PTH117
            return None
        period = int(time.monotonic() // _SECONDS_NAMES_ARE_KEPT)
        paths = _listing(self._top, self._settings, period).ending_in(written) or ()
        return self._find(str(self._top / paths[0])) if len(paths) == 1 else None

    @cached_property
    def _worktrees(self) -> dict[Path, Path]:
        """Innermost first, since they can be nested. Finding them reads several files for each."""
        return {root: root for root in sorted(self._call.worktrees, reverse=True)}

    def _source(self, root: Path, path: str) -> Source | Unread:
        if (root, path) not in self._sources and len(self._sources) < _MOST_FILES_CHECKED:
            top = self._top if root == self._checkout.root else root
            files = ProjectFiles(top, self._call)  # a new one, as each opens only a few
            self._sources[root, path] = files.read(str(root / path))
        return self._sources.get((root, path), Unread.UNKNOWN)


def place_of(anchor: Anchor) -> str:
    """Such as `src/pool.py:42-44`, as it was when the anchor was made."""
    if "line" not in anchor:
        return str(anchor["path"])
    return str(Citation(anchor["path"], anchor["line"], anchor["line"] + anchor["count"] - 1))


def _spelled(path: Path, root: Path) -> str | None:
    return name_of(path.relative_to(root).as_posix()) if path.is_relative_to(root) else None


def _fingerprint(source: Source) -> str:
    return source.fingerprint(1, len(source.lines))


@lru_cache(maxsize=1)
def _listing(top: Path, settings: Settings, period: int) -> ProjectFiles:
    """Listing a project's files is slow, so one listing serves for a period of time."""
    return ProjectFiles(top, CallFiles(settings))
