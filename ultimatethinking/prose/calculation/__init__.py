"""Finds the wrong calculations in a text, for the `arithmetic` and `units` checks.

`markup` makes the text plain, `reader` finds its equations (two sides and a sign), and `scan` lets
those pass that are plainly right. For the rest, `judge` tries every ordinary reading (`readings`,
`scalings`), asks the tables in `rules/` for a reason to say nothing, and has `messages` word what
is left. `comparisons/` checks the sentences that compare figures and have no equation.

This module and `signs` are the cheap gate. The others load with the first text that needs them.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from itertools import islice

from ultimatethinking.prose.calculation.signs import may_compare, relation_positions

__all__ = ["MAX_FAULTS", "faults_in", "has_calculation", "messages_for"]

MAX_FAULTS = 10


def messages_for(code: str, passages: Iterable[str]) -> list[str]:
    """What the check with this code has to say, with a repeated slip reported once."""
    found = [message for text in passages for kind, message in faults_in(text) if kind == code]
    return list(dict.fromkeys(found)) if found else found


# Both checks ask about the same passages, one straight after the other.
@lru_cache(maxsize=32)
def faults_in(text: str) -> tuple[tuple[str, str], ...]:
    """The check's code and the message for each wrong equation, then each wrong comparison."""
    faults: tuple[tuple[str, str], ...] = ()
    if relation_positions(text):
        from ultimatethinking.prose.calculation.scan import scan

        faults = scan(text)
    if may_compare(text):
        from ultimatethinking.prose.calculation.comparisons import compare

        faults += tuple(islice(compare(text), MAX_FAULTS - len(faults)))
    return faults


def has_calculation(text: str) -> bool:
    """Whether the text writes out a sum or a conversion with its result, right or wrong."""
    if not relation_positions(text):
        return False
    from ultimatethinking.prose.calculation.judge import finds_calculation

    return finds_calculation(text)
