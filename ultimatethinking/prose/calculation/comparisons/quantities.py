"""The figures of a text, each with its unit and the words on either side of it."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from ultimatethinking.prose.calculation.signs import HEDGES
from ultimatethinking.prose.calculation.sizes import size_of
from ultimatethinking.prose.calculation.vocabulary import KINDS, Meaning, meanings_of
from ultimatethinking.prose.numerals import Exact, Number, find_numbers
from ultimatethinking.prose.surroundings import regex, word_set

_REACH = 96
# Stands in for the middle of a stretch of words that is too long to join two figures.
_CUT = "\0"

_PREFIX = (
    rf"(?i)(?P<hedge>[~≈] ?|\b(?:{HEDGES}) (?:an? )?)?"
    r"(?P<sign>(?<![\w%)])[-+])?(?P<currency>[$€£])?$"
)
_LONGEST_PREFIX = 20
_SHORTEST_GLUED_WORD = 3
_SUFFIX = r"""(?x)
    [ ]?(?P<percent>%|percent\b)(?![ ]?(?:points?|pts)\b)
  | (?P<factor>[ ]?[x×X](?![\w(]|[ ]\d)|[ ]times\b|[ -]?fold\b)
  | [ -]?(?P<points>(?:(?:percentage|percent|%)[ -]?)?(?:points?|pts?)|pp)\b
  | [ ]?(?P<basis>basis[ ]points?|bps?)\b
  | (?P<space>[ ]?)(?P<word>[^\W\d_]{1,24})?(?:(?:/|[ ]?per[ ])(?P<per>[^\W\d_]{1,24}))?
"""
_NOT_NOUNS = word_set(
    "a after against an and are as at before but by compared down for from in instead is now of on "
    "or out per previously so than that the then to total up versus vs was were which with"
)


class Form(Enum):
    PLAIN = "plain"
    PERCENT = "percent"
    FACTOR = "factor"
    POINTS = "points"
    BASIS_POINTS = "basis"
    UNKNOWN = "unknown"
    """Letters that are not understood touch the number: 3rd, 5a, 9 am."""


# Each kind of unit with its power, sorted: a speed is (("length", 1), ("time", -1)).
Dimension = tuple[tuple[str, int], ...]


@dataclass(slots=True)
class Quantity:
    number: Number
    form: Form
    sizes: tuple[tuple[Dimension, Fraction], ...]
    """Each meaning that its unit may have, the usual one first. Empty if it has no unit."""
    noun: str
    """The word after it, if that is no unit: "requests", "passed"."""
    per: str
    """The word after "per" or a slash, if that is no unit: "call"."""
    sign: str
    hedged: bool
    start: int
    end: int
    before: str = ""
    """The words since the last quantity, in lower case."""
    after: str = ""
    """The words up to the next quantity, in lower case."""

    @property
    def value(self) -> Exact:
        return self.number.value

    @property
    def step(self) -> Exact:
        """The worth of its last digit."""
        return self.number.numeral.step * self.number.scale

    @property
    def is_count(self) -> bool:
        return self.form is Form.PLAIN and not self.sizes and not self.sign and self.step == 1


class Wrong(NamedTuple):
    """A comparison whose figures do not agree."""

    first: Quantity
    last: Quantity
    message: str
    code: str = "arithmetic"


def read_quantities(text: str) -> list[Quantity]:
    quantities: list[Quantity] = []
    position = 0
    for number in find_numbers(text):
        quantity = _quantity(text, number, position)
        quantity.before = _words(text, position, quantity.start)
        if quantities:
            quantities[-1].after = quantity.before
        quantities.append(quantity)
        position = quantity.end
    if quantities:
        quantities[-1].after = _words(text, position, len(text))
    return quantities


def _words(text: str, start: int, end: int) -> str:
    if end - start <= 2 * _REACH:
        return text[start:end].lower()
    return (text[start : start + _REACH] + _CUT + text[end - _REACH : end]).lower()


def _quantity(text: str, number: Number, earliest: int) -> Quantity:
    reach = min(max(earliest, number.start - _LONGEST_PREFIX), number.start)
    prefix = regex(_PREFIX).search(text, reach, number.start)
    suffix = regex(_SUFFIX).match(text, number.end)
    assert prefix and suffix  # Both patterns match the empty string.
    form, noun, end = Form.PLAIN, "", suffix.end()
    word, per, glued = suffix["word"] or "", suffix["per"] or "", suffix["space"] == ""
    if suffix["space"] is None:
        form = Form(suffix.lastgroup)
    elif word.lower() in _NOT_NOUNS or not (word or per):
        word, per, end = "", "", number.end
    elif word and not meanings_of(word, glued=glued):
        is_word = len(word) >= (_SHORTEST_GLUED_WORD if glued else 2)
        is_word = is_word and word.lower() not in ("am", "pm")
        form, noun = form if is_word else Form.UNKNOWN, word.lower()
    period, per = (per, "") if per and meanings_of(per) else ("", per.lower())
    sizes = _sizes(prefix["currency"] or "", word, period, glued)
    sign, hedged = prefix["sign"] or "", bool(prefix["hedge"])
    return Quantity(number, form, sizes, noun, per, sign, hedged, prefix.start(), end)


@lru_cache(maxsize=256)
def _sizes(
    currency: str, word: str, per: str, glued: bool
) -> tuple[tuple[Dimension, Fraction], ...]:
    units = meanings_of(word, glued=glued) if word else ()
    periods = meanings_of(per) if per else ()
    if not (currency or units or per):
        return ()
    sizes = []
    for unit in units or (Meaning(),):
        for period in periods or (Meaning(),):
            # A currency is a kind of its own, which converts to no other.
            powers = {currency: 1}
            size = Fraction(unit.scale, period.scale)
            for name, power in (*unit.units, *((name, -power) for name, power in period.units)):
                kind, measure = KINDS[name]
                powers[kind] = powers.get(kind, 0) + power * measure
                size *= size_of(name) ** power
            sizes.append((tuple(sorted(item for item in powers.items() if all(item))), size))
    return tuple(sizes)


def conversions(first: Quantity, second: Quantity) -> list[Fraction]:
    """What may turn the first's value into the second's unit. Empty if the two do not compare."""
    if first.form is not second.form or Form.UNKNOWN in (first.form, second.form):
        return []
    for mine, its in ((first.noun, second.noun), (first.per, second.per)):
        if mine and its and mine[:3] != its[:3]:
            return []
    if first.sizes and first.sizes == second.sizes:
        return [Fraction(1)]  # A unit means the same both times.
    if first.sizes and second.sizes:
        factors = (a / b for kind, a in first.sizes for other, b in second.sizes if kind == other)
        return list(dict.fromkeys(factors))
    if (first.sizes and second.noun) or (second.sizes and first.noun):
        return []
    # One unit may serve both figures, and so may one multiplier: "from 2 to 3 million".
    shared = second.number.scale if first.number.scale == 1 else 1
    return [Fraction(factor) for factor in dict.fromkeys((shared, 1))]


def quote(text: str, first: Quantity, last: Quantity) -> str:
    """The text from one quantity to another, on one line."""
    written = " ".join(text[first.start : last.end].split())
    return written + ")" * (written.count("(") - written.count(")"))
