"""Splits a byte stream into messages: lines of JSON, or frames with a Content-Length header."""

import re
from typing import NamedTuple

from ultimatethinking.config import MAX_MESSAGE_BYTES

_GAP = re.compile(rb"(?:\s|\xef\xbb\xbf)+")  # blank lines and byte order marks
_HEADER = re.compile(rb"([A-Za-z][A-Za-z0-9-]*):[ \t]*(.*?)\s*")
_LONGEST_HEADER = 1024
_KEPT_OF_OVERSIZED = 1024  # bytes from each end, where its id is likely to be


class Frame(NamedTuple):
    body: bytes
    has_header: bool
    oversized: bool = False  # then the body is only its two ends


def encode(body: bytes, *, with_header: bool) -> bytes:
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body) if with_header else body + b"\n"


class Splitter:
    """Never keeps more of one message than the limit."""

    def __init__(self) -> None:
        self._buffer = bytearray()
        self._searched = 0  # this much of the buffer is known to have no newline
        self._in_headers = False
        self._length: int | None = None  # of the body still to come, once a header gives it
        self._oversized_start: bytes | None = None

    def feed(self, data: bytes) -> None:
        self._buffer += data

    def last_frame(self) -> Frame | None:
        """At the end of input, a last message needs no newline, and a short frame is answered."""
        if self._length is None or self._in_headers:
            self._buffer += b"\n"
        else:
            self._length = min(self._length, len(self._buffer))
        return self.next_frame()

    def next_frame(self) -> Frame | None:
        while self._length is None or self._in_headers:
            line = self._next_line()
            if line is None:
                return None
            if self._oversized_start is not None or len(line) > MAX_MESSAGE_BYTES:
                return self._oversized(line, has_header=False)
            if gap := _GAP.match(line):
                line = line[gap.end() :]
            if line and not self._read_header(line):
                self._in_headers, self._length = False, None
                return Frame(line, has_header=False)
            self._in_headers = self._in_headers and bool(line)
        return self._next_body(self._length)

    def _next_line(self) -> bytes | None:
        end = self._buffer.find(b"\n", self._searched)
        if end >= 0:
            line = self._take(end)
            del self._buffer[:1]
            return line
        if len(self._buffer) > MAX_MESSAGE_BYTES:
            self._discard()
        self._searched = len(self._buffer)
        return None

    def _read_header(self, line: bytes) -> bool:
        header = _HEADER.fullmatch(line) if len(line) <= _LONGEST_HEADER else None
        if not header:
            return False
        name, value = header[1].lower(), header[2]
        if name == b"content-length":
            if not value.isdigit():
                return False
            self._length = int(value)
        elif not (self._in_headers or name.startswith(b"content-")):
            return False
        self._in_headers = True
        return True

    def _next_body(self, length: int) -> Frame | None:
        oversized = length > MAX_MESSAGE_BYTES or self._oversized_start is not None
        if len(self._buffer) < length:
            if oversized and len(self._buffer) > 2 * _KEPT_OF_OVERSIZED:
                self._length = length - self._discard()
            return None
        body, self._length = self._take(length), None
        return self._oversized(body, has_header=True) if oversized else Frame(body, has_header=True)

    def _discard(self) -> int:
        dropped = self._take(len(self._buffer) - _KEPT_OF_OVERSIZED)
        if self._oversized_start is None:
            self._oversized_start = dropped[:_KEPT_OF_OVERSIZED]
        return len(dropped)

    def _oversized(self, rest: bytes, *, has_header: bool) -> Frame:
        start = self._oversized_start or rest[:_KEPT_OF_OVERSIZED]
        self._oversized_start, self._in_headers, self._length = None, False, None
        return Frame(start + rest[-_KEPT_OF_OVERSIZED:], has_header, oversized=True)

    def _take(self, count: int) -> bytes:
        taken = bytes(memoryview(self._buffer)[:count])
        del self._buffer[:count]
        self._searched = 0
        return taken
