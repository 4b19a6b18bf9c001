"""Text from bytes, however an editor or a shell saved them."""

import codecs
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from ultimatethinking.errors import Refusal

STDIN = "-"
_NOT_TEXT = re.compile("[\udc80-\udcff]")

# UTF-32 comes first, because its little-endian mark starts with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


class BadFile(Refusal):
    def __init__(self, name: str, cause: str, line: int | None = None) -> None:
        """The cause reads on from the name, as in "is empty"."""
        super().__init__(f"{name}:{line}: {cause}" if line else f"{name}: {cause}")


def read_bytes(name: str) -> bytes:
    if name == STDIN and sys.stdin is None:
        raise BadFile(name, "cannot be read (standard input is closed).")
    try:
        return sys.stdin.buffer.read() if name == STDIN else Path(name).read_bytes()
    except OSError as error:
        raise BadFile(name, f"cannot be read ({error.strerror}).") from None


def read_text(name: str) -> str:
    return decode(name, read_bytes(name))


def decode(name: str, data: bytes) -> str:
    encoding = _encoding(data)
    try:
        return _tidy(data.decode(encoding))
    except UnicodeDecodeError as error:
        line = _tidy(data[: error.start].decode(encoding)).count("\n") + 1
        if error.reason in ("unexpected end of data", "truncated data"):
            raise BadFile(name, "is truncated: it ends inside a character.", line) from None
        raise BadFile(name, "is not UTF-8 or UTF-16 text: save it as UTF-8.", line) from None


def readings(data: bytes) -> Iterator[list[str]]:
    """The lines of a damaged file in each encoding, as a damaged start misleads the guess."""
    for encoding in dict.fromkeys((_encoding(data), "utf-8", "utf-16-le", "utf-16-be")):
        if encoding == "utf-8":
            # Where lines end in a line feed, a carriage return inside one is part of the damage.
            yield [_utf8_line(line) for line in data.split(b"\n" if b"\n" in data else b"\r")]
        else:
            yield _tidy(data.decode(encoding, "replace")).split("\n")


def _utf8_line(line: bytes) -> str:
    """Bytes that are not text become zeros, which JSON allows nowhere, so they read as damage."""
    return _NOT_TEXT.sub("\0", line.decode(errors="surrogateescape"))


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if data.startswith(b"\0\0"):  # A crash can leave a block of zeros in place of a line.
        return "utf-8"
    # JSON starts with an ASCII character, so a zero byte beside it gives UTF-16 away.
    return {0: "utf-16-be", 1: "utf-16-le"}.get(data.find(0, 0, 2), "utf-8")


def _tidy(text: str) -> str:
    """JSON allows no raw line end inside a string, so none of this changes a value."""
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
