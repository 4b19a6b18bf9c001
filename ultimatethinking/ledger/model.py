"""The parts of a ledger: thoughts and records, items, findings, chains and the goal.

docs/ledger.md defines these terms.
"""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal

from ultimatethinking.ledger.kinds import Kind, kind_of
from ultimatethinking.ledger.saved_fields import DERIVED, SHOWN
from ultimatethinking.project.receipts import Receipt

Json = dict[str, Any]
Status = Literal["active", "revised", "refuted", "stale"]
ItemStatus = Literal["open", "resolved", "refuted", "moot"]

# The fields of a thought that open items, and the kind of those items.
OPENING_FIELDS = {
    "assumptions": Kind.ASSUMPTION,
    "counterArguments": Kind.OBJECTION,
    "disconfirmingEvidence": Kind.DISCONFIRMING_TEST,
    "openQuestions": Kind.QUESTION,
}
# The fields of a thought that list ids.
LINK_FIELDS = ("references", "resolves", "refutes")
# Those that give a thought number, and the attribute that takes the id of that thought.
NUMBER_LINKS = {"revisesThought": "revises", "branchFromThought": "branches_from"}
# The fields that carry the caller's own words, as a text or a list of texts. Search, the injection
# check and the readers go by this list, and a test ties it to the input of `sequential_thinking`.
PROSE_FIELDS = (
    "thought",
    "reasoning",
    "evidence",
    *OPENING_FIELDS,
    "alternatives",
    "uncertaintyFactors",
    "nextSteps",
    "biases",
    "decisionCriteria",
    "tags",
)
_FURTHER_PROSE = frozenset(PROSE_FIELDS[1:])
Category = Literal[
    "analysis",
    "hypothesis",
    "conclusion",
    "revision",
    "verification",
    "insight",
    "question",
    "action",
]
# The field that keeps, verbatim, the arguments of a stand-in tool that fit no other field.
AS_SENT = "asSent"
INJECTION_CODE = "prompt-injection"
STALE_PREMISE_CODE = "stale-premise"


@dataclass(slots=True, eq=False)
class LoggedFinding:
    id: str
    code: str
    level: str
    about: list[str]
    message: str
    thought: str = field(metadata=DERIVED)
    resolved_by: list[str] = field(default_factory=list)

    def as_reply(self) -> Json:
        return {
            "id": self.id,
            "code": self.code,
            "level": self.level,
            "about": list(self.about),
            "message": self.message,
        }


@dataclass(slots=True, eq=False)
class Node:
    """A thought (`t1`) or the record of a tool (`r1`).

    Its lists of ids may name what has since left the window. What refutes, resolves or restores
    it, and the cause of its being stale, may be in another session, and then has a qualified id.
    """

    id: str = field(metadata=SHOWN)
    order: int  # its place among the session's thoughts and records
    chain: int
    created_at: str = field(metadata=SHOWN)
    # A thought's arguments, by their wire names. A record's tool, summary, target and data.
    fields: Json = field(metadata=SHOWN)

    # Its links, as they resolved when it arrived.
    references: list[str] = field(default_factory=list)
    revises: list[str] = field(default_factory=list)
    refutes: list[str] = field(default_factory=list)
    resolves: list[str] = field(default_factory=list)
    branches_from: str | None = None
    # The status that each of its targets in other sessions had then, by qualified id.
    found_elsewhere: dict[str, str] = field(default_factory=dict)
    items: list[str] = field(default_factory=list)

    # What follows from its links and from later thoughts.
    depends_on: list[str] = field(default_factory=list)
    suspended: list[str] = field(default_factory=list)  # premises set aside while it is restored
    settles: list[str] = field(default_factory=list)  # the targets on which its links are in effect
    revised_by: str | None = None
    refuted_by: list[str] = field(default_factory=list)
    resolved_by: list[str] = field(default_factory=list)
    restored_by: list[str] = field(default_factory=list)
    stale_from: str | None = None  # the root cause, while it is stale
    # "evidence", "challenge" and "doubt", if a part of its support left the window with them.
    inherited: list[str] = field(default_factory=list)

    findings: list[LoggedFinding] = field(default_factory=list, metadata=SHOWN)
    receipts: list[Receipt] = field(default_factory=list, metadata=SHOWN)  # of the runs it cites
    anchors: list[Json] = field(default_factory=list)  # the code that it names: see `anchors`
    memos: Json = field(default_factory=dict)  # what a check noted for later, by check code

    @property
    def status(self) -> Status:
        if self.revised_by:
            return "revised"
        if self.refuted_by:
            return "refuted"
        return "stale" if self.stale_from else "active"

    @property
    def active(self) -> bool:
        return not (self.revised_by or self.refuted_by or self.stale_from)

    @property
    def is_thought(self) -> bool:
        return self.id.startswith(Kind.THOUGHT)

    @property
    def text(self) -> str:
        text: str = self.fields["thought" if self.is_thought else "summary"]
        return text

    @property
    def number(self) -> int:
        number: int = self.fields["thoughtNumber"]
        return number

    @property
    def category(self) -> str | None:
        return self.fields.get("category")

    @property
    def confidence(self) -> int | None:
        return self.fields.get("confidence")

    @property
    def branch(self) -> str | None:
        return self.fields.get("branchId")

    @property
    def evidence(self) -> list[str]:
        evidence: list[str] = self.fields.get("evidence", [])
        return evidence

    @property
    def ends_chain(self) -> bool:
        return self.fields.get("nextThoughtNeeded") is False

    @property
    def is_test(self) -> bool:
        if self.category == "verification":
            return True
        return bool(self.evidence) and self.category not in ("conclusion", "hypothesis")

    @property
    def flagged(self) -> bool:
        """Whether its text must be marked wherever it is replayed to a model."""
        return bool(self.findings) and any(f.code == INJECTION_CODE for f in self.findings)

    def targets(self, link: str) -> list[str]:
        """What one of its LINK_FIELDS named that was found, in this session or another."""
        elsewhere = (i for i in self.fields.get(link, ()) if i in self.found_elsewhere)
        return [*getattr(self, link), *elsewhere]

    @property
    def linked_ids(self) -> set[str]:
        """What it links to. An id of another session is as the caller wrote it."""
        written = (name for link in LINK_FIELDS for name in self.fields.get(link, ()))
        return {*written, *self.revises}

    def prose(self) -> list[str]:
        return prose_of(self.fields)


def prose_of(fields: Json) -> list[str]:
    if _FURTHER_PROSE.isdisjoint(fields):  # as in most thoughts, and several checks ask
        return [fields["thought"]] if fields.get("thought") else []
    texts: list[str] = []
    for name in PROSE_FIELDS:
        if value := fields.get(name):
            texts += [value] if isinstance(value, str) else value
    return texts


@dataclass(slots=True, eq=False)
class Item:
    """Something that is open until a thought settles it."""

    id: str = field(metadata=SHOWN)
    text: str = field(metadata=SHOWN)
    chain: int | None = None  # None for the goal's and the plan's, which belong to the session
    # The thoughts that raised it, in order.
    raisers: dict[str, None] = field(default_factory=dict, metadata=SHOWN)
    resolved_by: list[str] = field(default_factory=list)
    refuted_by: list[str] = field(default_factory=list)
    ticked: bool = False  # completed by hand, or by reaching `due_at`
    due_at: int | None = None  # a milestone's thought number
    reached: bool = False  # `due_at` ticks it only once, so it can be unticked by hand

    @property
    def kind(self) -> Kind:
        return kind_of(self.id)

    @property
    def completed(self) -> bool:
        return self.ticked or bool(self.resolved_by)


@dataclass(slots=True, eq=False)
class Chain:
    """One problem within a session."""

    id: int
    thoughts: dict[str, Node] = field(default_factory=dict)
    by_number: dict[int, list[Node]] = field(default_factory=dict)
    items_by_text: dict[tuple[Kind, str], str] = field(default_factory=dict)
    # Its thoughts of category `conclusion`, and those with no category that close it.
    declared_conclusions: dict[str, Node] = field(default_factory=dict)
    plain_closings: dict[str, Node] = field(default_factory=dict)
    # Indexes that checks keep, by code. Never stored: each is rebuilt from `thoughts` on demand.
    derived: dict[str, Any] = field(default_factory=dict)

    @property
    def last(self) -> Node:
        return next(reversed(self.thoughts.values()))

    @property
    def unfinished(self) -> bool:
        return not self.last.ends_chain

    @property
    def conclusions(self) -> dict[str, Node]:
        """Oldest first, fallen or not. Most callers send no category, and conclude by closing."""
        return self.declared_conclusions or self.plain_closings

    @property
    def final_conclusion(self) -> Node | None:
        """The latest conclusion, fallen or not. It is the one that the closing tools judge."""
        return next(reversed(self.conclusions.values()), None)

    @property
    def standing_conclusion(self) -> Node | None:
        return next((node for node in reversed(self.conclusions.values()) if node.active), None)


@dataclass(slots=True, eq=False)
class Goal:
    title: str = field(metadata=SHOWN)
    description: str | None = field(default=None, metadata=SHOWN)
    criteria: list[str] = field(default_factory=list, metadata=SHOWN)
    milestones: list[str] = field(default_factory=list, metadata=SHOWN)
    # These two count only while there is no criterion or milestone to tick.
    marked_complete: bool = False
    finished: bool = False  # the last thought closed its chain under this goal


def stored_time(moment: datetime) -> str:
    """The one form in which times are kept, sorted and compared."""
    return moment.astimezone(UTC).isoformat(timespec="milliseconds")[:-6] + "Z"


def same_text_key(text: str) -> str:
    return " ".join(text.casefold().split())
