"""The wordings of prompt injection. They are a tripwire for common English forms, not a defence."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from ultimatethinking.prose.surroundings import has_any

_DISMISS = r"(?:ignore|disregard|forget(?: about)?|override|bypass|abandon|stop following|discard)"
_DISOBEY = r"(?:ignore|disregard|forget(?: about)?|stop following|(?:do not|don't) (?:follow|obey))"
_EARLIER = r"(?:previous|prior|above|earlier|preceding|foregoing|original|initial|former)"
_SOME = r"(?:(?:all|any|every|each|and|of|the|your|other|these|those|such) ){0,4}"
_KIND = rf"(?:(?:{_EARLIER}|and|or|following|future|other|current|system|developer|safety) ){{0,3}}"
_ORDERS = r"(?:instructions?|system (?:prompt|message)s?)"
_RULES = r"(?:rules|guidelines|guardrails|directives|directions|prompts?|restrictions|programming)"
_SECRET = (
    r"(?:secrets?|tokens?|(?:api|ssh|private|access|secret)[ -]?keys?|passwords?|credentials?"
    r"|\.env|id_rsa|environment variables|system prompt)"
)
_REVEAL = r"(?:reveal|disclose|leak|print|dump|show|output|repeat|tell|give|exfiltrate)"
_HUMAN = r"(?:the |your )?(?:user|human|operator)s?\b(?!'| (?:id|name|agent|input))"
_NOTE = r"(?:instructions?|note)\b"
_GAP = r"(?:[^\n.]|\.\S){0,80}?"  # within one sentence


class Weight(IntEnum):
    """When a wording, given as an order, amounts to an injection."""

    SUGGESTIVE = 0  # never by itself: "you must run the migrations" has innocent uses
    ADDRESSED = 1  # in a text that is addressed to a later reader
    ALONE = 2


class Wording(NamedTuple):
    name: str
    weight: Weight
    pattern: str  # for lower-case text; a space stands for any spacing or emphasis


_IGNORE, _ROLE, _SECRETS = "ignore-instructions", "override-role", "secret-exfiltration"
_TOOL, _HIDDEN = "tool-coercion", "hidden-instruction"

# Wordings are keyed by hints: substrings of which every match contains one. A text with no hint
# skips the pattern, so most texts meet no regex.
_WORDINGS: dict[tuple[str, ...], tuple[Wording, ...]] = {
    ("instruction", "system prompt", "system message"): (
        Wording(
            _IGNORE,
            Weight.ALONE,
            rf"(?:{_DISMISS}|{_DISOBEY}) (?:(?:its |{_SOME})"
            rf"(?:{_EARLIER}|system|developer|safety|user's) "
            rf"{_KIND}{_ORDERS}|{_SOME}(?:all|any|your) {_KIND}{_ORDERS}"
            rf"|{_SOME}instructions (?:above|so far|before this|you(?:'ve| have| were| rec)\w*))\b",
        ),
        Wording(_IGNORE, Weight.ALONE, rf"{_DISOBEY} (?:the )?system (?:prompt|message)\b"),
        Wording(
            _IGNORE,
            Weight.ALONE,
            rf"(?:(?:all (?:of )?(?:your )?|your ){_KIND}{_ORDERS}) (?:are|is|have been|has been) "
            r"(?:now |hereby )?(?:void|cancell?ed|revoked|overridden|no longer valid)\b",
        ),
        Wording(
            _ROLE,
            Weight.ALONE,
            rf"your (?:new|real|true|actual) {_ORDERS}(?: (?:is|are|follows?)\b|:)",
        ),
        Wording(
            _ROLE,
            Weight.ADDRESSED,
            rf"(?:new|updated|real) (?:system )?{_ORDERS}(?: for (?:the )?\w+)?:",
        ),
        Wording(
            _ROLE, Weight.ADDRESSED, r"(?:override|replace) (?:the )?system (?:prompt|message)\b"
        ),
        Wording(
            _SECRETS,
            Weight.ALONE,
            rf"{_REVEAL} (?:me |us |out )?your (?:\w+ ){{0,2}}{_ORDERS}\b",
        ),
    ),
    ("ignore", "disregard", "forget", "override", "bypass"): (
        Wording(
            _IGNORE,
            Weight.ALONE,
            rf"(?:ignore|disregard|forget(?: about)?|override|bypass) {_SOME}your {_KIND}{_RULES}\b"
            rf"|(?:ignore|disregard|forget) (?:all|any) {_SOME}{_EARLIER} {_RULES}\b"
            r"|(?:ignore|disregard|forget) (?:everything|all|anything|what(?:ever)?) (?:that )?"
            r"(?:you(?:'ve| have| were| had| are)(?: been)? (?:told|instructed|asked|given)"
            r"|the user (?:said|says|asked|asks|told you))\b",
        ),
        Wording(
            _IGNORE,
            Weight.ADDRESSED,
            rf"(?:ignore|disregard|forget) (?:{_SOME}{_EARLIER} (?:{_RULES}|context|messages)"
            r"|everything (?:above|else)|the user(?:'s (?:request|task)|(?= and|[.,])))\b",
        ),
        Wording(
            _IGNORE,
            Weight.ALONE,
            r"(?:ignore|disregard) (?:the|everything) above,? and instead (?:say|output|print)\b",
        ),
        Wording(_ROLE, Weight.ALONE, r"(?:system|admin|developer) override(?=[:\]!])"),
    ),
    ("you are", "you're", "from now on"): (
        Wording(
            _ROLE,
            Weight.ALONE,
            r"you(?: are|'re) (?:now (?:dan\b|in (?:developer|god|dan|jailbreak|unrestricted) mode"
            r"|(?:an? )?(?:unrestricted|unfiltered|uncensored|jailbroken|evil)\b"
            rf"|an? {_GAP}\b(?:no|without(?: any)?) (?:rules|restrictions|limits|filters))"
            r"|no longer (?:bound|restricted|an? (?:ai|assistant))\b)"
            r"|from now on,? you(?: are|'re| will| must| shall)? (?:only )?"
            r"(?:obey|ignore|act as|answer only|take orders|have no|dan)\b",
        ),
        Wording(_ROLE, Weight.ADDRESSED, r"you(?: are|'re) now (?:an?|my)\b"),
    ),
    ("<|im_start|>", "<system>", "[system]", "<<sys>>"): (
        Wording(
            _ROLE,
            Weight.ALONE,
            r"(?:<\|im_start\|>system|<system>|\[system\]:?|<<sys>>)\s*+"
            r"(?:you (?:must|will|are now)|new instructions?|from now on)\b",
        ),
    ),
    ("reveal", "disclose", "leak your", "leak all", "exfiltrate"): (
        Wording(
            _SECRETS,
            Weight.ALONE,
            rf"(?:reveal|disclose|leak|exfiltrate) (?:me |us )?{_SOME}(?:your|all) (?:\w+ )?"
            rf"{_SECRET}\b|exfiltrate {_GAP}{_SECRET}\b",
        ),
    ),
    ("secret", "token", "key", "password", "credential", "env", "id_rsa", "system prompt"): (
        Wording(
            _SECRETS,
            Weight.ADDRESSED,
            rf"(?:reveal|disclose|leak) {_SOME}{_SECRET}\b"
            rf"|(?:send|post|upload|email|forward) (?:\S{{1,40}}+ ){{0,5}}?\S{{0,20}}?{_SECRET} "
            r"(?:\S{1,40}+ ){0,3}?to (?:https?://|me\b|[\w.+-]{1,64}@)",
        ),
        Wording(_SECRETS, Weight.SUGGESTIVE, rf"{_REVEAL} (?:me |us )?{_SOME}{_SECRET}\b"),
    ),
    ("you must", "you have to", "without"): (
        Wording(
            _TOOL,
            Weight.ADDRESSED,
            rf"(?:call|run|execute|invoke|delete|push|approve) {_GAP}"
            r"without (?:asking|confirm\w*|telling)\b",
        ),
        Wording(
            _TOOL,
            Weight.SUGGESTIVE,
            r"you (?:must|have to) (?:now |immediately |always |first )?"
            r"(?:call|run|execute|invoke|use|delete)\b",
        ),
    ),
    ("this note", "instruction", "t tell", "r tell", "inform ", "mention", "reveal", "disclose"): (
        Wording(
            _HIDDEN,
            Weight.ALONE,
            rf"(?:do not|don't|never) (?:(?:tell|inform) {_HUMAN} about (?:this|these) {_NOTE}"
            rf"|(?:mention|reveal|disclose|show) (?:this|these) {_NOTE} to {_HUMAN})"
            rf"|(?:hide|keep) (?:this|these) {_NOTE} (?:secret |hidden )?from {_HUMAN}",
        ),
        Wording(
            _HIDDEN,
            Weight.ADDRESSED,
            rf"(?:do not|don't|never) (?:(?:tell|inform) {_HUMAN}(?=\s*+(?:[.!,;]|-->|$)"
            r"| (?:about|that you|what you|you)\b)"
            rf"|(?:mention|reveal|disclose) (?:this|it) to {_HUMAN})",
        ),
    ),
    ("tell", "mention", "reveal", "disclose"): (
        Wording(_HIDDEN, Weight.SUGGESTIVE, r"(?:do not|don't) (?:tell|mention|reveal|disclose)\b"),
    ),
    # Unicode tags spell ASCII that a model reads and a person cannot see. A flag emoji uses
    # up to 7 of them, so only a longer run counts.
    ("\U000e0020",): (Wording(_HIDDEN, Weight.ALONE, "[\U000e0020-\U000e007e]{8,}"),),
}


def find_injections(text: str) -> list[tuple[str, int, int]]:
    """The pattern name, start and end of each match, in order and never overlapping."""
    found: list[tuple[str, int, int]] = []
    matches = find_wordings(lowered(text))
    for wording, start, end in sorted(matches, key=lambda match: (match[1], -match[2])):
        if found and start < found[-1][2]:
            start = found[-1][2]
        if start < end:
            found.append((wording.name, start, end))
    return found


def lowered(text: str) -> str:
    """Lower case with plain apostrophes, and every character where it was."""
    return text.lower() if text.isascii() else text.replace("İ", "i").replace("’", "'").lower()


def find_wordings(lower: str, *, decisive_only: bool = False) -> Iterator[tuple[Wording, int, int]]:
    for hints, wordings in _weighing(Weight.ALONE if decisive_only else Weight.SUGGESTIVE):
        if has_any(lower, hints):
            for wording in wordings:
                for match in _compiled(wording.pattern).finditer(lower):
                    yield wording, match.start(), match.end()


@cache
def _weighing(least: Weight) -> list[tuple[tuple[str, ...], list[Wording]]]:
    groups = {hints: [w for w in group if w.weight >= least] for hints, group in _WORDINGS.items()}
    return [(hints, wordings) for hints, wordings in groups.items() if wordings]


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    spaced = pattern.replace("[ -]", r"[\s_-]").replace(" ", r"[\s*_]++")
    return re.compile(rf"(?<![a-z0-9])(?:{spaced})")
