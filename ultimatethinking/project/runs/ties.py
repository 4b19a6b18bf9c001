"""Finds the runs that bear an evidence entry out, and compares a later run with one of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from ultimatethinking.project.runs.extent import added_words, ran_a_part, ran_nothing
from ultimatethinking.project.runs.matching import (
    Match,
    cited_steps,
    is_a_check,
    only_looks,
    opening_steps,
    runs_directly,
)
from ultimatethinking.project.runs.outcome_words import names_failure, names_success
from ultimatethinking.project.runs.seen import SeenRun, matching
from ultimatethinking.prose.run_citations import RunCitation, read_run_citation, states_absence
from ultimatethinking.prose.runner_summaries import Summary, read_summaries
from ultimatethinking.prose.shell import Step
from ultimatethinking.prose.shell_secrets import redact_shell
from ultimatethinking.prose.surroundings import regex

_SUMMARY_LENGTH = 2000  # A runner's summary is within this many characters of its output's end.


@dataclass(frozen=True)
class Tie:
    cited: Sequence[Step]
    quote: str  # empty if the entry has none, or is in plain words
    seen: SeenRun
    match: Match

    def is_covered_by(self, later: SeenRun, match: Match) -> bool:
        """Whether the later run did this one's work: all of it, and in the same folder."""
        folders = {
            self.seen.certain_folder_of(self.match.steps[-1]),
            later.certain_folder_of(match.steps[-1]),
        }
        return (
            has_outcome(later, match)
            and (len(folders) == 1 or None in folders)
            and not ran_nothing(later, match, [*self.cited, *self.match.steps])
            and not ran_a_part(later, match, self.seen, self.match)
            and not self._was_not_reached(later, match)
        )

    def is_repeated_by(self, later: SeenRun, match: Match) -> bool:
        """Options and numbers may differ. Any other new word may select something else to run."""
        added = added_words(match, [*self.match.steps, *self.cited])
        return (
            [step.script for step in match.steps] == [step.script for step in self.match.steps]
            and all(map(regex(r"-.*|[\d._]+|auto").fullmatch, added))
            and self.is_covered_by(later, match)
        )

    def failed_in(self, later: SeenRun, match: Match) -> bool:
        """Whether this run succeeded, and the later one failed.

        Most test runs are piped, which hides their status, so a runner's own summary counts too.
        """
        if has_failed(self.seen):
            return False
        if later.run.exit and match.alone_can_fail:
            return self.seen.run.exit == 0
        return _reports_failure(later) and (
            not match.later or later.run.command == self.seen.run.command
        )

    def _was_not_reached(self, later: SeenRun, match: Match) -> bool:
        """`build && pytest` failed, and the summary that the tests print is missing."""
        follows_a_step = later.steps[0] is not match.steps[0] and "&&" in later.run.command
        stopped = bool(later.run.exit) and follows_a_step and not _summaries(later)
        return stopped and bool(_summaries(self.seen))


def steps_of(citation: RunCitation) -> list[Step]:
    """Redacted as a run's command is, so that the two compare equal."""
    return cited_steps(redact_shell(citation.command))


def ties_of(entry: str, runs: Sequence[SeenRun]) -> Iterator[Tie]:
    """The best first: the newest, of those in the folder that the entry names if it names one."""
    if citation := read_run_citation(entry):
        yield from citation_ties(citation, runs)
        return
    for opening in opening_steps(entry):
        for seen, match in _real_runs(runs, [opening]):
            if runs_directly(match, opening):
                yield Tie([opening], "", seen, match)


def citation_ties(citation: RunCitation, runs: Sequence[SeenRun]) -> Iterator[Tie]:
    if not (cited := steps_of(citation)):
        return
    named = tuple(part for part in PurePath(cited[-1].folder).parts if part != "..")
    elsewhere = []
    for seen, match in _real_runs(runs, cited, citation.quote):
        tie = Tie(cited, citation.quote, seen, match)
        folder = seen.certain_folder_of(match.steps[-1])
        if named and folder and PurePath(folder).parts[-len(named) :] != named:
            elsewhere.append(tie)
        else:
            yield tie
    yield from elsewhere


def is_offered_as_success(entry: str, tie: Tie) -> bool:
    """`2 passed` is, though `1 failed, 2 passed` has it too. So is a check with no quote."""
    citation = read_run_citation(entry)
    words = citation.quote if citation else entry
    if names_failure(words) or only_looks(tie.match):
        return False
    is_check = is_a_check(tie.match) or _reports_failure(tie.seen)
    return (bool(citation) and is_check) or names_success(words)


def has_outcome(seen: SeenRun, match: Match) -> bool:
    return seen.run.ended and match.has_outcome


def has_failed(seen: SeenRun) -> bool:
    return bool(seen.run.exit) or _reports_failure(seen)


def _real_runs(
    runs: Sequence[SeenRun], cited: Sequence[Step], quote: str = ""
) -> Iterator[tuple[SeenRun, Match]]:
    for seen, match in matching(runs, cited):
        # The quote goes first, because `ran_nothing` searches the whole output each time.
        if (
            has_outcome(seen, match)
            and (not quote or _printed(seen, match, quote))
            and not ran_nothing(seen, match, cited)
        ):
            yield seen, match


def _printed(seen: SeenRun, match: Match, quote: str) -> bool:
    # A failed run whose output went to a file does not bear out `no failures`.
    if seen.run.exit and seen.output.is_empty and match.printed_elsewhere and states_absence(quote):
        return False
    return seen.output.quoted_lines(quote) is not None


def _summaries(seen: SeenRun) -> list[Summary]:
    return read_summaries((seen.text or "")[-_SUMMARY_LENGTH:])


def _reports_failure(seen: SeenRun) -> bool:
    summaries = _summaries(seen)
    return bool(summaries) and summaries[-1].failed
