"""The steps of a plan: finding them in a text, and telling them apart."""

import re
from collections.abc import Sequence

from ultimatethinking.ledger.model import same_text_key

_LIST_LINE = r"([ \t]*)(?:(?:[Ss]tep )?(\d{1,3})[.):]|[-*•])[ \t]+(?:\[[ xX]\] )?(\S.*)"
_INLINE_NUMBER = r"(?<!\S)\(?(\d{1,3})[.)](?=\s)"


def listed_steps(problem: str) -> tuple[list[str], bool]:
    """The outermost list in a text, if it has two entries or more, and whether it is numbered."""
    entries = [found for line in problem.splitlines() if (found := re.match(_LIST_LINE, line))]
    indent = min((len(entry[1]) for entry in entries), default=0)
    outermost = [entry for entry in entries if len(entry[1]) == indent]
    numbered = [entry[3].strip() for entry in outermost if entry[2]]
    if len(numbered) > 1:
        return numbered, True
    if len(outermost) > 1:
        return [entry[3].strip() for entry in outermost], False
    return _inline_steps(problem), True


def _inline_steps(problem: str) -> list[str]:
    """`1) add the column 2) backfill it`, where the numbers count up from 1."""
    marks: list[re.Match[str]] = []
    for mark in re.finditer(_INLINE_NUMBER, problem):
        # A number and a full stop after a word may just end a sentence: "upgrade to version 2."
        ends_sentence = (
            mark[0].endswith(".") and problem[: mark.start()][-3:].rstrip()[-1:].isalnum()
        )
        if int(mark[1]) == len(marks) + 1 and (marks or not ends_sentence):
            marks.append(mark)
    if len(marks) < 2:
        return []
    ends = [mark.start() for mark in marks[1:]] + [len(problem)]
    titles = [
        problem[m.end() : end].strip(" \t\r\n,;.") for m, end in zip(marks, ends, strict=True)
    ]
    return titles if all(titles) else []


def distinct_titles(titles: Sequence[str]) -> list[str]:
    """The ledger would merge steps with the same title, so a repeated title gets its position."""
    distinct: dict[str, str] = {}
    for position, title in enumerate(titles, 1):
        while same_text_key(title) in distinct:
            title = f"{title} (step {position})"
        distinct[same_text_key(title)] = title
    return list(distinct.values())
