"""The ordinary readings of an equation. One that makes it right is enough to let it pass."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from ultimatethinking.prose.calculation.evaluate import QUOTIENTS, Estimate, evaluate, to_postfix
from ultimatethinking.prose.calculation.reader import Equation, Side
from ultimatethinking.prose.calculation.scalings import Scaling, scalings
from ultimatethinking.prose.calculation.tokens import AND, OF, Amount, Operator, Token
from ultimatethinking.prose.calculation.tolerance import JUST_UNDER_ONE, rounding_of
from ultimatethinking.prose.numerals import Exact, magnitude


class Style(NamedTuple):
    """A convention of writing that changes an expression's value."""

    alternative_numerals: bool = False
    split_numbers: bool = False
    """Digits that touch are two numbers: "in step 2 100 × 3"."""
    by_spacing: bool = False
    round_quotient: Callable[[Fraction], int] | None = None
    percent_of_total: bool = False
    """80 + 15% = 92"""
    percent_as_points: bool = False
    """The percent sign is only a label: 100 - 20 = 80%."""
    percent_missed: bool = False
    """The result is what the percentage leaves out: 99.9% of 30 days = 43 minutes of downtime."""
    multiplier_implied: bool = False
    """One side leaves out the multiplier: 40 × 3 = 120k."""


USUAL = Style()
_NEARLY_ALL = Fraction(9, 10)


class Reading(NamedTuple):
    """An equation's two values, both in the units that its result is written in."""

    value: Exact
    stated: Exact
    step: Exact
    error: float
    scaling: Scaling
    style: Style


def readings(equation: Equation, spend: Callable[[int], None]) -> Iterator[Reading]:
    """The usual reading first. `spend` is told of the work, and may raise to stop it."""
    styles = _styles(equation)
    postfix = {
        by_spacing: [to_postfix(side.tokens, by_spacing=by_spacing) for side in equation[:2]]
        for by_spacing in {style.by_spacing for style in styles}
    }
    result = equation.right.amounts[-1]
    for scaling in scalings(equation, spend):
        for style in styles:
            spend(len(equation.left.tokens) + len(equation.right.tokens))
            left, right = postfix[style.by_spacing]
            try:
                value, error = _value(equation.left, left, scaling, style, derived=False)
                stated, stated_error = _value(equation.right, right, scaling, style, derived=True)
                unit = _factor(result, scaling, style)[0] if equation.right.is_figure else 1
                yield Reading(
                    Fraction(value, unit),
                    Fraction(stated, unit),
                    result.numeral.step if equation.right.is_figure else 0,
                    (error + stated_error) / unit,
                    scaling,
                    style,
                )
            except ArithmeticError:
                continue


def _styles(equation: Equation) -> list[Style]:
    """The usual style, and each other one that would change this equation's values."""
    amounts, left = equation.amounts, equation.left
    symbols = left.symbols
    styles = [USUAL]
    if any(amount.numeral.alternative is not None for amount in amounts):
        styles.append(Style(alternative_numerals=True))
    if any(amount.numeral.parts for amount in amounts):
        styles.append(Style(split_numbers=True))
    if any(len({(o.tight, o.unwritten) for o in side.operators}) > 1 for side in equation[:2]):
        styles.append(Style(by_spacing=True))
    if "/" in symbols and len(left.amounts) > 2:
        styles += [Style(round_quotient=way) for way in (math.floor, math.ceil)]
    percents = [amount for amount in left.amounts if amount.label.percent]
    if percents and symbols & {"+", "-"}:
        styles.append(Style(percent_of_total=True))
    if any(amount.value >= _NEARLY_ALL for amount in percents):
        styles.append(Style(percent_missed=True))
    if equation.right.amounts[0].label.percent:
        has_hundred = any(amount.value == 100 for amount in left.amounts)
        as_points = bool(percents) or has_hundred or not symbols & QUOTIENTS
    else:
        as_points = bool(percents) and OF not in symbols
    if as_points:
        styles.append(Style(percent_as_points=True))
    multipliers = [{_multiplier(amount) for amount in side.amounts} - {1} for side in equation[:2]]
    if sorted(map(len, multipliers)) == [0, 1]:
        styles.append(Style(multiplier_implied=True))
    return styles


def _multiplier(amount: Amount) -> Exact:
    return 1 if amount.label.percent else amount.label.scale


def _factor(amount: Amount, scaling: Scaling, style: Style) -> tuple[Exact, float]:
    factor, slack = scaling.factor(amount)
    if style.percent_as_points and amount.label.percent:
        return factor * 100, slack
    if style.multiplier_implied:
        return Fraction(factor, _multiplier(amount)), slack
    return factor, slack


def _value(
    side: Side, postfix: Sequence[Token], scaling: Scaling, style: Style, *, derived: bool
) -> Estimate:
    is_result = derived and side.is_figure
    mantissas = _mantissas(side) if derived else ()
    operands = []
    for amount in side.amounts:
        numeral = amount.numeral
        number = numeral.value
        if style.alternative_numerals and numeral.alternative is not None:
            number = numeral.alternative
        elif style.split_numbers and numeral.parts and amount is side.amounts[0]:
            number = numeral.parts[0 if derived else 1]
        elif style.percent_missed and amount.label.percent and not derived:
            number = 100 - number
        if amount in mantissas:
            rounding = float(numeral.step) * JUST_UNDER_ONE
        else:
            rounding = 0.0 if is_result or side.is_figure else rounding_of(amount, derived=derived)
        factor, slack = _factor(amount, scaling, style)
        error = (rounding + magnitude(number) * slack) * factor if rounding or slack else 0.0
        operands.append((number * factor, error))
    return evaluate(
        postfix,
        operands,
        round_quotient=None if derived else style.round_quotient,
        percent_of_total=style.percent_of_total,
    )


def _mantissas(side: Side) -> list[Amount]:
    """The 3 of `3 × 10^6`, which is as rounded as the 3 of `3M`."""
    symbols = [operator.symbol for operator in side.operators]
    return side.amounts[:1] if symbols == ["*", "^"] and side.amounts[1].value == 10 else []


def partial_equations(equation: Equation) -> Iterator[Equation]:
    """The equation cut short at an operator on its right, for a running total: `2 + 3 = 5 * 2`."""
    tokens, depth, found = equation.right.tokens, 0, 0
    for index, token in enumerate(tokens):
        if not isinstance(token, Operator):
            continue
        depth += (token.symbol == "(") - (token.symbol == ")")
        ends_operand = index and (
            isinstance(before := tokens[index - 1], Amount) or before.symbol == ")"
        )
        if not depth and ends_operand and token.symbol not in (")", "^", AND):
            yield equation._replace(right=Side.of(tokens[:index]))
            if (found := found + 1) == 2:
                return
