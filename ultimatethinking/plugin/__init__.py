"""The public interface of tools and checks: all that a plug-in needs.

Built-in tools and checks subclass the same classes, and may read more. `plugin.builtin` says what.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal, TypeVar

from ultimatethinking.errors import Refusal
from ultimatethinking.ledger.drafts import Draft, Record
from ultimatethinking.ledger.view import Thought, View

if TYPE_CHECKING:
    from pydantic import BaseModel

    from ultimatethinking.ledger.effects import Effects

__all__ = ["Check", "Finding", "Outcome", "Record", "Refusal", "Thought", "Tool", "View"]

InputT = TypeVar("InputT", bound="BaseModel")


@dataclass(frozen=True)
class Outcome:
    """What a tool answers, and what it asks to have logged."""

    reply: Mapping[str, Any] = field(default_factory=dict)
    events: Sequence[Draft] = ()


@dataclass(frozen=True, kw_only=True)
class Continued(Outcome):
    """An outcome whose reply depends on what its events change. Not public.

    `then` runs once they are applied, in the same transaction, and may log more.
    """

    then: Callable[[Effects], Outcome]


class Tool(ABC, Generic[InputT]):
    """A tool. `Input` gives its schema and its validation; the server adds `sessionId`."""

    name: ClassVar[str]
    description: ClassVar[str]
    toolset: ClassVar[str] = "plugins"
    read_only: ClassVar[bool] = True
    Input: type[InputT]

    @abstractmethod
    def run(self, view: View, args: InputT) -> Outcome:
        """Answer from the view and the arguments alone. Raise `Refusal` to turn the call down."""


@dataclass(frozen=True)
class Finding:
    """One sentence with the right value or the fix. `about` defaults to the thought checked."""

    message: str
    about: Sequence[str] = ()


# The text of one thought, or the `sequential_thinking` arguments of each thought of a chain.
Example = str | Sequence[Mapping[str, Any]]


class Check(ABC):
    """A check. It runs once on each thought, when the view already includes that thought."""

    code: ClassVar[str]
    level: ClassVar[Literal["error", "warning"]] = "warning"
    description: ClassVar[str] = ""
    fires_on: ClassVar[Sequence[Example]] = ()
    silent_on: ClassVar[Sequence[Example]] = ()

    @abstractmethod
    def run(self, view: View, thought: Thought) -> Iterable[Finding]:
        """Report what is wrong with the thought, in time linear in its text."""
