"""Reads `$ COMMAND => what it printed`, and finds the quoted text in a command's output."""

import re
from bisect import bisect_right
from dataclasses import dataclass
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
_NOTHING = r"(?i)\(?(?:no output|nothing|empty)\)?\.?"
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


class Output:
    """What a command printed, ready to be searched with spacing and case overlooked."""

    def __init__(self, text: str, status: int | None) -> None:
        self._status = status
        self._lines = [line.strip() for line in text.splitlines() if line.strip()]
        squeezed = [_squeezed(line) for line in self._lines]
        # A space stays only between two numbers, so that "1" and "2" never read as "12".
        for position in range(len(squeezed) - 1):
            if squeezed[position][-1:].isdigit() and squeezed[position + 1][:1].isdigit():
                squeezed[position] += " "
        self._text = "".join(squeezed)
        self._line_ends = list(accumulate(map(len, squeezed)))

    def quoted_lines(self, quote: str) -> list[str] | None:
        """The lines that contain the quote, or None if it is not here.

        A quote may add the exit status, or a remark in brackets, to what was printed.
        """
        quote = without_colour(quote)
        if (lines := self._find(quote)) is not None:
            return lines
        if stated := regex(_STATUS).search(quote):
            if self._status not in (None, int(stated[1])):
                return None
            quote = f"{quote[: stated.start()]}\n{quote[stated.end() :]}".strip()
        if regex(_NOTHING).fullmatch(quote):
            return None if self._lines else []
        lines = self._find(quote)
        return (
            self._find(regex(r"(?<=\S) \([^()]*+\)\.?$").sub("", quote)) if lines is None else lines
        )

    def _find(self, quote: str) -> list[str] | None:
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
        return [self._lines[number] for number in found]

    def _start_of(self, wanted: str, position: int) -> int | None:
        """`2 passed` is not in `12 passed`."""
        text = self._text
        for _ in range(_MOST_TRIES):
            if (start := text.find(wanted, position)) < 0:
                break
            end = start + len(wanted)
            cuts_before = wanted[0].isdigit() and text[max(0, start - 1) : start].isdigit()
            if not (cuts_before or (wanted[-1].isdigit() and text[end : end + 1].isdigit())):
                return start
            position = start + 1
        return None


def _squeezed(text: str) -> str:
    return regex(r"(?<!\d) | (?!\d)").sub("", " ".join(fold_case(text).split()))
