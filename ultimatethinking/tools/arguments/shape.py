"""Reads an input model into shapes, which give both its schema and the way to read its values.

pydantic's own schemas use anyOf, $ref, title and default, which some clients refuse or drop,
and making them would slow start-up.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from annotated_types import Ge, GroupedMetadata, Le
from pydantic import BaseModel
from pydantic.fields import FieldInfo

from ultimatethinking.ledger.model import Json
from ultimatethinking.tools.arguments.types import Form

_SCALARS = {str: "string", int: "integer", float: "number", bool: "boolean"}


@dataclass(slots=True)
class Shape:
    type: str
    description: str | None = None
    required: bool = False
    form: Form | None = None
    minimum: Any = None
    maximum: Any = None
    choices: Sequence[str] = ()
    items: Shape | None = None
    properties: dict[str, Shape] = field(default_factory=dict)
    spellings: dict[str, str] = field(default_factory=dict)  # each property by its `spelling`
    required_names: Sequence[str] = ()
    others: Sequence[Shape] = ()  # further forms that are accepted but not shown

    def schema(self) -> Json:
        """Bounds are left to the description: clients drop them, or refuse fillers by them."""
        schema: Json = {"type": self.type}
        if self.description:
            schema["description"] = self.description
        if self.choices:
            schema["enum"] = list(self.choices)
        if self.type == "array":
            schema["items"] = self.items.schema() if self.items else {"type": "string"}
        if self.type == "object":
            schema["properties"] = {name: part.schema() for name, part in self.properties.items()}
            if self.required_names:
                schema["required"] = list(self.required_names)
        return schema


def spelling(name: str) -> str:
    """What `thoughtNumber`, `thought_number` and `Thought-Number` have in common."""
    return name.replace("_", "").replace("-", "").strip().lower()


def object_shape(properties: dict[str, Shape]) -> Shape:
    spellings = {spelling(name): name for name in properties}
    required = [name for name, part in properties.items() if part.required]
    return Shape("object", properties=properties, spellings=spellings, required_names=required)


@cache
def shape_of(model: type[BaseModel]) -> Shape:
    """The result is shared: do not change it."""
    return _model_shape(model)


def _model_shape(model: type[BaseModel]) -> Shape:
    properties = {}
    for name, info in model.model_fields.items():
        shape = _annotation_shape(info.annotation)
        _constrain(shape, [info])
        shape.required = info.is_required()
        properties[info.alias or name] = shape
    return object_shape(properties)


def _annotation_shape(annotation: Any) -> Shape:
    origin, parts = get_origin(annotation) or annotation, get_args(annotation)
    if origin is Annotated:
        shape = _annotation_shape(parts[0])
        _constrain(shape, parts[1:])
        return shape
    if origin in (Union, UnionType):
        shape, *others = (_annotation_shape(part) for part in parts if part is not NoneType)
        shape.others = others
        return shape
    if origin is Literal:
        return _choice_shape(parts)
    if origin in _SCALARS:
        return Shape(_SCALARS[origin])
    if isinstance(origin, type):
        if issubclass(origin, Enum):
            return _choice_shape([member.value for member in origin])
        if issubclass(origin, BaseModel):
            return _model_shape(origin)
        if issubclass(origin, Mapping):
            values = parts[1] if parts and parts[1] is not Any else None
            return Shape("object", items=values and _annotation_shape(values))
        if issubclass(origin, list | tuple | set | frozenset) or origin is Sequence:
            entry = parts[0] if parts and parts[0] is not Any else None
            return Shape("array", items=entry and _annotation_shape(entry))
    return Shape("string")  # paths, dates and the like, which pydantic reads from text


def _choice_shape(values: Sequence[Any]) -> Shape:
    kind = _SCALARS.get(type(values[0]), "string")
    return Shape(kind, choices=values if kind == "string" else ())


def _constrain(shape: Shape, metadata: Iterable[Any]) -> None:
    for mark in metadata:
        if isinstance(mark, FieldInfo):
            shape.description = mark.description or shape.description
            _constrain(shape, mark.metadata)
        elif isinstance(mark, Form):
            shape.form = mark
        elif isinstance(mark, Ge):
            shape.minimum = mark.ge
        elif isinstance(mark, Le):
            shape.maximum = mark.le
        elif isinstance(mark, GroupedMetadata):
            _constrain(shape, mark)
