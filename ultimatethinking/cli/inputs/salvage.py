"""Saves what is whole in a damaged transcript. Each part stays on the line where it was."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from ultimatethinking.cli.inputs.decoding import BadFile, readings
from ultimatethinking.cli.inputs.json_file import JsonFile

_MESSAGE_START = re.compile(r'\{\s*"(?:id|timestamp|type)"\s*:')
_MESSAGE_TYPES = ("user", "gemini", "info", "warning", "error")
_PROJECT_HASH = re.compile(r'"projectHash"\s*:\s*"(\w*)"')


class Damage(NamedTuple):
    first_line: int
    last_line: int

    def remark(self, name: str) -> str:
        first, last = self
        part = "this line" if first == last else f"the part from here to line {last}"
        return f"{name}:{first}: {part} is damaged, and was skipped."


class Salvage(NamedTuple):
    file: JsonFile
    skipped: list[Damage]


def salvages(name: str, data: bytes) -> Iterator[Salvage]:
    """The ways to read the file without its damage, likeliest first."""
    for lines in readings(data):
        yield _whole_lines(name, lines)
        yield _whole_messages(name, "\n".join(lines))


def _whole_lines(name: str, lines: list[str]) -> Salvage:
    """For JSON Lines: each line is blanked that is not whole JSON objects."""
    kept, skipped = [], []
    for number, line in enumerate(lines, 1):
        # An indented object is part of a larger value, and no line of a transcript.
        is_sound = not line.strip() or (line.lstrip("\ufeff").startswith("{") and _is_json(line))
        kept.append(line if is_sound else "")
        if not is_sound:
            skipped.append(Damage(number, number))
    return Salvage(JsonFile(name, "\n".join(kept)), skipped)


def _whole_messages(name: str, text: str) -> Salvage:
    """For a conversation that Gemini CLI wrote as one object: all but its messages is blanked."""
    file, header = JsonFile(name, text), _PROJECT_HASH.search(text)
    messages = list(_messages_in(file, text))
    if not (header or any(kind == "gemini" for _, _, kind in messages)):
        return Salvage(JsonFile(name, ""), [])
    kept, skipped = [json.dumps({"projectHash": header[1] if header else None})], []
    position = 0
    for start, end, kind in (*messages, (len(text), len(text), None)):
        gap = text[position:start]
        # A sound gap makes JSON again once something stands in for the messages around it.
        if not _is_json(('{"": [0' if position else "") + gap + ("0]}" if kind else "")):
            first = start - len(gap.lstrip(", \t\r\n")) if gap.strip(", \t\r\n") else position
            last = max(first, position + len(gap.rstrip()) - 1)
            skipped.append(Damage(file.line_at(first), file.line_at(last)))
        kept += ["\n" * gap.count("\n"), text[start:end]]
        position = end
    return Salvage(JsonFile(name, "".join(kept)), skipped)


def _messages_in(file: JsonFile, text: str) -> Iterator[tuple[int, int, str]]:
    """The start, end and type of each whole message. Damage leaves no brackets to count on."""
    position = 0
    while match := _MESSAGE_START.search(text, position):
        try:
            value, position = file.parse(match.start())
        except BadFile:
            position = match.end()
            continue
        if "id" in value and value.get("type") in _MESSAGE_TYPES:
            yield match.start(), position, value["type"]


def _is_json(text: str) -> bool:
    try:
        return bool(list(JsonFile("", text).values()))
    except BadFile:
        return False
