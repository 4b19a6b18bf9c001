"""Tools that give a whole session in a form to show or keep."""

from typing import Literal

from pydantic import Field

from ultimatethinking.analysis.entries import mark
from ultimatethinking.config import FORMAT_VERSION
from ultimatethinking.graph.builder import links_of, thought_graph
from ultimatethinking.ledger.export.document import whole_ledger
from ultimatethinking.ledger.kinds import PREMISES, kind_of
from ultimatethinking.ledger.model import Json
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.plugin import Outcome, Refusal, View
from ultimatethinking.plugin.builtin import call_of
from ultimatethinking.plugin.paged import Reading
from ultimatethinking.prose.text import shorten
from ultimatethinking.render.diagrams import LABEL_LENGTH, to_dot, to_mermaid
from ultimatethinking.render.markdown import to_markdown
from ultimatethinking.tools.arguments.types import Arguments, Id
from ultimatethinking.tools.base import BuiltinTool
from ultimatethinking.tools.replies.paging import page_lists, page_text

_EXPORT_LISTS = ("thoughts", "records", "items")


class ExportInput(Arguments):
    format: Literal["json", "markdown"] = "json"
    cursor: str | None = None


class ExportSession(BuiltinTool[ExportInput]):
    name = "export_session"
    description = "The session inline, to keep or share. markdown is a decision record for a PR."
    toolset = "session"
    pages = True
    Input = ExportInput

    def run(self, view: View, args: ExportInput) -> Outcome:
        call = call_of(view)
        assert call.page

        def make(reading: Reading) -> Json:
            exported = reading.export()
            if args.format == "json":
                return exported
            return {"markdown": to_markdown(whole_ledger(exported), call.session_id)}

        def cut(whole: Json, place: str | None) -> Json:
            head: Json = {"formatVersion": FORMAT_VERSION}
            if args.format == "markdown":
                return head | page_text(
                    "markdown", whole["markdown"], place, call.reply_budget - 20
                )
            if not place:
                head = {key: value for key, value in whole.items() if key not in _EXPORT_LISTS}
            lists = {name: whole[name] for name in _EXPORT_LISTS}
            return page_lists(head | {"thoughts": []}, lists, place, call.reply_budget)

        return Outcome(call.page(f"export {args.format}", args.cursor, make, cut))


class GraphInput(Arguments):
    format: Literal["json", "mermaid", "dot"] = "json"
    focus: Id | None = Field(None, description="Only this id's support and dependents")
    cursor: str | None = None


class GetThoughtGraph(BuiltinTool[GraphInput]):
    name = "get_thought_graph"
    description = "See or draw how thoughts rest on each other."
    toolset = "session"
    pages = True
    Input = GraphInput

    def run(self, view: View, args: GraphInput) -> Outcome:
        call = call_of(view)
        assert call.page

        def cut(whole: Json, place: str | None) -> Json:
            if args.format == "json":
                return page_lists({}, whole, place, call.reply_budget)
            return page_text("diagram", whole["diagram"], place, call.reply_budget)

        name = f"graph {args.format} {args.focus}"
        return Outcome(call.page(name, args.cursor, lambda read: _graph(read.window(), args), cut))


def _graph(ledger: Ledger, args: GraphInput) -> Json:
    focus = ledger.resolve(args.focus) if args.focus else None
    if args.focus and (not focus or kind_of(focus) not in PREMISES):
        raise Refusal(
            f"focus {shorten(args.focus, 30)!r} is not a thought, record or assumption of "
            "this session: pass an id such as t2, or leave it out."
        )
    graph = thought_graph(ledger, focus)
    if args.format != "json":
        return {"diagram": to_mermaid(graph) if args.format == "mermaid" else to_dot(graph)}
    shown = ledger.nodes_of(graph)
    nodes = [
        {
            "id": node.id,
            "label": shorten(node.text, LABEL_LENGTH),
            "category": node.category,
            "confidence": node.confidence,
            "status": node.status,
        }
        | mark(node.flagged)
        for node in shown
    ]
    edges = [
        {"from": earlier, "to": node.id, "type": kind}
        for node in shown
        for earlier, kind in links_of(node)
        if graph.has_edge(earlier, node.id, kind)
    ]
    return {"nodes": nodes, "edges": edges}
