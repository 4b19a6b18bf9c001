"""Decides which of the failures that a thought's evidence reports are answered by no success."""

from collections.abc import Sequence
from dataclasses import replace

from ultimatethinking.prose.admissions import speaks_of_failure
from ultimatethinking.prose.reported_runs import BECOMES, THEN, Report, Run, names_in
from ultimatethinking.prose.runner_summaries import RUNNERS, Stage
from ultimatethinking.prose.surroundings import REACH, regex

_MOST_RUNS = 50  # of each outcome, since every failure is compared with every success

_PLAIN_SUCCESS = (
    r"(?i)\b(?:pass(?:es|ed|ing)?|green|(?P<of_anything>ok|clean)|succeed(?:s|ed)"
    r"|exit(?:s|ed)?(?: code| with)?:? 0|0 fail\w*)\b"
)
# Anything may be "ok" or "clean". It is the run when that is named, or when nothing else is.
_OF_THE_RUN = (
    rf"{RUNNERS}|\b(?:tests?|test_\w++|specs?|suites?|CI|(?:re-?)?r[au]n|retry|build\w*+|compil\w++"
    r"|make|ninja|tsc|output|results?|all|every\w*+|it|they)\b"
    r"|^(?:[^,:]*+[,:])?(?:\W|\b(?:after|then?|now|finally|with|my|fix\w*+|patch\w*+|change)\b)*+$"
)
# A success of one of these says nothing about the tests or the build.
_LINTERS = r"(?i)\b(?:\w*lint\w*|ruff|mypy|pyright|flake8|black|prettier|clippy|vet|format\w*)\b"
_SUBJECTS = {
    Stage.TESTS: (
        r"(?i)\ball (?:the )?tests\b|\bsuite\b|^\W*ok\W*$|\ball (?:\d++ )?(?:pass|green|ok)"
    ),
    Stage.BUILD: r"(?i)\b(?:make|ninja|tsc|build|compil\w+)\b",
}


def standing_failures(reports: Sequence[Report]) -> list[Run]:
    """The failures that are neither excused nor the "before" of a success."""
    failures: list[Run] = []
    successes: list[Run] = []
    for report in reports:
        is_clean = not any(run.failed for run in report.runs)
        for run in report.runs:
            if run.is_excused:
                continue
            if not run.failed:
                successes = [*successes, run][-_MOST_RUNS:]
                # One output may have several summaries, as go test prints one for each package.
                if is_clean or run.follows_a_change:
                    failures = [left for each in failures if (left := _left_after(run, each))]
            elif not any(_was_the_after(each, run, report) for each in successes):
                failures = [*(_at_most(run, each) for each in failures), run][:_MOST_RUNS]
        rest = report.rest
        if _ends_in_success(regex(BECOMES).sub("then", rest) if report.runs else rest):
            failures = []
        elif not report.runs and regex(_PLAIN_SUCCESS).search(rest) and not speaks_of_failure(rest):
            failures = [failure for failure in failures if not _is_about(rest, failure)]
    return failures


def _may_be_the_same_tests(success: Run, failure: Run) -> bool:
    ours, theirs = success.runners | success.suites, failure.runners | failure.suites
    is_another_suite = ours - theirs and theirs - ours
    is_another_package = success.package and failure.package not in ("", success.package)
    return success.stage in (failure.stage, Stage.TESTS) and not (
        is_another_suite or (is_another_package and not success.follows_a_change)
    )


def _at_most(later: Run, failure: Run) -> Run:
    """After "7 failed" and then "5 failed", only five are left to be rerun."""
    return replace(failure, failures=min(failure.failures, later.failures or failure.failures))


def _left_after(success: Run, failure: Run) -> Run | None:
    """What a later success leaves of a failure. A run of 3 tests cannot have rerun 7."""
    if not _may_be_the_same_tests(success, failure):
        return failure
    if success.follows_a_change or not success.passes or success.passes >= failure.failures:
        return None
    return replace(failure, failures=failure.failures - success.passes)


def _was_the_after(success: Run, failure: Run, report: Report) -> bool:
    """Whether a success that is listed first may still be the last word on the present code.

    Writers often give the result and then the run that it improves on, under any label at all. So
    the order counts only where nothing else tells the two apart.
    """
    if failure.opens_a_line and any(success is run for run in report.runs):
        # Within one output these are parts of one run, unless they count the same tests.
        return success.passes == (failure.passes or 0) + failure.failures and _differ(
            success, failure
        )
    is_as_wide = success.passes is None or success.passes >= (failure.passes or 0)
    return is_as_wide and _may_be_the_same_tests(success, failure) and _differ(success, failure)


def _differ(success: Run, failure: Run) -> bool:
    return success.label != failure.label and not failure.is_only_later


def _is_about(success: str, failure: Run) -> bool:
    """Whether a success in few words, as in "pytest: OK", speaks of what had failed."""
    runners = names_in(RUNNERS, success)
    is_the_runner = runners and (runners & failure.runners or not failure.runners)
    return bool(is_the_runner or regex(_SUBJECTS[failure.stage]).search(success))


def _ends_in_success(text: str) -> bool:
    """An "after" in the writer's own words, as in "after the fix: all green"."""
    then = regex(THEN).search(text)
    success = then and regex(_PLAIN_SUCCESS).search(text, then.end(), then.end() + REACH)
    if not then or not success or regex(_LINTERS).search(text, then.end(), success.start()):
        return False
    before = text[max(0, then.start() - REACH) : success.start()]
    return not success["of_anything"] or bool(regex(_OF_THE_RUN).search(before))
