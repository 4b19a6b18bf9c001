"""The `reference` toolset, for @modelcontextprotocol/server-sequential-thinking."""

from typing import Annotated

from annotated_types import Ge
from pydantic import Field

from ultimatethinking.ledger.drafts import NewThought
from ultimatethinking.ledger.model import Json
from ultimatethinking.ledger.view import ledger_of
from ultimatethinking.plugin import Continued, Outcome, View
from ultimatethinking.tools.arguments.types import Arguments
from ultimatethinking.tools.base import BuiltinTool, Intent, Route
from ultimatethinking.tools.compat.javascript import in_key_order
from ultimatethinking.tools.compat.readers import ReferenceReader
from ultimatethinking.tools.compat.thoughts import last_findings, tidied

_Number = Annotated[int, Ge(1)]
_TEXT: Json = {"type": "string"}
_TEXTS: Json = {"type": "array", "items": _TEXT}
_WHOLE: Json = {"type": "integer"}
_ALWAYS: Json = {
    "thoughtNumber": _WHOLE,
    "totalThoughts": _WHOLE,
    "nextThoughtNeeded": {"type": "boolean"},
    "branches": _TEXTS,
    "thoughtHistoryLength": _WHOLE,
}
_FINDING: Json = {"id": _TEXT, "code": _TEXT, "level": _TEXT, "about": _TEXTS, "message": _TEXT}
_REPLY: Json = {
    "type": "object",
    "properties": {
        **_ALWAYS,
        "findings": {"type": "array", "items": {"type": "object", "properties": _FINDING}},
        "omitted": {"type": "object", "properties": {"branches": _WHOLE, "findings": _WHOLE}},
    },
    "required": list(_ALWAYS),
}


class ReferenceInput(Arguments):
    thought: str = Field(description="One step. Write sums out (a * b = c) to have them checked")
    next_thought_needed: bool
    thought_number: _Number = Field(description="From 1; 1 starts a new problem")
    total_thoughts: _Number = Field(description="Estimate, from 1; may change")
    is_revision: bool | None = None
    revises_thought: _Number | None = Field(None, description="Number that this replaces, from 1")
    branch_from_thought: _Number | None = Field(None, description="From 1; goes with branchId")
    branch_id: str | None = None
    needs_more_thoughts: bool | None = None


class ReferenceThinking(BuiltinTool[ReferenceInput]):
    name = "sequentialthinking"
    description = (
        "Record one step of reasoning on a multi-step problem (debugging, design, estimates); "
        "skip it for simple tasks. Correct an earlier step with isRevision and revisesThought, "
        "or try an alternative with branchFromThought and branchId. Set nextThoughtNeeded to "
        "false on the last step. Sums and units are checked, and the reply has findings when "
        "something is wrong: fix each error by a revision. No finding is not proof."
    )
    toolset = "reference"
    read_only = False
    stand_in = True
    reader = ReferenceReader
    output_schema = _REPLY
    Input = ReferenceInput

    def route(self, args: ReferenceInput) -> Route:
        # Never CONTINUE: a new process starts from nothing, whatever the store has.
        return Route(Intent.WRITE, starts=args.thought_number == 1)

    def run(self, view: View, args: ReferenceInput) -> Outcome:
        ledger = ledger_of(view)
        fields = tidied(args.model_dump(by_alias=True, exclude_none=True))

        def answer(_: object) -> Outcome:
            reply = {
                "thoughtNumber": fields["thoughtNumber"],
                "totalThoughts": fields["totalThoughts"],
                "nextThoughtNeeded": args.next_thought_needed,
                "branches": in_key_order(ledger.branches),
                "thoughtHistoryLength": ledger.thought_total,
            }
            return Outcome(reply | last_findings(ledger))

        draft = NewThought(fields, lists_branch=args.branch_from_thought is not None)
        return Continued(events=[draft], then=answer)
