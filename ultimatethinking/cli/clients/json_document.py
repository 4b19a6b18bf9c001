"""JSON with comments, edited by splicing its text.

In this module, `code` is the text with its comments blanked to spaces. The standard parser can
read that, and each position in it is the same as in the text.
"""

import json
import re
from typing import Any, NamedTuple

from ultimatethinking.cli.clients.document import Document, Keys

_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\\n]|\\.)*"|(//[^\r\n]*|/\*.*?\*/)', re.DOTALL)
_PUNCTUATION = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    """Where one member of an object or a list is in the text."""

    key: str | int
    start: int  # where its key starts, or its value if it is in a list
    value: int  # where its value starts
    end: int


class JsonDocument(Document):
    def has_comments(self, keys: Keys = ()) -> bool:
        code = _blank_comments(self.text)
        if not keys:
            return code != self.text
        member = _find(code, keys)
        return code[member.start : member.end] != self.text[member.start : member.end]

    def _parse(self, text: str) -> dict[str, Any]:
        code = _blank_comments(text)
        try:
            data = json.loads(code) if code.strip() else {}
        except json.JSONDecodeError as error:
            before = code[: error.pos].rstrip()
            if before.endswith(",") and code.startswith(("}", "]"), error.pos):
                line = before.count("\n") + 1
                raise self._unreadable(line, "not valid JSON (a trailing comma)") from None
            cause = f"not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})"
            raise self._unreadable(error.lineno, cause) from None
        except (RecursionError, ValueError):
            raise self._unreadable(1, "this JSON is too deep or too large to read") from None
        if not isinstance(data, dict):
            line = code.count("\n", 0, _skip(code, 0)) + 1
            raise self._unreadable(line, "the settings must be a JSON object")
        return data

    def _with(self, keys: Keys, value: Any) -> str:
        text, code = self.text, _blank_comments(self.text)
        newline = "\r\n" if "\r\n" in text else "\n"
        if not code.strip():
            opening = text + (newline if text and not text.endswith("\n") else "")
            return JsonDocument(f"{opening}{{}}{newline}", self.source)._with(keys, value)
        indented = re.search(r'^([ \t]+)"', code, re.MULTILINE)
        step = indented[1] if indented else "  "
        parent = _find(code, keys[:-1])
        members = _members(code, parent.value)
        indent = _indent_at(text, parent.start) + step
        if members:
            indent = _indent_at(text, members[-1].start)
        # A container that is on one line stays on one line. An empty one follows the whole file.
        layout = code[parent.value : parent.end] if members else code.strip()
        flat = bool(self.data) and "\n" not in layout

        rendered = json.dumps(value, indent=None if flat else step, ensure_ascii=False)
        rendered = rendered.replace("\n", newline + indent)
        if old := _last_named(members, keys[-1]):
            return text[: old.value] + rendered + text[old.end :]
        if isinstance(keys[-1], str):
            rendered = f"{json.dumps(keys[-1], ensure_ascii=False)}: {rendered}"

        # The new member goes after any comments, so that each stays beside what it describes.
        closer = parent.end - 1
        at = len(text[:closer].rstrip())
        if "\n" in text[at:closer]:
            at += len(re.split(r"\r?\n", text[at:closer])[0])
        if flat:
            rendered = " " + rendered if members else rendered
        else:
            rendered = newline + indent + rendered
            if not members and "\n" not in text[at:closer]:
                rendered += newline + _indent_at(text, parent.start)
        if not members:
            return text[:at] + rendered + text[at:]
        comma = members[-1].end
        return f"{text[:comma]},{text[comma:at]}{rendered}{text[at:]}"

    def _without(self, keys: Keys) -> str:
        text, code = self.text, _blank_comments(self.text)
        parent = _find(code, keys[:-1])
        members = _members(code, parent.value)
        member = _find(code, keys)
        index = members.index(member)
        start, end = member.start, member.end
        if index < len(members) - 1:
            comma = code.index(",", end)
            text = text[:comma] + text[comma + 1 :]
        elif index:
            comma = code.index(",", members[index - 1].end)
            text, start, end = text[:comma] + text[comma + 1 :], start - 1, end - 1
        head, tail = text[:start], text[end:]
        opener, closer = parent.value, parent.end - 1
        if len(members) == 1 and not (text[opener + 1 : start] + text[end:closer]).strip():
            return text[: opener + 1] + text[closer:]
        if not head.rstrip(" \t").endswith("\n"):
            return head.removesuffix(" ") + tail if index else head + tail.lstrip(" ")
        # The member's line goes too if nothing else is on it. Otherwise the line break stays, or
        # the rest of the line could become part of a comment on the line above.
        above = head.rstrip(" \t").removesuffix("\n").removesuffix("\r")
        rest = tail.lstrip(" \t")
        if rest.startswith(("\n", "\r\n")):
            return above + rest
        return head + rest


def _blank_comments(text: str) -> str:
    return _STRING_OR_COMMENT.sub(
        lambda match: re.sub(r"[^\r\n]", " ", match[1]) if match[1] else match[0], text
    )


def _skip(code: str, position: int) -> int:
    match = _PUNCTUATION.match(code, position)
    return match.end() if match else position


def _members(code: str, opener: int) -> list[_Member]:
    members: list[_Member] = []
    position = _skip(code, opener + 1)
    while code[position] not in "}]":
        key: str | int = len(members)
        value = position
        if code[opener] == "{":
            key, after_key = _DECODER.raw_decode(code, position)
            value = _skip(code, after_key)
        end = _DECODER.raw_decode(code, value)[1]
        members.append(_Member(key, position, value, end))
        position = _skip(code, end)
    return members


def _last_named(members: list[_Member], key: str | int) -> _Member | None:
    """Of repeated keys, the last is the one that clients read."""
    return next((member for member in reversed(members) if member.key == key), None)


def _find(code: str, keys: Keys) -> _Member:
    start = _skip(code, 0)
    found = _Member("", start, start, len(code.rstrip()))
    for key in keys:
        member = _last_named(_members(code, found.value), key)
        if member is None:
            raise KeyError(key)
        found = member
    return found


def _indent_at(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip(" \t"))]
