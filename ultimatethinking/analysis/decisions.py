"""A weighted-sum decision and its sensitivity, in exact arithmetic so that a tie is a tie.

Scores are whole numbers over shared denominators. `Fraction` reduces after every step, which takes
seconds on a large matrix of floats, so it is used only for the few figures that are shown.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from operator import ge, mul

from ultimatethinking.ledger.model import Json

BEST_SCORE = 10
_DECIMALS = 6
_FLOAT_DIGITS = 15
_THRESHOLD_DIGITS = 3
# The criteria share this many bits of exactness. No matrix has over 100, so each gets at least 128.
_EXACT_BITS = 12_800
_LARGEST_WEIGHT = 10**18  # that an argument can have
_LARGEST_SHOWN = 10**300  # A dominated option can lie further below 0 than a float reaches.


@dataclass(frozen=True)
class Criterion:
    name: str
    weight: float
    kind: str


@dataclass(frozen=True)
class Option:
    name: str
    scores: Sequence[float]  # in the order of the criteria


def exact(number: float) -> Fraction:
    """The decimal that the caller wrote, so that 0.1 + 0.2 equals 0.3."""
    return Fraction(str(number))


def plain(number: Fraction | float) -> int | float:
    """Without the `.0` of a whole number, which costs tokens."""
    return int(number) if number == int(number) and abs(int(number)) < 2**53 else float(number)


@dataclass(frozen=True)
class _Column:
    """One criterion's scaled scores: that of option `i` is `points[i] / denominator`."""

    points: list[int]
    denominator: int

    def within(self, bits: int) -> "_Column":
        """Rounded down to that many binary places, if it needs more.

        The criteria's denominators multiply. A hundred that each span 300 orders of magnitude would
        give numbers of 30,000 digits, and take seconds.
        """
        if self.denominator.bit_length() <= bits:
            return self
        return _Column([(point << bits) // self.denominator for point in self.points], 1 << bits)


@dataclass(frozen=True)
class _Flip:
    criterion: str
    weight: float  # at which the lead changes
    threshold: float  # the same in few digits, and still a weight past which `winner` leads
    winner: str | None

    def as_reply(self) -> Json:
        return {"criterion": self.criterion, "weight": self.weight, "winner": self.winner}


class Decision:
    """The ranking of some options. An option is known by its position among those given."""

    def __init__(self, criteria: Sequence[Criterion], options: Sequence[Option]) -> None:
        self._criteria, self._options = criteria, options
        self._weights = [exact(criterion.weight) for criterion in criteria]
        self._dominated = _dominated(criteria, options)
        self._contenders = [i for i in range(len(options)) if i not in self._dominated]
        self._columns = [
            _scaled(
                criterion.kind, [option.scores[index] for option in options], self._contenders
            ).within(_EXACT_BITS // len(criteria))
            for index, criterion in enumerate(criteria)
        ]
        # The weighted sum of option `i` is `self._sums[i] / self._denominator`.
        self._sums, self._denominator = _weighted_sums(self._weights, self._columns)
        self._ranked = self._rank()
        best = self._sums[self._ranked[0]]
        is_tie = sum(self._sums[option] == best for option in self._contenders) > 1
        self._winner = None if is_tie else self._ranked[0]
        self._flips = list(self._find_flips())

    def as_reply(self) -> Json:
        names = [option.name for option in self._options]
        first, *rest = self._ranked
        margin = self._mean(self._sums[first] - self._sums[rest[0]]) if rest else None
        return {
            "ranking": [
                {"name": names[option], "score": score}
                for option, score in zip(self._ranked, self._shown_scores(), strict=True)
            ],
            "winner": None if self._winner is None else names[self._winner],
            # In significant digits, so that a narrow win does not read as a tie.
            "margin": None if margin is None else plain(float(f"{float(margin):.7g}")),
            "dominated": [names[option] for option in sorted(self._dominated)],
            "flips": [flip.as_reply() for flip in self._flips],
        }

    def workings(self) -> Json:
        """What the record keeps beside the reply, so that a person can follow the result."""
        scaled = [
            [_rounded(Fraction(c.points[option], c.denominator), _DECIMALS) for c in self._columns]
            for option in range(len(self._options))
        ]
        return {"scaled": scaled, "thresholds": [flip.threshold for flip in self._flips]}

    def _rank(self) -> list[int]:
        # An option that is worse only where the weight is 0 has its dominator's sum. Its sum with
        # equal weights is lower, so that breaks the tie.
        unweighted, _ = _weighted_sums([Fraction(1)] * len(self._columns), self._columns)

        def place(option: int) -> tuple[int, bool, int]:
            is_dominated = option in self._dominated
            return -self._sums[option], is_dominated, -unweighted[option] if is_dominated else 0

        return sorted(range(len(self._options)), key=place)

    def _mean(self, weighted_sum: int) -> Fraction:
        mean = Fraction(weighted_sum, self._denominator) / sum(self._weights)
        return max(Fraction(-_LARGEST_SHOWN), min(mean, Fraction(_LARGEST_SHOWN)))

    def _shown_scores(self) -> list[float]:
        """In rank order, with as many decimals as keep a dominated option below its betters."""
        means = [self._mean(self._sums[option]) for option in self._ranked]
        for decimals in range(_DECIMALS, _FLOAT_DIGITS + 1):
            shown = [_rounded(mean, decimals) for mean in means]
            best_shown_as = dict(zip(reversed(shown), reversed(means), strict=True))
            if not any(
                option in self._dominated and mean < best_shown_as[figure]
                for option, mean, figure in zip(self._ranked, means, shown, strict=True)
            ):
                break
        return shown

    def _find_flips(self) -> Iterator[_Flip]:
        if self._winner is None:
            return
        for index, weight in enumerate(self._weights):
            crossings = [
                (abs(at - weight), at, direction)
                for direction in (-1, 1)
                if (at := self._crossing(self._winner, index, direction)) is not None
            ]
            for _, at, direction in sorted(crossings):
                leaders = self._leaders_past(index, at, direction)
                yield _Flip(
                    self._criteria[index].name,
                    _float_past(at, direction),
                    self._threshold(index, at, direction, leaders),
                    self._options[leaders[0]].name if len(leaders) == 1 else None,
                )

    def _crossing(self, winner: int, index: int, direction: int) -> Fraction | None:
        """Where a rival first draws level, as one weight moves up (1) or down (-1).

        Each sum is a straight line in that weight, so a rival needs its deficit ÷ its gain.
        """
        column = self._columns[index]
        least_deficit, its_gain = 1, 0  # as a ratio, infinity
        for rival in self._contenders:
            gain = direction * (column.points[rival] - column.points[winner])
            deficit = self._sums[winner] - self._sums[rival]
            if gain > 0 and deficit * its_gain < least_deficit * gain:
                least_deficit, its_gain = deficit, gain
        if not its_gain:
            return None
        distance = Fraction(least_deficit * column.denominator, its_gain * self._denominator)
        at = self._weights[index] + direction * distance
        # At 0 they only draw level, since no weight lies past it.
        return at if 0 < at < _LARGEST_WEIGHT else None

    def _leaders_past(self, index: int, weight: Fraction, direction: int) -> list[int]:
        """The options that lead just past this weight of one criterion."""
        column = self._columns[index]
        shift = (weight - self._weights[index]) * self._denominator / column.denominator
        standings = {
            option: (
                self._sums[option] * shift.denominator + shift.numerator * column.points[option],
                direction * column.points[option],
            )
            for option in self._contenders
        }
        best = max(standings.values())
        return [option for option, standing in standings.items() if standing == best]

    def _threshold(self, index: int, at: Fraction, direction: int, leaders: list[int]) -> float:
        """Rounded away from the present weight, but not so far that yet another option leads."""
        rounding = ROUND_CEILING if direction > 0 else ROUND_FLOOR
        for digits in range(_THRESHOLD_DIGITS, _FLOAT_DIGITS + 1):
            short = Fraction(Context(digits, rounding).divide(at.numerator, at.denominator))
            if self._leaders_past(index, short, direction) == leaders:
                return plain(short)
        return _float_past(at, direction)


def _dominated(criteria: Sequence[Criterion], options: Sequence[Option]) -> set[int]:
    signs = [-1 if criterion.kind == "cost" else 1 for criterion in criteria]
    rows = [list(map(mul, signs, option.scores)) for option in options]
    return {
        option
        for option, row in enumerate(rows)
        if any(other != row and all(map(ge, other, row)) for other in rows)
    }


def _scaled(kind: str, scores: list[float], contenders: list[int]) -> _Column:
    """The contenders alone set the scale, so that a dominated option cannot reorder the rest."""
    ratios = [Decimal(str(score)).as_integer_ratio() for score in scores]
    unit = math.lcm(*(denominator for _, denominator in ratios))
    values = [numerator * (unit // denominator) for numerator, denominator in ratios]
    if kind == "rating":
        return _Column(values, unit)
    merits = [-value for value in values] if kind == "cost" else values
    best, worst = max(merits[i] for i in contenders), min(merits[i] for i in contenders)
    # Contenders that are all equal give no range, yet a worse value must still score less.
    span = (best - worst) or abs(best) or unit
    return _Column([BEST_SCORE * (span - (best - merit)) for merit in merits], span)


def _weighted_sums(weights: list[Fraction], columns: list[_Column]) -> tuple[list[int], int]:
    """Each option's sum as a numerator, and the denominator that they share."""
    shares = [weight / column.denominator for weight, column in zip(weights, columns, strict=True)]
    denominator = math.lcm(*(share.denominator for share in shares))
    factors = [share.numerator * (denominator // share.denominator) for share in shares]
    rows = zip(*(column.points for column in columns), strict=True)
    return [sum(map(mul, factors, row)) for row in rows], denominator


def _rounded(score: Fraction, decimals: int) -> float:
    return plain(round(max(score, Fraction(-_LARGEST_SHOWN)), decimals))


def _float_past(weight: Fraction, direction: int) -> float:
    """The nearest float that does not stop short of the weight."""
    nearest = float(weight)
    stops_short = direction * (exact(nearest) - weight) < 0
    return plain(math.nextafter(nearest, direction * math.inf) if stops_short else nearest)
