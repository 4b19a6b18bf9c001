"""Whether the writer offers the result as the calculation's value, or as another fact about it."""

from __future__ import annotations

import re

from ultimatethinking.prose.calculation import idioms
from ultimatethinking.prose.calculation.context import Context
from ultimatethinking.prose.calculation.labels import is_wordy
from ultimatethinking.prose.calculation.reader import Link
from ultimatethinking.prose.calculation.readings import Reading
from ultimatethinking.prose.calculation.tokens import OF
from ultimatethinking.prose.calculation.tolerance import (
    distance,
    is_misplaced_point,
    looks_like_slip,
)

_COMPARISON = re.compile(
    r"\b(?:more|less|fewer|than|over|under|short|above|below|beyond|past|too|away|off|extra|times"
    r"|faster|slower|higher|lower|longer|shorter|larger|smaller|bigger|of)\b"
)
_FIRST_PART = re.compile(r"\d ?[a-z]+(?:,|,? and) $")
# Forgetting bits, minutes or hours.
_UNIT_MIX_UPS = (8, 24, 60, 3600, 1024)


def is_conversion(link: Link, context: Context) -> bool:
    """Whether two figures with no operator claim to be the same amount."""
    source, result = link.left.amounts[0], link.right.amounts[0]
    if result.label.percent:
        return link.follows_link and source.end == source.digits_end and source.value < 1
    if not source.label.units or not result.label.units or idioms.counts_different_things(link):
        return False
    # "2 hours and 15 minutes = 135 minutes", "99.9% over 30 days = 43 minutes".
    near = context.before[-32:]
    has_first_part = "=" not in near and _FIRST_PART.search(near)
    return link.follows_link or not (has_first_part or "%" in context.before)


def is_claimed(link: Link, reading: Reading, context: Context) -> bool:
    """Where the wording leaves doubt, only a figure near the right one is taken for a slip."""
    left, result = link.left, link.right.amounts[0]
    value, stated = reading.value, reading.stated
    if link.worded and _COMPARISON.search(context.after[:30]):
        return False
    if left.is_figure:
        return _is_claimed_conversion(link, reading, context)
    bare = left.amounts[0].end == left.amounts[0].digits_end
    if (
        bare
        and left.symbols <= {"+", "-", "/"}
        and not link.follows_link
        and context.names_first_number()
    ):
        return False
    last = left.amounts[-1].label
    if context.follows_preposition() and (
        is_wordy(last) or (link.worded and OF not in left.symbols)
    ):
        return False
    tight = all(operator.tight for operator in left.operators)
    doubtful = (
        link.worded
        or idioms.has_variables(link)
        or context.follows_preposition()
        or any(is_wordy(amount.label) for amount in left.amounts)
        # 24/7, 200/404, 3/15 - 3/10
        or (any(op.symbol == "/" for op in left.operators) and _may_be_list(link, tight))
        or (last.nouns and result.label.units and not any(a.label.units for a in left.amounts))
        or (
            last.nouns and context.before.rstrip().endswith("=") and result.end == result.digits_end
        )
    )
    return not doubtful or looks_like_slip(value, stated)


def _may_be_list(link: Link, tight: bool) -> bool:
    left = link.left
    if any(
        amount.numeral.step != 1 or (amount.label.terms and not amount.label.units)
        for amount in left.amounts
    ):
        return False
    if tight and left.symbols == {"/"}:
        return len(left.amounts) > 2 or bool(left.amounts[0].value % left.amounts[1].value)
    return left.symbols <= {"/", "+", "-"} and any("day" in a.label.units for a in link.amounts)


def _is_claimed_conversion(link: Link, reading: Reading, context: Context) -> bool:
    result = link.right.amounts[-1]
    value, stated = reading.value, reading.stated
    if result.label.percent:
        return distance(value, stated) < 1.2 or is_misplaced_point(value, stated)
    described = idioms.is_described(link)
    gap = distance(value, stated)
    plain = not described and not link.worded and (link.follows_link or context.opens_clause())
    if plain and gap < 100:
        return True
    if link.worded and context.follows_preposition():
        return False
    mix_up = any(abs(gap / factor - 1) < 0.005 for factor in _UNIT_MIX_UPS)
    return gap < (1.25 if described else 2) or mix_up or is_misplaced_point(value, stated)
