"""Finds the wrong calculations in a text, for the `arithmetic` and `units` checks.

`markup` makes the text plain, `reader` finds its equations (two sides and a sign), and `scan` lets
those pass that are plainly right. For the rest, `judge` tries every ordinary reading (`readings`,
`scalings`), asks the tables in `rules/` for a reason to say nothing, and has `messages` word what
is left.

This module and `signs` are the cheap gate. The others load with the first text that needs them.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from ultimatethinking.prose.calculation.signs import relation_positions

__all__ = ["faults_in", "has_calculation", "messages_for"]


def messages_for(code: str, passages: Iterable[str]) -> list[str]:
    """What the check with this code has to say, with a repeated slip reported once."""
    found = [message for text in passages for kind, message in faults_in(text) if kind == code]
    return list(dict.fromkeys(found)) if found else found


# Both checks ask about the same passages, one straight after the other.
@lru_cache(maxsize=32)
def faults_in(text: str) -> tuple[tuple[str, str], ...]:
    """The check's code and the message for each wrong calculation, in the order written."""
    if not relation_positions(text):
        return ()
    from ultimatethinking.prose.calculation.scan import scan

    return scan(text)


def has_calculation(text: str) -> bool:
    """Whether the text writes out a sum or a conversion with its result, right or wrong."""
    if not relation_positions(text):
        return False
    from ultimatethinking.prose.calculation.judge import finds_calculation

    return finds_calculation(text)
