"""Reads single values as models really send them. Nothing ambiguous is guessed."""

import math
import re

from ultimatethinking.config import MAX_INTEGER, MAX_TEXT_LENGTH
from ultimatethinking.prose.text import shorten, well_formed
from ultimatethinking.tools.arguments.shape import Shape
from ultimatethinking.tools.arguments.types import Form

_NUMBER = re.compile(
    r"[-+]?(?:[0-9]{1,40}(?:\.[0-9]{0,40})?|\.[0-9]{1,40})(?:[eE][-+]?[0-9]{1,3})?"
)
_LARGEST_NUMBER = 1e18  # measurements, such as bytes, may be far past the limit on integers


class Unreadable(Exception):
    """Its message reads on from the name of the field."""


def expected(shape: Shape) -> str:
    if shape.choices:
        return f"one of {', '.join(shape.choices)}"
    if shape.type in ("integer", "number"):
        low, high = _bounds(shape)
        kind = "a whole number" if shape.type == "integer" else "a number"
        return f"{kind} from {_figure(low)} to {_figure(high)}"
    if shape.form is Form.ID:
        return "an id such as t2"
    if shape.properties:
        return f"an object with {', '.join(shape.properties)}"
    words = {"string": "text", "boolean": "true or false", "array": "a list", "object": "an object"}
    return words[shape.type]


def wrong(shape: Shape, value: object) -> Unreadable:
    return Unreadable(f"must be {expected(shape)}, not {_describe(value)}")


def read_scalar(shape: Shape, value: object) -> object:
    if shape.type == "string":
        return _choice(shape, value) if shape.choices else _text(shape, value)
    if shape.type == "boolean":
        if isinstance(value, bool):
            return value
        if isinstance(value, str) and (word := value.strip().lower()) in ("true", "false"):
            return word == "true"
        raise wrong(shape, value)
    return _number(shape, value)


def as_number(value: object) -> int | float | None:
    if isinstance(value, str) and _NUMBER.fullmatch(value.strip()):
        value = float(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if isinstance(value, int) and not isinstance(value, bool) else None


def _text(shape: Shape, value: object) -> str:
    if isinstance(value, str):
        if len(value) > MAX_TEXT_LENGTH:
            raise Unreadable(
                f"has {len(value):,} characters, and the limit is {MAX_TEXT_LENGTH:,}: "
                "shorten or split it"
            )
        return well_formed(value.strip() if shape.form is Form.ID else value)
    number = as_number(value)
    if number is None or abs(number) > _LARGEST_NUMBER:
        raise wrong(shape, value)
    return str(int(number) if shape.form is Form.ID and number == int(number) else number)


def _choice(shape: Shape, value: object) -> str:
    word = value.strip().lower() if isinstance(value, str) else None
    for choice in shape.choices:
        if choice.lower() == word:
            return choice
    raise wrong(shape, value)


def _number(shape: Shape, value: object) -> int | float:
    low, high = _bounds(shape)
    if type(value) is int and low <= value <= high:
        return value
    in_percent = shape.form is Form.PERCENT and isinstance(value, str) and value.endswith("%")
    written = value
    if isinstance(value, str):
        written = value[:-1] if in_percent else value
        written = written.removeprefix("#") if shape.form is Form.THOUGHT_NUMBER else written
    number = as_number(written)
    if number is not None and shape.form is Form.PERCENT and 0 < number < 1 and not in_percent:
        return round(number * 100)
    if number is None or not low <= number <= high:
        raise wrong(shape, value)
    if shape.type == "number":
        return number
    if number != int(number):
        raise wrong(shape, value)
    return int(number)


def _bounds(shape: Shape) -> tuple[float, float]:
    limit = MAX_INTEGER if shape.type == "integer" else _LARGEST_NUMBER
    return (
        -limit if shape.minimum is None else shape.minimum,
        limit if shape.maximum is None else shape.maximum,
    )


def _figure(number: float) -> str:
    return f"{number:,}" if isinstance(number, int) else f"{number:g}"


def _describe(value: object) -> str:
    if isinstance(value, str):
        return f'"{well_formed(shorten(value, 30))}"'
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    if isinstance(value, int | float):
        return "so large a number" if abs(value) > _LARGEST_NUMBER else str(value)
    return "a list" if isinstance(value, list | tuple) else "an object"
