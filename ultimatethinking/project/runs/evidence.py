"""Ties a thought's evidence to the runs that were seen, and writes a receipt for each tie."""

import shlex
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from ultimatethinking.project.checkout import find_checkout
from ultimatethinking.project.receipts import MOST_CHANGED_FILES, Receipt, Rerun, without_run
from ultimatethinking.project.runs.extent import ran_nothing
from ultimatethinking.project.runs.file_kinds import is_source
from ultimatethinking.project.runs.freshness import Cited, WorkingTree, ran_on_other_files
from ultimatethinking.project.runs.matching import Match
from ultimatethinking.project.runs.seen import SeenRun, matching, read_other_worktrees, read_runs
from ultimatethinking.project.runs.snapshot import fingerprint
from ultimatethinking.project.runs.store import RunStore
from ultimatethinking.project.runs.ties import (
    Tie,
    citation_ties,
    has_failed,
    has_outcome,
    is_offered_as_success,
    steps_of,
    ties_of,
)
from ultimatethinking.prose.credentials import REDACTED
from ultimatethinking.prose.run_citations import RunCitation, read_run_citation, states_absence
from ultimatethinking.prose.text import shorten, well_formed

_COMMAND_LENGTH = 200
_LINE_LENGTH = 200
_MOST_LINES = 5


class RunEvidence:
    """Answers for one call: it reads the runs, and asks git about the files, at most once."""

    def __init__(self, store: RunStore, root: Path, server_started: float) -> None:
        self._store, self._root, self._server_started = store, root, server_started
        self._tree = WorkingTree(root, store.directory)
        self._refuting_runs: dict[RunCitation, list[SeenRun] | None] = {}

    @cached_property
    def _runs(self) -> list[SeenRun]:
        return read_runs(self._store, self._root)

    @cached_property
    def _other_runs(self) -> list[SeenRun]:
        """They may be a parallel agent's, so they can silence a finding, but give no receipt."""
        return read_other_worktrees(self._store, self._root, self._server_started)

    @property
    def is_watched(self) -> bool:
        """Older runs do not show that the hook still works, or that this client has it."""
        return bool(self._runs) and self._is_recent(self._runs[0])

    def is_unseen(self, citation: RunCitation) -> bool:
        """Whether we are watching, and saw no run of it. An older run never counts against it."""
        refuting = self._refuting(citation)
        return refuting is not None and not any(map(self._is_recent, refuting))

    def is_misquoted(self, citation: RunCitation) -> bool:
        """Whether the command ran, we kept all that it printed, and the quote is not in that."""
        return any(map(self._is_recent, self._refuting(citation) or ()))

    def printed_nothing(self, citation: RunCitation) -> bool:
        return all(seen.output.is_empty for seen in self._refuting(citation) or ())

    def had_failed_by(self, entry: str, time: str) -> bool:
        """Whether, at that time, the newest run that bears the entry out was a failure."""
        tie = next(ties_of(entry, [seen for seen in self._runs if seen.run.time <= time]), None)
        return tie is not None and has_failed(tie.seen)

    def receipts(self, evidence: Sequence[str], known: Sequence[Receipt] | None) -> list[Receipt]:
        """A thought's receipts as they stand. `known` is None as it arrives, else those it has."""
        earlier = {receipt["evidence"]: receipt for receipt in known or ()}
        ties: dict[int, Tie] = {}
        for position, entry in enumerate(evidence if self._runs else ()):
            if position in earlier:
                tie = self._tie_again(entry, earlier[position])
            elif known is None or read_run_citation(entry):  # Plain words never name a later run.
                tie = self._tie(entry)
            else:
                continue
            if tie:
                ties[position] = tie
        fresh = {position: self._receipt(position, ties) for position in ties}
        lost = {position: without_run(receipt) for position, receipt in earlier.items()}
        return [receipt for _, receipt in sorted((lost | fresh).items())]

    def _refuting(self, citation: RunCitation) -> list[SeenRun] | None:
        """The command's runs, if it is certain that none of them bears the citation out."""
        # Several checks ask about one citation, and the answer may take every run's output.
        if citation not in self._refuting_runs:
            self._refuting_runs[citation] = self._find_refuting(citation)
        return self._refuting_runs[citation]

    def _find_refuting(self, citation: RunCitation) -> list[SeenRun] | None:
        cited = steps_of(citation)
        if not (cited and self.is_watched) or any(citation_ties(citation, self._runs)):
            return None
        if any(citation_ties(citation, self._other_runs)):
            return None
        found = list(matching(self._runs, cited))
        everywhere = (*found, *matching(self._other_runs, cited))
        if any(_may_have_printed(*each, citation.quote) for each in everywhere):
            return None
        return [seen for seen, match in found if not ran_nothing(seen, match, cited)]

    def _is_recent(self, seen: SeenRun) -> bool:
        return seen.run.at >= self._server_started

    def _tie(self, entry: str) -> Tie | None:
        """The newest run, unless that failed and the entry tells of the success before it."""
        ties = ties_of(entry, self._runs)
        newest = next(ties, None)
        if not (newest and has_failed(newest.seen) and is_offered_as_success(entry, newest)):
            return newest
        passed = (tie for tie in ties if not has_failed(tie.seen))
        before = next((tie for tie in passed if self._fails_in(tie, newest)), None)
        if not before or any(
            tie.seen.run.at > newest.seen.run.at and not has_failed(tie.seen)
            for tie in ties_of(entry, self._other_runs)  # It was mended in another worktree.
        ):
            return newest
        return before

    def _fails_in(self, tie: Tie, later: Tie) -> bool:
        run = later.seen, later.match
        return self._is_again(tie, *run) and _is_alike(tie, *run) and tie.failed_in(*run)

    def _tie_again(self, entry: str, receipt: Receipt) -> Tie | None:
        """The run of a receipt, or a later one that bears its quote out just as well."""
        own = [seen for seen in self._runs if seen.run.time == receipt["at"]]
        if not (first := next(ties_of(entry, own), None)):
            newest = self._tie(entry)
            return newest if newest and newest.quote else None
        for later in ties_of(entry, self._after(first.seen)) if first.quote else ():
            run = later.seen, later.match
            if first.is_covered_by(*run) and not first.failed_in(*run):
                return later
        return first

    def _receipt(self, position: int, ties: dict[int, Tie]) -> Receipt:
        tie = ties[position]
        receipt = Receipt(evidence=position, command=_command(tie), at=tie.seen.run.time)
        if tie.seen.run.exit is not None:
            receipt["exit"] = tie.seen.run.exit
        if tie.seen.snapshot and tie.seen.snapshot.commit:
            receipt["commit"] = tie.seen.snapshot.commit
        if tie.quote and (lines := tie.seen.output.quoted_lines(tie.quote)):
            receipt["lines"] = [_excerpt(line, tie.quote) for line in lines[:_MOST_LINES]]
        latest, match = self._latest_run(tie)
        if latest is not tie.seen:
            receipt["rerun"] = _rerun(tie, latest, match)
        cited = [found for each in ties.values() for found in matching(self._runs, each.cited)]
        changed = self._changed_since(tie, latest, match, cited)
        if changed is not None:
            receipt["finalCode"] = not changed
        if changed:
            receipt["changed"] = [well_formed(path) for path in changed[:MOST_CHANGED_FILES]]
            # Code alone, or a log that keeps growing could never be dismissed.
            if code := list(filter(is_source, changed)):
                receipt["edit"] = fingerprint(self._root, code)
        return receipt

    def _changed_since(
        self, tie: Tie, latest: SeenRun, match: Match, cited: Cited
    ) -> list[str] | None:
        if self._ran_elsewhere(latest, match):
            return None
        changed = self._tree.changed_since(latest, match, cited)
        if changed is None and ran_on_other_files(latest, match):
            # A trial of stashed code must not hide an edit from the last ordinary run.
            for seen, older in matching(self._runs[self._runs.index(latest) :], tie.cited):
                if self._is_again(tie, seen, older) and not ran_on_other_files(seen, older):
                    return self._tree.changed_since(seen, older, cited)
        return changed

    def _ran_elsewhere(self, seen: SeenRun, match: Match) -> bool:
        """Whether the line went into another repository or worktree, whose files we do not know."""
        there, here = find_checkout(seen.folder_of(match.steps[-1])), find_checkout(self._root)
        if not (there and here and there.repository) or there.root == here.root:
            return False
        return there.repository == here.repository or not there.root.is_relative_to(here.root)

    def _after(self, seen: SeenRun) -> list[SeenRun]:
        return self._runs[: self._runs.index(seen)]

    def _is_again(self, tie: Tie, seen: SeenRun, match: Match) -> bool:
        """Whether it is the cited command, run to its end in this checkout."""
        return tie.is_repeated_by(seen, match) and not self._ran_elsewhere(seen, match)

    def _latest_run(self, tie: Tie) -> tuple[SeenRun, Match]:
        for run in matching(self._after(tie.seen), tie.cited):
            # A failure in another package, or with other variables, says nothing of this run.
            if self._is_again(tie, *run) and (_is_alike(tie, *run) or not tie.failed_in(*run)):
                return run
        return tie.seen, tie.match


def _may_have_printed(seen: SeenRun, match: Match, quote: str) -> bool:
    """Unless we have all of its output, it may. Redacting may have hidden the quote too."""
    kept = seen.run.whole and seen.text is not None and REDACTED not in seen.text
    if not (kept and has_outcome(seen, match)) or match.printed_elsewhere:
        return True
    # In `git status --short; git log`, all the output may be the other step's.
    if len(seen.steps) > len(match.steps) and states_absence(quote) and not has_failed(seen):
        return True
    return bool(quote) and seen.output.quoted_lines(quote) is not None


def _is_alike(tie: Tie, seen: SeenRun, match: Match) -> bool:
    """Whether the two ran in one folder, with the same variables."""
    ours, theirs = tie.match.steps[-1], match.steps[-1]
    same_folder = tie.seen.folder_of(ours) == seen.folder_of(theirs)
    return same_folder and ours.variables == theirs.variables


def _rerun(tie: Tie, seen: SeenRun, match: Match) -> Rerun:
    rerun = Rerun(at=seen.run.time)
    if seen.run.exit is not None:
        rerun["exit"] = seen.run.exit
    if tie.failed_in(seen, match):
        rerun["failed"] = True
    return rerun


def _command(tie: Tie) -> str:
    """The whole line, or of a long one the part that was cited."""
    line = tie.seen.run.command
    if len(line) > _COMMAND_LENGTH or "\n" in line.strip():
        line = " && ".join(shlex.join(step.written) for step in tie.match.steps)
    return shorten(line, _COMMAND_LENGTH)


def _excerpt(line: str, quote: str) -> str:
    """Of a long line, the part where the quote starts."""
    start = line.find(quote.strip("\"'`")[:20]) - _LINE_LENGTH // 4
    is_late = len(line) > _LINE_LENGTH and start > 0
    return shorten(f"…{line[start:]}" if is_late else line, _LINE_LENGTH)
