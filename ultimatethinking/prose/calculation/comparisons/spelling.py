"""Puts in digits the ratios that are spelt out: "twice as fast", "halved", "a five-fold gain"."""

from __future__ import annotations

import re

from ultimatethinking.prose.surroundings import regex

_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_VERBS = {"doubled": "rose ~2x", "tripled": "rose ~3x", "halved": "fell ~2x"}
# "More than doubled" gives only a bound, and "doubled the pool" is about what follows it.
_SPELT_RATIO = (
    rf"(?<!than )\b(?:(?P<verb>{'|'.join(_VERBS)})(?=,? from |(?: \(|: )(?:from )?[~$]?\d)"
    r"|twice(?= as )"
    rf"|(?P<number>{'|'.join(_NUMBERS)})(?:-?fold\b| times(?= as | [a-z]+er\b)))"
)


def with_ratios_in_digits(text: str) -> str:
    return regex(_SPELT_RATIO).sub(_in_digits, text)


def _in_digits(match: re.Match[str]) -> str:
    if match["verb"]:
        return _VERBS[match["verb"]]
    return f"{2 + _NUMBERS.index(match['number'] or 'two')}x"
