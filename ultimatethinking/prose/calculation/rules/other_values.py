"""What else a result may be reporting. Each rule gives values in the result's own units."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from ultimatethinking.prose.calculation.dimensions import CONVERSION_FACTORS
from ultimatethinking.prose.calculation.evaluate import QUOTIENTS, evaluate, to_postfix
from ultimatethinking.prose.calculation.rules.table import Mismatch, Table
from ultimatethinking.prose.calculation.tokens import Amount, Operator
from ultimatethinking.prose.numerals import Exact

OTHER_VALUES: Table[Mismatch, Iterator[Exact]] = Table()
rule = OTHER_VALUES.rule


def _is_plain(m: Mismatch) -> bool:
    """Whether the reading converts no unit."""
    return not m.reading.scaling.bases


def _is_single(m: Mismatch, symbol: str) -> bool:
    """Whether the left side is two plain amounts with this operator between them."""
    return _is_plain(m) and len(m.left.tokens) == 3 and m.symbols == {symbol}


@rule("3 nodes, each 3 × 4 = 36 cores")
def earlier_number_takes_part(m: Mismatch) -> Iterator[Exact]:
    if m.equation.is_chained:
        return
    # A whole number may recur by chance. A share or a price that recurs is the same one.
    used = {amount.value for amount in m.operands if amount.value.denominator > 1}
    adds = m.around.follows_adding_verb()
    for values in m.around.earlier_numbers():
        for number in values if used.isdisjoint(values) else ():
            yield m.value * number
            if adds:
                yield from (number + m.value, number - m.value)


@rule("200 bytes × 8 × 1M/s = 1.6 Gbps")
def operand_already_converts(m: Mismatch) -> Iterator[Exact]:
    for amount in () if _is_plain(m) else m.operands:
        if amount.value in CONVERSION_FACTORS and not amount.label.terms:
            yield from (m.value * amount.value, Fraction(m.value, amount.value))


@rule("766 / 1027 = 25% faster")
def quotient_as_a_change(m: Mismatch) -> Iterator[Exact]:
    if _is_plain(m) and m.result.label.percent and m.symbols & QUOTIENTS and m.value:
        inverse = Fraction(100 * 100, m.value)
        yield from (m.value - 100, 100 - m.value, inverse - 100, 100 - inverse)


@rule("100 / 20 = 4x faster")
def factor_as_a_change(m: Mismatch) -> Iterator[Exact]:
    if _is_plain(m) and m.result.label.factor and m.result.label.nouns and m.value:
        yield from (m.value - 1, Fraction(1, m.value))


@rule("80 ms - 100 ms = 20 ms faster")
def sign_is_given_in_words(m: Mismatch) -> Iterator[Exact]:
    label = m.result.label
    is_named = label.nouns or label.terms or m.around.follows(r"\b(?:absolute|distance)\b[^.]*$")
    is_difference = _is_single(m, "-") and is_named
    if m.value < 0 and (is_difference or (label.percent and label.nouns)):
        yield -m.value


@rule("indexes 0 - 9 = 10 items")
def range_counted_with_both_ends(m: Mismatch) -> Iterator[Exact]:
    if _is_single(m, "-") and m.value < 0 and (m.result.label.nouns or m.result.label.terms):
        yield 1 - m.value


@rule("600 req / 50 req/10 s = 12 windows")
def period_of_a_rate_is_the_thing_counted(m: Mismatch) -> Iterator[Exact]:
    tokens = m.left.tokens if _is_plain(m) else []
    for counted, slash, period in zip(tokens[2:], tokens[3:], tokens[4:], strict=False):
        is_per = isinstance(slash, Operator) and slash.symbol == "/" and slash.tight
        if is_per and isinstance(counted, Amount) and isinstance(period, Amount):
            yield from [m.value * period.value] if counted.label.nouns else []


@rule("8 cores / 16 GB = 2 GB per core")
def slash_lists_two_things(m: Mismatch) -> Iterator[Exact]:
    first, last = m.operands[0].label, m.operands[-1].label
    labelled = first.nouns and (last.nouns or last.units)
    if _is_single(m, "/") and m.result.label.rate and labelled and m.value:
        yield Fraction(1, m.value)


@rule("$100 × 5% = $105")
def price_after_a_percentage(m: Mismatch) -> Iterator[Exact]:
    if _is_single(m, "*") and m.operands[1].label.percent and m.result.currency:
        price = m.operands[0].value
        yield from (price + m.value, price - m.value)


@rule("10 * 9 * 8 / 3 * 2 * 1 = 120")
def slash_is_a_fraction_bar(m: Mismatch) -> Iterator[Exact]:
    """All that stands before the one slash is divided by all that stands after it."""
    tokens = m.left.tokens
    symbols = [token.symbol if isinstance(token, Operator) else "" for token in tokens]
    if m.is_pure and symbols.count("/") == 1 and "(" not in symbols:
        bar = symbols.index("/")
        if 1 < bar < len(tokens) - 2:
            above, below = (evaluate(to_postfix(p))[0] for p in (tokens[:bar], tokens[bar + 1 :]))
            yield from [Fraction(above, below)] if below else []


@rule("5 ^ 3 = 6")
def caret_as_exclusive_or(m: Mismatch) -> Iterator[Exact]:
    first, second = m.operands[0].value, m.operands[-1].value
    spaced = not any(operator.tight for operator in m.left.operators)
    if _is_single(m, "^") and spaced and isinstance(first, int) and isinstance(second, int):
        yield first ^ second


@rule("25 × 4 = $1")
def operands_in_cents(m: Mismatch) -> Iterator[Exact]:
    if _is_plain(m) and m.result.currency and not any(amount.currency for amount in m.operands):
        yield Fraction(m.value, 100)
