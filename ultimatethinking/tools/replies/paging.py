"""Splits long replies into pages. Joining the pages' lists and text gives the whole."""

from collections.abc import Iterable, Mapping, Sequence

from ultimatethinking.errors import Refusal
from ultimatethinking.ledger.model import Json
from ultimatethinking.tools.replies.size import size_of

_CURSOR_BYTES = 64


def cursor_number(cursor: str | None) -> int:
    digits = (cursor or "0").strip()
    if not (digits.isascii() and digits.isdigit() and len(digits) <= 12):
        raise _bad_cursor()
    return int(digits)


def page(head: Json, entries: Iterable[tuple[object, str, Json]], budget: int) -> Json:
    """Add entries, each given as (cursor, list name, entry), while they fit.

    One too large for any page comes whole and alone.
    """
    reply = {key: list(value) if value == [] else value for key, value in head.items()}
    room = budget - size_of(head) - _CURSOR_BYTES
    # A head that takes much of the page counts as its first entry.
    started = room < budget // 2
    for cursor, name, entry in entries:
        room -= size_of(entry) + 1 + (0 if name in reply else len(name) + 6)
        if room < 0 and started:
            return reply | {"nextCursor": str(cursor)}
        reply.setdefault(name, []).append(entry)
        started = True
    return reply


def page_lists(
    head: Json, lists: Mapping[str, Sequence[Json]], cursor: str | None, budget: int
) -> Json:
    """Page through several lists in turn. The cursor is the name of one, and a place in it."""
    names = list(lists)
    first, _, offset = cursor.partition(":") if cursor else (names[0], "", "0")
    if first not in lists:
        raise _bad_cursor()
    start = cursor_number(offset)
    entries = (
        (f"{name}:{position}", name, lists[name][position])
        for name in names[names.index(first) :]
        for position in range(start if name == first else 0, len(lists[name]))
    )
    reply = page(head, entries, budget)
    # The first page has the largest head, so an entry that does not fit waits for the next.
    overfull = not cursor and size_of(reply) > budget
    if overfull and (name := next((n for n in names if lists[n]), None)):
        return head | {"nextCursor": f"{name}:0"}
    return reply


def page_text(name: str, text: str, cursor: str | None, budget: int) -> Json:
    start = cursor_number(cursor)
    room = max(budget - len(name) - _CURSOR_BYTES, 16)
    part = text[start : start + room]
    while (size := size_of(part)) > room:
        part = part[: min(len(part) - 1, len(part) * room // size)]
    end = start + len(part)
    return {name: part} | ({"nextCursor": str(end)} if end < len(text) else {})


def _bad_cursor() -> Refusal:
    return Refusal("cursor is not one that this tool gave: pass its last nextCursor, or none.")
