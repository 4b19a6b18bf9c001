"""Whether a stated ratio or percentage is a fair way to write one that was worked out."""

from __future__ import annotations

from decimal import Decimal

from ultimatethinking.prose.calculation.comparisons.quantities import Quantity

# Each is a share of the true value.
_HEDGED = 0.1
_ROUND_FIGURE = 0.2
_HEDGED_ROUND_FIGURE = 1 / 3
_FLOAT_NOISE = 1e-9


def fits(claim: Quantity, low: float, high: float, *, may_truncate: bool = True) -> bool:
    """Whether the claim is a rounded form of some value from `low` to `high`."""
    stated, step = float(claim.value), float(claim.step)
    nearest = min(max(stated, low), high)
    gap = abs(stated - nearest)
    if gap <= step / 2 + _FLOAT_NOISE or (may_truncate and 0 < nearest - stated < step):
        return True
    if claim.hedged and gap <= nearest * _HEDGED:
        return True
    # "50%" and "10x" may be rounded to their ten, and "35%" to its five.
    digits = round(stated / step)
    coarse = next((size for size in (100, 10, 5) if digits % size == 0), 1) if step >= 1 else 1
    slack = _HEDGED_ROUND_FIGURE if claim.hedged else _ROUND_FIGURE
    return gap <= coarse * step / 2 and gap <= nearest * slack


def bounds(quantity: Quantity, claim: Quantity) -> tuple[float, float]:
    """The values that a measured figure may have been rounded from.

    "12 s → 3 s, 3.7x" was plainly worked out before the times were rounded. A claim of one digit
    shows no such thing, so whole figures are then taken as they stand. So is any count.
    """
    value = float(quantity.value)
    is_exact = quantity.step == 1 and (quantity.noun or _has_one_digit(claim))
    half = 0.0 if is_exact else float(quantity.step) / 2
    if quantity.hedged:
        half = max(half, value * _HEDGED / 2)
    return value - half, value + half


def _has_one_digit(claim: Quantity) -> bool:
    return claim.step >= 1 and len(str(claim.value).rstrip("0")) == 1


def written(value: float) -> str:
    """To three significant digits, or to the unit if it is larger."""
    rounded = Decimal(f"{value:.3g}") if value < 1000 else Decimal(round(value))
    is_exact = abs(float(rounded) - value) < _FLOAT_NOISE
    return f"{'' if is_exact else 'about '}{rounded:f}"
