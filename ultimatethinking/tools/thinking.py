"""`sequential_thinking`: records one thought and reports what follows from it."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal

from pydantic import Field

from ultimatethinking.analysis.entries import entry, findings_reply
from ultimatethinking.ledger import goals
from ultimatethinking.ledger.drafts import NewThought
from ultimatethinking.ledger.effects import Effects
from ultimatethinking.ledger.event_builders import digest, starts_chain
from ultimatethinking.ledger.kinds import Kind, kind_of
from ultimatethinking.ledger.model import OPENING_FIELDS, Category, Json
from ultimatethinking.ledger.revisions import dropped_items
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.ledger.view import ledger_of
from ultimatethinking.plugin import Continued, Outcome, Refusal, View
from ultimatethinking.prose.text import listed, shorten
from ultimatethinking.tools.arguments.fillers import is_filler_branch, is_filler_item
from ultimatethinking.tools.arguments.types import Arguments, Id, Percent, ThoughtNumber
from ultimatethinking.tools.base import BuiltinTool, Intent, Route
from ultimatethinking.tools.related import with_related_to_thought

_OPENED_LENGTH = 40
# JavaScript clients use branch names as keys, where these would reach Object.prototype.
_RESERVED_BRANCHES = frozenset(
    (
        *("__proto__", "constructor", "prototype", "hasOwnProperty", "isPrototypeOf"),
        *("propertyIsEnumerable", "toLocaleString", "toString", "valueOf"),
        *("__defineGetter__", "__defineSetter__", "__lookupGetter__", "__lookupSetter__"),
    )
)


class ThoughtInput(Arguments):
    thought: str = Field(description="One step. Write sums out (a * b = c) to have them checked")
    thought_number: ThoughtNumber = Field(description="From 1; 1 starts a new problem")
    total_thoughts: ThoughtNumber = Field(description="Estimate; may change")
    next_thought_needed: bool
    is_revision: bool | None = None
    revises_thought: ThoughtNumber | None = Field(None, description="Needs isRevision")
    branch_from_thought: ThoughtNumber | None = Field(None, description="Needs branchId")
    branch_id: str | None = None
    needs_more_thoughts: bool | None = None
    category: Category | None = None
    reasoning: str | None = None
    reasoning_type: (
        Literal["deductive", "inductive", "abductive", "analogical", "intuitive"] | None
    ) = None
    confidence: Percent | None = Field(None, description="0-100")
    uncertainty: Percent | None = Field(None, description="0-100")
    references: list[Id] | None = Field(None, description="Ids this depends on, such as t2")
    resolves: list[Id] | None = Field(
        None,
        description="Ids this settles: assumption held, objection or question answered, test "
        "clean, criterion met, hypothesis confirmed, stale thought still true, finding dismissed. "
        "SESSION/q1 reaches another session",
    )
    refutes: list[Id] | None = Field(None, description="Thought or assumption ids shown false")
    evidence: list[str] | None = Field(
        None,
        description='What you observed. Citations are checked: src/a.py:42 "quote", '
        "or $ command => text it printed",
    )
    assumptions: list[str] | None = None
    counter_arguments: list[str] | None = None
    disconfirming_evidence: list[str] | None = Field(
        None, description="Tests that would prove this wrong"
    )
    open_questions: list[str] | None = None
    alternatives: list[str] | None = None
    uncertainty_factors: list[str] | None = None
    next_steps: list[str] | None = None
    biases: list[str] | None = None
    decision_criteria: list[str] | None = None
    tags: list[str] | None = None
    session_id: str | None = Field(None, description="Omit, unless a subagent: then pick your own")

    @classmethod
    def conflicts(cls, values: Mapping[str, Any]) -> Iterator[str]:
        if values.get("isRevision") and "revisesThought" not in values:
            yield "revisesThought is required with isRevision: pass the number that this replaces"
        if "revisesThought" in values and "isRevision" not in values:
            yield "isRevision is required with revisesThought: pass true, or drop revisesThought"
        if "branchFromThought" in values and "branchId" not in values:
            yield "branchId is required with branchFromThought: pass a name for the branch"
        if values.get("branchId") in _RESERVED_BRANCHES:
            yield f"branchId cannot be {values['branchId']}, which is reserved: pick another name"


class SequentialThinking(BuiltinTool[ThoughtInput]):
    name = "sequential_thinking"
    description = (
        "Record one step of reasoning on a multi-step problem (debugging, design, estimates). "
        "Even a short task is worth one closing thought if it leaves something behind: what was "
        "ruled out, what is still open. Tag a lasting rule `pinned`. "
        "Checks sums, units and citations, and replies with findings: "
        "fix each error by a revision. No finding is not proof. Link steps by the ids in replies "
        "to be told what goes stale when a premise falls. Assumptions, counterArguments, "
        "disconfirmingEvidence and openQuestions stay open until resolved or refuted."
    )
    toolset = "core"
    read_only = False
    always_load = True
    Input = ThoughtInput

    def route(self, args: ThoughtInput) -> Route:
        if args.thought_number == 1:
            return Route(Intent.WRITE, starts=True)
        return Route(Intent.CONTINUE, follows=args.thought_number - 1)

    def run(self, view: View, args: ThoughtInput) -> Outcome:
        ledger = ledger_of(view)
        if _is_on_main_line(ledger, args):
            args = args.model_copy(update={"branch_id": None, "branch_from_thought": None})
        fields = thought_fields(args, args.thought_number)
        if is_retry(ledger, fields):
            return Outcome(_reply(ledger))
        if (
            args.branch_id
            and not args.branch_from_thought
            and args.branch_id not in ledger.branches
        ):
            known = listed([shorten(name, 30) for name in ledger.branches])
            raise Refusal(
                "branchFromThought is required to start a branch: pass the number it starts from"
                + (f", or a branchId that exists ({known})." if known else ".")
            )
        progress_before = goals.progress(ledger)
        unfinished = _unfinished(ledger, fields)

        def answer(effects: Effects) -> Outcome:
            progress = goals.progress(ledger)
            changed = {"goalProgress": progress} if progress != progress_before else {}
            reply = _reply(ledger) | changed | unfinished
            return with_related_to_thought(view, reply, effects.added[-1])

        return Continued(events=[NewThought(fields)], then=answer)


def _is_on_main_line(ledger: Ledger, args: ThoughtInput) -> bool:
    """Whether its `branchId` is there only because the model fills in every field."""
    name = args.branch_id
    if not name or name in ledger.branches or not is_filler_branch(name):
        return False
    # A model that will not send 0 for a number says that thought 1 branches from itself.
    return not args.branch_from_thought or args.branch_from_thought == args.thought_number == 1


def thought_fields(args: ThoughtInput, number: int) -> Json:
    fields = args.model_dump(by_alias=True, exclude_none=True)
    fields["thoughtNumber"], fields["totalThoughts"] = number, max(args.total_thoughts, number)
    if args.is_revision is False:
        fields.pop("revisesThought", None)
    for name in OPENING_FIELDS.keys() & fields.keys():
        fields[name] = [text for text in fields[name] if not is_filler_item(text)]
        if not fields[name]:
            del fields[name]
    return fields


def is_retry(ledger: Ledger, fields: Json) -> bool:
    last, call = ledger.last_thought, ledger.last_call
    same_text = last and last.text == fields["thought"]  # cheaper than the digest, so first
    return bool(call and same_text and call["digest"] == digest(fields))


def _unfinished(ledger: Ledger, fields: Json) -> Json:
    chain = ledger.chain
    if not starts_chain(fields) or not chain or not chain.unfinished:
        return {}
    following = chain.last.number + 1
    return {
        "unfinished": {
            "lastThought": entry(ledger, chain.last, 100),
            "nextThoughtNumber": following,
            "hint": f"To carry that on, call summarize_session, then send thought {following}. "
            "To work beside it, pass a sessionId of your own.",
        }
    }


def _reply(ledger: Ledger) -> Json:
    """About the last thought. A retry gets the news again, since it never saw the first reply."""
    node, news = ledger.last_thought, ledger.last_call or {}
    assert node
    reply = {
        "id": node.id,
        "thoughtNumber": node.number,
        "totalThoughts": node.fields["totalThoughts"],
        "nextThoughtNeeded": not node.ends_chain,
        "branches": list(ledger.branches),
        "thoughtHistoryLength": len(ledger.thoughts),
    }
    if "opened" in news:
        opened = [ledger.items[i] for i in news["opened"] if i in ledger.items]
        reply["opened"] = [entry(ledger, item, _OPENED_LENGTH) for item in opened]
    if node.revises:
        reply["dropped"] = [item.id for item in dropped_items(ledger, node)]
    if "stale" in news:
        # A tool's record needs no repair, unless something was built on it.
        reply["stale"] = [
            i for i in news["stale"] if kind_of(i) is not Kind.RECORD or i in ledger.dependents
        ]
    if "reopened" in news:
        reply["reopened"] = news["reopened"]
    return reply | findings_reply(node.findings) if node.findings else reply
