"""Writes to stdout: plain into a pipe, and coloured and fitted to the width on a terminal.

Users' text is never markup, and what a terminal would obey is spelled out.
"""

import os
import re
import sys
import time
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import orjson

from ultimatethinking.prose.text import printable

T = TypeVar("T")
Span = tuple[str, str]  # text, and a style as rich names it

_LINE_BREAKS = str.maketrans({"\n": "\\n", "\t": "\\t", "\u2028": "\\u2028", "\u2029": "\\u2029"})
# JSON need not escape these, but a terminal obeys them and some readers end a line at them.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_NARROWEST_TEXT = 20
_PROGRESS_AFTER_SECONDS = 0.5


class Line(NamedTuple):
    spans: Sequence[Span]
    margin: str = ""
    next_margin: str | None = None  # where it wraps, if that differs
    wraps: bool = True  # or it is cut at the terminal's edge


def one_line(text: str) -> str:
    return text if text.isprintable() else printable(text).translate(_LINE_BREAKS)


def json_text(value: object, *, indent: bool = True) -> str:
    text = orjson.dumps(value, option=orjson.OPT_INDENT_2 if indent else None).decode()
    return _UNSAFE_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", text) + "\n"


def say(text: str) -> None:
    print(one_line(text))


def note(text: str) -> None:
    """For the person, and not for the pipe."""
    sys.stdout.flush()
    print(one_line(text), file=sys.stderr)


def write_lines(lines: Iterable[Line]) -> None:
    if sys.stdout.isatty():
        _write_to_terminal(lines)
        return
    for line in lines:
        print((line.margin + "".join(one_line(text) for text, _ in line.spans)).rstrip())


def table(headings: Sequence[str], rows: Sequence[Sequence[Span]]) -> Iterator[Line]:
    """The last column is not padded, so it may be long."""
    cells = [[(heading, "bold") for heading in headings], *rows]
    widths = [[_width(one_line(text)) for text, _ in row[:-1]] for row in cells]
    widest = [max(column) for column in zip(*widths, strict=True)]
    for row, used in zip(cells, widths, strict=True):
        spans: list[Span] = []
        for cell, width, most in zip(row, used, widest, strict=False):
            spans += [cell, (" " * (most - width + 2), "")]
        yield Line([*spans, row[-1]], wraps=False)


def track(steps: Sequence[T], label: str) -> Iterator[T]:
    """The steps, with a bar on a terminal once they have taken long enough to need one."""
    deadline = time.monotonic() + _PROGRESS_AFTER_SECONDS if sys.stderr.isatty() else None
    for done, step in enumerate(steps):
        if deadline and time.monotonic() > deadline:
            yield from _track_with_bar(steps, done, label)
            return
        yield step


def _track_with_bar(steps: Sequence[T], done: int, label: str) -> Iterator[T]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as progress:
        task = progress.add_task(one_line(label), total=len(steps), completed=done)
        for step in steps[done:]:
            yield step
            progress.advance(task)


def _write_to_terminal(lines: Iterable[Line]) -> None:
    from rich.console import Console
    from rich.text import Text

    console = Console(color_system=None if os.environ.get("NO_COLOR") else "auto")
    for line in lines:
        text = Text.assemble(*((one_line(part), style) for part, style in line.spans))
        room = max(_NARROWEST_TEXT, console.width - len(line.margin))
        if not line.wraps:
            text.truncate(room, overflow="ellipsis")
        margin = line.margin
        for part in text.wrap(console, room) if text.cell_len > room else [text]:
            part.rstrip()
            console.print(Text.assemble((margin, "dim"), part), soft_wrap=True)
            margin = line.margin if line.next_margin is None else line.next_margin


def _width(text: str) -> int:
    """In a terminal's cells. rich measures this too, but is slow to import."""
    if text.isascii():
        return len(text)
    return sum(
        0 if unicodedata.combining(letter) else 1 + (unicodedata.east_asian_width(letter) in "WF")
        for letter in text
    )
