"""Looks at the words around a match. Every look is bounded, so many matches stay linear."""

import re
from functools import cache

REACH = 200

_SENTENCE_END = r"[.!?;](?=\s)|[\n。]"


@cache
def regex(pattern: str) -> re.Pattern[str]:
    """Compiled on first use, since start-up time is budgeted."""
    return re.compile(pattern)


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def has_any(text: str, hints: tuple[str, ...]) -> bool:
    for hint in hints:  # noqa: SIM110 - any() with a generator takes twice as long
        if hint in text:
            return True
    return False


def sentence_before(text: str, position: int) -> str:
    before = text[max(0, position - REACH) : position].replace("e.g. ", "e.g., ")
    return str(regex(_SENTENCE_END).split(before)[-1])


def sentence_after(text: str, position: int) -> str:
    return str(regex(_SENTENCE_END).split(text[position : position + REACH], maxsplit=1)[0])


def quotation_around(text: str, position: int) -> tuple[int, int] | None:
    """Where the quotation or code span around this position opens and closes."""
    first = max(0, position - REACH)
    first = max(first, text.rfind("\n", first, position) + 1)
    spans = regex(r"\"[^\"\n]*+\"|`[^`\n]*+`|“[^“”\n]*+”|(?<!\w)['‘](?:[^'‘\n]|\b'\b)*+'")
    for span in spans.finditer(text, first, position + REACH):
        if span.start() < position < span.end():
            return span.span()
    return None
