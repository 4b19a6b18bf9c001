"""What still keeps the present chain from being done."""

from collections.abc import Iterator, Set

from ultimatethinking.analysis import remarks
from ultimatethinking.analysis.standing import Standing
from ultimatethinking.ledger.conclusions import active_conclusion, default_target, stale_conclusions
from ultimatethinking.ledger.goals import unbacked_criteria
from ultimatethinking.ledger.kinds import Kind
from ultimatethinking.ledger.model import Json
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.ledger.view import Thought
from ultimatethinking.prose.calculation import has_calculation

_MAGNITUDE_CHECKS = ("arithmetic", "units")


def blocking(ledger: Ledger) -> Iterator[Json]:
    for node in stale_conclusions(ledger.chain):
        yield remarks.fallen(ledger, node, "stale-conclusion")
    if not active_conclusion(ledger):
        yield _no_conclusion(ledger)
    yield from (remarks.error(ledger, finding) for finding in ledger.chain_errors())
    yield from (
        remarks.open_item(ledger, item)
        for item in ledger.open_items(Kind.OBJECTION, Kind.CRITERION, Kind.PLAN_STEP)
    )


def _no_conclusion(ledger: Ledger) -> Json:
    last, target = ledger.last_thought, default_target(ledger)
    about, state = [], "No conclusion is on record"
    if target and target.category == "conclusion":
        about, state = [target.id], f"No conclusion stands ({target.id} is {target.status})"
    elif last and last.ends_chain:
        about, state = [last.id], f"{last.id} ends the chain but is not marked as a conclusion"
    message = f"{state}: send one with category conclusion, or pass it to verify_conclusion."
    return remarks.remark("no-conclusion", about, message)


def advisory(ledger: Ledger) -> Iterator[Json]:
    yield from (
        remarks.open_item(ledger, item)
        for item in ledger.open_items(Kind.ASSUMPTION, Kind.DISCONFIRMING_TEST, Kind.QUESTION)
    )
    for item in unbacked_criteria(ledger):
        message = f"{item.id} was ticked by hand, and no thought resolves it."
        yield remarks.remark("unbacked-criterion", [item.id], message)


def quality_bar(ledger: Ledger, *, blocked: bool, disabled_checks: Set[str]) -> Json:
    """Each line is None where the record has nothing to judge it by."""
    target = active_conclusion(ledger) or default_target(ledger)
    standing = Standing(ledger, target) if target and target.category == "conclusion" else None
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
