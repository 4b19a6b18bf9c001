"""A checkout's runs as one call of the server sees them. Each part is read when first needed."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

from ultimatethinking.project.checkout import find_checkout
from ultimatethinking.project.runs.matching import Match, find
from ultimatethinking.project.runs.snapshot import Snapshot
from ultimatethinking.project.runs.store import MOST_RUNS, Run, RunFile, RunStore
from ultimatethinking.prose.run_citations import Output
from ultimatethinking.prose.shell import Step, read_steps
from ultimatethinking.prose.surroundings import regex


class SeenRun:
    def __init__(self, store: RunStore, file: RunFile, run: Run, previous: "SeenRun | None"):
        self._store, self._file = store, file
        self.run = run
        self.previous = previous  # the run before it in this checkout, of whatever command

    @cached_property
    def steps(self) -> list[Step]:
        return read_steps(self.run.command)

    @cached_property
    def text(self) -> str | None:
        return self._store.output(self._file)

    @cached_property
    def output(self) -> Output:
        return Output(self.text or "", self.run.exit)

    @cached_property
    def snapshot(self) -> Snapshot | None:
        return self._store.snapshot(self._file)

    def folder_of(self, step: Step) -> str:
        reported, moved = Path(self.run.folder), Path(step.folder).parts
        # Claude Code reports the folder that the line's `cd` has already led to.
        is_there = reported.parts[-len(moved) :] == moved
        return os.path.normpath(reported if is_there else reported / step.folder)

    def certain_folder_of(self, step: Step) -> str | None:
        """None where the line's `cd` is hard to follow: there are several, or it is to `$DIR`."""
        moves = regex(r"(\(\s*+)?(?<![\w./-])(?:cd|pushd|popd)\s").findall(self.run.command)
        if not moves:
            return os.path.realpath(self.run.folder)
        may_have_ended = moves[0] and len(self.steps) > 1  # It is in a subshell.
        is_plain = regex(r"(?:\.\./)?(?!.*\.\.)[^-~$`*][^$`*]*+").fullmatch(step.folder)
        if len(moves) > 1 or may_have_ended or not is_plain:
            return None
        # Whether `cd ../a/b` has already been followed, the reported folder does not show.
        is_ambiguous = step.folder.startswith("../") and step.folder.count("/") > 1
        return None if is_ambiguous else os.path.realpath(self.folder_of(step))

    def match(self, cited: Sequence[Step]) -> Match | None:
        # Most runs are of other programs, and need not be parsed.
        name = cited[0].program
        return find(cited, self.steps) if name in self.run.command or name == "python" else None


def read_runs(store: RunStore, root: Path) -> list[SeenRun]:
    """Newest first."""
    runs: list[SeenRun] = []
    for file in reversed(store.files(str(root))):
        if run := _run_in(store.directory, file):
            runs.append(SeenRun(store, file, run, runs[-1] if runs else None))
    return runs[::-1]


def read_other_worktrees(store: RunStore, root: Path, since: float) -> list[SeenRun]:
    """The runs of the project's other checkouts, and of any that was used `since` and is gone.

    An agent often removes its worktree before it concludes, and git then forgets whose it was.
    """
    checkout = find_checkout(root)
    others = checkout.worktrees()[1:] if checkout else []
    newest = {file.checkout_key: file for file in reversed(store.files())}
    for file in newest.values():
        run = _run_in(store.directory, file)
        if run and run.at >= since and not os.path.lexists(run.checkout):
            others.append(Path(run.checkout))
    return [seen for other in others for seen in read_runs(store, other)]


def matching(runs: Sequence[SeenRun], cited: Sequence[Step]) -> Iterator[tuple[SeenRun, Match]]:
    return ((seen, match) for seen in runs if (match := seen.match(cited)))


@lru_cache(maxsize=2 * MOST_RUNS)
def _run_in(directory: Path, file: RunFile) -> Run | None:
    """A run's file never changes, so a server reads its first line once."""
    return RunStore(directory).run(file)
