"""Puts in digits the ratios that are spelt out: "twice as fast", "halved", "a five-fold gain"."""

from __future__ import annotations

import re

from ultimatethinking.prose.surroundings import regex

_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_VERBS = {"double": "rose ~2x", "triple": "rose ~3x", "halve": "fell ~2x"}
_VERB = "|".join(_VERBS)
# As the object of such a verb, these are what the figures after "from" measure.
_MEASURES = "throughput|latency|runtime|duration|memory"
# "More than doubled" gives only a bound, and "doubled the pool" is about what follows it.
_SPELT_RATIO = (
    rf"(?<!than )\b(?:(?P<verb>{_VERB})d(?=,? from |(?: \(|: )(?:from )?[~$]?\d)"
    rf"|(?<!least )(?<!most )(?<!not )(?<!n't )(?<!never )(?<!over )(?P<acting>{_VERB})[sd]"
    rf" (?:the |its |our )?(?P<measure>{_MEASURES})(?=,? from )"
    r"|twice(?= as )"
    rf"|(?P<number>{'|'.join(_NUMBERS)})(?:-?fold\b| times(?= as | [a-z]+er\b)))"
)


def with_ratios_in_digits(text: str) -> str:
    return regex(_SPELT_RATIO).sub(_in_digits, text)


def _in_digits(match: re.Match[str]) -> str:
    if match["acting"]:
        return f"{match['measure']} {_VERBS[match['acting']]}"
    if match["verb"]:
        return _VERBS[match["verb"]]
    return f"{2 + _NUMBERS.index(match['number'] or 'two')}x"
