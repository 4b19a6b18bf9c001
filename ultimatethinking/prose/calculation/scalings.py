"""The ways to turn an equation's amounts into comparable numbers.

Each kind of unit is either ignored, or converted to one base unit. A number that lacks a unit
is then in that base unit, which is how `2388 - 1027 = 1.36 s` comes out right.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from ultimatethinking.prose.calculation.dimensions import (
    Sense,
    Units,
    dimension,
    must_convert,
    senses,
    units_of,
)
from ultimatethinking.prose.calculation.labels import HUNDREDTH
from ultimatethinking.prose.calculation.reader import Equation
from ultimatethinking.prose.calculation.sizes import size_of
from ultimatethinking.prose.calculation.tokens import Amount
from ultimatethinking.prose.calculation.vocabulary import COMMON_UNITS, KINDS
from ultimatethinking.prose.numerals import Exact

_DAYS = {"month": 30, "year": 365}
# Dividing by the shortest month moves a value by more than its share of the average month.
_SLACK_MARGIN = 1.06


class Scaling(NamedTuple):
    sense: Sense
    bases: Mapping[str, str]
    """The base unit of each kind that is converted."""
    guessed: bool = False
    """Whether it rests on a unit that the equation does not name."""

    @property
    def is_unusual(self) -> bool:
        """Whether it takes some word in another than its usual sense."""
        return any(meaning is not word[0] for word, meaning in self.sense.items())

    def factor(self, amount: Amount) -> tuple[Exact, float]:
        """What the numeral is multiplied by, and by what share that may vary."""
        factor: Exact = HUNDREDTH if amount.label.percent else 1
        slack = 0.0
        for word, power in amount.label.terms:
            meaning = self.sense[word]
            size = Fraction(meaning.scale)
            for name, own_power in meaning.units:
                kind, measure = KINDS[name]
                if base := self.bases.get(kind):
                    size *= (_size(name, self) / _base_size(base, measure, self)) ** own_power
            factor *= size**power
            slack += meaning.slack * _SLACK_MARGIN
        return factor, slack


def _size(name: str, scaling: Scaling) -> Fraction:
    """The table's month and year are averages. Against days, people count 30 and 365."""
    if name in _DAYS and scaling.bases["time"] not in _DAYS:
        return _DAYS[name] * size_of("day")
    return size_of(name)


def _base_size(base: str, measure: int, scaling: Scaling) -> Fraction:
    """A volume in a base of feet is in cubic feet. A length has no size in litres."""
    times, odd = divmod(measure, KINDS[base][1])
    if odd:
        raise ArithmeticError
    return _size(base, scaling) ** times


def scalings(equation: Equation, spend: Callable[[int], None]) -> Iterator[Scaling]:
    """Every ordinary scaling. Those that ignore all units come first."""
    later = []
    for sense in senses(equation):
        spend(len(equation.amounts))
        options = _base_options(equation, sense)
        if options is None:
            continue
        if all("" in bases for bases, _ in options.values()):
            yield Scaling(sense, {})
        later.append((sense, options))
    for guessing in (False, True):
        for sense, options in later:
            choices = [named + common if guessing else named for named, common in options.values()]
            for choice in product(*choices):
                bases = {kind: base for kind, base in zip(options, choice, strict=True) if base}
                guessed = any(base in options[kind][1] for kind, base in bases.items())
                if bases and guessed == guessing:
                    yield Scaling(sense, bases, guessed)


def _restates_calendar(sense: Sense) -> bool:
    """Whether it takes a day for 8 hours, or the like, which is a conversion in itself."""
    return any(
        meaning.units and meaning.scale != word[0].scale and word[0].units
        for word, meaning in sense.items()
    )


def _base_options(
    equation: Equation, sense: Sense
) -> dict[str, tuple[list[str], list[str]]] | None:
    """For each kind, the bases that are named ("" to ignore it), and those that may be implied."""
    left, right = units_of(equation.left, sense), units_of(equation.right, sense)
    computed, stated = dimension(left.powers), dimension(right.powers)
    restated = _restates_calendar(sense)
    converts = restated or left.mixed or right.mixed or left.powers != right.powers
    two_figures = equation.left.is_figure and equation.right.is_figure
    if two_figures and (computed != stated or (computed and not converts)):
        return None
    if left.unlike:
        return None
    written: dict[str, set[str]] = {}
    for meaning in sense.values():
        for name, _ in meaning.units:
            written.setdefault(KINDS[name][0], set()).add(name)
    options: dict[str, tuple[list[str], list[str]]] = {}
    for kind, names in written.items():
        # A month is a twelfth of a year only when no finer unit is there to be the base.
        named = sorted(names, key=lambda name: (name in _DAYS, KINDS[name][1], name))
        if kind == "time" and restated:
            options[kind] = (named, [])
        elif computed.get(kind) != stated.get(kind) or left.bare_term or right.bare_term:
            common = [name for name in COMMON_UNITS[kind].split() if name not in names]
            options[kind] = (["", *named], common)
        elif len(names) == 1:
            options[kind] = ([""], [])
        elif _differs(kind, left, right) and must_convert(equation, sense, kind, names, left):
            options[kind] = (named[:1], [])
        else:
            options[kind] = (["", named[0]], [])
    return options


def _differs(kind: str, left: Units, right: Units) -> bool:
    """Whether units of this kind must be converted. Not so in `8 h/day × 5 days = 40 h`."""
    mine = ({n: p for n, p in side.powers.items() if KINDS[n][0] == kind} for side in (left, right))
    return left.mixed or right.mixed or next(mine) != next(mine)
