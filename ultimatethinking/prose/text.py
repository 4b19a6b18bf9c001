"""Small operations on users' text that every layer needs."""

import re
import unicodedata
from typing import Literal

_SURROGATE = re.compile("[\ud800-\udfff]")
# Control characters but tab and newline, and the marks that reorder text on screen.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_ESCAPE_SEQUENCE = r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\x07\x1b]*+(?:\x07|\x1b\\)|[()][0-9A-Z])"

# The longest run of combining marks that is normalized as one. Unicode's Stream-Safe Text Format
# (UAX #15) sets the same limit, which no language comes near.
MOST_MARKS = 30
# `re` has no class for marks. This one also takes in symbols, where a cut does no harm. The two
# half-width Japanese sound marks count as letters, but NFKC turns them into combining marks.
_RUN_OF_MARKS = rf"(?:[^\x00-\x7f\w]|[\uff9e\uff9f]){{{MOST_MARKS}}}"


def well_formed(text: str) -> str:
    """Replace each half of a surrogate pair that stands alone with U+FFFD."""
    if text.isascii() or not _SURROGATE.search(text):
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def shorten(text: str, length: int) -> str:
    """One line of at most `length` characters."""
    text = text.strip()
    line = text[: length * 4]
    if "  " in line or not line.isprintable():  # or its only spacing is single spaces already
        line = " ".join(line.split())
    if len(line) <= length and len(text) <= length * 4:
        return line
    return line[: length - 1].rstrip() + "…"


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def without_colour(text: str) -> str:
    """Drop a terminal's escape sequences: colours, cursor moves, titles and links."""
    return re.sub(_ESCAPE_SEQUENCE, "", text) if "\x1b" in text else text


def normalize(form: Literal["NFC", "NFKC", "NFKD"], text: str) -> str:
    """Unicode normalization in linear time.

    The standard library sorts each run of combining marks in quadratic time, so a long run is cut
    into pieces first.
    """
    if text.isascii():
        return text
    if len(text) - len(text.encode("ascii", "ignore")) < MOST_MARKS:  # far quicker than the search
        return unicodedata.normalize(form, text)
    cuts = [0, *(run.end() for run in re.finditer(_RUN_OF_MARKS, text))]
    pieces = (text[start:end] for start, end in zip(cuts, [*cuts[1:], None], strict=True))
    return "".join(unicodedata.normalize(form, piece) for piece in pieces)


def fold_case(text: str) -> str:
    """The form in which text is searched. NUL is replaced because databases stop at it."""
    return normalize("NFC", text.casefold()).replace("\0", "\ufffd")


def listed(names: list[str], most: int = 5) -> str:
    """`t1, t2, t3 and 4 more`."""
    rest = len(names) - most
    return ", ".join(names[:most]) + (f" and {rest} more" if rest > 0 else "")
