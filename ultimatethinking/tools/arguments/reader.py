"""Reads a call's arguments against their shape, collecting every fault."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ultimatethinking.config import MAX_INTEGER, MAX_LIST_LENGTH, MAX_TEXT_LENGTH
from ultimatethinking.ledger.model import Json
from ultimatethinking.prose.text import shorten, well_formed
from ultimatethinking.tools.arguments.fillers import NO_VALUE
from ultimatethinking.tools.arguments.leaks import swallowed_fields, without_closing_tags
from ultimatethinking.tools.arguments.literals import read_literal
from ultimatethinking.tools.arguments.scalars import (
    Unreadable,
    as_number,
    expected,
    read_scalar,
    wrong,
)
from ultimatethinking.tools.arguments.shape import Shape, spelling
from ultimatethinking.tools.arguments.types import Form

# Takes a field's path and text, and returns the text that may be kept.
Redactor = Callable[[str, str], str]

_SILENTLY_DROPPED = "waitforprevious"  # Gemini CLI adds it to every call
# Some clients and models put all the arguments inside one key of these names.
_WRAPPERS = ("kwargs", "arguments", "args", "params", "parameters", "input")
_MOST_FAULTS_A_LIST = 3
_ID_SEPARATOR = re.compile(r"[\s,;]+")
_CONTAINERS = (dict, list, tuple)
_ANY_TEXT = Shape("string")


class Reader:
    """A value that is faulty is read as None."""

    def __init__(self, redact: Redactor) -> None:
        self._redact = redact
        self.faults: list[str] = []
        self.unknown: list[tuple[str, Shape]] = []  # each path, and the object that it was in

    def read_object(self, shape: Shape, given: Mapping[Any, object], prefix: str = "") -> Json:
        values: Json = {}
        for key, value in given.items() if prefix else _unwrapped(shape, given):
            name = key if key in shape.properties else shape.spellings.get(spelling(str(key)))
            if name is None:
                if spelling(str(key)) != _SILENTLY_DROPPED:
                    self.unknown.append((prefix + well_formed(shorten(str(key), 60)), shape))
                continue
            part = shape.properties[name]
            if _is_as_due(part, value) and name not in values:
                values[name] = value
                continue
            value = self._without_markup(shape, name, value, prefix)
            if not _is_filler(part, value):
                read = self._read(part, value, prefix + name)
                if read == [] and not part.required:
                    continue
                if values.setdefault(name, read) != read:
                    self.faults.append(f"{prefix}{name} is given twice, differently: pass it once")
        for name in shape.required_names:
            if name not in values:
                wanted = _wanted(shape.properties[name])
                self.faults.append(f"{prefix}{name} is required: pass {wanted}")
        return values

    def _without_markup(self, parent: Shape, name: str, value: object, prefix: str) -> object:
        """The value less leaked closing tags. One that has swallowed other arguments is a fault."""
        if isinstance(value, list) and value and isinstance(value[-1], str):
            return [*value[:-1], self._without_markup(parent, name, value[-1], prefix)]
        if not isinstance(value, str) or "<" not in value or len(value) > MAX_TEXT_LENGTH:
            return value
        if swallowed := ", ".join(swallowed_fields(value, name, parent.spellings)):
            self.faults.append(
                f"{prefix}{name} has tool-call markup in its text, which swallowed {swallowed}: "
                "send the call again, each as an argument of its own"
            )
        return without_closing_tags(value, name)

    def _read(self, shape: Shape, value: object, path: str) -> object:
        if shape.others:
            shape = self._form_for(shape, value)
        try:
            if shape.type == "array":
                return self._read_list(shape, value, path)
            if shape.type == "object":
                return self._read_nested(shape, value, path)
            read = read_scalar(shape, value)
        except Unreadable as fault:
            self.faults.append(f"{path} {fault}")
            return None
        return self._redact(path, read) if isinstance(read, str) and not shape.choices else read

    def _read_list(self, shape: Shape, value: object, path: str) -> list[object]:
        entry_shape = shape.items
        entries = _as_list(value, entry_shape)
        _limit_length(entries)
        if not entry_shape:
            return [self._read_free(entry, path) for entry in entries]
        if entry_shape.type == "object" and all(_is_filler(entry_shape, e) for e in entries):
            entries = [entry for entry in entries if not self._is_skipped(_ANY_TEXT, entry)]
        read = []
        most_faults = len(self.faults) + _MOST_FAULTS_A_LIST
        for position, entry in enumerate(entries):
            if not self._is_skipped(entry_shape, entry):
                read.append(self._read(entry_shape, entry, f"{path}[{position}]"))
            if len(self.faults) >= most_faults:
                break
        return read

    def _form_for(self, shape: Shape, value: object) -> Shape:
        return _best_form(shape, value)

    def _is_skipped(self, shape: Shape, entry: object) -> bool:
        # Scores and plan steps go by position, and dropping a blank would shift the rest.
        return shape.type == "string" and _is_filler(shape, entry)

    def _read_nested(self, shape: Shape, value: object, path: str) -> object:
        given = _decoded(value, "{")
        required = shape.required_names
        is_text = isinstance(given, str) and given.strip()
        if is_text and [shape.properties[n].type for n in required] == ["string"]:
            given = {required[0]: given}
        if not isinstance(given, Mapping):
            raise wrong(shape, value)
        if shape.properties:
            return self.read_object(shape, given, f"{path}.")
        if not shape.items:
            return self._read_free(given, path)
        _limit_length(given)
        keyed = {str(self._read(_ANY_TEXT, key, path)): entry for key, entry in given.items()}
        return {k: self._read(shape.items, v, f"{path}.{shorten(k, 30)}") for k, v in keyed.items()}

    def _read_free(self, value: object, path: str) -> object:
        """Any JSON value, within the same limits as the rest."""
        if isinstance(value, Mapping):
            _limit_length(value)
            return {
                str(self._read(_ANY_TEXT, key, path)): self._read_free(entry, path)
                for key, entry in value.items()
            }
        if isinstance(value, list | tuple):
            _limit_length(value)
            return [self._read_free(entry, path) for entry in value]
        if value is None or isinstance(value, bool):
            return value
        return self._read(_ANY_TEXT if isinstance(value, str) else Shape("number"), value, path)


def nests_deeper_than(value: object, levels: int) -> bool:
    layer = [value]
    for _ in range(levels):
        layer = [
            inner
            for outer in layer
            if isinstance(outer, _CONTAINERS)
            for inner in (outer.values() if isinstance(outer, dict) else outer)
            if isinstance(inner, _CONTAINERS)
        ]
        if not layer:
            return False
    return True


def _unwrapped(shape: Shape, given: Mapping[Any, object]) -> Iterator[tuple[Any, object]]:
    for key, value in given.items():
        is_wrapper = key in _WRAPPERS and key not in shape.spellings
        if is_wrapper and isinstance(inner := _decoded(value, "{"), Mapping):
            yield from inner.items()
        else:
            yield key, value


def _is_as_due(shape: Shape, value: object) -> bool:
    """Whether it is a flag or a thought number that needs no reading, as most arguments are."""
    if type(value) is bool:
        return shape.type == "boolean"
    return shape.form is Form.THOUGHT_NUMBER and type(value) is int and 0 < value <= MAX_INTEGER


def _is_filler(shape: Shape, value: object) -> bool:
    if value is None or value == []:
        return True
    if isinstance(value, str):
        if not value or value.isspace():
            return True
        is_free_text = shape.type == "string" and not (shape.choices or shape.form)
        if not is_free_text and (word := value.strip().lower()) in NO_VALUE:
            return word not in map(str.lower, shape.choices)
    if not shape.required and shape.form in (Form.ID, Form.THOUGHT_NUMBER):
        return as_number(value) == 0
    return False


def _wanted(shape: Shape) -> str:
    blank_is_absent = {"string": "text that is not blank", "array": "a list that is not empty"}
    return expected(shape) if shape.choices else blank_is_absent.get(shape.type, expected(shape))


def _best_form(shape: Shape, value: object) -> Shape:
    value = _decoded(value, "{")
    for form in (shape, *shape.others):
        if (form.type == "object") == isinstance(value, Mapping):
            return form
    return shape


def _as_list(value: object, entry_shape: Shape | None) -> list[object]:
    decoded = _decoded(value, "[")
    if isinstance(decoded, list | tuple):
        return list(decoded)
    if isinstance(value, str) and entry_shape and entry_shape.form is Form.ID:
        return [word.strip("[]'\"") for word in _ID_SEPARATOR.split(value, MAX_LIST_LENGTH + 1)]
    return [value]


def _decoded(value: object, opening: str) -> object:
    """The list or object that a text spells, else the value as it is."""
    if isinstance(value, str) and value.lstrip().startswith(opening):
        try:
            decoded = read_literal(value)
        except ValueError:
            return value
        return value if nests_deeper_than(decoded, 8) else decoded
    return value


def _limit_length(entries: Mapping[Any, object] | list[object] | tuple[object, ...]) -> None:
    if len(entries) > MAX_LIST_LENGTH:
        raise Unreadable(
            f"has {len(entries):,} entries, and the limit is {MAX_LIST_LENGTH}: send fewer"
        )
