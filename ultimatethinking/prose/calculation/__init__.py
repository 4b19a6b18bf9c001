"""Finds the wrong calculations in a text, for the `arithmetic` and `units` checks.

`markup` makes the text plain, `reader` finds its links (two sides and a sign), and `scan` lets
those pass that are plainly right. `judge` tries every ordinary reading of the rest (`readings`,
`scalings`, `idioms`), weighs the words around them (`context`, `claims`), and has `messages`
word what is left.

This module is the cheap gate. The others load with the first text that may hold a calculation,
and pint with the first that needs the size of a unit.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from ultimatethinking.prose.calculation.signs import relation_positions

__all__ = ["faults_in", "messages_for"]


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
