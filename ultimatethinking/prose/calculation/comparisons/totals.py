"""Checks parts against their stated total: "47 passed, 3 failed: 45 in total".

Parts that fall short pass, since some may be left out. Parts that may overlap pass too, so counts
are added only if they name classes that exclude each other, such as passed and failed.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from ultimatethinking.prose.calculation.comparisons.quantities import (
    Form,
    Quantity,
    Wrong,
    conversions,
    quote,
)
from ultimatethinking.prose.numerals import write_number
from ultimatethinking.prose.surroundings import regex

_MOST_PARTS = 8
# A part with this share of the total may be a span that encloses the others.
_NEARLY_THE_WHOLE = Fraction(4, 5)
_COUNTED = ("test", "case", "request", "job", "check", "lookup", "file", "issue", "finding", "bug")
# The classes of each family exclude each other. Each alternative is the stem of one class.
_FAMILIES = (
    "pass|fail|skip|xfail|xpass|succe|pend|cancel|ignor|timed out",
    "hit|miss",
    "read|write",
    "critical|high|medium|low|major|minor",
    "add|modifi|delet|renam|unchang",
    "open|clos",
    "unit|integration|e2e",
)
_CLASS = (
    r" ?(?:(?:tests?|cases?|requests?|jobs?|files?|cache|were|are) ){0,2}"
    rf"(?:{'|'.join(f'({family})' for family in _FAMILIES)})"
    r"(?:s|es|ed|ped|led|eded|sses|ssful|ing|ures?)?\b"
)
_BETWEEN_PARTS = r"(?:,|,? and| \+| /| \|) "
_NAME = r"(?: (?:is|goes to|in|for|on|of))?(?: (?:the )?[a-z/-]+){1,2}?"
_NAME_FIRST = (
    r"(?:[a-z/-]+:? |(?:the )?[a-z/-]+ (?:is|takes|took|uses?|accounts for) |the [a-z/-]+ )?"
)
_LEADS_TO_TOTAL = r"(?:[:,;] | [-—] | \()(?:(?:so|for|making|giving) )?"
_TOTAL_BEFORE = r"(?:a )?total(?: of|:)? |(?:out )?of (?:a total of )?"
_TOTAL_AFTER = r"(?: [a-z]+)? (?:in )?total\b| in all\b| altogether\b"
_ANNOUNCES_TOTAL = r"\btotal(?: [a-z]+){0,2}(?::| of| is| was)? $"
_ANNOUNCES_COUNT = r"\b(?:ran|of(?: the)?|collected|executed) $"
_ANNOUNCES_WHOLE = r"(?:(?:^|[.\n] ?)(?:out )?of(?: the)?|\bof the) $"
_DIVIDES = (
    r",? (?:is |which )?(?:(?:breaks|broken) down|splits?|made up|consists|consisting)"
    r"(?: (?:into|as|of)|:) "
)
_OPENS_PARTS = (
    rf"(?: [a-z]+)?(?: (?:in )?total| ran| run)?(?:: | \(| [-—=] |, (?:of which )?|{_DIVIDES})"
)
# With these the figures are no parts, or may overlap.
_NOT_PARTS = (
    r"\b(?:parallel|concurren|overlap|async|includ|each|per\b|peak|avg|average|mean|median|max|min\b"
    r"|p\d\d|before|after|was\b|limit|budget|cpu|user|sys|wall|real|compress|gzip|raw|shared|virtual"
    r"|resident|cached|/cache|page cache|avail|retr(?:y|ie)|rerun|re-run|subtest|assert"
    r"|suites?\b|test files?\b"
    r"|cumul|self|new\b|old\b|sav|discount|refund|credit|off\b|less|more"
    r"|of (?:that|this|it)\b|inside|within|nested|timeout is|target|live\b"
    r"|worst|best|cold|warm|slowest|largest|yesterday|today)"
)


def exceeded_totals(text: str, quantities: list[Quantity]) -> Iterator[Wrong]:
    for index, total in enumerate(quantities):
        if total.form is not Form.PLAIN or total.sign:
            continue
        is_named = regex(_TOTAL_AFTER).match(total.after)
        if _closes_list(total, is_named=bool(is_named)):
            parts = _parts_before(quantities[max(0, index - _MOST_PARTS) : index], total)
            if len(parts) > 1:
                yield from _exceeded(text, parts, total)
                continue
        if _opens_list(total, is_named=bool(is_named)):
            parts = _parts_after(quantities[index + 1 : index + 1 + _MOST_PARTS], total)
            yield from _exceeded(text, parts, total)


def _closes_list(total: Quantity, *, is_named: bool) -> bool:
    if total.noun and not total.sizes and not total.noun.startswith(_COUNTED):
        return False
    if not is_named and "total" not in total.before and not total.before.endswith("out of "):
        return False
    lead = rf"[a-z/ -]*?(?:{_LEADS_TO_TOTAL}| (?=out of))(?:{_TOTAL_BEFORE})?"
    return bool(regex(lead).fullmatch(total.before))


def _opens_list(total: Quantity, *, is_named: bool) -> bool:
    if not regex(_OPENS_PARTS + _NAME_FIRST).fullmatch(total.after) or _class_of(total):
        return False
    counts_tests = total.is_count and total.noun.startswith(_COUNTED)
    announces = _ANNOUNCES_COUNT if total.is_count else _ANNOUNCES_WHOLE
    announced = regex(announces).search(total.before) or regex(_DIVIDES).search(total.after)
    return bool(
        is_named or counts_tests or announced or regex(_ANNOUNCES_TOTAL).search(total.before)
    )


def _class_of(part: Quantity) -> tuple[int, str] | None:
    """The number of its family, and the stem of its class."""
    found = regex(_CLASS).match(part.noun + part.after) if part.is_count else None
    return (found.lastindex, found[found.lastindex]) if found and found.lastindex else None


def _exclude_each_other(parts: list[Quantity]) -> bool:
    classes = {found for part in parts if (found := _class_of(part))}
    return len(classes) == len(parts) and len({family for family, _ in classes}) == 1


def _is_part(part: Quantity, total: Quantity) -> bool:
    if total.is_count:
        return bool(_class_of(part))
    if not part.sizes or part.sign or not (factors := conversions(part, total)):
        return False
    is_named = bool(part.noun) or part.after[1:2].isalpha() or part.before[-2:-1].isalpha()
    return bool(total.sizes) and is_named and part.value * factors[0] < total.value


def _is_followed_by_part(part: Quantity) -> bool:
    return bool(regex(rf"(?:{_NAME})?{_BETWEEN_PARTS}{_NAME_FIRST}").fullmatch(part.after))


def _parts_before(candidates: list[Quantity], total: Quantity) -> list[Quantity]:
    parts: list[Quantity] = []
    for part in reversed(candidates):
        if not _is_part(part, total) or (parts and not _is_followed_by_part(part)):
            break
        parts.insert(0, part)
    return parts


def _parts_after(candidates: list[Quantity], total: Quantity) -> list[Quantity]:
    parts: list[Quantity] = []
    for part in candidates:
        if not _is_part(part, total) or (parts and not _is_followed_by_part(parts[-1])):
            break
        parts.append(part)
    return parts


def _exceeded(text: str, parts: list[Quantity], total: Quantity) -> Iterator[Wrong]:
    if len(parts) < 2 or (total.is_count and not _exclude_each_other(parts)):
        return
    first, last = min(parts[0], total, key=_start), max(parts[-1], total, key=_start)
    lead = regex(r"[.\n\0]").split(first.before)[-1]
    tail = regex(r"[.\n\0]").split(last.after)[0]
    if regex(_NOT_PARTS).search(lead + text[first.start : last.end].lower() + tail):
        return
    if total.before.endswith(("ran ", "executed ")):
        parts = [part for part in parts if not part.noun.startswith(("skip", "ignor"))]
    # The smallest meaning of each unit, and the most that rounding may have added to each figure.
    factors = [Fraction(1) if total.is_count else min(conversions(part, total)) for part in parts]
    amounts = [part.value * factor for part, factor in zip(parts, factors, strict=True)]
    slack = sum(_rounding(part) * factor for part, factor in zip(parts, factors, strict=True))
    is_over = sum(amounts) - slack > total.value + _rounding(total)
    if is_over and not _may_be_nested(amounts, slack, total):
        unit = text[total.number.end : total.end] if total.sizes else ""
        stated = quote(text, total, total) if total.sizes else total.number.written
        addends = " + ".join(
            quote(text, part, part) if part.sizes else part.number.written for part in parts
        )
        usual = (1 if total.is_count else conversions(part, total)[0] for part in parts)
        right = write_number(sum(p.value * f for p, f in zip(parts, usual, strict=True)))
        yield Wrong(first, last, f"{addends} is {right}{unit}, more than the total of {stated}.")


def _may_be_nested(amounts: list[Fraction], slack: Fraction | int, total: Quantity) -> bool:
    """One part is nearly the whole and holds the rest, as a handler's time holds its queries'.

    The rest lie side by side in it, or each in the one before, as a profile lists them. Counts of
    classes and sums of money do not nest.
    """
    if total.is_count or any(kind in "$€£" for kind, _ in total.sizes[0][0]):
        return False
    outer = max(amounts)
    rest_fit = sum(amounts) - outer - slack <= outer or amounts == sorted(amounts, reverse=True)
    return outer >= total.value * _NEARLY_THE_WHOLE and rest_fit


def _start(quantity: Quantity) -> int:
    return quantity.start


def _rounding(quantity: Quantity) -> Fraction:
    if quantity.hedged:
        return Fraction(quantity.value, 10)
    return Fraction(0 if quantity.is_count else quantity.step, 2)
