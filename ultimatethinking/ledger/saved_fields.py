"""Which fields of the ledger's classes a checkpoint or an export saves, and under which keys.

A field is saved unless it is declared otherwise, so a new one cannot be forgotten. Its value must
be plain JSON: lists, dicts with text keys, texts, numbers, booleans or None.
"""

from dataclasses import MISSING, fields
from functools import cache
from typing import Any, NamedTuple

# Values for a field's `metadata`.
SHOWN = {"saved": False}  # the document has it elsewhere, in a form meant for readers
DERIVED = {"saved": False}  # an index or a cache, which is rebuilt from the other fields


def saved_as(key: str) -> dict[str, str]:
    """The metadata of a field whose key is not its name in camel case."""
    return {"key": key}


class SavedField(NamedTuple):
    name: str
    default: object


def camel_case(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.capitalize() for word in rest)


@cache
def saved_fields(cls: type) -> dict[str, SavedField]:
    """By their keys in a document."""
    return {
        field.metadata.get("key", camel_case(field.name)): SavedField(
            field.name,
            field.default if field.default_factory is MISSING else field.default_factory(),
        )
        for field in fields(cls)
        if field.metadata.get("saved", True)
    }


def save(source: Any) -> dict[str, Any]:
    """The saved fields that differ from their defaults. Lists are shared, not copied."""
    cls: type = type(source)
    return {
        key: value
        for key, (name, default) in saved_fields(cls).items()
        if (value := getattr(source, name)) != default
    }


def load(cls: type, saved: dict[str, Any]) -> dict[str, Any]:
    """What `save` gave, as arguments for the class."""
    known = saved_fields(cls)
    return {known[key].name: value for key, value in saved.items() if key in known}
