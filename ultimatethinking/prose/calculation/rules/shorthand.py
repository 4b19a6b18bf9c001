"""Rules for a gap of just the size that a known shorthand leaves."""

from __future__ import annotations

from fractions import Fraction

from ultimatethinking.prose.calculation.evaluate import QUOTIENTS
from ultimatethinking.prose.calculation.rules.table import Mismatch, Table, things_counted
from ultimatethinking.prose.calculation.tolerance import distance, is_misplaced_point
from ultimatethinking.prose.calculation.vocabulary import CALENDAR_UNITS, KINDS

SHORTHAND: Table[Mismatch, object] = Table()
rule = SHORTHAND.rule

# How many times off a simpler fraction may be, and still stand for an awkward one.
_HANDY_FRACTION = 1.02
# A quotient above this many percent is more likely a count than a share.
_LARGEST_SHARE = 500
_HIGH_AVAILABILITY = 90
_INTEGER_RANGES = (2**8, 2**16, 2**32, 2**64)
# A stated figure that is this many times off is a slip of the point, and no rate of the writer's.
_SLIPS_OF_THE_POINT = (1, 10, 100)
# A working week or month is shorter than the calendar's by at least this many times.
_WORKING_DAYS_SHORTFALL = 1.03
# A working day has between two thirds and a quarter of its 24 hours.
_WORKING_HOURS_SHORTFALL = (1.5, 4)


def _gives_figure(m: Mismatch) -> bool:
    """Whether a calculation on the left has one figure as its result."""
    return m.right.is_figure and not m.left.is_figure


@rule("45/61 = 3/4")
def handy_fraction(m: Mismatch) -> bool:
    return m.right.symbols == {"/"} and m.times_off < _HANDY_FRACTION


@rule("2^100 ≈ 10^30")
def order_of_magnitude(m: Mismatch) -> bool:
    is_power_of_ten = m.right.symbols == {"^"} and m.result.value == 10
    return m.equation.hedged and is_power_of_ten and m.times_off < 10


@rule("12 × 20 = 80%")
def share_of_an_unnamed_whole(m: Mismatch) -> bool:
    if not _gives_figure(m) or not m.result.label.percent:
        return False
    if any(amount.label.percent for amount in m.operands):
        return False
    if m.reading.style.percent_as_points:
        return not any(amount.value == 100 for amount in m.operands)
    return m.value >= _LARGEST_SHARE if m.symbols & QUOTIENTS else m.value > 100


@rule("99.9% + 99.9% = 99.9999% with failover")
def availabilities_combined(m: Mismatch) -> bool:
    return m.symbols == {"+"} and all(
        amount.label.percent and _HIGH_AVAILABILITY < amount.numeral.value <= 100
        for amount in m.equation.amounts
    )


@rule("2147483647 + 1 = -2147483648")
def integer_wraps_at_its_limit(m: Mismatch) -> bool:
    """An operand that is the last value of an integer type shows that the type is the subject."""
    if not m.is_pure or m.result.label.nouns:
        return False
    operands = {amount.value for amount in m.operands}
    return any(
        abs(m.value - m.stated) == size and operands & {0, size - 1, size // 2 - 1, size // 2}
        for size in _INTEGER_RANGES
    )


@rule("Keep the two digits at the end. 76 × 76 = 76")
def only_the_last_digits(m: Mismatch) -> bool:
    is_tail = m.value.denominator == 1 and str(m.value).endswith(str(m.stated))
    return is_tail and m.around.mentions(r"\b(?:carr(?:y|ies|ied)|digits?|ends? (?:in|with))\b")


@rule("2 × 4 cores = 16 threads")
def result_counts_another_thing(m: Mismatch) -> bool:
    """A whole number of the new thing goes to each of the old."""
    last, result = m.operands[-1], m.result
    if not _gives_figure(m) or not m.times_off.is_integer() or m.times_off in _SLIPS_OF_THE_POINT:
        return False
    if any(amount.label.rate for amount in m.operands) and not result.currency:
        return False
    if not things_counted(last) or not (things_counted(result) or result.label.units):
        return False
    if result.label.units and any(amount.label.units for amount in m.operands):
        return False
    return not any(things_counted(amount) & things_counted(result) for amount in m.operands)


@rule("1 week = 4 days")
def working_time(m: Mismatch) -> bool:
    """A calendar unit is given fewer parts than it has."""
    source, result = m.operands[0], m.result
    changed = source.label.units ^ result.label.units
    if not m.is_conversion or not changed & CALENDAR_UNITS:
        return False
    if any(KINDS[name][0] != "time" for name in changed):
        return False
    if is_misplaced_point(m.value, m.stated) and not m.is_described:
        return False
    unconverted = Fraction(source.value, result.label.scale)
    if not min(unconverted, m.value) <= m.stated <= max(unconverted, m.value):
        return False
    if changed <= CALENDAR_UNITS:
        in_half_days = (distance(unconverted, m.stated) * 2).is_integer()
        return m.times_off > _WORKING_DAYS_SHORTFALL and in_half_days
    least, most = _WORKING_HOURS_SHORTFALL
    # "1 day = 3600 s" confuses a day with an hour. Nobody counts a short shift in seconds.
    return m.times_off >= least and (
        "second" not in changed or m.times_off <= most or m.is_described
    )
