"""Tools that hand recorded thoughts back."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from pydantic import Field

from ultimatethinking.analysis.entries import mark
from ultimatethinking.analysis.summary import DEFAULT_BYTES, DEFAULT_HIGHLIGHTS, summarize
from ultimatethinking.ledger.model import Category, Json
from ultimatethinking.ledger.view import ledger_of
from ultimatethinking.plugin import Outcome, View
from ultimatethinking.plugin.builtin import CallInfo, call_of
from ultimatethinking.store.search import Query
from ultimatethinking.tools.arguments.types import Arguments
from ultimatethinking.tools.base import BuiltinTool, Intent, Route
from ultimatethinking.tools.replies.paging import cursor_number, page
from ultimatethinking.tools.replies.size import fit, without_empty_lists

_MATCHES_A_PAGE = 50


def summary_reply(view: View, most_highlights: int) -> Json:
    call = call_of(view)
    budget = call.reply_budget
    if most_highlights <= DEFAULT_HIGHLIGHTS:
        envelope = call.settings.max_reply_bytes - budget
        budget = min(budget, DEFAULT_BYTES - envelope)
    return fit(without_empty_lists(summarize(ledger_of(view), most_highlights)), budget)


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


class SearchInput(Arguments):
    keyword: str | None = Field(None, description="Literal text, any case")
    category: Category | None = None
    tag: str | None = None
    match_all: bool = Field(False, description="AND the filters; default OR")
    all_sessions: bool = False
    cursor: str | None = None

    @classmethod
    def conflicts(cls, values: Mapping[str, Any]) -> Iterator[str]:
        if not values.keys() & {"keyword", "category", "tag"}:
            yield "Pass at least one of keyword, category and tag"


class SearchThoughts(BuiltinTool[SearchInput]):
    name = "search_thoughts"
    description = (
        "Find earlier thoughts before redoing work, here or in this project's other sessions. "
        "Needs a keyword, category or tag."
    )
    toolset = "core"
    pages = True
    Input = SearchInput

    def route(self, args: SearchInput) -> Route:
        return Route(Intent.READ, session_is_optional=args.all_sessions)

    def run(self, view: View, args: SearchInput) -> Outcome:
        call = call_of(view)
        query = Query(
            None if args.all_sessions else call.session_workspace,
            args.category,
            args.tag,
            args.keyword,
            args.match_all,
            session_id=None if args.all_sessions else call.session_id,
        )
        offset = cursor_number(args.cursor)
        if not args.all_sessions and not call.session_id:
            return Outcome({"total": 0})
        total, hits = call.stored.search(query, offset, _MATCHES_A_PAGE)
        matches = (
            {
                "id": f"t{hit.number}",
                "sessionId": hit.session_id,
                "status": hit.status,
                "excerpt": query.excerpt(hit.text),
            }
            | elsewhere(call, hit.workspace)
            | mark(hit.flagged)
            for hit in hits
        )
        entries = ((place, "matches", match) for place, match in enumerate(matches, offset))
        reply = page({"total": total}, entries, call.reply_budget)
        if offset + len(hits) < total:
            reply.setdefault("nextCursor", str(offset + len(hits)))
        return Outcome(reply)
