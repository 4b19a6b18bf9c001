"""Erases the recorded runs of a store once no client's after-shell hook writes to it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product
from pathlib import Path

from ultimatethinking.cli.clients.command_line import DEFAULT_NAME
from ultimatethinking.cli.clients.installation import Installation
from ultimatethinking.cli.clients.profiles import PROFILES, SCOPES
from ultimatethinking.errors import Refusal
from ultimatethinking.project.runs.store import RunStore


def erase_unwatched(
    directories: set[Path], edited: Sequence[Installation], *, dry_run: bool
) -> Iterator[str]:
    """Yields a line for the user about each of the directories that has runs.

    Hooks are read from `edited` where it has them, since a dry run has not saved its edits.
    """
    for directory in sorted(directories):
        runs = RunStore(directory)
        if not runs.folder.is_dir():
            continue
        if watchers := " and ".join(_watchers(directory, edited)):
            yield f"The runs in {runs.folder} stay, for the hook of {watchers}."
        elif dry_run:
            yield f"Would erase the runs in {runs.folder}."
        else:
            runs.erase()
            yield f"Erased the runs in {runs.folder}."


def _watchers(directory: Path, edited: Sequence[Installation]) -> list[str]:
    known = {e.profile.hooks.path(e.scope): e for e in edited if e.profile.hooks}
    titles = set()
    for profile, scope in product(PROFILES.values(), SCOPES):
        if profile.hooks is None:
            continue
        with suppress(Refusal):  # A client runs no hook from a file that cannot be read.
            installation = known.get(profile.hooks.path(scope))
            hooks = (installation or Installation(profile, scope, DEFAULT_NAME)).hooks()
            if any(h.trigger.runs == "observe" and h.directory == directory for h in hooks):
                titles.add(profile.title)
    return sorted(titles)
