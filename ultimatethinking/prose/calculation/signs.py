"""Whether a text may hold an equation or a comparison. It runs on every thought, so it is small."""

from __future__ import annotations

import re
from functools import cache, lru_cache

from ultimatethinking.prose.surroundings import regex

RELATION_WORDS = (
    "is equal to|is|equals|gives us|gives|makes|yields|comes out to|comes to|works out to"
    "|would be|will be"
)
HEDGES = r"about|around|roughly|approximately|approx\.?|nearly|almost|close to|circa|ca\."
_LOOK_BACK = 64

# A ratio, a percentage, points or an outcome such as "3 failed".
_CLAIM = (
    r"[0-9](?:%|[×xX](?![\w(])|pp|bp|-?fold"
    r"| (?:%|[×x](?! ?[\d(])|times|percent|p(?:oint|t|p|ass)|bp|basis|fold|fail|miss|tests? [pf]"
    r"|succe|timed|write|high|low|delet|modif|closed|integ))"
)
_SEVERAL_FIGURES = r"\d(?:(?:\D{1,60}+\d++){2}| ?b(?:p|asis))"
_TWO_FIGURES = r"[0-9]\D{1,60}+\d"
# Parts of words that announce a comparison, and the figures that it needs. A ratio that is spelt
# out ("doubled from", "halved") leaves only two.
_CLAIM_WORDS = dict.fromkeys(
    ("otal", "factor of", "Of ", "ut of ", "reaks down", "plit into", "plits into"),
    _SEVERAL_FIGURES,
) | dict.fromkeys(
    (
        "oubled",
        "oubles ",
        "alved",
        "alves ",
        "ripled",
        "riples ",
        "twice as",
        "fold ",
        "times faster",
    ),
    _TWO_FIGURES,
)
_COMPARISON_REACH = 120


@cache
def _patterns() -> tuple[re.Pattern[str], ...]:
    number_soon = r"(?=[^\d\n]{0,28}\d)"
    return (
        re.compile(r"[0-9０-９]"),
        re.compile(rf"=(?<![=!<>]=)(?![=>]){number_soon}"),
        re.compile(rf"[≈≃≅＝]{number_soon}|\\approx|等于"),
        re.compile(
            rf" (?:{RELATION_WORDS}) (?:(?:{HEDGES}|exactly|only|just) )?[-~*$€£(.]{{0,4}}\d"
        ),
    )


# The gate and the reader ask about the same text, unless it had markup to remove.
@lru_cache(maxsize=1)
def relation_positions(text: str) -> list[int]:
    """The offset of each `=`, `≈` or "is" that has a digit shortly before it and shortly after."""
    digit, equals, rarer_signs, words = _patterns()
    first = digit.search(text)
    if not first:
        return []
    patterns = [words]
    if "=" in text:
        patterns.append(equals)
    if "≈" in text or any(map(text.__contains__, ("\\approx", "≃", "≅", "＝", "等于"))):
        patterns.append(rarer_signs)
    positions = []
    for pattern in patterns:
        for match in pattern.finditer(text, first.start()):
            at = match.start()
            if digit.search(text, at - _LOOK_BACK, at):
                positions.append(at)
    positions.sort()
    return positions


def may_compare(text: str) -> bool:
    """Whether the text has the figures for a comparison: a claim, and two more to bear it out."""
    if not (first := regex(_TWO_FIGURES).search(text)):
        return False
    text = text[max(0, first.start() - _COMPARISON_REACH) :]
    claims = [(match.start(), _SEVERAL_FIGURES) for match in regex(_CLAIM).finditer(text)]
    for word, figures in _CLAIM_WORDS.items():
        if word in text:
            claims += ((match.start(), figures) for match in regex(word).finditer(text))
    for at, figures in claims:
        if regex(figures).search(text, max(0, at - _COMPARISON_REACH), at + _COMPARISON_REACH):
            return True
    return False
