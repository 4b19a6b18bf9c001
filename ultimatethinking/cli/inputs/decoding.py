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


def decode_lines(data: bytes) -> list[str | None]:
    """Each line of a file that may be damaged, with None for one that is not text."""
    if (encoding := _encoding(data)) != "utf-8":
        return [*_tidy(data.decode(encoding, "replace")).split("\n")]
    lines: list[str | None] = []
    for line in data.split(b"\n"):
        try:
            lines.append(line.decode())
        except UnicodeDecodeError:
            lines.append(None)
    return lines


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
