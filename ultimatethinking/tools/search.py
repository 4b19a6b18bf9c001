"""`search_thoughts`: by literal text, category and tag, or ranked by words."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from pydantic import Field

from ultimatethinking.analysis.matches import literal_matches, ranked_matches
from ultimatethinking.ledger.model import Category, Json
from ultimatethinking.plugin import Outcome, View
from ultimatethinking.plugin.builtin import CallInfo, call_of
from ultimatethinking.store.search import Query
from ultimatethinking.tools.arguments.types import Arguments
from ultimatethinking.tools.base import BuiltinTool, Intent, Route
from ultimatethinking.tools.replies.paging import cursor_number, page

_MATCHES_A_PAGE = 50
_RANKED_A_PAGE = 10  # the best few are what is wanted, and each costs the reader tokens
_MOST_FILTERED = 1000  # the newest thoughts that pass the filters, which a query then ranks


class SearchInput(Arguments):
    query: str | None = Field(None, description="Plain words; ranks the whole project")
    keyword: str | None = Field(None, description="Literal text, any case")
    category: Category | None = None
    tag: str | None = None
    match_all: bool = Field(False, description="AND the filters; default OR")
    all_sessions: bool = False
    cursor: str | None = None

    @classmethod
    def conflicts(cls, values: Mapping[str, Any]) -> Iterator[str]:
        if not values.keys() & {"query", "keyword", "category", "tag"}:
            yield "Pass at least one of keyword, category and tag, or a query"


class SearchThoughts(BuiltinTool[SearchInput]):
    name = "search_thoughts"
    description = (
        "Find earlier thoughts before redoing work, here or in this project's other sessions. "
        "Needs a query, keyword, category or tag."
    )
    toolset = "core"
    pages = True
    Input = SearchInput

    def route(self, args: SearchInput) -> Route:
        return Route(Intent.READ, session_is_optional=args.all_sessions or bool(args.query))

    def run(self, view: View, args: SearchInput) -> Outcome:
        call = call_of(view)
        assert call.recall
        whole_project = args.all_sessions or bool(args.query)
        filters = Query(
            None if whole_project else call.session_workspace,
            args.category,
            args.tag,
            args.keyword,
            args.match_all,
            session_id=None if whole_project else call.session_id,
        )
        offset = cursor_number(args.cursor)
        if args.query:
            is_filtered = args.keyword or args.category or args.tag
            among = call.stored.search(filters, 0, _MOST_FILTERED)[1] if is_filtered else None
            found = call.recall.search(args.query, among)
            total, found = len(found), found[offset : offset + _RANKED_A_PAGE]
            matches = ranked_matches(call.recall, found)
        elif whole_project or call.session_id:
            total, hits = call.stored.search(filters, offset, _MATCHES_A_PAGE)
            matches = literal_matches(call.recall, filters, hits)
        else:
            return Outcome({"total": 0})
        reply = page({"total": total}, _numbered(call, matches, offset), call.reply_budget)
        if offset + len(matches) < total:
            reply.setdefault("nextCursor", str(offset + len(matches)))
        return Outcome(reply)


def _numbered(
    call: CallInfo, matches: Iterable[Json], offset: int
) -> Iterator[tuple[int, str, Json]]:
    for place, match in enumerate(matches, offset):
        if match["workspace"] == call.settings.workspace:  # only another folder is worth naming
            del match["workspace"]
        yield place, "matches", match
