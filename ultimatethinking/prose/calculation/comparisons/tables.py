"""Rewrites each row of a table of results as the sentence that it stands for."""

from __future__ import annotations

import re

from ultimatethinking.prose.surroundings import regex

_TABLE = r"(?m)^[ ]*(\|.*)\n[ ]*\|[-:| ]+((?:\n[ ]*\|.*)+)"
# The headings of the earlier value, the later one and the claim. A unit may follow in brackets.
_HEADINGS = (
    "before|baseline|old|original|main",
    "after|new|optimi[sz]ed|patched|branch",
    "speed-?up|change|improvement|reduction|ratio|delta|difference",
)


def with_tables_as_sentences(text: str) -> str:
    """Only a table with exactly one column of each kind is rewritten."""
    return regex(_TABLE).sub(_as_sentences, text) if "|" in text else text


def _as_sentences(table: re.Match[str]) -> str:
    headings, _, units = zip(
        *(cell.partition(" (") for cell in _cells(table[1].lower())), strict=True
    )
    columns = [
        [index for index, heading in enumerate(headings) if regex(names).fullmatch(heading)]
        for names in _HEADINGS
    ]
    if any(len(found) != 1 for found in columns):
        return table[0]
    (before,), (after,), (claim,) = columns
    if units[before] != units[after]:
        return table[0]
    return "\n".join(
        f"{row[0] if before else ''}: {row[before]} → {row[after]} ({headings[claim]} {row[claim]})"
        for row in map(_cells, table[2].split("\n"))
        if len(row) == len(headings)
    )


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.strip().strip("|").split("|")]
