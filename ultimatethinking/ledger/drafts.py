"""What a tool asks to have logged, where the event needs ids or resolved links first.

`event_builders` supplies those. An event that needs neither is returned by the tool as it is.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ultimatethinking.ledger.model import Json


class Draft:
    """Base of everything that `Outcome.events` takes."""


@dataclass(frozen=True)
class Record(Draft):
    """A tool's result, which thoughts can reference. It goes stale with what it rests on."""

    summary: str
    target: str | None = None
    references: Sequence[str] = ()
    data: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class NewThought(Draft):
    """A thought's arguments by their wire names, with the absent ones left out."""

    fields: Json
    lists_branch: bool = True  # False keeps its branchId out of the session's `branches`


@dataclass(frozen=True)
class NewObjections(Draft):
    target: str
    texts: Sequence[str]


@dataclass(frozen=True)
class NewPlan(Draft):
    """Replaces the plan. A step whose title is unchanged keeps its id and state."""

    titles: Sequence[str]


@dataclass(frozen=True)
class NewGoal(Draft):
    """Sets the goal. A part that is None stays as it was."""

    title: str
    description: str | None = None
    criteria: Sequence[str] | None = None
    milestones: Sequence[tuple[str, int | None]] | None = None


@dataclass(frozen=True)
class Recheck(Draft):
    """Runs again, on these thoughts, the checks that look outside the ledger."""

    thoughts: Sequence[str]


@dataclass(frozen=True)
class RecheckRuns(Draft):
    """Brings up to date the receipts that the present chain, and these thoughts, rest on."""

    thoughts: Sequence[str] = ()


@dataclass(frozen=True)
class RecheckPremises(Draft):
    """Asks the store whether this thought rests on one that fell before it left the window."""

    thought: str


@dataclass(frozen=True)
class Clear(Draft):
    """Removes everything but the goal and the id counters."""


@dataclass(frozen=True)
class DeleteSessions(Draft):
    """Removes whole sessions of the workspace. Only for a call that is about no one session."""

    ids: Sequence[str]
