"""Goes through a text's equations. Nearly all are plainly right, and leave here at little cost."""

from __future__ import annotations

from ultimatethinking.prose.calculation import MAX_FAULTS
from ultimatethinking.prose.calculation.budget import Budget, OverBudget
from ultimatethinking.prose.calculation.dimensions import impossible_dimension
from ultimatethinking.prose.calculation.evaluate import evaluate, to_postfix
from ultimatethinking.prose.calculation.markup import plain_text
from ultimatethinking.prose.calculation.reader import Equation, read_equations
from ultimatethinking.prose.calculation.tolerance import agrees
from ultimatethinking.prose.calculation.vocabulary import KINDS


def scan(text: str) -> tuple[tuple[str, str], ...]:
    text = plain_text(text)
    faults = []
    budget = Budget(text)
    for equation in read_equations(text):
        try:
            if _is_plainly_right(equation):
                continue
            from ultimatethinking.prose.calculation.judge import judge

            budget.start_equation()
            if fault := judge(text, equation, budget):
                faults.append(fault)
        except (ArithmeticError, OverBudget):
            pass  # Too large, a division by zero or too ambiguous: there is no value to give.
        if len(faults) == MAX_FAULTS or budget.is_spent:
            break
    return tuple(faults)


def _is_plainly_right(equation: Equation) -> bool:
    """No unit is converted, and the numbers agree as they stand."""
    left, right = equation.left, equation.right
    amounts, result = equation.amounts, right.amounts[0]
    units: set[str] = set()
    for amount in amounts:
        units |= amount.label.units
    if len(units) > 1 and len({KINDS[name][0] for name in units}) < len(units):
        return False
    if len(left.tokens) == 1 == len(right.tokens):
        return not (equation.is_chained and result.label.percent)
    value, stated = evaluate(to_postfix(left.tokens))[0], evaluate(to_postfix(right.tokens))[0]
    if value != stated:
        step = result.numeral.step * result.label.scale if len(right.tokens) == 1 else 0
        if not agrees(value, stated, step, 0.0, hedged=equation.hedged):
            return False
    return len(units) < 2 or not impossible_dimension(equation)
