"""Reads arguments as the other servers do, within our limits and with credentials replaced."""

from collections.abc import Mapping
from typing import Any

from ultimatethinking.ledger.model import Json
from ultimatethinking.prose.text import shorten, well_formed
from ultimatethinking.tools.arguments.reader import Reader
from ultimatethinking.tools.arguments.scalars import expected, wrong
from ultimatethinking.tools.arguments.shape import Shape
from ultimatethinking.tools.compat import javascript

_TYPES: dict[str, tuple[type, ...]] = {
    "string": (str,),
    "boolean": (bool,),
    "integer": (int, float),
    "number": (int, float),
    "array": (list, tuple),
    "object": (Mapping,),
}
_PROTOTYPE_KEYS = ("__proto__", "constructor", "prototype")


class ExactReader(Reader):
    """Names and types must be the schema's. Nothing is a filler: "" and [] stay, null is wrong."""

    def read_object(self, shape: Shape, given: Mapping[Any, object], prefix: str = "") -> Json:
        values: Json = {}
        for name, part in shape.properties.items():
            if name in given:
                values[name] = self._read(part, given[name], prefix + name)
            elif part.required:
                self.faults.append(f"{prefix}{name} is required: pass {expected(part)}")
        unknown = (str(key) for key in given if key not in shape.properties)
        self.unknown += [(prefix + well_formed(shorten(key, 60)), shape) for key in unknown]
        return values

    def _coerce(self, shape: Shape, value: object) -> object:
        return value

    def _read(self, shape: Shape, value: object, path: str) -> object:
        value = self._coerce(shape, value)
        if not any(_has_type(form, value) for form in (shape, *shape.others)):
            self.faults.append(f"{path} {wrong(shape, value)}")
            return None
        read = super()._read(shape, value, path)
        return int(read) if isinstance(read, float) and read.is_integer() else read

    def _form_for(self, shape: Shape, value: object) -> Shape:
        # A union of numbers has its bounds on the first form alone, and that form takes both.
        return next(form for form in (shape, *shape.others) if _has_type(form, value))

    def _is_skipped(self, shape: Shape, entry: object) -> bool:
        return False


class ReferenceReader(ExactReader):
    """The reference server also takes numbers and booleans in other forms."""

    def _coerce(self, shape: Shape, value: object) -> object:
        if shape.type == "integer":
            return javascript.as_number(value)
        if shape.type == "boolean" and isinstance(value, str):
            return {"true": True, "false": False}.get(value.lower(), value)
        return value


class PlannerReader(ExactReader):
    """The planner reads a free-form object as a JavaScript record."""

    def _coerce(self, shape: Shape, value: object) -> object:
        if shape.type != "object" or shape.properties:
            return value
        if isinstance(value, list):
            return {str(position): entry for position, entry in enumerate(value)}
        if isinstance(value, Mapping):
            return {key: entry for key, entry in value.items() if key not in _PROTOTYPE_KEYS}
        return value


def _has_type(shape: Shape, value: object) -> bool:
    if isinstance(value, bool):
        return shape.type == "boolean"
    return isinstance(value, _TYPES[shape.type])
