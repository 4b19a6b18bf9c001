"""The sentence that gives the right value."""

from __future__ import annotations

from ultimatethinking.prose.calculation.reader import Equation, Side
from ultimatethinking.prose.calculation.readings import Reading
from ultimatethinking.prose.numerals import magnitude, write_number

_LONGEST_QUOTE = 72

# The code of the check that reports it, and the message.
Fault = tuple[str, str]


def wrong_value(text: str, equation: Equation, reading: Reading) -> Fault:
    code = "units" if reading.scaling.bases else "arithmetic"
    left, right = quote(text, equation.left), equation.right
    if not right.is_figure:
        value, stated = write_number(reading.value), write_number(reading.stated)
        return code, f"{left} is {value}, but {quote(text, right)} is {stated}."
    result = right.amounts[-1]
    written = text[right.start : result.digits_end] + result.label.shown
    # Only long numbers are hard to read without separators.
    grouped = magnitude(reading.value) >= 10**6 and "," in left + written
    has_unit = any(amount.label.units for amount in equation.left.amounts)
    suffix = result.label.shown if has_unit or not result.label.units else result.label.multiplier
    if result.label.percent:
        suffix = result.label.shown
    value = write_number(reading.value, grouped=grouped)
    if text[result.start] == result.currency and reading.value >= 0:
        about, _, digits = value.rpartition(" ")
        digits += "0" if digits[-2:-1] == "." and not result.label.multiplier else ""
        value = f"{about} {result.currency}{digits}".lstrip()
    return code, f"{left} is {value}{suffix}, not {written.lstrip('(')}."


def quote(text: str, side: Side) -> str:
    written = " ".join(text[side.start : side.end].split())
    if len(written) <= _LONGEST_QUOTE:
        return written
    return f"{written[: _LONGEST_QUOTE // 2]}…{written[-_LONGEST_QUOTE // 2 :]}"
