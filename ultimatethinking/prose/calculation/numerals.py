"""Numbers as people write them, read exactly, and written back for a message."""

from __future__ import annotations

import re
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

Exact = int | Fraction

MAX_LENGTH = 48
_MAX_EXPONENT = 99

_ENGLISH = re.compile(
    r"(0|[1-9]\d*|[1-9]\d{0,2}(?:[,_' ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}|)"
    r"(?:\.(\d+))?(?:[eE]([-+]?\d+))?"
)
_EUROPEAN = re.compile(r"(0|[1-9]\d*|[1-9]\d{0,2}(?:[. ]\d{3})+)(?:,(\d+))?()")
_MIXED = re.compile(r"(\d+) (\d+)/([1-9]\d*)")
_TWO_NUMBERS = re.compile(r"(\d+)[, ]([1-9]\d*)")
_SEPARATORS = str.maketrans("", "", ",._' ")


class Numeral(NamedTuple):
    value: Exact
    step: Exact
    """The worth of the last digit shown."""
    european: Exact | None = None
    """Its value if the comma is the decimal mark and the point groups thousands."""
    parts: tuple[Exact, Exact] | None = None
    """Its two values if it is two numbers that happen to touch: "step 2 100"."""


@lru_cache(maxsize=512)
def read_numeral(written: str) -> Numeral | None:
    """None for what only looks like a number: a version, a clock time, a leading zero."""
    if written.isdecimal() and written[0] != "0":
        return Numeral(int(written), 1)
    if mixed := _MIXED.fullmatch(written):
        whole, fraction = int(mixed[1]), Fraction(int(mixed[2]), int(mixed[3]))
        return Numeral(whole + fraction, Fraction(1, int(mixed[3])), None, (whole, fraction))
    english = _decimal(_ENGLISH.fullmatch(written))
    if english and written[0] == "0":
        return Numeral(*english)
    european = _decimal(_EUROPEAN.fullmatch(written))
    usual = english or european
    if not usual:
        return None
    # Nobody means two and a half by 2,500.
    ambiguous = european and european != usual and not ("," in written and written.endswith("00"))
    two = _TWO_NUMBERS.fullmatch(written) if not english or " " in written else None
    return Numeral(
        *usual,
        european[0] if european and ambiguous else None,
        (int(two[1]), int(two[2])) if two else None,
    )


def _decimal(match: re.Match[str] | None) -> tuple[Exact, Exact] | None:
    if not match:
        return None
    whole, decimals, exponent = match.groups("")
    shift = int(exponent or 0) - len(decimals)
    if abs(shift) > _MAX_EXPONENT:
        return None
    digits = int(whole.translate(_SEPARATORS) + decimals)
    if shift >= 0:
        return digits * 10**shift, 10**shift
    return Fraction(digits, 10**-shift), Fraction(1, 10**-shift)


def magnitude(value: Exact) -> Exact:
    """`abs`, with a type that mypy can follow."""
    return -value if value.numerator < 0 else value


def write_number(value: Exact, *, grouped: bool = False) -> str:
    """In full if it is short, and otherwise rounded and marked "about"."""
    whole_digits = len(str(abs(int(value))))
    for digits in (max(whole_digits + 4, 8), max(whole_digits + 2, 4)):
        context = Context(prec=digits if whole_digits <= 24 else 6)
        number = context.divide(Decimal(value.numerator), Decimal(value.denominator))
        if exact := Fraction(number) == value:
            break
    number = context.normalize(number)
    style = "e" if not -9 <= number.adjusted() < 24 else ",f" if grouped else "f"
    return f"{'' if exact else 'about '}{number:{style}}"
