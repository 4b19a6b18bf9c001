"""Where a text may say that one amount equals another. Runs on every thought, so it is small."""

from __future__ import annotations

import re
from functools import cache, lru_cache

RELATION_WORDS = (
    "is equal to|is|equals|gives us|gives|makes|yields|comes out to|comes to|works out to"
    "|would be|will be"
)
HEDGES = r"about|around|roughly|approximately|approx\.?|nearly|almost|close to|circa|ca\."
_LOOK_BACK = 64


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
