"""Goes through a text's links. Nearly all are plainly right, and leave here at little cost."""

from __future__ import annotations

from ultimatethinking.prose.calculation.budget import Budget, OverBudget
from ultimatethinking.prose.calculation.dimensions import impossible_dimension
from ultimatethinking.prose.calculation.evaluate import evaluate, to_postfix
from ultimatethinking.prose.calculation.markup import plain_text
from ultimatethinking.prose.calculation.reader import Link, read_links
from ultimatethinking.prose.calculation.tolerance import agrees
from ultimatethinking.prose.calculation.vocabulary import KINDS

MAX_FAULTS = 10


def scan(text: str) -> tuple[tuple[str, str], ...]:
    text = plain_text(text)
    faults = []
    budget = Budget(text)
    for link in read_links(text):
        try:
            if _is_plainly_right(link):
                continue
            from ultimatethinking.prose.calculation.judge import judge

            budget.start_link()
            if fault := judge(text, link, budget):
                faults.append(fault)
        except (ArithmeticError, OverBudget):
            pass  # Too large, a division by zero or too ambiguous: there is no value to give.
        if len(faults) == MAX_FAULTS or budget.is_spent:
            break
    return tuple(faults)


def _is_plainly_right(link: Link) -> bool:
    """No unit is converted, and the numbers agree as they stand."""
    left, right = link.left, link.right
    amounts, result = link.amounts, right.amounts[0]
    units: set[str] = set()
    for amount in amounts:
        units |= amount.label.units
    if len(units) > 1 and len({KINDS[name][0] for name in units}) < len(units):
        return False
    if len(left.tokens) == 1 == len(right.tokens):
        return not (link.follows_link and result.label.percent)
    value, stated = evaluate(to_postfix(left.tokens))[0], evaluate(to_postfix(right.tokens))[0]
    if value != stated:
        step = result.numeral.step * result.label.scale if len(right.tokens) == 1 else 0
        if not agrees(value, stated, step, 0.0, hedged=link.hedged):
            return False
    return len(units) < 2 or not impossible_dimension(link)
