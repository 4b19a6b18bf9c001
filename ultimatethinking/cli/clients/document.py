"""A config's text, edited by key so that the rest of the text stays as it is."""

from abc import ABC, abstractmethod
from typing import Any, TypeVar

from ultimatethinking.errors import Refusal

Keys = tuple[str | int, ...]
Container = TypeVar("Container", dict[str, Any], list[Any])


class Document(ABC):
    def __init__(self, text: str, source: str) -> None:
        self.source = source
        self.text = text
        self.data = self._parse(text)

    def get(self, keys: Keys) -> Any:
        """The value at these keys, or None."""
        value: Any = self.data
        for key in keys:
            if isinstance(value, list) and isinstance(key, int) and key < len(value):
                value = value[key]
            elif isinstance(value, dict):
                value = value.get(key)
            else:
                return None
        return value

    def container(self, keys: Keys, kind: type[Container]) -> Container:
        """The object or list at these keys, empty if absent. Anything else there is refused."""
        for depth in range(1, len(keys) + 1):
            expected = kind if depth == len(keys) else dict
            found = self.get(keys[:depth])
            if found is not None and not isinstance(found, expected):
                where = ".".join(map(str, keys[:depth]))
                shape = "a list" if expected is list else "a set of keys and values"
                raise Refusal(f"{self.source}: {where} must be {shape}. Fix that and try again.")
        return self.get(keys) or kind()

    def set(self, keys: Keys, value: Any) -> None:
        """Set a value, and create what is missing above it. An index past a list's end appends."""
        if self.get(keys) == value:
            return
        while len(keys) > 1 and self.get(keys[:-1]) is None:
            value = [value] if isinstance(keys[-1], int) else {keys[-1]: value}
            keys = keys[:-1]
        self._adopt(self._with(keys, value))

    def delete(self, keys: Keys) -> None:
        while self.get(keys) is not None:  # JSON may repeat a key, and each copy must go.
            self._adopt(self._without(keys))
            if isinstance(keys[-1], int):
                return

    def _adopt(self, text: str) -> None:
        self.data, self.text = self._parse(text), text

    def _unreadable(self, line: int, cause: str) -> Refusal:
        return Refusal(f"{self.source}, line {line}: {cause}. Fix that line and try again.")

    @abstractmethod
    def has_comments(self, keys: Keys = ()) -> bool:
        """Whether the value at these keys has a comment that deleting it would lose."""

    @abstractmethod
    def _parse(self, text: str) -> dict[str, Any]: ...

    @abstractmethod
    def _with(self, keys: Keys, value: Any) -> str:
        """The text with this value set. Its container exists already."""

    @abstractmethod
    def _without(self, keys: Keys) -> str:
        """The text with the value at these keys removed."""
