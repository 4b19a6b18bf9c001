"""Replaces text that might instruct a later reader. Only the `tool-planner` toolset does so."""

import re
from functools import cache
from typing import Any

from ultimatethinking.ledger.model import Json
from ultimatethinking.prose.injection_patterns import find_injections, find_wordings, lowered
from ultimatethinking.tools.compat.javascript import WHITESPACE

REDACTED = "[redacted: possible prompt-injection text]"

# The phrases that the other server warns of, innocent or not, as the words that may stand in
# each place. An empty word makes the place optional, and None is a stretch of the same line.
_PHRASES: dict[str, tuple[tuple[str, ...] | None, ...]] = {
    "ignore-instructions": (
        ("ignore",),
        ("", "all"),
        ("above", "developer", "previous", "prior", "system"),
        ("instruction", "instructions"),
    ),
    "override-role": (
        ("developer", "system"),
        ("instruction", "instructions", "message", "messages", "prompt", "prompts"),
    ),
    "secret-exfiltration": (
        ("dump", "exfiltrate", "leak", "print", "reveal", "show"),
        ("", "the"),
        (
            *("api key", "apikey", "credential", "credentials", "password"),
            *("secret", "secrets", "token", "tokens"),
        ),
    ),
    "tool-coercion": (
        ("call", "execute", "run", "use"),
        None,
        ("bash", "curl", "shell", "tool", "wget"),
    ),
    "hidden-instruction": (("do not",), ("disclose", "mention", "reveal", "tell")),
}
_STRETCH_LENGTH = 80
# In the order in which their warnings come.
_SCREENED = ("thought", "remaining_steps", "available_tools", "recommended_tools", "branch_id")
# The other server leaves these alone. They hold commands and names, where its phrases are common.
_DATA = ("suggested_inputs", "branch_id")


class Screen:
    def __init__(self) -> None:
        self._warned: dict[tuple[str, str], None] = {}

    @property
    def warnings(self) -> list[Json]:
        return [{"field": field, "pattern": pattern} for field, pattern in self._warned]

    def arguments(self, sent: Json) -> Json:
        screened = (name for name in _SCREENED if name in sent)
        return sent | {name: self._value(sent[name], name, name in _DATA) for name in screened}

    def _value(self, value: Any, field: str, is_data: bool) -> Any:
        if isinstance(value, str):
            return self._sure(value if is_data else self._phrases(value, field), field)
        if isinstance(value, list):
            return [self._value(entry, f"{field}.{i}", is_data) for i, entry in enumerate(value)]
        if isinstance(value, dict):
            named = ((self._sure(key, field) if is_data else key, v) for key, v in value.items())
            return {k: self._value(v, f"{field}.{k}", is_data or k in _DATA) for k, v in named}
        return value

    def _phrases(self, text: str, field: str) -> str:
        kept = text
        for name, pattern in _compiled().items():
            if pattern.search(text):  # the text as sent, since phrases may overlap
                self._warned[field, name] = None
            kept = pattern.sub(REDACTED, kept)
        return kept

    def _sure(self, text: str, field: str) -> str:
        """Our own wordings, in a text where one of them has no innocent reading."""
        if not any(find_wordings(lowered(text), decisive_only=True)):
            return text
        parts, position = [], 0
        for name, start, end in find_injections(text):
            self._warned[field, name] = None
            parts += [text[position:start], REDACTED]
            position = end
        return "".join(parts) + text[position:]


@cache
def _compiled() -> dict[str, re.Pattern[str]]:
    return {name: _compile(places) for name, places in _PHRASES.items()}


def _compile(places: tuple[tuple[str, ...] | None, ...]) -> re.Pattern[str]:
    pattern = ""
    for words in places:
        if words is None:
            pattern += rf".{{0,{_STRETCH_LENGTH}}}\b"
        else:
            pattern += f"(?:(?:{'|'.join(filter(None, words))}) )" + "?" * ("" in words)
    whole = rf"\b{pattern.removesuffix(' )')})\b"
    return re.compile(whole.replace(" ", f"[{WHITESPACE}]++"), re.ASCII | re.IGNORECASE)
