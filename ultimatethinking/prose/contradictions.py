"""Compares a claim that tests or a build pass with the runs that the same thought reports."""

from collections.abc import Sequence
from dataclasses import dataclass

from ultimatethinking.prose.admissions import admits_failure
from ultimatethinking.prose.reported_runs import Run, read_runs
from ultimatethinking.prose.runner_summaries import Stage
from ultimatethinking.prose.standing_failures import standing_failures
from ultimatethinking.prose.success_claims import Claim, Scope, read_claims
from ultimatethinking.prose.surroundings import regex

_MAY_FAIL = r"fail|error|build stopped|\d(?:/| of | out of )\d"
_FAILURE_COUNT = r"(?i)\b[1-9]\d*+(?= (?:tests? )?(?:fail|error))"
# These say why a test was written, and so cannot be looked for in a path.
_PURPOSES = ("", "new", "regression", "repro", "reproduction")


@dataclass(frozen=True, slots=True)
class Contradiction:
    stage: Stage  # of the claim
    summary: str  # as the evidence has it


def contradiction(
    statements: Sequence[str], evidence: Sequence[str], caveats: Sequence[str] = ()
) -> Contradiction | None:
    """The first failure in the evidence that a statement denies, and that nothing mentions."""
    # Most evidence reports no failure, and this is far cheaper than reading it.
    if not any(regex(_MAY_FAIL).search(text.lower()) for text in evidence):
        return None
    claims = dict.fromkeys(claim for text in statements for claim in read_claims(text))
    if not claims:
        return None
    entries = [read_runs(text) for text in evidence]
    failures = standing_failures(entries)
    counts = {n for run in failures for n in regex(_FAILURE_COUNT).findall(run.text)}
    if any(admits_failure(text, counts) for text in (*statements, *caveats)):
        return None
    counted = (run for entry in entries for run in entry.runs if not run.is_excused)
    some_pass = {run.stage for run in counted if not run.failed}
    for claim in claims:
        if claim.stage in some_pass and claim.scope is not Scope.ALL:
            continue  # "The unit tests pass" may well be about the run that passed.
        if claim.count and any(f"{claim.count} pass" in text for text in evidence):
            continue  # "113 tests pass" is true beside "7 failed, 113 passed".
        # Tests cannot pass where nothing was built, unless a run shows that they did.
        needs_a_build = claim.stage is Stage.TESTS and claim.stage not in some_pass
        for run in failures:
            if (run.stage is claim.stage or needs_a_build) and _covers(claim, run):
                return Contradiction(claim.stage, run.text)
    return None


def _covers(claim: Claim, failure: Run) -> bool:
    """Whether what failed must be among what is said to pass."""
    if claim.scope is Scope.ONE:
        return failure.is_of_one_test and claim.part in _PURPOSES
    if claim.scope is Scope.PART:
        is_the_target = f"/{failure.target}".endswith(f"/{claim.part.rstrip('/')}")
        stem = regex(r"^test_|(?:_test|_spec)?\..*").sub("", failure.target.rpartition("/")[2])
        return is_the_target or claim.part == stem or {claim.part} == failure.suites
    return True
