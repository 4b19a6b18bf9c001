"""Whether a claim is measured from the pair's own earlier value, or from some third figure."""

from __future__ import annotations

from collections.abc import Iterator

from ultimatethinking.prose.calculation.comparisons.pairs import Pair, pair_around
from ultimatethinking.prose.calculation.comparisons.quantities import Quantity
from ultimatethinking.prose.surroundings import regex

_NAMES_A_BASE = (
    r"(?:,| now| as| \()? ?(?:than|over|vs\.?|versus|from|against|since"
    r"|(?:compared|relative|with respect) (?:to|with)) (?:the )?(?P<base>it was|[a-z]+)\b"
)
# "Than before the rewrite" and "than it was at first" may reach further back than the pair does.
_JUST_BEFORE = r"(?:before|it was(?: before)?) ?(?:$|[).,;:!(—\n|]|(?:and|but|so|because)\b)"
# The claim runs on into a figure, with no mark to close it: "3x the 20 ms budget".
_RUNS_INTO_A_FIGURE = r" (?:from )?"


def names_another_base(rest: str, pair: Pair) -> bool:
    """Whether the words after a claim set it against something other than the pair.

    "Than before" means the pair. "Than the original" does only if one of its values is so labelled.
    """
    if regex(_RUNS_INTO_A_FIGURE).fullmatch(rest):
        return True
    named = regex(_NAMES_A_BASE).match(rest)
    if not named or regex(_JUST_BEFORE).match(rest, named.start("base")):
        return False
    return not any(named["base"] in _labels(value) for value in (pair.first, pair.second))


def _labels(value: Quantity) -> list[str]:
    """The words that name it: "the old one took 8 s", "8 s (baseline)"."""
    if value.before.endswith("from "):
        return []  # The words before "from" name what changed, and not its earlier state.
    lead = regex(r"(?:\b[a-z]+:? ){0,4}$").search(value.before)
    tag = regex(r" \(([a-z ]+)\)| ([a-z]+)").match(value.after)
    return regex("[a-z]+").findall(
        f"{lead[0] if lead else ''} {value.noun} {tag[0] if tag else ''}"
    )


def pairs_with_a_third_figure(
    index: int, around: range, pairs: dict[int, Pair], quantities: list[Quantity]
) -> Iterator[Pair]:
    """The later value of the pair at `index`, against each like measure in the positions around.

    After "the original took 100 ms", the 5x of "50 → 20 ms, 5x faster" is the gain so far. A value
    of another pair counts only if that pair leads up to this one.
    """
    pair = pairs[index]
    later = pair.second if pair.order > 0 else pair.first
    for position in range(max(around.start, 0), min(around.stop, len(quantities))):
        third, other = quantities[position], pairs.get(position)
        if position - 1 in pairs or (other and other.second.value != pair.first.value):
            continue
        is_measure = bool(later.sizes and (third.sizes or other))
        if is_measure and position != index and (found := pair_around(later, third)):
            yield found
