"""How far a stated figure may be from the true one, and whether a gap looks like a slip."""

from __future__ import annotations

import math
from fractions import Fraction

from ultimatethinking.prose.calculation.tokens import Amount
from ultimatethinking.prose.numerals import Exact, magnitude

# Each of these is a share of the value.
_HEDGED = Fraction(1, 10)
_ROUND_FIGURE = Fraction(1, 20)
_HEDGED_ROUND_FIGURE = Fraction(1, 5)
_FLOAT_NOISE = Fraction(1, 10**15)
_SINGLE_FLOAT_NOISE = Fraction(1, 10**7)
_REPEATING = (3, 6, 7)
# In steps of the last digit: how far off a third is when cut to 0.66, and any figure when rounded.
_CUT_OFF = Fraction(7, 10)
JUST_UNDER_ONE = 0.999
# How near a whole number the logarithm of a gap must be, for the digits to count as right.
_SAME_DIGITS = 0.003
# A figure that is off by less than this many times was meant to be the value.
SLIP = 2


def agrees(value: Exact, stated: Exact, step: Exact, error: float, *, hedged: bool) -> bool:
    """Whether `stated`, whose last digit is worth `step`, is a fair way to write `value`."""
    gap = magnitude(value - stated)
    if not gap or gap < step or (error and gap < error + step / 2):
        return True
    size = max(magnitude(value), magnitude(stated))
    if hedged and gap <= size * _HEDGED:
        return True
    if not step or not stated:
        return False
    if step < 1 and step < size * _SINGLE_FLOAT_NOISE:
        # Digits that a machine printed: 0.1 + 0.2 = 0.30000000000000004.
        noise = _SINGLE_FLOAT_NOISE if step < _SINGLE_FLOAT_NOISE else _FLOAT_NOISE
        if gap < size * noise:
            return True
    # Final zeros may only pad a rounded figure. Where the true value is whole that takes two zeros,
    # since one slip in ten ends in a single zero by chance.
    digits = str(round(Fraction(stated, step)))
    zeros = len(digits) - len(digits.rstrip("0"))
    padded = step * 10**zeros
    if hedged and gap * 2 <= padded and gap <= size * _HEDGED_ROUND_FIGURE:
        return True
    needed = 2 if Fraction(value, step).denominator == 1 else 1
    return zeros >= needed and gap < padded and gap <= size * _ROUND_FIGURE


def rounding_of(amount: Amount, *, derived: bool) -> float:
    """How far an operand may be from what it stands for, in units of its numeral.

    A `derived` one is on the right of the sign, where the writer worked it out and rounded it.
    """
    value, step = amount.numeral.value, amount.numeral.step
    if step >= 1 and not amount.label.percent:
        return 0.0
    if derived:
        return float(step) * JUST_UNDER_ONE
    if value >= step * 10 and any(_repeats(value, step, divisor, amount) for divisor in _REPEATING):
        return float(step * _CUT_OFF)
    # A figure of three digits or more was likely measured, unless it is a price or whole eighths.
    measured = value >= step * 100 and not amount.currency and (value * 8).denominator != 1
    return float(step) / 2 if measured else 0.0


def _repeats(value: Exact, step: Exact, divisor: int, amount: Amount) -> bool:
    """Whether the number is a cut-off third, sixth or seventh: 0.33, 16.67, 67%."""
    if amount.label.percent:
        value, step = Fraction(value, 100), Fraction(step, 100)
    gap = abs(value - Fraction(round(value * divisor), divisor))
    return step <= Fraction(1, 100) and 0 < gap < step * _CUT_OFF


def distance(value: Exact, stated: Exact) -> float:
    """How many times larger one is than the other, whatever their signs."""
    if not value or not stated:
        return math.inf if value or stated else 1.0
    ratio = abs(Fraction(value, stated))
    return float(min(max(ratio, 1 / ratio), Fraction(10**30)))


def is_misplaced_point(value: Exact, stated: Exact) -> bool:
    """Whether the digits are right and the size is out by a power of ten."""
    places = math.log10(min(distance(value, stated), 3e30))
    return places > 0.5 and abs(places - round(places)) < _SAME_DIGITS


def looks_like_slip(value: Exact, stated: Exact) -> bool:
    """Whether the stated figure was plainly meant to be this value, and not some other fact."""
    return distance(value, stated) < SLIP or is_misplaced_point(value, stated)
