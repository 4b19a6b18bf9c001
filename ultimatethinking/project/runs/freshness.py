"""Which files have changed since a run, less what the cited commands wrote themselves.

A snapshot is taken after each command, so a run's own writes are in its snapshot and are never
a change. Two cases are left, in which a report or log would outdate a run for no reason: it is
deleted afterwards, or it is written later by another command that the thought cites.
"""

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from ultimatethinking.project.runs.file_kinds import is_documentation, is_source
from ultimatethinking.project.runs.matching import Match
from ultimatethinking.project.runs.seen import SeenRun
from ultimatethinking.project.runs.snapshot import (
    FileState,
    Snapshot,
    changed_files,
    take_snapshot,
)
from ultimatethinking.prose.shell import Step
from ultimatethinking.prose.surroundings import word_set

_HOOK_DELAY_SECONDS = 2  # from a command's end to when its run is stored
_GIT_REWRITES = word_set("stash checkout switch restore reset apply merge rebase pull revert")
_REWRITING_WORDS = word_set("--in-place --fix --write format fmt")
_COPIES = word_set("cp mv tee")


class WorkingTree:
    """The checkout's files as they are during one call. Git is asked about them once."""

    def __init__(self, root: Path, own_folder: Path) -> None:
        self._root, self._own_folder = root, own_folder
        self._changed: dict[SeenRun, list[str] | None] = {}

    @cached_property
    def _now(self) -> Snapshot | None:
        return take_snapshot(self._root, self._own_folder)

    def changed_since(
        self, seen: SeenRun, match: Match, cited: Sequence[SeenRun]
    ) -> list[str] | None:
        """None if that is unknown. `cited` has every run of the commands that the thought cites."""
        if not (seen.snapshot and (now := self._now)):
            return None
        if seen not in self._changed:
            self._changed[seen] = changed_files(self._root, seen.snapshot, now)
        if (differing := self._changed[seen]) is None:
            return None
        changed = {path for path in differing if not self._is_output(path, cited)}
        changed.update(_edited_afterwards(seen, seen.snapshot, match.later))
        # In `git stash; pytest; git stash pop`, the snapshot is not of what the tests saw.
        return None if not changed and any(map(_rewrites, match.later)) else sorted(changed)

    def _is_output(self, path: str, cited: Sequence[SeenRun]) -> bool:
        if is_source(path):
            return False
        written = filter(None, (_written_by(seen, path) for seen in cited))
        if not os.path.lexists(self._root / path):
            return any(written)
        state = self._now and self._now.state(path)
        return any(state and each.same_content(state) for each in written)


def _written_by(seen: SeenRun, path: str) -> FileState | None:
    """An untracked file as this run left it, if the run may have written it."""
    state = seen.snapshot.state(path) if seen.snapshot else None
    if not state or state.committed or not _is_new_in(seen, path, state):
        return None
    # Without the command's duration, an edit made just before it looks the same as its output.
    if seen.run.seconds is None:
        return state
    return state if state.modified >= seen.run.at - seen.run.seconds - _HOOK_DELAY_SECONDS else None


def _is_new_in(seen: SeenRun, path: str, state: FileState) -> bool:
    """Whether the file was written between the previous run's snapshot and this run's."""
    earlier = seen.previous and seen.previous.snapshot
    return not earlier or earlier.state(path) != state


def _edited_afterwards(seen: SeenRun, snapshot: Snapshot, later: Sequence[Step]) -> list[str]:
    """The files that the same line went on to edit, as `pytest && sed -i s/a/b/ app.py` does."""
    named = [name for step in later for name in step.writes_to]
    for step in later:
        if step.program in _COPIES:
            named.append(step.words[-1])
        elif _edits_in_place(step):
            named += step.words[1:]
    return [
        path
        for path, state in snapshot.files.items()
        if state and (state.committed or is_source(path)) and not is_documentation(path)
        if any(f"/{path}".endswith(f"/{name}") or name.endswith(f"/{path}") for name in named)
        if _is_new_in(seen, path, state)
    ]


def _edits_in_place(step: Step) -> bool:
    return step.program in ("sed", "perl") and any(
        word.startswith(("-i", "-pi", "-Ei", "--in-place")) for word in step.words
    )


def _rewrites(step: Step) -> bool:
    if step.program == "git":
        return not _GIT_REWRITES.isdisjoint(step.words[1:4])
    formats = not _REWRITING_WORDS.isdisjoint(step.words) and "--check" not in step.words
    return formats or step.program == "patch" or _edits_in_place(step)
