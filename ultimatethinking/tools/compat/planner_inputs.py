"""The arguments of the `tool-planner` toolset."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from annotated_types import Ge, Le
from pydantic import ConfigDict, Field

from ultimatethinking.config import MAX_INTEGER, MAX_SESSION_ID_LENGTH
from ultimatethinking.tools.arguments.types import Arguments
from ultimatethinking.tools.compat.javascript import WHITESPACE

# The other server takes fractions everywhere. `int` is there so that 2 is not echoed as 2.0.
_FromOne = Annotated[float | int, Ge(1), Le(MAX_INTEGER)]


class _SnakeCase(Arguments):
    model_config = ConfigDict(alias_generator=None)


class SessionInput(_SnakeCase):
    session_id: str | None = Field(None, description='Keeps tasks apart; "default" if omitted')

    @property
    def session(self) -> str | None:
        return _trimmed(self.session_id) or None

    @classmethod
    def conflicts(cls, values: Mapping[str, Any]) -> Iterator[str]:
        if len(_trimmed(values.get("session_id"))) > MAX_SESSION_ID_LENGTH:
            yield f"session_id must be at most {MAX_SESSION_ID_LENGTH} characters"


class DescribedTool(_SnakeCase):
    name: str
    description: str | None = None


class Recommendation(_SnakeCase):
    tool_name: str
    confidence: Annotated[float | int, Ge(0), Le(1)] | None = Field(None, description="0-1")
    rationale: str | None = None
    priority: _FromOne | None = Field(None, description="From 1, which goes first")
    suggested_inputs: dict[str, Any] | None = Field(None, description="Arguments for that tool")
    alternatives: list[str] | None = Field(None, description="Names of other tools that would do")


class PlanInput(SessionInput):
    thought: str = Field(description="One step. Write sums out (a * b = c) to have them checked")
    thought_number: _FromOne = Field(description="From 1; 1 starts a new problem")
    total_thoughts: _FromOne = Field(description="Estimate, from 1; may change")
    next_thought_needed: bool
    is_revision: bool | None = None
    revises_thought: _FromOne | None = Field(None, description="Number that this replaces, from 1")
    branch_from_thought: _FromOne | None = Field(None, description="Number to branch at, from 1")
    branch_id: str | None = None
    needs_more_thoughts: bool | None = None
    available_tools: list[str | DescribedTool] | None = Field(
        None, description="Names of the tools that you have"
    )
    recommended_tools: list[Recommendation] | None = Field(
        None, description="Your plan for this step"
    )
    remaining_steps: list[str] | None = None


class HistoryInput(SessionInput):
    branch_id: str | None = None
    limit: Annotated[float | int, Ge(1), Le(500)] = Field(
        50, description="How many of the last thoughts: 1-500, default 50"
    )
    cursor: str | None = Field(None, description="The nextCursor of a reply that had one")


class ClearInput(SessionInput):
    all_sessions: bool = False


def _trimmed(session_id: str | None) -> str:
    return (session_id or "").strip(WHITESPACE)
