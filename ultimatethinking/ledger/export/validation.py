"""Decides whether a document from outside can be restored safely.

What it accepts must work with every tool, and it must accept every export.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache
from typing import Annotated, Any, Literal, NotRequired, Required, TypeVar, get_type_hints

import orjson
from pydantic import AfterValidator, ConfigDict, Field, TypeAdapter, ValidationError, with_config
from typing_extensions import TypedDict

from ultimatethinking.config import FORMAT_VERSION, MAX_SESSION_ID_LENGTH
from ultimatethinking.errors import Refusal
from ultimatethinking.ledger.export.consistency import contradictions
from ultimatethinking.ledger.model import (
    Category,
    Goal,
    Item,
    Json,
    LoggedFinding,
    Node,
    stored_time,
)
from ultimatethinking.ledger.saved_fields import saved_fields
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.project.receipts import Receipt
from ultimatethinking.prose.text import shorten

_LISTS = ("thoughts", "records", "items")
_SPARE_LEVELS = 128  # of the serializer's 255, for the log entries and replies that wrap a document


class NewerFormat(Refusal):
    def __init__(self, version: int) -> None:
        super().__init__(
            f"has format version {version}, and this release reads up to {FORMAT_VERSION}. "
            "Upgrade ultimatethinking to open it."
        )


class Damaged(Refusal):
    def __init__(self, path: Sequence[str | int], cause: str) -> None:
        place = ".".join(shorten(str(step), 20) for step in path)
        super().__init__(f"is damaged{f' at {place}' if path else ''}: {cause}.")
        self.path = path


def _timestamp(text: str) -> str:
    """Back in the stored form, which tools that rewrite JSON change."""
    with suppress(ValueError, OverflowError):
        if (moment := datetime.fromisoformat(text)).tzinfo:
            return stored_time(moment)
    raise ValueError("it must be a time with its zone, such as 2026-01-31T09:00:00.000Z")


_NUMBER = "[1-9][0-9]{0,11}$"
_Id = Annotated[str, Field(pattern=f"^[traodqcmpf]{_NUMBER}")]
_ThoughtId = Annotated[str, Field(pattern=f"^t{_NUMBER}")]
_Premise = Annotated[str, Field(pattern=f"^[tra]{_NUMBER}")]
_SESSION = f"(?s:.{{1,{MAX_SESSION_ID_LENGTH}}})/"
_QualifiedThought = Annotated[str, Field(pattern=f"^{_SESSION}t{_NUMBER}")]
_Settler = Annotated[str, Field(pattern=f"^({_SESSION})?t{_NUMBER}")]
_Cause = Annotated[str, Field(pattern=f"^({_SESSION})?[tra]{_NUMBER}")]
_Percent = Annotated[int, Field(ge=0, le=100)]
_Count = Annotated[int, Field(ge=0, le=10**12)]
_Positive = Annotated[int, Field(ge=1, le=10**12)]
_Time = Annotated[str, AfterValidator(_timestamp)]


_Shape = TypeVar("_Shape", bound=type)


def _saved_from(*classes: type) -> Callable[[_Shape], _Shape]:
    """Adds each saved field that the shape does not narrow, with the type that its class gives."""

    def complete(shape: _Shape) -> _Shape:
        for cls in classes:
            for key, saved in saved_fields(cls).items():
                if key not in shape.__annotations__:
                    shape.__annotations__[key] = NotRequired[get_type_hints(cls)[saved.name]]
        return shape

    return complete


@_saved_from(Node)
class _NodeState(TypedDict, total=False):
    order: Required[_Count]
    chain: Required[_Count]
    references: list[_Id]
    revises: list[_ThoughtId]
    refutes: list[_Id]
    resolves: list[_Id]
    branchesFrom: _ThoughtId
    items: list[Annotated[str, Field(pattern=f"^[aodq]{_NUMBER}")]]
    dependsOn: list[_Premise]
    suspended: list[_Premise]
    settles: list[_Id]
    revisedBy: _ThoughtId
    refutedBy: list[_Settler]
    resolvedBy: list[_Settler]
    restoredBy: list[_Settler]
    staleFrom: _Cause
    inherited: list[Literal["challenge", "doubt", "evidence"]]
    evicted: Literal[True]


@_saved_from(LoggedFinding)
class _Finding(TypedDict, total=False):
    id: Required[Annotated[str, Field(pattern=f"^f{_NUMBER}")]]
    code: Required[str]
    level: Required[Literal["error", "warning"]]
    about: Required[list[str]]
    message: Required[str]
    resolvedBy: list[_Settler]


class _Node(TypedDict, total=False):
    status: Required[Literal["active", "revised", "refuted", "stale"]]
    createdAt: Required[_Time]
    flagged: str
    findings: list[_Finding]
    ledger: Required[_NodeState]


class _Thought(_Node, total=False):
    id: Required[_ThoughtId]
    thought: Required[str]
    thoughtNumber: Required[_Positive]
    totalThoughts: Required[_Positive]
    nextThoughtNeeded: Required[bool]
    reasoning: str
    category: Category
    reasoningType: str
    isRevision: bool
    needsMoreThoughts: bool
    branchId: str
    confidence: _Percent
    uncertainty: _Percent
    revisesThought: _Count
    branchFromThought: _Count
    references: list[str]
    resolves: list[str]
    refutes: list[str]
    receipts: list[Receipt]
    asSent: dict[str, Any]


@with_config(ConfigDict(extra="forbid", strict=True))
class _Record(_Node, total=False):
    id: Required[Annotated[str, Field(pattern=f"^r{_NUMBER}")]]
    tool: Required[str]
    summary: Required[str]
    target: _Id
    data: dict[str, Any]


@_saved_from(Item)
class _ItemState(TypedDict, total=False):
    chain: _Positive
    resolvedBy: list[_Settler]
    refutedBy: list[_Settler]
    dueAt: _Positive
    evicted: Literal[True]


class _Item(TypedDict, total=False):
    id: Required[Annotated[str, Field(pattern=f"^[aodqcmp]{_NUMBER}")]]
    text: Required[str]
    thoughts: list[_ThoughtId]
    ledger: Required[_ItemState]


class _Named(TypedDict):
    id: _Id


class _Goal(TypedDict, total=False):
    title: Required[str]
    description: Required[str | None]
    criteria: list[_Named]
    milestones: list[_Named]


class _LastCall(TypedDict, total=False):
    digest: Required[str]
    opened: list[_Id]
    stale: list[_Id]
    reopened: list[_Id]


class _Links(TypedDict, total=False):  # A reply leaves empty lists out.
    references: list[_Id]
    resolves: list[_Id]
    refutes: list[_Id]


@with_config(ConfigDict(extra="forbid", strict=True))
class _Receiver(TypedDict):
    session: str
    createdAt: _Time


class _LinksSent(_Links):
    thought: _ThoughtId
    session: str
    createdAt: _Time


class _LinksReceived(_Links):
    by: _QualifiedThought
    createdAt: _Time
    settles: NotRequired[list[_Id]]


@_saved_from(Ledger, Goal)
class _State(TypedDict, total=False):
    counters: dict[str, _Count]
    origin: str
    estimate: _Positive
    plan: list[_Id]
    evictedThoughts: _Count
    evictedRecords: _Count
    lastCall: _LastCall
    linksSent: list[_LinksSent | _Receiver]
    linksReceived: list[_LinksReceived]


class _Document(TypedDict, total=False):
    sessionId: Required[Annotated[str, Field(min_length=1, max_length=MAX_SESSION_ID_LENGTH)]]
    workspace: Annotated[str, Field(min_length=1)]
    createdAt: Required[_Time]
    updatedAt: Required[_Time]
    goal: Required[_Goal | None]
    branches: Required[list[str]]
    thoughts: Required[list[_Thought]]
    records: list[_Record]
    items: list[_Item]
    ledger: Required[_State]


@cache
def _adapter() -> TypeAdapter[_Document]:
    return TypeAdapter(_Document)


def check_version(document: object) -> Json:
    """The refusals of this module read on from the name of the file."""
    version = document.get("formatVersion") if isinstance(document, dict) else None
    if not isinstance(document, dict) or type(version) is not int or version < 1:
        raise Refusal("is not an ultimatethinking export: it has no formatVersion.")
    if version > FORMAT_VERSION:
        raise NewerFormat(version)
    return document


def validate(candidate: object) -> Json:
    document = check_version(candidate)
    if "nextCursor" in document:
        raise Refusal("is only one page of an export. Use the export command for the whole.")
    wrapped: object = document
    for _ in range(_SPARE_LEVELS):
        wrapped = [wrapped]
    try:
        orjson.dumps(wrapped)
        _adapter().validate_python(document, strict=True)
    except orjson.JSONEncodeError as error:
        raise Damaged((), f"it cannot be stored ({error})") from None
    except ValidationError as error:
        first = error.errors()[0]
        cause = first["msg"].removeprefix("Value error, ")
        raise Damaged(first["loc"], cause[0].lower() + cause[1:]) from None
    for some_id, cause in contradictions(document):
        raise Damaged(_path_to(document, some_id), cause)
    document["updatedAt"] = _timestamp(document["updatedAt"])
    links = (*document["ledger"].get("linksSent", ()), *document["ledger"].get("linksReceived", ()))
    for part in (document, *document["thoughts"], *document.get("records", ()), *links):
        part["createdAt"] = _timestamp(part["createdAt"])
    return document


def _path_to(document: Json, some_id: str) -> tuple[str | int, ...]:
    for name in _LISTS:
        for position, part in enumerate(document.get(name, ())):
            if part["id"] == some_id:
                return name, position
    return ("ledger",)
