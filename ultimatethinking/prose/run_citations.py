"""Reads `$ COMMAND => what it printed`, and finds the quoted text in a command's output."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from ultimatethinking.prose.credentials import REDACTED
from ultimatethinking.prose.shell import read_steps
from ultimatethinking.prose.surroundings import regex
from ultimatethinking.prose.text import fold_case, without_colour

# A digit would make it a price, and `$ x = 1 $` is a formula.
_OPENING = r"\s*+`?\$[ \t]++(?=[A-Za-z_./~(\"'$]|\d+[A-Za-z]{2})(?!\S++ = )"
# An arrow inside quotation marks belongs to the command, as in `node -e "x => x"`.
_UP_TO_ARROW = r"(?:(?<!\w)'[^']*+'|\"(?:[^\"\\]|\\.)*+\"|(?!=>|→| -> ).)*+"
_FIRST_LINE = r"(?s)\A((?:'[^']*+'|\"[^\"]*+\"|\\.|[^\n])*+)\n.*"
_STATUS = (
    r"(?i)[\s,;(\[]{0,4}+\bexit(?:ed|s)?(?: with)?(?: code| status)?"
    r"[ :=]{1,2}(-?\d{1,3})\b[\s,;:)\]]*"
)
_REMARK = r"(?<=\S) \(([^()]*+)\)\.?$"
_TALLY_PART = r"(\d{1,12}) ([a-z]{3,30})|([a-z]{3,30})[:=] ?(\d{1,12})"
# How people describe a command that printed nothing.
_ABSENCE = (
    r"(?i)\b(?:no|none|nothing|not|zero|0(?![.,]\d)|empty|blank|silent\w*|clean\w*|identical|same"
    r"|equal|unchanged|absent|gone|without)\b|n['’]t\b"
)
_SUCCESS = r"(?i)\b(?:ok|okay|pass(?:es|ed)?|succe\w+|done|fine|valid|compile[sd])\b"
_RESULT_COUNT = r"(?<![\w.:/-])(?<!\bin )(?<!\bof )(?<!\bacross )[1-9]"  # not "none in 14 files"
_DECIMAL_POINT = r"(?<=\d)\.(?=\d)"
# With no space or currency beside it, `7,100` is as likely to be two fields of a CSV row.
_THOUSANDS = (
    r"(?<=[ $€£])\d{1,3}(?:,\d{3})++(?!,?\d)|(?<![\d,.])\d{1,3}(?:,\d{3})++(?=(?:\.\d++)? )"
)
_GAP = rf"\.\.\.|…|\n|\\n|{re.escape(REDACTED)}"
_MOST_TRIES = 1000  # for one part of a quote that keeps turning up inside longer numbers


@dataclass(frozen=True)
class RunCitation:
    command: str
    quote: str  # empty if none was given

    @property
    def name(self) -> str:
        """The command, as a finding names it."""
        return f"`{' && '.join(step.name for step in read_steps(self.command)[:3])}`"


def read_run_citation(entry: str) -> RunCitation | None:
    if "$" not in entry or not (opening := regex(_OPENING).match(entry)):
        return None
    rest = entry[opening.end() :]
    before = regex(f"(?s){_UP_TO_ARROW}").match(rest)
    assert before  # It can match nothing.
    command, quote = before[0], regex(r"\A(?:=>|→| -> )").sub("", rest[before.end() :])
    if not rest[before.end() :] and "<<" not in command:
        # With no arrow, further lines may be output pasted below the command.
        command = regex(_FIRST_LINE).sub(r"\1", command)
    if "`" in opening[0]:
        command, quote = command.partition("`")[0], quote.rstrip().removesuffix("`")
    # A remark in brackets, as in `$ pytest (whole suite)`, is no part of the command.
    command = regex(r"(?<=[^\s&|;]) \([^()]*+\)$").sub("", command.strip())
    return RunCitation(command, quote.strip())


def states_absence(quote: str) -> bool:
    """Whether it may describe empty output, as `no matches` and `clean` do."""
    return _describes(quote, _ABSENCE)


def _describes(quote: str, words: str) -> bool:
    """`12 passed, 0 failed` is no description: a count has to have been printed."""
    said = regex(_REMARK).sub("", quote)
    return bool(regex(words).search(said)) and not regex(_RESULT_COUNT).search(said)


class Output:
    """What a command printed, ready to be searched with spacing and case overlooked."""

    def __init__(self, text: str, status: int | None) -> None:
        self._status = status
        self._lines = [line.strip() for line in text.splitlines() if line.strip()]
        squeezed = _squeezed_lines(self._lines)
        self._text = "".join(squeezed)
        self._line_ends = list(accumulate(map(len, squeezed)))

    @property
    def is_empty(self) -> bool:
        return not self._lines

    @cached_property
    def _whole_numbers(self) -> str:
        """`_text`, with a digit in place of each separator that is inside a number."""

        def joined(line: str) -> str:
            line = regex(_THOUSANDS).sub(lambda number: number[0].replace(",", "0"), line)
            return regex(_DECIMAL_POINT).sub("0", line)

        return "".join(_squeezed_lines(map(joined, self._lines)))

    def quoted_lines(self, quote: str) -> list[str] | None:
        """The lines that contain the quote, or None if it is not here.

        A quote may add the exit status, or a remark in brackets, to what was printed. Where
        nothing was, it may say so in its own words.
        """
        quote = without_colour(quote)
        if (found := self._find(quote)) is None:
            found = self._find_loosely(quote)
        return None if found is None else [self._lines[number] for number in found]

    def _find_loosely(self, quote: str) -> list[int] | None:
        if stated := regex(_STATUS).search(quote):
            if self._status not in (None, int(stated[1])):
                return None
            quote = f"{quote[: stated.start()]}\n{quote[stated.end() :]}".strip()
        if self.is_empty and (
            states_absence(quote) or (not self._status and _describes(quote, _SUCCESS))
        ):
            return []
        if (found := self._find(quote)) is not None or not (remark := regex(_REMARK).search(quote)):
            return found
        found = self._find(quote[: remark.start()])
        return None if found and self._denies(remark[1], found) else found

    def _denies(self, remark: str, quoted: list[int]) -> bool:
        """Whether the remark is only counts, such as `0 failed`, and the output gives others.

        Any further word, as in `was 3 failed`, may make it a remark about some other run.
        """
        parts = [
            regex(_TALLY_PART).fullmatch(part.strip())
            for part in regex(r"[,;|]").split(fold_case(remark))
        ]
        if not all(parts):
            return False
        claimed = {part[2] or part[3]: int(part[1] or part[4]) for part in parts if part}
        # Some runners give the failures a line of their own, just below.
        nearby = self._lines[quoted[0] : quoted[-1] + 2]
        if any(count and not _counts_of(label, nearby) for label, count in claimed.items()):
            return False
        printed = {label: _counts_of(label, self._lines) for label in claimed}
        return any(
            _counts_of(label, nearby) and count not in (*printed[label], sum(printed[label]))
            for label, count in claimed.items()
        )

    def _find(self, quote: str) -> list[int] | None:
        """The numbers of the lines that contain it."""
        found: dict[int, None] = {}
        position = 0
        for part in regex(_GAP).split(quote):
            if not (wanted := _squeezed(part.strip().strip("\"'`“”").rstrip(".,;\"'`”"))):
                continue
            if (start := self._start_of(wanted, position)) is None:
                return None
            position = start + len(wanted)
            first, last = (bisect_right(self._line_ends, at) for at in (start, position - 1))
            found |= dict.fromkeys(range(first, last + 1))
        return list(found)

    def _start_of(self, wanted: str, position: int) -> int | None:
        for _ in range(_MOST_TRIES):
            if (start := self._text.find(wanted, position)) < 0:
                break
            if not self._cuts_a_number(start, start + len(wanted)):
                return start
            position = start + 1
        return None

    def _cuts_a_number(self, start: int, end: int) -> bool:
        """`2 ms` is not in `12 ms` or `15.2 ms`. But `3.12` is a fair quote of `3.12.1`."""

        def is_inside(place: int) -> bool:
            return place > 0 and self._whole_numbers[place - 1 : place + 1].isdigit()

        text = self._text
        goes_on = text[end - 1].isdigit() and text[end : end + 1] not in ("", ".")
        return (text[start].isdigit() and is_inside(start)) or (goes_on and is_inside(end))


def _counts_of(label: str, lines: Iterable[str]) -> list[int]:
    """The numbers in `2 failed` and `Failed: 2`."""
    parts = regex(rf"(?<![\d.,])(?=(?:{_TALLY_PART})\b(?![.,]\d))")
    found = (part for line in lines for part in parts.finditer(" ".join(fold_case(line).split())))
    return [int(part[1] or part[4]) for part in found if label in (part[2], part[3])]


def _squeezed_lines(lines: Iterable[str]) -> list[str]:
    squeezed = [_squeezed(line) for line in lines]
    # A space stays only between two numbers, so that "1" and "2" never read as "12".
    for position in range(len(squeezed) - 1):
        if squeezed[position][-1:].isdigit() and squeezed[position + 1][:1].isdigit():
            squeezed[position] += " "
    return squeezed


def _squeezed(text: str) -> str:
    return regex(r"(?<!\d) | (?!\d)").sub("", " ".join(fold_case(text).split()))
