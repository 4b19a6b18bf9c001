"""The one reader of numbers: as people write them, read exactly, and written back for a message.

Calculations, comparisons, outdated figures and disagreeing measures all get their values here.
"""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from ultimatethinking.prose.surroundings import regex

Exact = int | Fraction

MAX_LENGTH = 48
_MAX_EXPONENT = 99

# A verbose pattern for whatever looks like a number. `read_numeral` decides whether it is one.
NUMERAL = r"""
    0[xX][0-9a-fA-F_]+
  | \d{1,3}(?:[ \xa0\u202f]\d{3}(?!\d)){1,12}(?:[.,]\d+)?
  | \d{1,3}[ ]\d\d?/\d\d?(?![\d/]|\.\d)
  | \.?\d+(?:[.,_':]\d+)*(?:[eE][-+]?\d+)?
"""
# These multiply only when glued to the number or, in a calculation, beside it: 40k, 2.5M.
SCALE_LETTERS = {"k": 10**3, "K": 10**3, "M": 10**6, "G": 10**9, "T": 10**12}
SCALE_WORDS = {
    word: scale
    for words, scale in {
        "hundred 百": 100,
        "thousand grand 千": 10**3,
        "万 萬": 10**4,
        "lakh lakhs": 10**5,
        "million millions mn MM Mio 百万": 10**6,
        "crore crores 千万": 10**7,
        "亿 億": 10**8,
        "billion billions bn Mrd": 10**9,
        "trillion 万亿": 10**12,
    }.items()
    for word in words.split()
}

_ENGLISH = (
    r"(0|[1-9]\d*|[1-9]\d{0,2}(?:[,_'\s]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}|)"
    r"(?:\.(\d+))?(?:[eE]([-+]?\d+))?"
)
_EUROPEAN = r"(0|[1-9]\d*|[1-9]\d{0,2}(?:[.\s]\d{3})+)(?:,(\d+))?()"
_MIXED = r"(\d+) (\d+)/([1-9]\d*)"
_TWO_NUMBERS = r"(\d+)[, ]([1-9]\d*)"
_SEPARATORS = str.maketrans("", "", ",._' \xa0\u202f")

# A number in running text, with its multiplier. The first look-ahead is there for speed.
_NUMBER = (
    rf"(?ax)(?=\d)(?P<digits>{NUMERAL})(?P<scale>[{''.join(SCALE_LETTERS)}]\b|[ ]?(?:"
    + "|".join(rf"{w}\b" if w.isascii() else w for w in sorted(SCALE_WORDS, key=len)[::-1])
    + "))?"
)
# What shows a number to be part of a name, version, date, time, address or citation.
_JOINED_BEFORE = r"(?a)(?<=[\w.#])|(?<=\w[:-])"
_JOINED_AFTER = r"(?a)-\d|[A-Za-z]{1,9}\d"


class Numeral(NamedTuple):
    """The digits of a number, without any multiplier."""

    value: Exact
    step: Exact
    """The worth of the last digit shown."""
    alternative: Exact | None = None
    """Its value in another convention: 1.500 as fifteen hundred, or 4 1/2 as a product."""
    parts: tuple[Exact, Exact] | None = None
    """Its two values if it is two numbers that happen to touch: "step 2 100"."""


class Number(NamedTuple):
    """A number that stands by itself in a text."""

    numeral: Numeral
    scale: int
    """What its multiplier is worth: 1000 for `40k`, and 1 if it has none."""
    written: str
    start: int
    end: int

    @property
    def value(self) -> Exact:
        return self.numeral.value * self.scale


def find_numbers(text: str) -> Iterator[Number]:
    """Each number that is no part of something else, and that cannot be two numbers."""
    joined_before, joined_after = regex(_JOINED_BEFORE).match, regex(_JOINED_AFTER).match
    for match in regex(_NUMBER).finditer(text):
        (start, end), (digits, scale) = match.span(), match.groups("")
        if len(digits) > MAX_LENGTH or joined_before(text, start) or joined_after(text, end):
            continue
        numeral = read_numeral(digits)
        if numeral and not numeral.parts:
            worth = SCALE_LETTERS.get(scale) or SCALE_WORDS.get(scale.lstrip(), 1)
            yield Number(numeral, worth, match[0], start, end)


@lru_cache(maxsize=512)
def read_numeral(written: str) -> Numeral | None:
    """None for what only looks like a number: a version, a clock time, a leading zero."""
    if written.isdecimal() and written[0] != "0":
        return Numeral(int(written), 1)
    if mixed := regex(_MIXED).fullmatch(written):
        whole, fraction = int(mixed[1]), Fraction(int(mixed[2]), int(mixed[3]))
        step = Fraction(1, int(mixed[3]))
        return Numeral(whole + fraction, step, whole * fraction, (whole, fraction))
    english = _decimal(_ENGLISH, written)
    if english and written[0] == "0":
        return Numeral(*english)
    european = _decimal(_EUROPEAN, written)
    usual = english or european
    if not usual:
        return None
    # A European would write two and a half as 2,5, so 2,500 has only its English value.
    ambiguous = european and european != usual and not ("," in written and written.endswith("00"))
    two = regex(_TWO_NUMBERS).fullmatch(written) if not english or " " in written else None
    return Numeral(
        *usual,
        european[0] if european and ambiguous else None,
        (int(two[1]), int(two[2])) if two else None,
    )


def _decimal(pattern: str, written: str) -> tuple[Exact, Exact] | None:
    """The value and the step, if the number is written in this pattern's convention."""
    match = regex(pattern).fullmatch(written)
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
