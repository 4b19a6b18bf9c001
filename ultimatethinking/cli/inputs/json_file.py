"""A file of JSON values that knows the line of each: one document, or JSON Lines."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple, NoReturn, Self

from ultimatethinking.cli.inputs.decoding import BadFile, read_text

# Joining files leaves byte-order marks between values, and old DOS tools end one with Ctrl-Z.
_BETWEEN_VALUES = re.compile(r"[\s\ufeff\x1a]*")
_BETWEEN_PARTS = re.compile(r"[\s,:]*")
# What the parser stops at when the text ends inside a number, a word or an escape.
_UNFINISHED = re.compile(r"(?:[-+.eE0-9]*|t|tr|tru|f|fa|fal|fals|n|nu|nul|\\?u[0-9a-fA-F]*)\s*\Z")


class Located(NamedTuple):
    value: Any
    offset: int


def _no_constant(word: str) -> NoReturn:
    raise ValueError(f"{word} is not a number")


# The standard parser, since orjson can neither start at an offset nor say where a value ends.
_DECODER = json.JSONDecoder(parse_constant=_no_constant)


class JsonFile:
    def __init__(self, name: str, text: str) -> None:
        self.name, self._text = name, text

    @classmethod
    def read(cls, name: str) -> Self:
        return cls(name, read_text(name))

    def values(self) -> Iterator[Located]:
        """The values at the top level. A file with none is refused."""
        offset = self._skip(_BETWEEN_VALUES, 0)
        if offset == len(self._text):
            raise BadFile(self.name, "is empty.")
        while offset < len(self._text):
            value, end = self.parse(offset)
            yield Located(value, offset)
            offset = self._skip(_BETWEEN_VALUES, end)

    def records(self) -> Iterator[Located]:
        """The values at the top level, with each array standing for its elements."""
        for located in self.values():
            if located.value and isinstance(located.value, list):
                yield from self.parts(located).values()
            else:
                yield located

    def parts(self, container: Located) -> dict[str | int, Located]:
        """The members of an object by key, or the elements of an array by position."""
        parts: dict[str | int, Located] = {}
        if not isinstance(container.value, dict | list):
            return parts
        offset = self._skip(_BETWEEN_PARTS, container.offset + 1)
        while self._text[offset] not in "]}":
            key = len(parts)
            if isinstance(container.value, dict):
                key, end = self.parse(offset)
                offset = self._skip(_BETWEEN_PARTS, end)
            value, end = self.parse(offset)
            parts[key] = Located(value, offset)
            offset = self._skip(_BETWEEN_PARTS, end)
        return parts

    def nearest(self, start: Located, path: Sequence[str | int]) -> Located:
        """The value at that path, or as far along it as there is one."""
        for step in path:
            if not (inner := self.parts(start).get(step)):
                break
            start = inner
        return start

    def line_of(self, located: Located) -> int:
        return self.line_at(located.offset)

    def line_at(self, offset: int) -> int:
        return bisect_left(self._line_ends, offset) + 1

    @cached_property
    def _line_ends(self) -> list[int]:
        return [match.start() for match in re.finditer("\n", self._text)]

    def _skip(self, pattern: re.Pattern[str], offset: int) -> int:
        match = pattern.match(self._text, offset)
        return match.end() if match else offset

    def parse(self, offset: int) -> tuple[Any, int]:
        """The value that starts there, and the offset of its end."""
        try:
            return _DECODER.raw_decode(self._text, offset)
        except json.JSONDecodeError as error:
            raise self._explain(error, offset) from None
        except RecursionError:
            cause = "nests too deeply to be read."
        except ValueError:
            cause = "is not valid JSON: it holds NaN, Infinity or a number that is far too long."
        raise BadFile(self.name, cause, self.line_at(offset))

    def _explain(self, error: json.JSONDecodeError, start: int) -> BadFile:
        """It never quotes the file, which may contain a credential."""
        ran_out = error.msg.startswith("Unterminated") or _UNFINISHED.match(self._text, error.pos)
        if ran_out and self._text[start] in "[{":
            last_line = self.line_at(len(self._text.rstrip()) - 1)
            return BadFile(self.name, "is truncated: it ends inside a JSON value.", last_line)
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        before = self._text[max(start, error.pos - 200) : error.pos].rstrip()
        after = self._text[error.pos : error.pos + 3]
        if after.startswith("\n") and "control" in cause:
            cause = "the line ends inside a string"
        elif after.startswith(("//", "/*", "#", "```")):
            cause = "remove the comment or code fence"
        elif after.startswith(("]", "}")) and before.endswith(","):
            cause = "remove the comma before the closing bracket"
        first_line = self.line_at(start)
        within = f", in the value from line {first_line}" if first_line != error.lineno else ""
        return BadFile(
            self.name,
            f"is not valid JSON at column {error.colno}{within}: {cause[0].lower()}{cause[1:]}.",
            error.lineno,
        )
