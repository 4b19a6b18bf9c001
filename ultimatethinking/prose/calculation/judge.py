"""Decides whether a link that is not plainly right is wrong."""

from __future__ import annotations

from fractions import Fraction

from ultimatethinking.prose.calculation import idioms
from ultimatethinking.prose.calculation.budget import Budget
from ultimatethinking.prose.calculation.claims import is_claimed, is_conversion
from ultimatethinking.prose.calculation.context import Context
from ultimatethinking.prose.calculation.dimensions import impossible_dimension
from ultimatethinking.prose.calculation.messages import quote, wrong_value
from ultimatethinking.prose.calculation.reader import Link, Side
from ultimatethinking.prose.calculation.readings import USUAL, Reading, partial_links, readings
from ultimatethinking.prose.calculation.tokens import NEGATE, OF, Operator
from ultimatethinking.prose.calculation.tolerance import (
    agrees,
    distance,
    looks_like_slip,
)
from ultimatethinking.prose.calculation.vocabulary import KINDS

Fault = tuple[str, str]

_CONTEXT_COST = 30


def judge(text: str, link: Link, budget: Budget) -> Fault | None:
    if idioms.is_no_calculation(link):
        return None
    budget.spend(_CONTEXT_COST)
    context = Context(text, link)
    if context.is_fragment() or context.is_code() or context.has_other_arithmetic():
        return None
    if context.gives_shape():
        return None
    if complaint := impossible_dimension(link):
        disowned = link.worded or context.is_disowned(0)
        return None if disowned else ("units", f"{quote(text, link.left)} {complaint}.")
    if link.left.is_figure and not link.right.is_figure:
        return _judge_reversed(text, link, context, budget)
    if link.left.is_figure and not is_conversion(link, context):
        return None
    candidates = [link, *partial_links(link)]
    failures = []
    for candidate in [*candidates, *_without_leading_dash(link, context)]:
        nearest = _nearest_failure(candidate, context, budget)
        if nearest is None or idioms.is_shorthand(candidate, nearest):
            return None
        if candidate in candidates:
            failures.append((candidate, nearest))
    link, reading = failures[0]
    if not looks_like_slip(reading.value, reading.stated):
        # A running total that starts from a wrong figure: 5 + 3 = 9 * 2.
        slips = (f for f in failures if looks_like_slip(f[1].value, f[1].stated))
        link, reading = next(slips, failures[0])
    if not is_claimed(link, reading, context) or context.is_disowned(reading.value):
        return None
    return wrong_value(text, link, reading)


def _judge_reversed(text: str, link: Link, context: Context, budget: Budget) -> Fault | None:
    """`1024 = 2^11`. Far more often the figure names a case: "option 2 = 3 × 4"."""
    figure = link.left.amounts[0]
    if link.follows_link or not context.opens_clause() or figure.label.nouns:
        return None
    if link.worded and OF not in link.right.symbols:
        return None
    if any(amount.numeral.value == figure.numeral.value for amount in link.right.amounts):
        return None
    turned = link._replace(left=link.right, right=link.left)
    if figure.label.units or idioms.is_no_calculation(turned):
        return None
    reading = _nearest_failure(turned, context, budget)
    if reading is None or distance(reading.value, reading.stated) > 2:
        return None
    if idioms.is_shorthand(turned, reading) or context.is_disowned(reading.value):
        return None
    if OF in link.right.symbols and distance(reading.value, reading.stated) < 1.05:
        return None  # The percentage is the rounded figure: "493 is 26% of 1870".
    return wrong_value(text, turned, reading)


def _without_leading_dash(link: Link, context: Context) -> list[Link]:
    """The link read with its first dash as punctuation: "Step 1 - 3 × 4 = 12"."""
    tokens = link.left.tokens
    if link.left.is_figure:
        return []
    if (
        isinstance(tokens[0], Operator)
        and tokens[0].symbol == NEGATE
        and not context.before.strip()
    ):
        return [link._replace(left=Side.of(tokens[1:]))]
    first, dash = link.left.amounts[0], tokens[1]
    named = first.label.nouns or link.follows_link or not context.opens_clause()
    separators = ("-", "/") if link.follows_link else ("-",)
    if tokens[0] is first and isinstance(dash, Operator) and dash.symbol in separators and named:
        rest = Side.of(tokens[2:])
        return [] if rest.is_figure else [link._replace(left=rest)]
    return []


def _nearest_failure(link: Link, context: Context, budget: Budget) -> Reading | None:
    """None if some reading makes the link right. Otherwise the one to take the right value from."""
    hedged = context.is_hedged()
    earlier = [] if link.follows_link else context.earlier_numbers()
    adds = context.follows_adding_verb()
    # The first failure without conversion and the first with, or one for each sense of "m".
    failures: dict[object, Reading] = {}
    for reading in readings(link, budget.spend):
        value, stated, step, error, scaling, style = reading
        if scaling.is_unusual and distance(value, stated) > 1.05:
            # Else 4 × 500 MB = 3 GB would pass, as 2.1 rounded up.
            step = Fraction(step, 2)
        if agrees(value, stated, step, error, hedged=hedged) and (
            not scaling.guessed or _is_fair_guess(reading, next(iter(failures.values()), None))
        ):
            return None
        if scaling.guessed:
            continue
        if style != USUAL:
            # 120 × 3.5 = 556 million: the right value is 420 million.
            if (style.multiplier_implied or style.percent_as_points) and distance(
                value, stated
            ) < 3:
                failures[style] = reading
            continue
        for other in idioms.other_values(link, reading, earlier, adds=adds):
            if distance(other, stated) < 1.15 and agrees(other, stated, step, 0.0, hedged=hedged):
                return None
        kinds = tuple(KINDS[m.units[0][0]] if m.units else None for m in scaling.sense.values())
        failures.setdefault((tuple(scaling.bases), kinds), reading)
    return min(failures.values(), key=lambda r: distance(r.value, r.stated), default=None)


def _is_fair_guess(reading: Reading, usual: Reading | None) -> bool:
    """A unit left unsaid explains a large gap, never a small one: 8 + 4 is not 8 miles, in km."""
    if usual and distance(usual.value, usual.stated) < 2.5:
        return False
    return distance(reading.value, reading.stated) < 1.6
