"""Decides whether an equation that is not plainly right is wrong."""

from __future__ import annotations

from fractions import Fraction

from ultimatethinking.prose.calculation.budget import Budget
from ultimatethinking.prose.calculation.dimensions import impossible_dimension
from ultimatethinking.prose.calculation.markup import plain_text
from ultimatethinking.prose.calculation.messages import Fault, quote, wrong_value
from ultimatethinking.prose.calculation.reader import Equation, Side, read_equations
from ultimatethinking.prose.calculation.readings import USUAL, Reading, partial_equations, readings
from ultimatethinking.prose.calculation.rules.claims import NOT_CLAIMED
from ultimatethinking.prose.calculation.rules.doubts import DOUBTS
from ultimatethinking.prose.calculation.rules.notation import NOT_UNDERSTOOD
from ultimatethinking.prose.calculation.rules.other_values import OTHER_VALUES
from ultimatethinking.prose.calculation.rules.shapes import NO_CALCULATION
from ultimatethinking.prose.calculation.rules.shorthand import SHORTHAND
from ultimatethinking.prose.calculation.rules.stance import DISOWNED
from ultimatethinking.prose.calculation.rules.table import Mismatch, Suspect
from ultimatethinking.prose.calculation.surroundings import Surroundings
from ultimatethinking.prose.calculation.tokens import NEGATE, Operator
from ultimatethinking.prose.calculation.tolerance import agrees, distance, looks_like_slip
from ultimatethinking.prose.calculation.vocabulary import KINDS

# In the budget's tokens: the cost of the first two tables, and that of the later ones.
_COST_OF_FIRST_RULES, _COST_OF_LATER_RULES = 20, 70

# Each of these is a number of times by which the stated figure is off.
# Beyond this, a word in an unusual sense is allowed only half the rounding. Otherwise
# `4 × 500 MB = 3 GB` would pass, as 2.1 GB in binary units, rounded up.
_LOOSE_FIT = 1.05
# Another value is taken for the one meant only if it is this near, however coarse the rounding.
_OTHER_VALUE_FIT = 1.15
# Within this, the result was meant in an unusual style: `120 × 3.5 = 556 million` is 420 million.
_STYLE_FIT = 3
# A unit left unsaid must turn a gap of at least the first size into one under the second.
# So `8 + 4 = 8 miles` does not pass as 12 km.
_GAP_BEFORE_GUESS, _GAP_AFTER_GUESS = 2.5, 1.6


def finds_calculation(text: str) -> bool:
    text = plain_text(text)
    return any(
        _is_calculation(equation, _surroundings_of(text, equation))
        for equation in read_equations(text)
        if equation.left.operators or all(amount.label.units for amount in equation.amounts)
    )


def _surroundings_of(text: str, equation: Equation) -> Surroundings:
    last = equation.right.amounts[-1]
    return Surroundings(text, equation.left.start, last.digits_end, equation.right.end)


def _is_calculation(equation: Equation, around: Surroundings) -> bool:
    """Whether the whole of it was read, and its sides are meant to be equal."""
    suspect = Suspect(equation, around)
    return not (NOT_UNDERSTOOD.excuses(suspect) or NO_CALCULATION.excuses(suspect))


def judge(text: str, equation: Equation, budget: Budget) -> Fault | None:
    budget.spend(_COST_OF_FIRST_RULES)
    around = _surroundings_of(text, equation)
    if not _is_calculation(equation, around):
        return None
    if complaint := impossible_dimension(equation):
        disowned = equation.worded or DISOWNED.excuses(around)
        return None if disowned else ("units", f"{quote(text, equation.left)} {complaint}.")
    if equation.left.is_figure and not equation.right.is_figure:
        equation = equation.reversed()
        if NO_CALCULATION.excuses(Suspect(equation, around)):
            return None
    if NOT_CLAIMED.excuses(Suspect(equation, around)):
        return None
    budget.spend(_COST_OF_LATER_RULES)
    mismatch = _likeliest_mismatch(equation, around, budget)
    if mismatch is None or DOUBTS.excuses(mismatch) or DISOWNED.excuses(around):
        return None
    return wrong_value(text, mismatch.equation, mismatch.reading)


def _likeliest_mismatch(
    equation: Equation, around: Surroundings, budget: Budget
) -> Mismatch | None:
    """None if the equation, or a part of it that may be all that was meant, is right."""
    reportable = [equation, *partial_equations(equation)]
    mismatches = []
    for candidate in [*reportable, *_without_leading_dash(equation, around)]:
        mismatch = _nearest_mismatch(candidate, around, budget)
        if mismatch is None or SHORTHAND.excuses(mismatch):
            return None
        if candidate in reportable:
            mismatches.append(mismatch)
    # A running total may start from a wrong figure. In `5 + 3 = 9 * 2`, the slip is the 9.
    return next((m for m in mismatches if looks_like_slip(m.value, m.stated)), mismatches[0])


def _without_leading_dash(equation: Equation, around: Surroundings) -> list[Equation]:
    """The equation read with its first dash as punctuation: "Step 1 - 3 × 4 = 12"."""
    tokens = equation.left.tokens
    if equation.left.is_figure or equation.is_reversed:
        return []
    if isinstance(tokens[0], Operator) and tokens[0].symbol == NEGATE and not around.before.strip():
        return [equation._replace(left=Side.of(tokens[1:]))]
    first, dash = equation.left.amounts[0], tokens[1]
    # In "Workers: 24 - 3 × 8 = 24" the dash leads from a figure to the working behind it.
    explained = first.value == equation.right.amounts[0].value
    named = first.label.nouns or equation.is_chained or explained or not around.opens_clause()
    separators = ("-", "/") if equation.is_chained else ("-",)
    if tokens[0] is first and isinstance(dash, Operator) and dash.symbol in separators and named:
        rest = Side.of(tokens[2:])
        return [] if rest.is_figure else [equation._replace(left=rest)]
    return []


def _nearest_mismatch(equation: Equation, around: Surroundings, budget: Budget) -> Mismatch | None:
    """None if some reading makes the equation right. Otherwise the reading that comes nearest."""
    hedged = equation.hedged or around.is_hedged()
    # Of the readings that convert the same kinds of unit, only the first, the most usual, is kept.
    failures: dict[object, Reading] = {}
    for reading in readings(equation, budget.spend):
        value, stated, step, error, scaling, style = reading
        if scaling.is_unusual and distance(value, stated) > _LOOSE_FIT:
            step = Fraction(step, 2)
        if agrees(value, stated, step, error, hedged=hedged) and (
            not scaling.guessed or _is_fair_guess(reading, next(iter(failures.values()), None))
        ):
            return None
        if scaling.guessed:
            continue
        if style != USUAL:
            rescales = style.multiplier_implied or style.percent_as_points
            if rescales and distance(value, stated) < _STYLE_FIT:
                failures[style] = reading
            continue
        for others in OTHER_VALUES.answers(Mismatch(equation, around, reading)):
            near = (other for other in others if distance(other, stated) < _OTHER_VALUE_FIT)
            if any(agrees(other, stated, step, 0.0, hedged=hedged) for other in near):
                return None
        kinds = tuple(KINDS[m.units[0][0]] if m.units else None for m in scaling.sense.values())
        failures.setdefault((tuple(scaling.bases), kinds), reading)
    nearest = min(failures.values(), key=lambda r: distance(r.value, r.stated), default=None)
    return nearest and Mismatch(equation, around, nearest)


def _is_fair_guess(reading: Reading, usual: Reading | None) -> bool:
    if usual and distance(usual.value, usual.stated) < _GAP_BEFORE_GUESS:
        return False
    return distance(reading.value, reading.stated) < _GAP_AFTER_GUESS
