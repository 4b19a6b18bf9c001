"""Finds where prose builds on another thought by its number or id."""

from collections.abc import Iterator
from itertools import islice

from ultimatethinking.prose.surroundings import (
    has_any,
    quotation_around,
    regex,
    sentence_after,
    sentence_before,
)

_MOST_MENTIONS = 50
_HINTS = ("hought", "HOUGHT", "shown in t", "established in t", "uilding on t")

_BY_NUMBER = (
    r"thought(?<!\wthought)s? ?(?:#|no\. |number |t)?(\d{1,9}(?:(?:, | and |, and )#?\d{1,9}){0,5})"
    r"(?![\w%]|[.,:-]\d)"
)
# A name like t9 is usually a variable, a table or a time, so only the plainest wordings count.
_BY_ID = r"(?:as shown in|as established in|building on) (t\d{1,9})(?![\w(\[]|\.\w| ?[-+*/=<>])"
_REPORTED = (
    r"(?:shown|showed|established|found|noted|said|stated|saw|seen|proved|proven|concluded"
    r"|computed|calculated|derived|measured|estimated|identified|confirmed|verified|discussed"
    r"|described|mentioned|explained|argued|decided|determined|demonstrated|observed|outlined"
    r"|assumed|proposed|suggested|listed|learned|covered|ruled out|worked out)"
)
_BUILT_ON = r"(?:building on|builds on|based on|according to|as per|follows from|following from)"
_LEANS_BEFORE = (
    rf"\b(?:{_REPORTED}(?: \w+){{0,3}} (?:in|by|at)|{_BUILT_ON}|per|from|given|recall(?:ing)?"
    r"|using|extending|revisiting|contrary to|consistent with|because of|(?:rests?|relies|relying)"
    r" on|back (?:in|to)|as in|(?:result|conclusion|finding|figure|estimate|analysis)s? (?:of|in))"
    r" (?:my |our )?(?:earlier |previous )?$"
)
_LEANS_AFTER = (
    rf"(?:'s \w+)? (?:already |clearly |also )?(?:{_REPORTED}|shows|proves|says|establishes"
    r"|confirms|tells|told|gave|rules out)\b(?! up)"
)
_SUBJECT_OPENS = r"(?:^|[,:(]|\b(?:as|since|because|and|but|so|what))\s*$"
_LOOKS_AHEAD = (
    r"\b(?:will|shall|going to|plan|plans|later|next|upcoming|once|after|until|when|if|to be"
    r"|should be|can be|would|starting|start|onwards?|suppose|imagine|example|e\.g)\b|'ll\b"
)
_ELSEWHERE = (
    r" (?:on$|onwards?|below|later|will|to (?:thought )?\d+)\b"
    r"| (?:of|in|from) .*\b(?:session|chain|trace|transcript|log|fixture|conversation)\b"
    r"|.*(?:not|n't) exist"
)


def leaned_on(text: str, planned: int) -> Iterator[str]:
    """Each number ("12") or id ("t12") that the text treats as an earlier thought.

    "See thought 4" may point ahead, if as many thoughts are `planned`.
    """
    if not has_any(text, _HINTS):
        return
    lower = text.lower().replace("’", "'")
    yield from _by_number(lower, planned)
    yield from _by_id(lower)


def _by_id(lower: str) -> Iterator[str]:
    for match in islice(regex(_BY_ID).finditer(lower), _MOST_MENTIONS):
        before, after = (
            sentence_before(lower, match.start()),
            sentence_after(lower, match.end()),
        )
        if lower.count(match[1]) == 1 and _is_meant(lower, match.start(), before, after):
            yield match[1]


def _by_number(lower: str, planned: int) -> Iterator[str]:
    for match in islice(regex(_BY_NUMBER).finditer(lower), _MOST_MENTIONS):
        before, after = sentence_before(lower, match.start()), sentence_after(lower, match.end())
        numbers = regex(r"\d+").findall(match[1])
        points = int(numbers[0]) > planned and regex(r"\b(?:see|refer to) $").search(before)
        if (points or _leans(before, after)) and _is_meant(lower, match.start(), before, after):
            # In "from thought 2, 40 rows remain", the second number is not a thought.
            yield from numbers if match[0].startswith("thoughts") else numbers[:1]


def _leans(before: str, after: str) -> bool:
    if regex(_LEANS_BEFORE).search(before[-80:]):
        return True
    if regex(r"\bin $").search(before):
        return bool(regex(rf",? (?:i|we) (?:already |had |have )?{_REPORTED}\b").match(after))
    # Not "I thought 12 proved enough".
    return bool(regex(_SUBJECT_OPENS).search(before) and regex(_LEANS_AFTER).match(after))


def _is_meant(lower: str, start: int, before: str, after: str) -> bool:
    return not (
        regex(_LOOKS_AHEAD).search(before)
        or regex(_ELSEWHERE).match(after.partition(",")[0])
        or quotation_around(lower, start)
    )
