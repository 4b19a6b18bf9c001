"""Exact evaluation with two stacks. Raises `ArithmeticError` for what has no usable value."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

from ultimatethinking.prose.calculation.tokens import (
    AND,
    FUNCTIONS,
    NEGATE,
    OF,
    OUT_OF,
    PER,
    Amount,
    Operator,
    Token,
)
from ultimatethinking.prose.numerals import Exact, magnitude

# A value, and how far off it may be because its operands were rounded.
Estimate = tuple[Exact, float]

UNARY = frozenset({NEGATE, *FUNCTIONS})
PRODUCTS = frozenset({"*", OF})
QUOTIENTS = frozenset({"/", OUT_OF, PER})
SUMS = frozenset({"+", "-", AND})

_PRECEDENCE = {"(": 0, OUT_OF: 1, "+": 2, "-": 2, "*": 3, "/": 3, OF: 3, PER: 6, NEGATE: 7, "^": 8}
_PRECEDENCE |= dict.fromkeys((AND, *FUNCTIONS), 9)
_TIGHT_BONUS = 2
_MAX_BITS = 900
_FLOAT_ERROR = 1e-12


def to_postfix(tokens: Sequence[Token], *, by_spacing: bool = False) -> Sequence[Token]:
    """Order the tokens for evaluation. `by_spacing` reads `6 / 1/2` as `6 / (1/2)`.

    It also binds an unwritten product tightest, so that `12/2(3)` is 2.
    """
    if len(tokens) == 1:
        return tokens
    output: list[Token] = []
    waiting: list[tuple[int, Operator]] = []
    for token in tokens:
        if isinstance(token, Amount):
            output.append(token)
        elif token.symbol == ")":
            while (operator := waiting.pop()[1]).symbol != "(":
                output.append(operator)
        else:
            rank = _PRECEDENCE[token.symbol]
            if by_spacing and token.tight and rank <= _PRECEDENCE["*"]:
                rank += _TIGHT_BONUS + token.unwritten
            if token.symbol != "(" and token.symbol not in UNARY:
                binds_right = token.symbol == "^"
                while waiting and waiting[-1][0] >= rank + binds_right:
                    output.append(waiting.pop()[1])
            waiting.append((rank, token))
    while waiting:
        output.append(waiting.pop()[1])
    return output


def evaluate(
    postfix: Sequence[Token],
    operands: Iterable[Estimate] | None = None,
    *,
    round_quotient: Callable[[Fraction], int] | None = None,
    percent_of_total: bool = False,
) -> Estimate:
    """The expression's value, with `operands` in place of its amounts' usual values.

    `percent_of_total` reads `80 + 15%` as 92.
    """
    given = None if operands is None else iter(operands)
    stack: list[Estimate] = []
    after_percent = False
    for token in postfix:
        if isinstance(token, Amount):
            stack.append((token.value, 0.0) if given is None else next(given))
            after_percent = percent_of_total and token.label.percent
            continue
        symbol = token.symbol
        right = stack.pop()
        if symbol in UNARY:
            value, error = _unary(symbol, *right)
        else:
            left = stack.pop()
            if after_percent and symbol in SUMS:
                right = _binary("*", *left, *right)
            value, error = _binary(symbol, *left, *right)
            if round_quotient and symbol == "/":
                value = round_quotient(Fraction(value))
        if _bits(value) > _MAX_BITS:
            value, error = _inexact(float(value), error)
        stack.append((value, error))
        after_percent = False
    return stack[0]


def _binary(symbol: str, a: Exact, a_error: float, b: Exact, b_error: float) -> Estimate:
    if symbol in SUMS:
        return a - b if symbol == "-" else a + b, a_error + b_error
    rounded = a_error or b_error
    if symbol in PRODUCTS:
        return a * b, magnitude(a) * b_error + magnitude(b) * a_error if rounded else 0.0
    if symbol in QUOTIENTS:
        quotient = Fraction(a, b)
        return quotient, (a_error + magnitude(quotient) * b_error) / magnitude(
            b
        ) if rounded else 0.0
    if b.denominator == 1 and magnitude(b) * _bits(a) <= _MAX_BITS:
        power: Exact = Fraction(a) ** int(b)
        error = 0.0
    elif a > 0:
        # Floats overflow at once where 9**9**9 would take hours.
        power, error = _inexact(math.pow(a, b), 0.0)
    else:
        raise ArithmeticError
    if rounded and a:
        error += magnitude(power) * (
            abs(float(b / a)) * a_error + abs(math.log(magnitude(a))) * b_error
        )
    return power, error


def _unary(symbol: str, value: Exact, error: float) -> Estimate:
    if symbol == NEGATE:
        return -value, error
    if symbol in ("ceil", "floor"):
        return math.ceil(value) if symbol == "ceil" else math.floor(value), error
    if float(value) <= 0:
        raise ArithmeticError
    result = math.sqrt(value) if symbol == "sqrt" else math.log2(value)
    if result.is_integer() and abs(result) < 2**26 and not error:
        return int(result), 0.0
    return _inexact(result, abs(result) * error / value)


def _inexact(value: float, error: float) -> Estimate:
    if not 2.0 ** -(_MAX_BITS - 60) < abs(value) < 2.0**_MAX_BITS:
        raise OverflowError
    return Fraction(value), error + abs(value) * _FLOAT_ERROR


def _bits(value: Exact) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())
