"""Which files have changed since a run, less what the cited commands wrote themselves.

A snapshot is taken after each command, so a run's own writes are in its snapshot and are never
a change. Two cases are left, in which a report or log would outdate a run for no reason: it is
deleted afterwards, or it is written later by another command that the thought cites.
"""

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from ultimatethinking.project.runs.file_kinds import is_source, looks_like_output
from ultimatethinking.project.runs.line_edits import Edits, edits_by
from ultimatethinking.project.runs.matching import Match
from ultimatethinking.project.runs.seen import SeenRun
from ultimatethinking.project.runs.snapshot import (
    FileState,
    Snapshot,
    changed_files,
    take_snapshot,
)

_HOOK_DELAY_SECONDS = 2  # from a command's end to when its run is stored

Cited = Sequence[tuple[SeenRun, Match]]  # every run of the commands that a thought cites


class WorkingTree:
    """The checkout's files as they are during one call. Git is asked about them once."""

    def __init__(self, root: Path, own_folder: Path) -> None:
        self._root, self._own_folder = root, own_folder
        self._changed: dict[SeenRun, list[str] | None] = {}

    @cached_property
    def _now(self) -> Snapshot | None:
        return take_snapshot(self._root, self._own_folder)

    def changed_since(self, seen: SeenRun, match: Match, cited: Cited) -> list[str] | None:
        """None if that is unknown."""
        if not (seen.snapshot and (now := self._now)):
            return None
        if seen not in self._changed:
            self._changed[seen] = changed_files(self._root, seen.snapshot, now)
        if (differing := self._changed[seen]) is None:
            return None
        changed = {path for path in differing if not self._is_output(path, cited)}
        later = edits_by(seen, match.later)
        if later.paths or later.unnamed:
            changed.update(self._edited_afterwards(seen, seen.snapshot, later))
        # In `git stash; pytest; git stash pop`, the snapshot is not of what the tests saw.
        return None if not changed and later.may_change_code else sorted(changed)

    def _edited_afterwards(self, seen: SeenRun, snapshot: Snapshot, later: Edits) -> list[str]:
        """The files that the line went on to edit, as `pytest && sed -i s/a/b/ app.py` does."""
        earlier = (seen.previous and seen.previous.snapshot) or Snapshot(snapshot.commit, {})

        def is_edit(path: str) -> bool:
            if state := snapshot.state(path):
                is_timely = _could_have_written(seen, state)
                edited = later.name(path) or (later.unnamed and is_timely)
                return edited and bool(state.committed or is_source(path))
            # It was deleted or committed. To remove a scratch file after its use is no edit.
            before = earlier.state(path)
            is_scratch = before and not before.committed and not os.path.lexists(self._root / path)
            return (later.name(path) or later.unnamed) and not is_scratch

        return list(filter(is_edit, changed_files(self._root, earlier, snapshot) or ()))

    def _is_output(self, path: str, cited: Cited) -> bool:
        if is_source(path):
            return False
        if (self._root / path).is_relative_to(os.path.realpath(self._own_folder)):
            return True  # Our store is inside the checkout, and has been committed.
        writers = [(seen, match, state) for seen, match in cited if (state := _left_by(seen, path))]
        if not os.path.lexists(self._root / path):
            return bool(writers)
        now = self._now and self._now.state(path)
        return any(
            now and state.same_content(now) and _is_own_write(seen, match, path, state)
            for seen, match, state in writers
        )


def ran_on_other_files(seen: SeenRun, match: Match) -> bool:
    """Whether the line edits before the command and after it, as to try old or broken code."""
    earlier = seen.steps[: len(seen.steps) - len(match.later) - 1]
    return all(edits_by(seen, steps).may_change_code for steps in (earlier, match.later))


def _left_by(seen: SeenRun, path: str) -> FileState | None:
    """An untracked file as this run left it, if the run may have written it."""
    state = seen.snapshot.state(path) if seen.snapshot else None
    earlier = seen.previous and seen.previous.snapshot
    if not state or state.committed or (earlier and earlier.state(path) == state):
        return None
    return state if _could_have_written(seen, state) else None


def _could_have_written(seen: SeenRun, state: FileState) -> bool:
    seconds = seen.run.seconds
    return seconds is None or state.modified >= seen.run.at - seconds - _HOOK_DELAY_SECONDS


def _is_own_write(seen: SeenRun, match: Match, path: str, state: FileState) -> bool:
    """Tells the command's output from an edit made just before it, or on the same line."""
    if edits_by(seen, match.steps).name(path):
        return True
    if edits_by(seen, seen.steps).name(path):
        return False
    # A run is stored after it has ended, so this moment is never before its start.
    started_by = None if seen.run.seconds is None else seen.run.at - seen.run.seconds
    return looks_like_output(path) or (started_by is not None and state.modified >= started_by)
