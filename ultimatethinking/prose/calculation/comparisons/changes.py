"""Checks a before and an after against what is claimed for them: "80 → 40 ms, 2x faster"."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

from ultimatethinking.prose.calculation.comparisons.bases import pairs_with_a_third_figure
from ultimatethinking.prose.calculation.comparisons.claims import (
    FALL,
    RISE,
    SAVING,
    Claim,
    claim_between,
    claims_for,
)
from ultimatethinking.prose.calculation.comparisons.pairs import Pair, find_pairs
from ultimatethinking.prose.calculation.comparisons.quantities import Form, Quantity, Wrong, quote
from ultimatethinking.prose.calculation.comparisons.rounding import bounds, fits, written
from ultimatethinking.prose.surroundings import regex

# A claim may belong to any pair within this many quantities of it.
_NEIGHBOURS = 5


def wrong_changes(text: str, quantities: list[Quantity]) -> Iterator[Wrong]:
    pairs = find_pairs(quantities)
    for index, pair in pairs.items():
        for claim in claims_for(pair, index, quantities):
            around = range(index - _NEIGHBOURS, index + _NEIGHBOURS + 1)
            rivals = [pairs[other] for other in around if other != index and other in pairs]
            on_its_line = (rival for rival in rivals if _share_a_line(text, rival, claim))
            thirds = pairs_with_a_third_figure(index, around, pairs, quantities)
            if not any(_agrees(claim, other) for other in chain([pair], on_its_line, thirds)):
                span = sorted((pair.first, pair.second, claim.quantity), key=lambda q: q.start)
                yield Wrong(span[0], span[-1], _message(text, pair, claim))
            elif claim.quantity.start < pair.first.start and _agrees(claim, pair):
                break  # The pair is accounted for, so a later figure may be its effect.
    yield from _wrong_claims_between(text, quantities, pairs)


def _wrong_claims_between(
    text: str, quantities: list[Quantity], pairs: dict[int, Pair]
) -> Iterator[Wrong]:
    for index in range(len(quantities) - 2):
        is_paired = index - 1 in pairs or index + 2 in pairs
        if is_paired or not (found := claim_between(*quantities[index : index + 3])):
            continue
        pair, claim = found
        # In "it saves 40 ms, a 33% cut from 120 ms" the first value is the change itself.
        share = 100 * float(pair.first.value * pair.factors[0] / pair.second.value)
        if not _agrees(claim, pair) and not fits(claim.quantity, share, share):
            yield Wrong(pair.first, pair.second, _message(text, pair, claim))


def _share_a_line(text: str, pair: Pair, claim: Claim) -> bool:
    start, end = sorted((pair.first.start, claim.quantity.start))
    return text.find("\n", start, end) < 0 and text.find(". ", start, end) < 0


def _agrees(claim: Claim, pair: Pair) -> bool:
    """Whether some ordinary reading fits, for any values that the two were rounded from."""
    quantity = claim.quantity
    for factor in pair.factors:
        firsts = [value * float(factor) for value in bounds(pair.first, quantity)]
        corners = [
            _readings(claim, pair, a, b) for a in firsts for b in bounds(pair.second, quantity)
        ]
        for way in corners[0]:
            values = [corner[way] for corner in corners if way in corner]
            # Rounding may hide which of two close values is the larger, and so a change of zero.
            low = 0.0 if min(values) < 0 < max(values) else min(map(abs, values))
            if fits(quantity, low, max(map(abs, values)), may_truncate=way != "times more"):
                return True
    return False


def _readings(claim: Claim, pair: Pair, first: float, second: float) -> dict[str, float]:
    """Each figure that the claim may be giving, by name. Signs are left to the words."""
    form = claim.quantity.form
    old, new = (second, first) if pair.order < 0 else (first, second)
    if form in (Form.POINTS, Form.BASIS_POINTS):
        return {"points": (new - old) * (100 if form is Form.BASIS_POINTS else 1)}
    values = {"": (old, new)}
    if pair.is_percent and max(old, new) < 100:
        # From 90% to 95% right, the errors halve.
        values["of the rest"] = (100 - old, 100 - new)
    if "length" in pair.kinds or pair.second.noun in ("px", "pixels"):
        values["in area"] = (old**2, new**2)
    if pair.is_loose and old != new:
        # The smaller may be a part of the larger, to be cut out or added on.
        values["without the part"] = (max(old, new), abs(old - new))
        values["with the part"] = (max(old, new), old + new)
    readings: dict[str, float] = {}
    for name, (before, after) in values.items():
        if form is not Form.PERCENT:
            readings |= {f"growth {name}": after / before, f"speed-up {name}": before / after}
            continue
        readings[f"change {name}"] = 100 * (after - before) / before
        if "ratio" in claim.words:
            readings[f"ratio {name}"] = 100 * after / before
        if not _names_its_base(claim, pair):
            readings[f"change of rate {name}"] = 100 * (before - after) / after
    if form is Form.PERCENT and pair.is_percent:
        readings["points"] = new - old
    elif form is Form.PERCENT and not claim.quantity.sign and not _names_its_base(claim, pair):
        readings["as much"] = 100 * max(old / new, new / old)  # "200% faster" for twice as fast
    elif form is not Form.PERCENT and claim.words:
        readings["times more"] = max(old / new, new / old) - 1
    return readings


def _names_its_base(claim: Claim, pair: Pair) -> bool:
    """If the value fell, a "reduction" or a "-25%" can only be a share of the earlier value."""
    growth = pair.growth
    if not claim.words:
        return bool(growth) and claim.quantity.sign == ("+" if growth > 0 else "-")
    return bool(growth) and claim.words <= (RISE if growth > 0 else FALL | SAVING)


def _message(text: str, pair: Pair, claim: Claim) -> str:
    quantity = claim.quantity
    first, second = float(pair.first.value * pair.factors[0]), float(pair.second.value)
    old, new = (second, first) if pair.order < 0 else (first, second)
    if quantity.form is Form.PERCENT:
        if not pair.order:
            old, new = max(old, new), min(old, new)
        direction = "difference" if not pair.order else "rise" if new > old else "fall"
        right = f"a {direction} of {written(100 * abs(new - old) / old)}%"
    elif quantity.form is Form.POINTS:
        right = f"{written(abs(new - old))} points"
    elif quantity.form is Form.BASIS_POINTS:
        right = f"{written(100 * abs(new - old))} basis points"
    else:
        ratio = max(old / new, new / old)
        right = f"{written(ratio if quantity.value >= 1 else 1 / ratio)}x"
    values = quote(text, pair.first, pair.second)
    if regex(r"[,.;:\d\n]| (?:and|but|while|is) ").search(text, pair.first.end, pair.second.start):
        values = " against ".join(quote(text, value, value) for value in (pair.first, pair.second))
    stated = quote(text, quantity, quantity)
    return f"{values} is {right}, not {stated}."
