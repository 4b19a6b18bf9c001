"""Finds a before and an after: two quantities that words or an arrow set against each other."""

from __future__ import annotations

from collections.abc import Container, Iterator
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from ultimatethinking.prose.calculation.comparisons.quantities import Form, Quantity, conversions
from ultimatethinking.prose.surroundings import regex

_ARROW = r"\s?(?:-{1,2}>|=>|[→⟶⇒➜➔])\s?"
_TO = r"(?: [a-z]{3,}s)? (?:down |up )?to (?:just |only )?"
_FROM = r"\bfrom $"
_VERSUS = (
    r"(?: \(?[a-z-]+\)?){0,3},? \(?(?:vs\.?|versus|compared (?:to|with)|against|instead of"
    r"|rather than)(?: [a-z'-]+){0,3}:? "
)
_BACK = r"(?: now)?(?:,? \(?(?:(?:down|up) )?from|(?:,| \()\s?(?:was|previously|before:)) "
_THEN = (
    r"(?: before| previously)?[,;.]?\s+(?:[-*] |and |but |while )?(?:it |it's |it is |is |the )?"
    r"(?P<label>[a-z]+)(?: [a-z']+){0,3}:? "
)
# The words that label an earlier value, and those that then label the later one.
_LABELS = {
    "before|was|took|used to|old|baseline|original(?:ly)?|previously": (
        "now|after|new|optimi[sz]ed|patched"
    ),
    "baseline|without": "with",
    "cold|uncached": "warm|cached",
    "main|master": "branch|pr",
}
# Two things that are measured in one sentence: "A takes 20 ms and B takes 400 ms".
_BESIDE = r"(?: [a-z]+){0,3},? (?:and|while|whereas|but)(?: [a-z'_-]+){1,5} "
_ONE_HOLDS_THE_OTHER = r"\b(?:total|overall|whole|each|every|another|more|extra|adds?|sav)"
# After these the second figure is the change or its spread, and not the later value.
_GIVES_THE_GAP = r"\b(?:add|sav|shav|cut|cost|gain|los[et]|overhead|extra|another|std|by\b|of\b)"
_RANGE = r"\b(?:anywhere|anything|somewhere|rang\w+|var(?:y|ies|ied|ying)) from $"
_BEFORE_AND = r" before(?: [a-z]+){0,2}(?:,|,? and) "
# With a verb of its own, the second needs a "now": "waits 5 s before retrying and takes 2 s".
_BEFORE_AND_VERB = (
    r" (?:before(?: (?:the|this|my) [a-z]+)?|previously|originally)(?:[,;]|,? (?:and|but))"
    r"(?: now| it){0,2} (?:takes|is|uses|needs|runs in)(?: now)?(?: only| just)? "
)
_NOW = r" (?:now|after(?:wards)?)\b"
_WITH_AND = r" with(?:out)?(?: [a-z-]+){1,3},? and "
_WITHOUT = r" with(?:out\b| it\b)"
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
    is_loose: bool = False
    """Whether the two only stand side by side, and no word compares them."""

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
    def growth(self) -> Fraction:
        """The later value less the earlier, or 0 if their order is not known."""
        return (self.second.value - self.first.value * self.factors[0]) * self.order

    @property
    def is_rate(self) -> bool:
        sizes = self.second.sizes or self.first.sizes
        return any(power < 0 for dimension, _ in sizes for _, power in dimension)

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
    return pairs | dict(_loose_pairs(quantities, skip=orders))


def _loose_pairs(quantities: list[Quantity], skip: Container[int]) -> Iterator[tuple[int, Pair]]:
    """Two measures with no third of their kind before them, which a ratio might be about."""
    for index, (first, second) in enumerate(pairwise(quantities)):
        if index in skip or not (first.sizes and second.sizes):
            continue
        if not regex(_BESIDE).fullmatch(first.after):
            continue
        if index and conversions(quantities[index - 1], first):
            continue
        pair = Pair(first, second, _factors(first, second), order=0, is_loose=True)
        if pair.factors and not regex(_ONE_HOLDS_THE_OTHER).search(pair.subject):
            yield index, pair


def pair_around(first: Quantity, second: Quantity) -> Pair | None:
    """The pair of "45 s, down 30% from 120 s", whose claim stands between its two values."""
    factors = _factors(first, second)
    return Pair(first, second, factors, order=-1) if factors else None


def _order(first: Quantity, second: Quantity) -> int | None:
    words = first.after
    if first.before.endswith("a factor of "):
        return None  # It is a claim, though it looks like a value in "a factor of 5, from 100 ms".
    if regex(_ARROW).fullmatch(words) or regex(_BEFORE_AND).fullmatch(words):
        return 1
    if regex(_BEFORE_AND_VERB).fullmatch(words) and (
        " now " in words or regex(_NOW).match(second.after)
    ):
        return 1
    if regex(_TO).fullmatch(words):
        if regex(_RANGE).search(first.before):
            return None
        # Without "from" it may be a range, but a range does not run downwards.
        falls = first.sizes and first.sizes == second.sizes and first.value > second.value
        return 1 if falls or regex(_FROM).search(first.before) else None
    if regex(_BACK).fullmatch(words):
        return -1
    if (then := regex(_THEN).fullmatch(words)) and _are_labelled(first, then["label"]):
        return 1
    if regex(_WITH_AND).fullmatch(words) and regex(_WITHOUT).match(second.after):
        return 0
    return 0 if regex(_VERSUS).fullmatch(words) else None


def _are_labelled(first: Quantity, later_label: str) -> bool:
    if regex(_GIVES_THE_GAP).search(first.after):
        return False
    lead = f"{first.before}before " if first.after.startswith(" before") else first.before
    return any(
        regex(later).fullmatch(later_label)
        and regex(rf"\b(?:{earlier})(?: [a-z]+){{0,3}}:? $").search(lead)
        for earlier, later in _LABELS.items()
    )


def _factors(first: Quantity, second: Quantity) -> list[Fraction]:
    if first.sign or second.sign or not first.value or not second.value:
        return []
    if second.form is Form.PERCENT and first.form is Form.PLAIN and not (first.sizes or first.noun):
        return [Fraction(1)]  # "from 71 to 84%"
    if second.form not in (Form.PLAIN, Form.PERCENT):
        return []
    # A word after a year is no unit of it: "from 2019 to 2023 revenue rose".
    if all(q.is_count and q.value in _YEARS for q in (first, second)):
        return []
    factors = conversions(first, second)
    ratio = Fraction(first.value, second.value)
    if factors and bool(first.sizes) != bool(second.sizes) and max(ratio, 1 / ratio) > _OTHER_UNIT:
        factors.append(Fraction(1, 1000) if ratio > 1 else Fraction(1000))
    return factors
