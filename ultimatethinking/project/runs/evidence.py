"""Ties a thought's evidence to the runs that were seen, and writes a receipt for each tie."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ultimatethinking.project.checkout import find_checkout
from ultimatethinking.project.receipts import MOST_CHANGED_FILES, Receipt, Rerun, without_run
from ultimatethinking.project.runs.file_kinds import is_source
from ultimatethinking.project.runs.freshness import Cited, WorkingTree, ran_on_other_files
from ultimatethinking.project.runs.matching import (
    Match,
    cited_steps,
    opening_steps,
    repeats,
    runs_directly,
)
from ultimatethinking.project.runs.seen import SeenRun, matching, read_runs
from ultimatethinking.project.runs.snapshot import fingerprint
from ultimatethinking.project.runs.store import RunStore
from ultimatethinking.prose.credentials import REDACTED
from ultimatethinking.prose.run_citations import RunCitation, read_run_citation
from ultimatethinking.prose.runner_summaries import read_summaries
from ultimatethinking.prose.shell import Step
from ultimatethinking.prose.shell_secrets import redact_shell
from ultimatethinking.prose.text import shorten, well_formed

_COMMAND_LENGTH = 200
_LINE_LENGTH = 200
_MOST_LINES = 5
_SUMMARY_LENGTH = 2000  # A runner's summary is within this many characters of its output's end.


@dataclass(frozen=True)
class _Tie:
    cited: Sequence[Step]
    quote: str  # empty if the entry has none, or is in plain words
    seen: SeenRun
    match: Match


class RunEvidence:
    """Answers for one call: it reads the runs, and asks git about the files, at most once."""

    def __init__(self, store: RunStore, root: Path, server_started: float) -> None:
        self._store, self._root, self._server_started = store, root, server_started
        self._tree = WorkingTree(root, store.directory)

    @cached_property
    def _runs(self) -> list[SeenRun]:
        return read_runs(self._store, self._root)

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

    def receipts(self, evidence: Sequence[str], known: Sequence[Receipt] | None) -> list[Receipt]:
        """A thought's receipts as they stand. `known` is None as it arrives, else those it has."""
        earlier = {receipt["evidence"]: receipt for receipt in known or ()}
        ties: dict[int, _Tie] = {}
        for position, entry in enumerate(evidence if self._runs else ()):
            if position in earlier:
                tie = self._tie_again(entry, earlier[position])
            elif known is None or read_run_citation(entry):  # Plain words never name a later run.
                tie = _tie(entry, self._runs)
            else:
                continue
            if tie:
                ties[position] = tie
        fresh = {position: self._receipt(position, ties) for position in ties}
        lost = {position: without_run(receipt) for position, receipt in earlier.items()}
        return [receipt for _, receipt in sorted((lost | fresh).items())]

    def _refuting(self, citation: RunCitation) -> list[SeenRun] | None:
        """The command's runs, if it is certain that none of them bears the citation out."""
        cited = _steps(citation)
        if not (cited and self.is_watched) or _tie_citation(cited, citation.quote, self._runs):
            return None
        found = list(matching(self._runs, cited))
        return [seen for seen, _ in found] if all(_is_whole(*each) for each in found) else None

    def _is_recent(self, seen: SeenRun) -> bool:
        return seen.run.at >= self._server_started

    def _tie_again(self, entry: str, receipt: Receipt) -> _Tie | None:
        """The run of a receipt, or a later one that bears its quote out just as well."""
        first = _tie(entry, [seen for seen in self._runs if seen.run.time == receipt["at"]])
        newest = _tie(entry, self._runs)
        if not (newest and newest.quote):
            return first
        return first if first and _failed_since(first, newest.seen, newest.match) else newest

    def _receipt(self, position: int, ties: dict[int, _Tie]) -> Receipt:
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
        self, tie: _Tie, latest: SeenRun, match: Match, cited: Cited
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
        there, here = find_checkout(_setting(seen, match)[0]), find_checkout(self._root)
        if not (there and here and there.repository) or there.root == here.root:
            return False
        return there.repository == here.repository or not there.root.is_relative_to(here.root)

    def _after(self, seen: SeenRun) -> list[SeenRun]:
        return self._runs[: self._runs.index(seen)]

    def _is_again(self, tie: _Tie, seen: SeenRun, match: Match) -> bool:
        """Whether it is the cited command, run to its end in this checkout."""
        is_same = _has_outcome(seen, match) and repeats(match, tie.match, tie.cited)
        return is_same and not self._ran_elsewhere(seen, match)

    def _latest_run(self, tie: _Tie) -> tuple[SeenRun, Match]:
        for seen, match in matching(self._after(tie.seen), tie.cited):
            if self._is_again(tie, seen, match):
                # A failure in another package, or with other variables, says nothing of this run.
                same_setting = _setting(seen, match) == _setting(tie.seen, tie.match)
                if same_setting or not _failed_since(tie, seen, match):
                    return seen, match
        return tie.seen, tie.match


def _steps(citation: RunCitation) -> list[Step]:
    """Redacted as a run's command is, so that the two compare equal."""
    return cited_steps(redact_shell(citation.command))


def _tie(entry: str, runs: Sequence[SeenRun]) -> _Tie | None:
    if citation := read_run_citation(entry):
        cited = _steps(citation)
        return _tie_citation(cited, citation.quote, runs) if cited else None
    for opening in opening_steps(entry):
        for seen, match in matching(runs, [opening]):
            if _has_outcome(seen, match) and runs_directly(match, opening):
                return _Tie([opening], "", seen, match)
    return None


def _tie_citation(cited: Sequence[Step], quote: str, runs: Sequence[SeenRun]) -> _Tie | None:
    for seen, match in matching(runs, cited):
        if _has_outcome(seen, match) and (not quote or seen.output.quoted_lines(quote) is not None):
            return _Tie(cited, quote, seen, match)
    return None


def _has_outcome(seen: SeenRun, match: Match) -> bool:
    return seen.run.ended and match.has_outcome


def _is_whole(seen: SeenRun, match: Match) -> bool:
    """Whether we have all that the command printed. Redacting may have hidden the quote too."""
    kept = seen.run.whole and seen.text is not None and REDACTED not in seen.text
    return kept and _has_outcome(seen, match) and not match.printed_elsewhere


def _failed_since(tie: _Tie, later: SeenRun, match: Match) -> bool:
    """Whether the cited run succeeded, and the later one failed.

    Most test runs are piped, which hides their status, so a runner's own summary counts too.
    """
    if tie.seen.run.exit or _reports_failure(tie.seen):
        return False
    if later.run.exit and match.alone_can_fail:
        return tie.seen.run.exit == 0
    return _reports_failure(later) and (
        not match.later or later.run.command == tie.seen.run.command
    )


def _reports_failure(seen: SeenRun) -> bool:
    summaries = read_summaries((seen.text or "")[-_SUMMARY_LENGTH:])
    return bool(summaries) and summaries[-1].failed


def _setting(seen: SeenRun, match: Match) -> tuple[str, list[str]]:
    """The folder in which a command ran, and the variables that it was given."""
    return seen.folder_of(match.steps[-1]), match.steps[-1].variables


def _rerun(tie: _Tie, seen: SeenRun, match: Match) -> Rerun:
    rerun = Rerun(at=seen.run.time)
    if seen.run.exit is not None:
        rerun["exit"] = seen.run.exit
    if _failed_since(tie, seen, match):
        rerun["failed"] = True
    return rerun


def _command(tie: _Tie) -> str:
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
