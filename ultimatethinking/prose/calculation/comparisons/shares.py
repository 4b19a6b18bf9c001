"""Checks a share against its percentage: "37 of 412 failed (9%)", "0.25% = 25 basis points"."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from ultimatethinking.prose.calculation.comparisons.quantities import (
    Form,
    Quantity,
    Wrong,
    conversions,
    quote,
)
from ultimatethinking.prose.calculation.comparisons.rounding import bounds, fits, written
from ultimatethinking.prose.surroundings import regex

_OF = r" (?:out )?of (?:the |all |a total of )?| ?/ ?"
# What the part did. After "improved" or "are full", a percentage would measure something else.
_OUTCOME = (
    r"(?!improv|increas|decreas|reduc|regress|dropp|chang|slow|exceed|reach|scor|fill|load|us)"
    r"(?:[a-z]+ed|pass|fail|passing|failing|succeed|match|hits?|miss(?:es|ing)?|done|complete"
    r"|correct|wrong|green|flaky|left|out|errors?)"
)
# Any other short account of the part will do, unless it speaks of something that has its own size.
_HAS_A_SIZE = (
    r"(?:improv|increas|decreas|reduc|regress|drop|chang|slow|fast|exceed|reach|scor|fill|load|us"
    r"|full|busy|idle|hot|saturat|dominat|account|t[ao]+k|consum|hold|carr|gr[eo]w|shr[aiu]nk|gain"
    r"|most|nearly|almost|high|low|large|small|better|worse|within|above|below|over|under|near|at\b"
    r"|by\b|up\b|down|time\b|cpu|memory|coverage|accura|rate|limit|threshold|target|baseline|goal"
    r"|loss|speed|good|poor|bad|cap|and\b|but\b|so\b)"
)
_PLAIN_WORD = rf" (?!{_HAS_A_SIZE})[a-z'-]+"
# A bracket says less than "or" and "i.e." do, so it is trusted after fewer words.
_DESCRIBES_THE_PART = (
    rf"(?:{_PLAIN_WORD}){{1,5}}, (?:or|i\.e\.,?|that's) "
    rf"|(?: (?:have|lack|contain)(?:{_PLAIN_WORD}){{1,3}}| (?:are|were){_PLAIN_WORD}) \("
)
_TO_PERCENT = (
    rf"(?: (?:[a-z]+s|total|tests?|cases?)\b){{0,2}}(?: (?:are|were|have|now|still))*"
    rf"(?: {_OUTCOME})?"
    r"(?: ?\(|,? (?:or|so|i\.e\.,?|which is|that is|that's|so we're|so we are|giving|for) "
    r"|[,:] | [-—] |\. that(?:'s| is) )"
    r"(?:an? )?(?:(?:pass|fail(?:ure)?|success|error|hit|miss) rate of )?"
)
_RATE = (
    r" (?:(?:pass|fail(?:ure)?|success|error|hit|miss)[ -]rate|of (?:them|the total)|done|complete)"
)
# Each rate by its name, with the words for the outcome that it counts.
_RATES = {
    "pass|success": r"pass(?:e[sd]|ing)?|succe(?:ed(?:s|ed)?|sses|ssful)|green",
    "fail(?:ure)?|error": r"fail(?:s|ed|ing|ures?)?|error(?:s|ed)?",
    "hit": "hits?",
    "miss": "miss(?:e[sd])?",
}
_PROGRESS = r" (?:done|complete)\b"
_ENDS = r"\s*(?:$|[).,;:\n])"
_FROM_PERCENT = rf"(?: of(?: [a-z]+){{1,3}}?)?(?: {_OUTCOME})?(?:{_RATE})?(?: \(|: )"
_NAMES_A_PLACE = (
    r"\b(?:step|phase|stage|page|part|epoch|round|attempt|try|day|week|shard|batch|chunk|run|item"
    r"|iteration|file|test|task|(?:on|by|until|since)(?= /)) (?:/| / | of | out of )?$"
)
_EVENTS = ("failures", "errors", "timeouts", "hits", "misses", "flakes")
_TRIALS = ("runs", "attempts", "tries", "trials", "requests", "calls", "lookups")
_OF_THE_WHOLE = r"(?:^|[.\n] ?)(?:out )?of (?:the |all )?(?:[a-z]+ \()?$"
_THEN_THE_PART = r"\)?, (?:only |just )?"
_OTHER_MEASURE = r"\b(?:coverage|cpu|memory|load|usage|utili[sz]ation|confidence|threshold)\b"

# The part, the whole and the percentage that is claimed for them.
_Share = tuple[Quantity, Quantity, Quantity]


def wrong_shares(text: str, quantities: list[Quantity]) -> Iterator[Wrong]:
    for part, whole, claim in (*_shares_in_one_piece(quantities), *_split_shares(quantities)):
        if _agrees(claim, part, whole) or _names_another_rate(text, claim, part):
            continue
        share = written(100 * float(part.value * conversions(part, whole)[0] / whole.value))
        figures = f"{quote(text, part, part)} of {quote(text, whole, whole)}"
        first, _, last = sorted((part, whole, claim), key=lambda quantity: quantity.start)
        yield Wrong(first, last, f"{figures} is {share}%, not {quote(text, claim, claim)}.")


def _shares_in_one_piece(quantities: list[Quantity]) -> Iterator[_Share]:
    """Those written "37 of 412" or "37/412", with the percentage before or after."""
    for index, (part, whole) in enumerate(pairwise(quantities)):
        if part.form is Form.FACTOR and part.after == " out of ":
            part = replace(part, form=Form.PLAIN)  # "9 times out of 10"
        elif part.is_count and part.after == " out of ":
            part = replace(part, noun="")  # "12 hits out of 80 lookups"
        elif part.noun in _EVENTS and part.after == " in " and whole.noun in _TRIALS:
            part = replace(part, noun="", after=" of ")  # "12 failures in 400 runs"
        if not regex(_OF).fullmatch(part.after) or not _is_part_of(part, whole):
            continue
        earlier = quantities[index - 1] if index else None
        later = quantities[index + 2] if index + 2 < len(quantities) else None
        claims = [claim for claim in (earlier, later) if claim and _is_percentage(claim)]
        # If one of the two fits, the other belongs to a neighbour.
        if not any(_agrees(claim, part, whole) for claim in claims):
            for claim in claims:
                if _leads(claim, whole) if claim is earlier else _follows(claim, whole):
                    yield part, whole, claim


def _split_shares(quantities: list[Quantity]) -> Iterator[_Share]:
    """Those written "37 (9%) of 412", or "Of 412 requests, 37 failed, which is 9%"."""
    for index, (part, claim) in enumerate(pairwise(quantities)):
        if not (_is_percentage(claim) and part.is_count):
            continue
        in_brackets = part.after == " ("
        if in_brackets and regex(r"\) (?:out )?of (?:the |all )?").fullmatch(claim.after):
            wholes = quantities[index + 2 : index + 3]
        elif index and (
            regex(r"\)(?! of)").match(claim.after) if in_brackets else _follows(claim, part)
        ):
            earlier = quantities[index - 1]
            opens = regex(_OF_THE_WHOLE).search(earlier.before)
            wholes = [earlier] if opens and regex(_THEN_THE_PART).fullmatch(earlier.after) else []
        else:
            continue
        if part.noun.endswith("ed") and not regex(_OUTCOME).fullmatch(part.noun):
            continue
        # The word after the part may say what it did, so it need not match the whole's noun.
        counted = replace(part, noun="", end=part.number.end)
        yield from ((counted, whole, claim) for whole in wholes if _is_part_of(counted, whole))


def _is_part_of(part: Quantity, whole: Quantity) -> bool:
    if part.form is not Form.PLAIN or part.sign:
        return False
    if part.before.endswith("/") or whole.after.startswith("/"):
        return False
    factors = conversions(part, whole)
    is_within = bool(factors) and part.value * factors[0] <= whole.value > 0
    return is_within and not regex(_NAMES_A_PLACE).search(part.before + part.after)


def _is_percentage(claim: Quantity) -> bool:
    return claim.form is Form.PERCENT and not claim.sign


def _follows(claim: Quantity, whole: Quantity) -> bool:
    if not regex(f"{_TO_PERCENT}|{_DESCRIBES_THE_PART}").fullmatch(claim.before):
        return False
    if whole.noun.endswith("ed") and not regex(_OUTCOME).fullmatch(whole.noun):
        return False  # "2 of 8 improved (15%)"
    return bool(regex(rf"(?:{_RATE})?{_ENDS}").match(claim.after))


def _names_another_rate(text: str, claim: Quantity, part: Quantity) -> bool:
    """A rate that has a name is this share only if the part had that outcome.

    In "ran 200 of 500 tasks, a 64% pass rate" it is a share of the 200. The opposite outcome will
    not do either, as there may be a third: what did not pass may have been skipped.
    """
    if claim.start < part.start:
        return False  # The share is given to explain it: "a 9% error rate (37 of 412)".
    share = text[part.start : claim.start].lower()
    had = {name for name, outcome in _RATES.items() if _has_outcome(part.before, share, outcome)}
    if regex(_PROGRESS).match(claim.after):
        return bool(had)
    return any(
        regex(rf" (?:{name})[ -]rate").match(claim.after)
        or regex(rf"\b(?:{name}) rate of $").search(claim.before)
        for name in _RATES.keys() - had
    )


def _has_outcome(lead: str, share: str, outcome: str) -> bool:
    """It is said of the part. In "reran 20 of 50 failed tests" it describes the whole."""
    verb_before = rf"\b(?:{outcome})(?:(?: the [a-z]+)? (?:on|in))?(?: only| just)? $"
    part_noun = rf"^\S+ (?:{outcome})\b"
    verb_after = rf" (?!failures|errors)(?:{outcome})(?: ?[(,:.—-]| (?:or|so|for|which|giving)\b)"
    return bool(regex(verb_before).search(lead) or regex(f"{part_noun}|{verb_after}").search(share))


def _leads(claim: Quantity, whole: Quantity) -> bool:
    """As in "9% failed (37 of 412)". The brackets must hold the share and nothing more."""
    if regex(_OTHER_MEASURE).search(claim.before[-32:]) and whole.noun not in ("", "lines"):
        return False
    return bool(regex(_FROM_PERCENT).fullmatch(claim.after) and regex(_ENDS).match(whole.after))


def _agrees(claim: Quantity, part: Quantity, whole: Quantity) -> bool:
    (least, most), (smallest, largest) = (
        (float(q.value),) * 2 if q.is_count and not q.hedged else bounds(q, claim)
        for q in (part, whole)
    )
    # With words of its own, it may be the share of the rest: "45 of 50 passed (10% failure rate)".
    has_words = claim.after[1:2].isalpha() or claim.start < part.start or "rate" in claim.before
    for factor in conversions(part, whole):
        low, high = 100 * least * float(factor) / largest, 100 * most * float(factor) / smallest
        if fits(claim, low, high) or (has_words and fits(claim, 100 - high, 100 - low)):
            return True
    return False


def wrong_basis_points(text: str, quantities: list[Quantity]) -> Iterator[Wrong]:
    """A percentage that is restated in hundredths of a percent, or the reverse."""
    for first, second in pairwise(quantities):
        if {first.form, second.form} != {Form.PERCENT, Form.BASIS_POINTS} or second.sign:
            continue
        # In brackets, basis points may give a change: "rates rose to 5% (25 bps)".
        if not regex(r" ?[=≈] ?| is | equals |,? (?:or|i\.e\.,?) ").fullmatch(first.after):
            continue
        if regex(r"(?:[-+*/×>→]|\bto|\bof) ?$").search(first.before):
            continue
        in_points = second.form is Form.BASIS_POINTS
        value = float(first.value) * (100 if in_points else 0.01)
        if regex(_ENDS).match(second.after) and not fits(second, value, value):
            right = written(value) + (" basis points" if in_points else "%")
            message = f"{quote(text, first, first)} is {right}, not {quote(text, second, second)}."
            yield Wrong(first, second, message, "units")
