"""The base of the built-in input models, and field types that are read in a special way."""

from collections.abc import Iterable, Mapping
from enum import Enum, auto
from typing import Annotated, Any

from annotated_types import Ge, Le
from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel


class Form(Enum):
    ID = auto()  # an id or a bare thought number; 0 is a filler
    THOUGHT_NUMBER = auto()  # 0 is a filler where the field is optional
    PERCENT = auto()  # 0.85 means 85


Id = Annotated[str, Form.ID]
ThoughtNumber = Annotated[int, Form.THOUGHT_NUMBER, Ge(1)]
Percent = Annotated[int, Form.PERCENT, Ge(0), Le(100)]


class Arguments(BaseModel):
    """Fields are snake_case here and camelCase on the wire."""

    model_config = ConfigDict(alias_generator=to_camel, defer_build=True, frozen=True)

    @classmethod
    def conflicts(cls, values: Mapping[str, Any]) -> Iterable[str]:
        """Faults between fields, given by wire name. A field that is itself faulty is None."""
        return ()
