"""Text from bytes, however an editor or a shell saved them."""

import codecs
import sys
from pathlib import Path

from ultimatethinking.errors import Refusal

STDIN = "-"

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


def read_text(name: str) -> str:
    try:
        data = sys.stdin.buffer.read() if name == STDIN else Path(name).read_bytes()
    except OSError as error:
        raise BadFile(name, f"cannot be read ({error.strerror}).") from None
    return decode(name, data)


def decode(name: str, data: bytes) -> str:
    encoding = _encoding(data)
    try:
        return _tidy(data.decode(encoding))
    except UnicodeDecodeError as error:
        line = _tidy(data[: error.start].decode(encoding)).count("\n") + 1
        if error.reason in ("unexpected end of data", "truncated data"):
            raise BadFile(name, "is truncated: it ends inside a character.", line) from None
        raise BadFile(name, "is not UTF-8 or UTF-16 text: save it as UTF-8.", line) from None


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # JSON starts with an ASCII character, so a zero byte beside it gives UTF-16 away.
    return {0: "utf-16-be", 1: "utf-16-le"}.get(data.find(0, 0, 2), "utf-8")


def _tidy(text: str) -> str:
    """JSON allows no raw line end inside a string, so none of this changes a value."""
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
