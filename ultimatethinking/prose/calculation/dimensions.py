"""The algebra of an equation's units. It works on their kinds, and not on their sizes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple

from ultimatethinking.prose.calculation.evaluate import (
    PRODUCTS,
    QUOTIENTS,
    SUMS,
    UNARY,
    to_postfix,
)
from ultimatethinking.prose.calculation.reader import Equation, Side
from ultimatethinking.prose.calculation.tokens import Amount
from ultimatethinking.prose.calculation.vocabulary import CALENDAR_UNITS, KINDS, Meaning, Meanings

Powers = dict[str, int]
# One meaning for each word of an equation.
Sense = Mapping[Meanings, Meaning]

# Written as a bare operand, one of these probably converts a unit: 5000 MB / 1024.
CONVERSION_FACTORS = frozenset(
    {8, 24, 60, 1000, 1024, 1440, 3600, 86400, 10**6, 2**20, 10**9, 2**30}
)
_LONG_TIMES = CALENDAR_UNITS | {"hour"}

# Patterns of units and operators already found sound, such as MB/s × s = MB. They recur.
_possible: set[tuple[str, ...]] = set()
_REMEMBERED = 256
_MOST_SENSES = 16


class Units(NamedTuple):
    powers: Powers
    mixed: bool
    """Some sum has terms in different units."""
    bare_term: bool
    """Some sum has a term with a unit and one without."""
    unlike: tuple[str, str] | None
    """Two kinds that are added, and cannot be."""


def senses(equation: Equation) -> Iterator[Sense]:
    """Each way to take the equation's ambiguous words, the usual way first."""
    words = list(
        dict.fromkeys(t.meanings for amount in equation.amounts for t in amount.label.terms)
    )
    names = {name for amount in equation.amounts for name in amount.label.units}
    times = {name for name in names if KINDS[name][0] == "time"}
    # The length of a month or a working day matters only against a finer unit.
    fixed = len(times) < 2 or times == {"month", "year"}
    options = [
        word[:1] if fixed and word[0].units and word[0].units[0][0] in CALENDAR_UNITS else word
        for word in words
    ]
    for choice in product(*options):
        yield dict(zip(words, choice, strict=True))


def powers_of(amount: Amount, sense: Sense) -> Powers:
    powers: Powers = {}
    for word, power in amount.label.terms:
        powers = _combined(powers, dict(sense[word].units), power)
    return powers


def units_of(side: Side, sense: Sense) -> Units:
    stack: list[Powers] = []
    mixed = bare_term = False
    unlike = None
    exponent = 1
    for token in to_postfix(side.tokens):
        if isinstance(token, Amount):
            stack.append(powers_of(token, sense))
            exponent = int(token.value) if token.value in (2, 3) else 1
        elif token.symbol not in UNARY:
            right, left = stack.pop(), stack.pop()
            if token.symbol in PRODUCTS or token.symbol in QUOTIENTS:
                stack.append(_combined(left, right, 1 if token.symbol in PRODUCTS else -1))
            elif token.symbol not in SUMS:
                stack.append(_combined({}, left, exponent))
            else:
                stack.append(left or right)
                bare_term = bare_term or bool(left) != bool(right)
                mixed = mixed or bool(left and right and left != right)
                first, second = dimension(left), dimension(right)
                if first and second and not first.keys() & second.keys():
                    unlike = describe(first), describe(second)
    return Units(stack[0], mixed, bare_term, unlike)


def dimension(powers: Powers) -> Powers:
    """From units to kinds: GB / (MB/s) is a time."""
    kinds: Powers = {}
    for name, power in powers.items():
        kind, own_power = KINDS[name]
        kinds = _combined(kinds, {kind: own_power}, power)
    return kinds


def describe(kinds: Powers) -> str:
    def named(sign: int) -> list[str]:
        return [
            kind if power == sign else f"{kind}^{abs(power)}"
            for kind, power in kinds.items()
            if power * sign > 0
        ]

    return "/".join([" × ".join(named(1)) or "1", *named(-1)])


def must_convert(equation: Equation, sense: Sense, kind: str, names: set[str], left: Units) -> bool:
    """Whether the plain numbers cannot be what is meant, given the units of this kind.

    In `2 GB / 100 MB/s` they cannot. In `3 days × 8 = 24 hours` the 8 does the converting.
    """
    if equation.left.is_figure and equation.right.is_figure:
        return True
    factors = [amount for amount in equation.amounts if not powers_of(amount, sense)]
    if equation.right.is_figure:
        factors = [amount for amount in factors if amount not in equation.right.amounts]
    if left.bare_term or any(amount.value in CONVERSION_FACTORS for amount in factors):
        return False
    if kind == "data" or (kind == "time" and not names & _LONG_TIMES):
        return True
    # With hours, days or kitchen measures, a bare operand may be the problem's own rate: 6 h a day.
    return not factors and (
        left.mixed or any(amount.label.rate for amount in equation.left.amounts)
    )


def impossible_dimension(equation: Equation) -> str | None:
    """What is wrong with the kinds, in words, if no "per" left unsaid could put them right."""
    if equation.left.is_figure or not equation.right.is_figure:
        return None
    if any(not amount.label.units or amount.currency for amount in equation.amounts):
        return None
    if any(amount.label.nouns for amount in equation.left.amounts):
        return None
    shape = tuple(
        t.label.shown if isinstance(t, Amount) else t.symbol for t in equation.left.tokens
    )
    key = (*shape, "=", equation.right.amounts[0].label.shown)
    if key in _possible:
        return None
    complaint = _complaint_in_every_sense(equation)
    if complaint is None and "^" not in shape:
        if len(_possible) >= _REMEMBERED:
            _possible.clear()
        _possible.add(key)
    return complaint


def _complaint_in_every_sense(equation: Equation) -> str | None:
    # A few words, such as "m", have senses of different kinds. One sound sense is enough.
    complaint = None
    for count, sense in enumerate(senses(equation)):
        found = _complaint(equation, sense)
        if not found or count > _MOST_SENSES:
            return None
        complaint = complaint or found
    return complaint


def _complaint(equation: Equation, sense: Sense) -> str | None:
    left = units_of(equation.left, sense)
    if left.unlike:
        return "adds {} and {}, which cannot be added".format(*left.unlike)
    rates = [powers_of(amount, sense) for amount in equation.left.amounts if amount.label.rate]
    stated_units = units_of(equation.right, sense).powers
    computed, stated = dimension(left.powers), dimension(stated_units)
    if not computed or not stated or computed == stated:
        return None
    if not rates and not equation.left.symbols & QUOTIENTS:
        return None
    above, stated_above = ({k for k, power in d.items() if power > 0} for d in (computed, stated))
    other_kind = above and stated_above and not above & stated_above
    upside_down = not _combined(computed, stated, 1)
    rate_kept = stated_units in rates and left.powers.keys() < stated_units.keys()
    if other_kind or upside_down or rate_kept:
        return f"has the dimension {describe(computed)}, not {describe(stated)}"
    return None


def _combined(powers: Powers, other: Powers, times: int) -> Powers:
    total = dict(powers)
    for name, power in other.items():
        total[name] = total.get(name, 0) + power * times
    return {name: power for name, power in total.items() if power}
