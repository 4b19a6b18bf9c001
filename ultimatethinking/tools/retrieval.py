"""Tools that hand recorded thoughts back."""

from typing import Annotated

from pydantic import Field

from ultimatethinking.analysis.changed_code import mark_changed
from ultimatethinking.analysis.summary import DEFAULT_BYTES, DEFAULT_HIGHLIGHTS, summarize
from ultimatethinking.ledger.model import Json
from ultimatethinking.ledger.view import ledger_of
from ultimatethinking.plugin import Outcome, View
from ultimatethinking.plugin.builtin import CallInfo, call_of
from ultimatethinking.recall.pins import pinned
from ultimatethinking.tools.arguments.types import Arguments
from ultimatethinking.tools.base import BuiltinTool
from ultimatethinking.tools.replies.size import fit, without_empty_lists


def summary_reply(view: View, most_highlights: int) -> Json:
    call = call_of(view)
    budget = call.reply_budget
    if most_highlights <= DEFAULT_HIGHLIGHTS:
        envelope = call.settings.max_reply_bytes - budget
        budget = min(budget, DEFAULT_BYTES - envelope)
    ledger, code = ledger_of(view), call.recall.code() if call.recall else None
    summary = mark_changed(summarize(ledger, most_highlights), ledger, code, call.session_workspace)
    pins = {"pinned": pinned(call.recall)} if call.recall else {}
    return fit(without_empty_lists(summary | pins), budget)


def elsewhere(call: CallInfo, workspace: str) -> Json:
    """Says where a listed session was written from, unless that is the caller's own workspace."""
    return {} if workspace == call.settings.workspace else {"workspace": workspace}


class SummaryInput(Arguments):
    max_highlights: Annotated[int, Field(ge=1, le=50, description="1-50, default 5")] = (
        DEFAULT_HIGHLIGHTS
    )


class SummarizeSession(BuiltinTool[SummaryInput]):
    name = "summarize_session"
    description = (
        "Pick the thread up after a restart or context compaction: goal, what stands, "
        "what is ruled out, what is open, and the next thought number."
    )
    toolset = "core"
    Input = SummaryInput

    def run(self, view: View, args: SummaryInput) -> Outcome:
        return Outcome(summary_reply(view, args.max_highlights))
