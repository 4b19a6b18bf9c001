"""The text of a cited file: where a quote is in it, and fingerprints of its lines."""

import codecs
import hashlib
import zlib
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, islice

from ultimatethinking.prose.surroundings import regex
from ultimatethinking.prose.text import normalize

NEAR = 3  # lines that a citation may be off by
_MOST_PLACES = 200  # at which one quote or one line is looked at
_OMISSION = r"\.\.\.|…|\\[nrt]|\[redacted\]"
# Spacing, commas, escapes and the style of quotation marks do not survive quoting.
_LOOSE = str.maketrans("", "", ", \t\f\v\xa0\\\"'`“”‘’")
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


class Source:
    def __init__(self, text: str) -> None:
        self._text = text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")
        self.lines = self._text.removesuffix("\n").split("\n")

    @classmethod
    def decode(cls, content: bytes) -> "Source | None":
        """None for a file that is not text."""
        encoding = next((name for mark, name in _MARKS if content.startswith(mark)), "utf-8-sig")
        text = content.decode(encoding, "replace")
        return None if "\0" in text or text.startswith("%PDF") else cls(text)

    def can_judge(self, quote: str) -> bool:
        """Not if it may differ only by the file's encoding, which is then unknown."""
        return quote.isascii() or "\ufffd" not in self._text

    def locate(self, quote: str, near: int) -> tuple[int, int] | None:
        """The first and last line of the quote: at line `near` if it is there, else nearest."""
        pieces = regex(_OMISSION).split(quote)
        found = self._code.locate([_squeezed(piece).strip(".;") for piece in pieces], near)
        if not found and regex(r"[\w\s.,'…-]+").fullmatch(quote):
            # A sentence may run over several lines of a comment, each with its marker.
            found = self._words.locate([_letters(piece) for piece in pieces], near)
        return found

    def heads_block(self, head: int, line: int) -> bool:
        """Whether the line is indented under `head`, as a function's body is under its name."""
        if not head < line <= head + _MOST_PLACES or not self.lines[head - 1].strip():
            return False
        depth = _indent(self.lines[head - 1])
        body = (text for text in self.lines[head:line] if text.strip()[:1] not in ("", ")", "{"))
        return all(_indent(text) > depth for text in body)

    def fingerprint(self, first: int, count: int) -> str:
        text = "\n".join(self._stripped[first - 1 : first - 1 + count])
        return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()

    def anchor(self, line: int) -> int:
        """A short checksum of one line, by which to find where a passage may have moved to."""
        return zlib.crc32(self._stripped[line - 1].encode()) & 0xFFFF

    def copies(self, anchor: int, count: int, fingerprint: str) -> int | None:
        """How often the file has that passage. None if there are too many places to try."""
        places = self.places(anchor, count, fingerprint)
        return None if places is None else len(places)

    def places(self, anchor: int, count: int, fingerprint: str) -> list[int] | None:
        """The lines at which that passage starts. None if there are too many places to try."""
        starts = self._by_anchor.get(anchor, ())
        if len(starts) > _MOST_PLACES:
            return None
        return [line for line in starts if self.fingerprint(line, count) == fingerprint]

    @cached_property
    def _stripped(self) -> list[str]:
        return [line.strip() for line in self.lines]

    @cached_property
    def _by_anchor(self) -> dict[int, list[int]]:
        lines: dict[int, list[int]] = {}
        for line in range(1, len(self.lines) + 1):
            lines.setdefault(self.anchor(line), []).append(line)
        return lines

    @cached_property
    def _code(self) -> "_Joined":
        return _Joined(_squeezed(self._text, keep="\n"), self.lines)

    @cached_property
    def _words(self) -> "_Joined":
        return _Joined(regex(r"[^\w\n]+").sub("", _squeezed(self._text, keep="\n")), self.lines)


class _Joined:
    """Lines run together, so that a quote is found however it was wrapped."""

    def __init__(self, text: str, written: list[str]) -> None:
        self._written = written
        lines = text.split("\n")
        self._text = "".join(lines)
        self._starts = [0, *accumulate(map(len, lines))]

    def locate(self, pieces: list[str], near: int) -> tuple[int, int] | None:
        pieces = [piece for piece in pieces if piece]
        if not pieces:
            return near, near
        nearby = self._starts[min(max(0, near - 1 - NEAR), len(self._starts) - 1)]
        starts = {s for at in (nearby, 0) for s in islice(self._find(pieces[0], at), _MOST_PLACES)}
        # The nearest, then the first, which leaves the most room for the rest.
        ranked = sorted(starts, key=lambda start: (abs(self._line(start) - near), start))
        for start in (*ranked[:1], *sorted(starts)[:1]):
            end = start + len(pieces[0])
            for piece in pieces[1:]:
                if (found := next(self._find(piece, end), None)) is None:
                    break
                end = found + len(piece)
            else:
                return self._line(start), self._line(end - 1)
        return None

    def _find(self, piece: str, position: int) -> Iterator[int]:
        tries = 0
        while (position := self._text.find(piece, position)) >= 0:
            end = position + len(piece)
            # "size = 2" is not a quote of "size = 20".
            across = self._text[end - 1 : end + 1]
            cut_short = (
                across.isdigit() and across[1:] and across in self._written[self._line(end - 1) - 1]
            )
            tries += 1
            if not cut_short or tries > _MOST_PLACES:
                yield position
            position += 1

    def _line(self, position: int) -> int:
        return bisect_right(self._starts, position)


def _squeezed(text: str, keep: str = "") -> str:
    text = normalize("NFC", text).casefold().translate(_LOOSE)
    return text.replace("\r", "").replace("\n", keep)


def _letters(text: str) -> str:
    return regex(r"\W+").sub("", _squeezed(text))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
