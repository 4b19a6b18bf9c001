"""Shorthand in which `=` does not mean "has the value": changes, ranges, counts, own rates."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from ultimatethinking.prose.calculation.dimensions import CONVERSION_FACTORS
from ultimatethinking.prose.calculation.evaluate import QUOTIENTS
from ultimatethinking.prose.calculation.numerals import Exact
from ultimatethinking.prose.calculation.reader import Link, Side
from ultimatethinking.prose.calculation.readings import Reading
from ultimatethinking.prose.calculation.tokens import Amount, Operator
from ultimatethinking.prose.calculation.tolerance import distance, is_misplaced_point
from ultimatethinking.prose.calculation.vocabulary import CALENDAR_UNITS, KINDS

_PREFIXED_SYMBOL = re.compile(
    r"[kKMGTPmµun][A-Z]|[KMGT][a-z]{2,5}s?$|kilo|mega|giga|tera|milli|micro"
)
_WORD_SIZES = (2**8, 2**16, 2**32, 2**64)


def is_no_calculation(link: Link) -> bool:
    """Whether the link's shape alone shows that its sides are not meant to be equal."""
    left, right = link.left, link.right
    result, symbols = right.amounts[0], left.symbols
    if any(amount.label.factor for amount in left.amounts) and not result.label.factor:
        return True
    if result.label.factor and not (symbols & QUOTIENTS or left.amounts[0].label.factor):
        return True
    currencies = [{amount.currency for amount in side.amounts} - {""} for side in (left, right)]
    if len(currencies[0] | currencies[1]) > 1:
        return True
    if _has_pair(left) or _has_range(right) or (_has_range(left) and right.tokens[0] is result):
        return True
    if _is_bundle(link) or _is_split(left):
        return True
    # 3h + 5 = 20
    return has_variables(link) and bool(symbols & {"+", "-"}) and not _multipliers_only(left)


def _is_split(side: Side) -> bool:
    """80/20, 70/20/10."""
    slashed = side.symbols == {"/"} and all(operator.tight for operator in side.operators)
    return slashed and sum(a.value for a in side.amounts) == 100 and not side.amounts[0].currency


def _is_bundle(link: Link) -> bool:
    """`2 reads + 1 write = 5 ms`: things listed together, and what they cost or make up."""
    left, result = link.left, link.right.amounts[0]
    if left.is_figure or not link.right.is_figure:
        return False
    known = set().union(*map(_things, left.amounts))
    if result.value == 1 and _things(result) - known and not result.label.rate:
        return not result.currency and not left.symbols & {"-", *QUOTIENTS}
    if not left.symbols <= {"+", "/"} or not left.amounts[0].label.nouns:
        return False
    if any(a.label.rate or a.currency or a.end == a.digits_end for a in left.amounts):
        return False
    no_units = not any(amount.label.units for amount in left.amounts)
    return bool(result.currency or (result.label.units and no_units))


def has_variables(link: Link) -> bool:
    """Whether each unit may be a variable, and the result has none."""
    labels = [amount.label for amount in link.left.amounts if amount.end > amount.digits_end]
    result = link.right.amounts[0].label
    return bool(labels) and all(label.letter for label in labels) and not result.terms


def _multipliers_only(side: Side) -> bool:
    return not any(amount.label.units for amount in side.amounts)


def _has_range(side: Side) -> bool:
    """A bare hyphen that may be no minus: the range `3-5`, the mixed number `1-1/2`."""
    tokens = side.tokens
    for index in range(1, len(tokens) - 1):
        low, dash, high = tokens[index - 1 : index + 2]
        if not (isinstance(dash, Operator) and dash.symbol == "-" and dash.tight):
            continue
        before = tokens[index - 2] if index > 1 else None
        if isinstance(before, Operator) and before.tight and before.symbol in "+-^/":
            continue
        if isinstance(low, Amount) and isinstance(high, Amount):
            after = tokens[index + 2] if index + 2 < len(tokens) else None
            mixed = isinstance(after, Operator) and after.symbol == "/" and high.value < 8
            if low.value < high.value or mixed:
                return True
    return False


def _has_pair(side: Side) -> bool:
    """`(5,7)` is a point or a tuple, and no decimal."""
    brackets = {t.start for t in side.tokens if isinstance(t, Operator) and t.symbol in "()"}
    return any(a.numeral.parts and {a.start - 1, a.end} <= brackets for a in side.amounts)


def other_values(
    link: Link, reading: Reading, earlier: Sequence[Exact], *, adds: bool
) -> Iterator[Exact]:
    """What else the result may be reporting, in its own units."""
    value, left, result = reading.value, link.left, link.right.amounts[0]
    operands, symbols = left.amounts, left.symbols
    # "3 nodes, each 4 × 8 = 96": a number earlier in the sentence takes part.
    for number in earlier:
        yield value * number
        if adds:
            yield from (number + value, number - value)
    if reading.scaling.bases:
        # The writer converted part of the way: 200 B × 8 × 1M/s = 1.6 Gbps.
        for amount in operands:
            if amount.value in CONVERSION_FACTORS and not amount.label.terms:
                yield from (value * amount.value, Fraction(value, amount.value))
        return
    if result.label.percent and symbols & QUOTIENTS and value:
        for change in (value - 100, Fraction(10_000, value) - 100):
            yield from (change, -change)
    # "600 req / 50 req/10 s = 12 windows": a rate's "10 s" may be the thing counted.
    for before, slash, after in zip(
        left.tokens[2:], left.tokens[3:], left.tokens[4:], strict=False
    ):
        is_per = isinstance(slash, Operator) and slash.symbol == "/" and slash.tight
        if (
            is_per
            and isinstance(before, Amount)
            and before.label.nouns
            and isinstance(after, Amount)
        ):
            yield value * after.value
    if result.label.factor and result.label.nouns and value:
        yield from (value - 1, Fraction(1, value))
    if result.label.percent and result.label.nouns and value < 0:
        yield -value  # A 20% drop.
    if len(operands) == 2 and len(left.tokens) == 3:
        first, second = operands[0].value, operands[1].value
        if symbols == {"-"} and result.label.percent and first and second:
            for change in (Fraction(first - second, first), Fraction(first - second, second)):
                yield from (100 * change, -100 * change)
        if symbols == {"-"} and value < 0 and (result.label.nouns or result.label.terms):
            yield from (-value, 1 - value)
        if (
            symbols == {"/"}
            and result.label.rate
            and all(a.label.nouns or a.label.units for a in operands)
        ):
            yield from [Fraction(1, value)] if value and operands[0].label.nouns else []
        if symbols == {"*"} and operands[1].label.percent and result.currency:
            yield from (first + value, first - value)
        if symbols == {"^"} and isinstance(first, int) and isinstance(second, int):
            yield first ^ second
    if result.currency and not any(amount.currency for amount in operands):
        yield Fraction(value, 100)
    nouns = [noun for amount in link.amounts for noun in amount.label.nouns]
    unknown_prefix = any(_PREFIXED_SYMBOL.match(noun) for noun in nouns)
    if unknown_prefix or (result.label.units and not any(a.label.units for a in operands)):
        for power in (-4, -3, -2, -1, 1, 2, 3):
            yield value * Fraction(1000) ** power


def is_shorthand(link: Link, reading: Reading) -> bool:
    """Whether the gap in the usual reading is one that a known shorthand leaves."""
    left, result = link.left, link.right.amounts[0]
    value, stated = reading.value, reading.stated
    if left.is_figure:
        return _is_working_time(link, reading)
    if not link.right.is_figure:
        # A handy fraction for an awkward one, or a running total that is not written first.
        handy = link.right.symbols == {"/"} and distance(value, stated) < 1.02
        return handy or (
            not any(isinstance(t, Operator) and t.symbol == "(" for t in link.right.tokens)
            and any(amount.value == value for amount in link.right.amounts)
        )
    if result.label.percent and not any(amount.label.percent for amount in left.amounts):
        # A share of something that is not named: 12 × 20 = 80% of the pool.
        if reading.style.percent_as_points:
            return not any(amount.value == 100 for amount in left.amounts)
        return value >= 500 if left.symbols & QUOTIENTS else value > 100
    if left.symbols == {"+"} and result.label.percent and 90 < stated <= 100 and value > 150:
        return True  # Availabilities combined: 99% + 99% = 99.99%.
    if left.symbols == {"+"} and result.label.nouns and stated == len(left.amounts) < value / 4:
        return True  # 80 + 443 = 2 ports
    if any(abs(value - stated) == size and -size / 2 <= stated < size for size in _WORD_SIZES):
        return not result.label.terms and not result.label.nouns and not result.currency
    times = distance(value, stated)
    if times in (24, 60, 3600) and _things(result) and not result.label.units:
        # Units in another language: 3 Stunden × 2 = 360 Minuten.
        named = [_things(amount) for amount in left.amounts if _things(amount)]
        return len(named) == 1 and not named[0] & _things(result)
    return _changes_noun(link) and times.is_integer() and times not in (1, 10, 100)


def _changes_noun(link: Link) -> bool:
    """`2 × 4 cores = 16 threads`: the result counts something else than the last operand."""
    last, result = link.left.amounts[-1], link.right.amounts[0]
    if any(amount.label.rate for amount in link.left.amounts) and not result.currency:
        return False
    if not (last.label.nouns or last.currency) or not (_things(result) or result.label.units):
        return False
    return not any(_things(amount) & _things(result) for amount in link.left.amounts) and not (
        result.label.units and any(amount.label.units for amount in link.left.amounts)
    )


def _things(amount: Amount) -> set[str]:
    """What it counts, cut short so that "req" and "requests" are one thing."""
    return {noun[:3].lower() for noun in amount.label.nouns} | ({amount.currency} - {""})


def is_described(link: Link) -> bool:
    """`4 GB = 900 MB compressed`: the result alone says what it is an amount of."""
    return bool(link.right.amounts[-1].label.nouns) and not link.left.amounts[0].label.nouns


def counts_different_things(link: Link) -> bool:
    """`2 GB RAM = 500 MB heap`, `5 req/s = 900 rows/min`."""
    first, second = _things(link.left.amounts[-1]), _things(link.right.amounts[0])
    return (
        bool(first) and not first & second and (bool(second) or not link.left.amounts[0].label.rate)
    )


def _is_working_time(link: Link, reading: Reading) -> bool:
    """`1 day = 6 hours`, `1 week = 4 days`: a calendar unit with fewer parts than it has."""
    source, result = link.left.amounts[0], link.right.amounts[0]
    changed = source.label.units ^ result.label.units
    if not changed & CALENDAR_UNITS or any(KINDS[name][0] != "time" for name in changed):
        return False
    plain = Fraction(source.value, result.label.scale)
    if is_misplaced_point(reading.value, reading.stated) and not is_described(link):
        return False
    if not min(plain, reading.value) <= reading.stated <= max(plain, reading.value):
        return False
    shortfall = distance(reading.value, reading.stated)
    if changed <= CALENDAR_UNITS:
        return shortfall > 1.03 and (distance(plain, reading.stated) * 2).is_integer()
    return shortfall >= 1.5 and ("second" not in changed or shortfall <= 4 or is_described(link))
