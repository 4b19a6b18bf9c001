"""What still keeps the present chain from being done."""

from collections.abc import Iterator, Set

from ultimatethinking.analysis import remarks
from ultimatethinking.analysis.findings import BLOCKING_CODES, open_findings_of
from ultimatethinking.analysis.standing import Standing
from ultimatethinking.ledger.conclusions import final_conclusion, stale_conclusions
from ultimatethinking.ledger.goals import unbacked_criteria
from ultimatethinking.ledger.kinds import Kind
from ultimatethinking.ledger.model import Json, LoggedFinding
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.ledger.view import Thought
from ultimatethinking.prose.calculation import has_calculation

# The gaps that make a conclusion `unsupported`, and those that block wherever they are.
_BLOCKING_GAPS = {"fallen", "error", "no-evidence", "open-objection", *BLOCKING_CODES}
_MAGNITUDE_CHECKS = ("arithmetic", "units")


def assess(ledger: Ledger) -> tuple[list[Json], list[Json]]:
    """What blocks, and what is advisory. Each gap of the final conclusion is in one of the two."""
    blocking, advisory = list(_blocking(ledger)), list(_advisory(ledger))
    conclusion = final_conclusion(ledger)
    _, gaps = Standing(ledger, conclusion).verification() if conclusion else ("", [])
    listed = {_identity(found) for found in (*blocking, *advisory)}
    for gap in gaps:
        if _identity(gap) not in listed:
            (blocking if gap["code"] in _BLOCKING_GAPS else advisory).append(gap)
    return blocking, advisory


def _identity(found: Json) -> tuple[str, ...]:
    """A conclusion's fall has three codes, and is listed only once."""
    if found["code"] in ("fallen", "stale-conclusion", "no-conclusion"):
        return ("fallen", *found["about"][:1])
    return (found["code"], *found["about"])


def blocking_findings(ledger: Ledger) -> list[LoggedFinding]:
    """The open warnings that block, on the chain and on what its conclusion relies on."""
    if not any(finding.code in BLOCKING_CODES for finding in ledger.findings.values()):
        return []
    conclusion = final_conclusion(ledger)
    relied_on = Standing(ledger, conclusion).relied_on if conclusion else []
    thoughts = dict.fromkeys([*ledger.grounds(ledger.chain_thoughts()), *relied_on])
    return open_findings_of(ledger, thoughts, BLOCKING_CODES)


def _blocking(ledger: Ledger) -> Iterator[Json]:
    for node in stale_conclusions(ledger.chain):
        yield remarks.fallen(ledger, node, "stale-conclusion")
    if not (ledger.chain and ledger.chain.standing_conclusion):
        yield _no_conclusion(ledger)
    yield from (remarks.error(ledger, finding) for finding in ledger.chain_errors())
    yield from (remarks.warning(ledger, finding) for finding in blocking_findings(ledger))
    for item in ledger.open_items(Kind.OBJECTION, Kind.CRITERION, Kind.PLAN_STEP):
        yield remarks.open_item(ledger, item)


def _no_conclusion(ledger: Ledger) -> Json:
    last, fallen = ledger.last_thought, final_conclusion(ledger)
    about, state = [], "No conclusion is on record"
    if fallen:
        about, state = [fallen.id], f"No conclusion stands ({fallen.id} is {fallen.status})"
    elif last and last.ends_chain:
        about, state = [last.id], f"{last.id} ends the chain, but its category is {last.category}"
    message = f"{state}: send one with category conclusion, or pass it to verify_conclusion."
    message += remarks.closing_note(ledger, fallen) if fallen else ""
    return remarks.remark("no-conclusion", about, message)


def _advisory(ledger: Ledger) -> Iterator[Json]:
    for item in ledger.open_items(Kind.ASSUMPTION, Kind.DISCONFIRMING_TEST, Kind.QUESTION):
        yield remarks.open_item(ledger, item)
    for item in unbacked_criteria(ledger):
        message = f"{item.id} was ticked by hand, and no thought resolves it."
        yield remarks.remark("unbacked-criterion", [item.id], message)


def quality_bar(ledger: Ledger, *, blocked: bool, disabled_checks: Set[str]) -> Json:
    """Each line is None where the record has nothing to judge it by."""
    conclusion = final_conclusion(ledger)
    standing = Standing(ledger, conclusion) if conclusion else None
    review = standing.review() if standing else "untested"
    return {
        "reasoningAndEvidence": standing
        and standing.has_reasoning
        and standing.has_evidence
        and not standing.breaks,
        "assumptionsTested": _all_settled(ledger, Kind.ASSUMPTION),
        "counterArgumentsAnswered": _all_settled(ledger, Kind.OBJECTION),
        "survivedReview": None if review == "untested" else review == "survived",
        "confidenceCalibrated": standing and _calibrated(standing),
        "noBlockingGaps": not blocked,
        "magnitudesChecked": _magnitudes_checked(ledger, disabled_checks),
    }


def _all_settled(ledger: Ledger, kind: Kind) -> bool | None:
    statuses = set(map(ledger.item_status, ledger.chain_items(kind))) - {"moot"}
    return "open" not in statuses if statuses else None


def _calibrated(standing: Standing) -> bool | None:
    if standing.overconfident:
        return False
    return None if standing.target.confidence is None else True


def _magnitudes_checked(ledger: Ledger, disabled_checks: Set[str]) -> bool | None:
    if any(finding.code in _MAGNITUDE_CHECKS for finding in ledger.chain_errors()):
        return False
    if not disabled_checks.isdisjoint(_MAGNITUDE_CHECKS):
        return None
    active = (Thought(node) for node in ledger.chain_thoughts() if node.active)
    return any(has_calculation(text) for thought in active for text in thought.passages) or None
