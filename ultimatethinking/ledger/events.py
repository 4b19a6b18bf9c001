"""The events of a session's log. They are the stored format: see docs/storage.md.

An event spells out its ids, chain and resolved links, so replaying it depends on no setting.
A field is stored under its name in camel case, and is left out when it is None.
"""

from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, NotRequired, TypedDict

import orjson

from ultimatethinking.ledger.drafts import Draft
from ultimatethinking.ledger.model import Json
from ultimatethinking.ledger.saved_fields import camel_case
from ultimatethinking.project.receipts import Receipt


class NamedItem(TypedDict):
    """An item that an event opens, or one that was open already and that it lists again."""

    id: str
    text: str
    dueAt: NotRequired[int | None]  # a milestone's thought number


@dataclass
class Event(Draft):
    """A tool may return one in place of a draft, where there are no ids or links to fill in."""

    TYPE: ClassVar[str]  # its name in the log
    # True if it is logged in the call that adds a thought. Any other event after a thought means
    # that sending the thought again is a new call, and no retry.
    FOLLOWS_THOUGHT: ClassVar[bool] = False
    # True if a call to another session causes it. That is no work in this session, so it changes
    # neither `updatedAt` nor what counts as a retry.
    FROM_ELSEWHERE: ClassVar[bool] = False

    at: str = field(default="", kw_only=True)  # set when it is logged


@dataclass
class SessionStarted(Event):
    TYPE = "session"

    origin: str | None = None  # the toolset that started it


@dataclass
class Restored(Event):
    """The state becomes that of an export. Imports, clears and checkpoints are logged so."""

    TYPE = "restore"

    document: Json


@dataclass
class ThoughtAdded(Event):
    TYPE = "thought"

    id: str
    chain: int
    digest: str  # of the arguments, to recognize a retry
    fields: Json  # the arguments, by their names in the tool's schema
    references: list[str] | None = None
    resolves: list[str] | None = None
    refutes: list[str] | None = None
    revises: str | None = None
    branches_from: str | None = None
    items: list[NamedItem] | None = None  # those that it lists, or takes over by revising
    branch: str | None = None  # a name to add to the session's `branches`
    anchors: list[Json] | None = None
    finishes_goal: bool | None = None  # it closes a chain under a goal with nothing to tick
    # Its links to other sessions. The status, on arrival, of each qualified id that was found:
    found_elsewhere: dict[str, str] | None = None
    stale_from: str | None = None  # the qualified id of a premise that had fallen
    # For each session that it resolves or refutes something in: `session`, its `createdAt`, and
    # the `references`, `resolves` and `refutes` in that session's own ids.
    links_sent: list[Json] | None = None


@dataclass
class LinksReceived(Event):
    """A thought of another session resolves or refutes something in this one."""

    TYPE = "receive"
    FROM_ELSEWHERE = True

    by: str  # the thought's qualified id
    created_at: str  # of its session
    references: list[str]
    resolves: list[str]
    refutes: list[str]


@dataclass
class LinksWithdrawn(Event):
    """That thought has fallen, or its session was cleared or deleted."""

    TYPE = "withdraw"
    FROM_ELSEWHERE = True

    by: str
    created_at: str


@dataclass
class RecordAdded(Event):
    TYPE = "record"

    id: str
    chain: int
    fields: Json  # tool, summary, and any target and data
    references: list[str]


@dataclass
class ThoughtChecked(Event):
    """What the checks found on a thought, and what they noted in order to check it again."""

    TYPE = "findings"
    FOLLOWS_THOUGHT = True

    thought: str
    findings: list[Json] | None = None  # each with id, code, level, about and message
    memos: Json | None = None  # by check code


@dataclass
class RunsCited(Event):
    """All of a thought's receipts. It is logged again whenever one of them changes."""

    TYPE = "receipts"
    FOLLOWS_THOUGHT = True

    thought: str
    receipts: list[Receipt]


@dataclass
class Recalled(Event):
    """A reply offered this earlier work. Only its ids are logged, never its text."""

    TYPE = "recalled"
    FOLLOWS_THOUGHT = True

    ids: list[str]


@dataclass
class ObjectionsRaised(Event):
    TYPE = "objections"

    target: str
    items: list[NamedItem]


@dataclass
class PlanSet(Event):
    TYPE = "plan"

    items: list[NamedItem]


@dataclass
class GoalSet(Event):
    """A part that is None stays as it was."""

    TYPE = "goal"

    title: str
    description: str | None = None
    criteria: list[NamedItem] | None = None
    milestones: list[NamedItem] | None = None


@dataclass
class EstimateSet(Event):
    TYPE = "estimate"

    thoughts: int


@dataclass
class Ticked(Event):
    """Sets criteria and milestones by hand. With no ids, it sets the goal as a whole."""

    TYPE = "tick"

    ids: list[str]
    completed: bool


@dataclass
class LimitsSet(Event):
    """The limits that a writer was given, for later writers that are given none."""

    TYPE = "limits"
    FOLLOWS_THOUGHT = True

    limits: dict[str, int]  # the most `thoughts` in the window, and the most `branches`


@dataclass
class Evicted(Event):
    TYPE = "evict"
    FOLLOWS_THOUGHT = True

    through: str | None = None  # it leaves the window, with every thought and record before it
    branches: list[str] | None = None  # names that leave the session's `branches`
    records: list[str] | None = None  # these leave ahead of older thoughts


def _attributes(event: type[Event]) -> dict[str, str]:
    """The attribute for each stored key. The time comes last, or before a whole document."""
    own = [declared.name for declared in fields(event) if declared.name != "at"]
    names = ["at", *own] if event is Restored else [*own, "at"]
    return {camel_case(name): name for name in names}


EVENT_TYPES = {event.TYPE: event for event in Event.__subclasses__()}
_ATTRIBUTES = {name: _attributes(event) for name, event in EVENT_TYPES.items()}


def encode(event: Event) -> bytes:
    stored: dict[str, Any] = {"type": event.TYPE}
    values = vars(event)
    for key, name in _ATTRIBUTES[event.TYPE].items():
        if values[name] is not None:
            stored[key] = values[name]
    return orjson.dumps(stored)


def decode(stored: Json) -> Event:
    attributes = _ATTRIBUTES[stored["type"]]
    values = {attributes[key]: value for key, value in stored.items() if key in attributes}
    return EVENT_TYPES[stored["type"]](**values)
