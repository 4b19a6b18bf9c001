"""Finds a before and an after: two quantities that words or an arrow set against each other."""

from __future__ import annotations

from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from ultimatethinking.prose.calculation.comparisons.quantities import Form, Quantity, conversions
from ultimatethinking.prose.surroundings import regex

_ARROW = r"\s?(?:-{1,2}>|=>|[→⟶⇒➜➔])\s?"
_TO = r" (?:down |up )?to (?:just |only )?"
_FROM = r"\bfrom $"
_VERSUS = (
    r"(?: \(?[a-z-]+\)?){0,3},? \(?(?:vs\.?|versus|compared (?:to|with)|against|instead of)"
    r"(?: [a-z'-]+){0,3}:? "
)
_BACK = r"(?: now)?(?:,? \(?(?:(?:down|up) )?from|(?:,| \()\s?(?:was|previously|before:)) "
_THEN = (
    r"(?: before| previously)?[,;.]?\s+(?:[-*] |and |but )?(?:it |it's |it is |the )?"
    r"(?:now|after|new|optimi[sz]ed)(?: [a-z]+){0,2}:? "
)
_FORMERLY = r"\b(?:before|was|took|old|baseline|original(?:ly)?|previously)(?: [a-z]+){0,2}:? $"
_BEFORE_AND = r" before(?: [a-z]+){0,2}(?:,|,? and) "
_SENTENCE_END = r"[.;!?]\s|\n|\0"
# Between these values, a whole number with no unit is likely a year.
_YEARS = range(1900, 2100)
# One figure with no unit that is this many times the other may be in the next smaller unit.
_OTHER_UNIT = 100


class Pair(NamedTuple):
    first: Quantity
    second: Quantity
    factors: list[Fraction]
    """What may turn the first into the unit of the second."""
    order: int
    """1 if the first is the earlier value, -1 if the second is, and 0 if the words do not say."""

    @property
    def subject(self) -> str:
        """The words of its sentence that lead up to it, and those that it holds."""
        lead = regex(_SENTENCE_END).split(self.first.before)[-1]
        return f"{lead} {self.first.noun}{self.first.after}{self.second.noun}"

    @property
    def kinds(self) -> set[str]:
        sizes = self.second.sizes or self.first.sizes
        return {kind for dimension, _ in sizes for kind, _ in dimension}

    @property
    def is_percent(self) -> bool:
        return self.second.form is Form.PERCENT

    @property
    def is_bare(self) -> bool:
        return not (self.kinds or self.is_percent or self.first.noun or self.second.noun)


def find_pairs(quantities: list[Quantity]) -> dict[int, Pair]:
    """Each pair, by the position of its first quantity. A series, as in 9 → 6 → 4, is no pair."""
    orders = {
        index: order
        for index, (first, second) in enumerate(pairwise(quantities))
        if (order := _order(first, second)) is not None
    }
    pairs = {}
    for index, order in orders.items():
        first, second = quantities[index : index + 2]
        in_series = any(
            other in orders and _factors(*quantities[other : other + 2])
            for other in (index - 1, index + 1)
        )
        # In "1 min 30 s → 45 s" or "2 × 40 ms → 30 ms" the first is only a part of the value.
        is_part = index > 0 and first.before.strip(" ") in ("", "x", "×", "*", "/", "+", "-", "±")
        if not in_series and not is_part and (factors := _factors(first, second)):
            pairs[index] = Pair(first, second, factors, order)
    return pairs


def _order(first: Quantity, second: Quantity) -> int | None:
    words = first.after
    if regex(_ARROW).fullmatch(words) or regex(_BEFORE_AND).fullmatch(words):
        return 1
    if regex(_TO).fullmatch(words):
        # Without "from" it may be a range, but a range does not run downwards.
        falls = first.sizes and first.sizes == second.sizes and first.value > second.value
        return 1 if falls or regex(_FROM).search(first.before) else None
    if regex(_BACK).fullmatch(words):
        return -1
    if regex(_THEN).fullmatch(words):
        return 1 if words.startswith(" before") or regex(_FORMERLY).search(first.before) else None
    return 0 if regex(_VERSUS).fullmatch(words) else None


def _factors(first: Quantity, second: Quantity) -> list[Fraction]:
    if first.sign or second.sign or not first.value or not second.value:
        return []
    if second.form is Form.PERCENT and first.form is Form.PLAIN and not (first.sizes or first.noun):
        return [Fraction(1)]  # "from 71 to 84%"
    if second.form not in (Form.PLAIN, Form.PERCENT):
        return []
    if all(q.is_count and not q.noun and q.value in _YEARS for q in (first, second)):
        return []
    factors = conversions(first, second)
    ratio = Fraction(first.value, second.value)
    if factors and bool(first.sizes) != bool(second.sizes) and max(ratio, 1 / ratio) > _OTHER_UNIT:
        factors.append(Fraction(1, 1000) if ratio > 1 else Fraction(1000))
    return factors
