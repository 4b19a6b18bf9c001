"""Small operations on users' text that every layer needs."""

import re
import unicodedata

_SURROGATE = re.compile("[\ud800-\udfff]")
# Control characters but tab and newline, and the marks that reorder text on screen.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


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


def fold_case(text: str) -> str:
    """The form in which text is searched. NUL is replaced because databases stop at it."""
    return unicodedata.normalize("NFC", text.casefold()).replace("\0", "\ufffd")


def listed(names: list[str], most: int = 5) -> str:
    """`t1, t2, t3 and 4 more`."""
    rest = len(names) - most
    return ", ".join(names[:most]) + (f" and {rest} more" if rest > 0 else "")
