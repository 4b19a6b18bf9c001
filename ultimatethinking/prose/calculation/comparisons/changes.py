"""Checks a before and an after against what is claimed for them: "80 → 40 ms, 2x faster"."""

from __future__ import annotations

from collections.abc import Iterator

from ultimatethinking.prose.calculation.comparisons.claims import FALL, RISE, Claim, claims_for
from ultimatethinking.prose.calculation.comparisons.pairs import Pair, find_pairs
from ultimatethinking.prose.calculation.comparisons.quantities import Form, Quantity, Wrong, quote
from ultimatethinking.prose.calculation.comparisons.rounding import bounds, fits, written

# A claim may belong to any pair within this many quantities of it.
_NEIGHBOURS = 5


def wrong_changes(text: str, quantities: list[Quantity]) -> Iterator[Wrong]:
    pairs = find_pairs(quantities)
    for index, pair in pairs.items():
        for claim in claims_for(pair, index, quantities):
            around = range(index - _NEIGHBOURS, index + _NEIGHBOURS + 1)
            rivals = [pairs[other] for other in around if other != index and other in pairs]
            on_its_line = (rival for rival in rivals if _share_a_line(text, rival, claim))
            if not any(_agrees(claim, candidate) for candidate in (pair, *on_its_line)):
                span = sorted((pair.first, pair.second, claim.quantity), key=lambda q: q.start)
                yield Wrong(span[0], span[-1], _message(text, pair, claim))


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
    readings: dict[str, float] = {}
    for name, (before, after) in values.items():
        if form is not Form.PERCENT:
            readings |= {f"growth {name}": after / before, f"speed-up {name}": before / after}
            continue
        readings[f"change {name}"] = 100 * (after - before) / before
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
    growth = (pair.second.value - pair.first.value * pair.factors[0]) * pair.order
    if not claim.words:
        return bool(growth) and claim.quantity.sign == ("+" if growth > 0 else "-")
    return bool(growth) and claim.words <= (RISE if growth > 0 else FALL)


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
    stated = quote(text, quantity, quantity)
    return f"{quote(text, pair.first, pair.second)} is {right}, not {stated}."
