"""Picks the next move for `reasoning_guidance`. The first rule that applies gives it."""

from ultimatethinking.analysis import remarks
from ultimatethinking.analysis.completeness import blocking_findings
from ultimatethinking.analysis.critique import EVEN_ODDS, stated_confidence
from ultimatethinking.analysis.entries import mark
from ultimatethinking.analysis.repeats import REPEATED_CODE
from ultimatethinking.analysis.standing import Standing
from ultimatethinking.graph.load import loads
from ultimatethinking.ledger.conclusions import final_conclusion, neglected
from ultimatethinking.ledger.kinds import Kind
from ultimatethinking.ledger.model import Item, Json, Node
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.ledger.support import resting_on
from ultimatethinking.ledger.witnesses import evidence_test
from ultimatethinking.prose.text import listed


def next_move(ledger: Ledger) -> Json:
    rules = (
        _fix_error,
        _fix_warning,
        _revisit_stale,
        _break_loop,
        _answer,
        _test,
        _next_step,
        _test_hypothesis,
    )
    return next(filter(None, (rule(ledger) for rule in rules)), None) or _finish(ledger)


def _move(move: str, about: list[str], why: str, *, flagged: bool = False) -> Json:
    return {"move": move, "about": about[: remarks.MOST_LISTED], "why": why} | mark(flagged)


def _from_remark(move: str, found: Json, fix: str) -> Json:
    why = f"{found['message'].rstrip('.')}. {fix}"
    return _move(move, found["about"], why, flagged="flagged" in found)


def _fix_error(ledger: Ledger) -> Json | None:
    errors = ledger.chain_errors()
    if not errors:
        return None
    first = errors[0]
    fix = f"Revise {first.thought}, or resolve {first.id} if the finding is wrong."
    return _from_remark("fix-error", remarks.error(ledger, first), fix)


def _fix_warning(ledger: Ledger) -> Json | None:
    for finding in blocking_findings(ledger):
        fix = f"Resolve {finding.id} if the finding is wrong."
        return _from_remark("fix-error", remarks.warning(ledger, finding), fix)
    return None


def _revisit_stale(ledger: Ledger) -> Json | None:
    stale = neglected(ledger.chain)
    if not stale:
        return None
    stale.sort(key=lambda node: not ledger.is_conclusion(node))
    cause = remarks.fallen(ledger, stale[0])
    cause["about"] = list(dict.fromkeys([*cause["about"][:2], *(node.id for node in stale)]))
    fix = "Revise each stale thought, resolve it if it still holds, or conclude without it."
    return _from_remark("revisit-stale", cause, fix)


def _break_loop(ledger: Ledger) -> Json | None:
    last = ledger.last_thought
    for finding in ledger.unlapsed_findings([last] if last else []):
        if finding.code == REPEATED_CODE:
            earlier = [other for other in finding.about if other != finding.thought]
            why = (
                f"{finding.thought} repeats {listed(earlier) or 'an earlier thought'}. "
                "Get a new observation, try another hypothesis, or conclude."
            )
            return _move("break-loop", [finding.thought, *earlier], why)
    return None


def _answer(ledger: Ledger) -> Json | None:
    fix = "Answer it in a thought that resolves it, or revise the thought that it is against."
    return _first_open(ledger, "answer-objection", ledger.open_items(Kind.OBJECTION), fix)


def _test(ledger: Ledger) -> Json | None:
    fix = "Check it, then send the evidence with resolves or refutes."
    if assumptions := ledger.open_items(Kind.ASSUMPTION):
        load = loads(ledger)
        heaviest = max(assumptions, key=lambda item: load.get(item.id, 0))
        fix = f"It carries the most (load {load.get(heaviest.id, 0)}). {fix}"
        return _first_open(ledger, "test-assumption", [heaviest], fix)
    return _first_open(
        ledger, "test-assumption", ledger.open_items(Kind.DISCONFIRMING_TEST)[:1], fix
    )


def _next_step(ledger: Ledger) -> Json | None:
    steps = [ledger.items[step] for step in ledger.plan]
    pending = [step for step in steps if ledger.item_status(step) == "open"]
    fix = "Do it, then send a thought that resolves it."
    return _first_open(ledger, "next-step", (pending or ledger.open_items(Kind.CRITERION))[:1], fix)


def _first_open(ledger: Ledger, move: str, items: list[Item], fix: str) -> Json | None:
    if not items:
        return None
    found = remarks.open_item(ledger, items[0]) | {"about": [item.id for item in items]}
    return _from_remark(move, found, fix)


def _test_hypothesis(ledger: Ledger) -> Json | None:
    """With no conclusion, and no hypothesis ready to become one, the surest is tested first."""
    conclusion = final_conclusion(ledger)
    hypotheses = [n for n in ledger.chain_thoughts() if n.active and n.category == "hypothesis"]
    hypotheses += _plain_guess(ledger)
    if not hypotheses or (conclusion and conclusion.active):
        return None
    evidenced = resting_on(ledger, evidence_test(ledger))
    if any(_is_ready(ledger, node, evidenced) for node in hypotheses):
        return None
    hypotheses.sort(key=lambda node: (-stated_confidence(node), -node.order))
    first = hypotheses[0]
    stated = "" if first.confidence is None else f" at confidence {first.confidence}"
    why = (
        f"{first.id} is a hypothesis{stated} that nothing has tested. Test it, then send the "
        "evidence with resolves or refutes."
    )
    return _move("test-hypothesis", [node.id for node in hypotheses], why)


def _plain_guess(ledger: Ledger) -> list[Node]:
    """A caller who sends no categories shows a guess only by its low confidence."""
    for node in reversed(ledger.chain_thoughts()):
        if node.active and not node.category and stated_confidence(node) < EVEN_ODDS:
            return [node]
        if node.evidence or node.confidence is not None:
            break  # It may be the test of an earlier guess.
    return []


def _is_ready(ledger: Ledger, hypothesis: Node, evidenced: set[str]) -> bool:
    """Evidence that prompted a guess is no test of it, if its author still thinks it unlikely."""
    witnesses = [node for node in ledger.direct_witnesses(hypothesis) if node is not hypothesis]
    if stated_confidence(hypothesis) >= EVEN_ODDS and (witnesses or hypothesis.id in evidenced):
        return True
    # A verification with no evidence may only announce the test.
    if hypothesis.resolved_by or any(witness.evidence for witness in witnesses):
        return True
    return any(test.completed for test in ledger.items_of([hypothesis], Kind.DISCONFIRMING_TEST))


def _finish(ledger: Ledger) -> Json:
    last, conclusion = ledger.last_thought, final_conclusion(ledger)
    if not last:
        return _move("start", [], "There is no thought yet. Send the problem as thought 1.")
    if not (conclusion and conclusion.active):
        active = [node for node in ledger.chain_thoughts() if node.active]
        hypotheses = [node.id for node in reversed(active) if node.category == "hypothesis"]
        state = f"{conclusion.id} is {conclusion.status}" if conclusion else "no conclusion stands"
        why = (
            f"Nothing on record blocks, and {state}. When you have the answer, send it "
            "with category conclusion and references to what it rests on."
        )
        why += remarks.closing_note(ledger, conclusion) if conclusion else ""
        return _move("conclude", hypotheses or [node.id for node in active[-1:]], why)
    standing = Standing(ledger, conclusion)
    if not standing.has_evidence:
        return _move("add-evidence", [conclusion.id], standing.lack_of_evidence()["message"])
    verdict, gaps = standing.verification()
    why = f"{conclusion.id} stands and nothing blocks."
    if gaps:
        codes = ", ".join(dict.fromkeys(gap["code"] for gap in gaps))
        why += f" verify_conclusion would say {verdict} ({codes})."
    if questions := [item.id for item in ledger.open_items(Kind.QUESTION)]:
        why += f" Still unanswered: {listed(questions)}."
    return _move("stop", [conclusion.id], why)
