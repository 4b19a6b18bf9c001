"""The `tool-planner` toolset, for spences10/mcp-sequentialthinking-tools 0.0.5."""

from collections.abc import Iterator, Mapping

import orjson

from ultimatethinking.analysis.entries import mark
from ultimatethinking.ledger.drafts import Clear, DeleteSessions, NewThought
from ultimatethinking.ledger.model import Json, Node
from ultimatethinking.ledger.view import ledger_of
from ultimatethinking.plugin import Continued, InputT, Outcome, Refusal, View
from ultimatethinking.plugin.builtin import call_of
from ultimatethinking.prose.text import shorten
from ultimatethinking.tools.base import BuiltinTool, Intent, Prompt, Route
from ultimatethinking.tools.compat.planner_inputs import (
    ClearInput,
    HistoryInput,
    PlanInput,
    SessionInput,
)
from ultimatethinking.tools.compat.readers import PlannerReader
from ultimatethinking.tools.compat.screening import Screen
from ultimatethinking.tools.compat.thoughts import last_findings, planner_arguments, planner_fields
from ultimatethinking.tools.replies.paging import cursor_number, page
from ultimatethinking.tools.replies.size import fit

_DEFAULT_SESSION = "default"
_ECHOED = (
    *("thought_number", "total_thoughts", "next_thought_needed", "needs_more_thoughts"),
    *("recommended_tools", "remaining_steps"),
)
_GUIDANCE = (
    "If this takes several steps, record each with sequentialthinking_tools, one short thought a "
    "call. You write the tool plan: put it in recommended_tools, and list what you have in "
    "available_tools to get the names checked. The server keeps the plan and picks no tool. When "
    "a result contradicts a step, or a reply has an error finding, replace that step with "
    "is_revision and revises_thought."
)


class _PlannerTool(BuiltinTool[InputT]):
    toolset = "tool-planner"
    stand_in = True
    reader = PlannerReader


class PlanStep(_PlannerTool[PlanInput]):
    name = "sequentialthinking_tools"
    description = (
        "Record one step of reasoning on a multi-step problem, with the tools that you plan to "
        "use for it. The server picks no tool: if you pass available_tools, it checks each name "
        "in recommended_tools against them, and stores nothing when one is missing. Sums and "
        "units are checked too, and the reply has findings when something is wrong: fix each "
        "error with is_revision and revises_thought. No finding is not proof."
    )
    read_only = False
    Input = PlanInput

    def route(self, args: PlanInput) -> Route:
        return _route(Intent.WRITE, args)

    def run(self, view: View, args: PlanInput) -> Outcome:
        screen = Screen()
        step = screen.arguments(args.model_dump(exclude_unset=True, exclude={"session_id"}))
        step["total_thoughts"] = max(args.total_thoughts, args.thought_number)
        echo = {name: step[name] for name in _ECHOED if name in step}
        if warnings := screen.warnings:
            echo["security_warnings"] = warnings
        if invalid := list(_invalid_recommendations(step)):
            reply = _session(view) | {"invalid_recommendations": invalid} | echo
            limit = call_of(view).settings.max_reply_bytes
            raise Refusal(orjson.dumps(fit(reply, limit)).decode())
        return Continued(
            events=[NewThought(planner_fields(step))],
            then=lambda _: Outcome(_session(view) | echo | last_findings(ledger_of(view))),
        )

    def prompts(self) -> Iterator[Prompt]:
        yield Prompt(
            "sequential-thinking-guidance",
            "How to plan tool use step by step with sequentialthinking_tools",
            {"problem": "The problem to work on"},
            _guidance,
        )


class GetThinkingHistory(_PlannerTool[HistoryInput]):
    name = "get_thinking_history"
    description = "Reread a session's last thoughts and their tool plans, oldest first."
    pages = True
    Input = HistoryInput

    def route(self, args: HistoryInput) -> Route:
        return _route(Intent.READ, args)

    def run(self, view: View, args: HistoryInput) -> Outcome:
        call = call_of(view)
        nodes = list(ledger_of(view).thoughts.values())
        if args.branch_id:
            stored_name = Screen().arguments({"branch_id": args.branch_id})["branch_id"]
            nodes = [node for node in nodes if node.branch == stored_name]
        start = cursor_number(args.cursor)
        entries = (
            (node.order, "thoughts", _describe_node(node, call.session_id))
            for node in nodes[-int(args.limit) :]
            if node.order >= start
        )
        limit = call.settings.max_reply_bytes
        return Outcome(page(fit(_session(view), limit // 2) | {"thoughts": []}, entries, limit))


class ClearThinkingHistory(_PlannerTool[ClearInput]):
    name = "clear_thinking_history"
    description = (
        "Erase a session's thoughts for good, when asked to. With all_sessions, erase every "
        "session that sequentialthinking_tools started in this workspace."
    )
    read_only = False
    destructive = True
    Input = ClearInput

    def route(self, args: ClearInput) -> Route:
        return _route(Intent.WORKSPACE if args.all_sessions else Intent.WRITE, args)

    def run(self, view: View, args: ClearInput) -> Outcome:
        ledger, call = ledger_of(view), call_of(view)
        if not args.all_sessions:
            reply = {"session_id": call.session_id} | _cleared([len(ledger.thoughts)])
            return Outcome(reply, [Clear()] if ledger.created_at else [])
        settings = call.settings
        own = [s for s in call.stored.in_workspace() if s.origin == self.toolset]
        lengths = [min(s.thoughts, settings.max_history_size) for s in own if s.thoughts]
        return Outcome(_cleared(lengths), [DeleteSessions([s.key.id for s in own])] if own else [])


def _route(intent: Intent, args: SessionInput) -> Route:
    return Route(intent, args.session, fallback_id=_DEFAULT_SESSION, missing_is_empty=True)


def _session(view: View) -> Json:
    ledger = ledger_of(view)
    # Unlike the ledger's own list, this one loses a branch when its thoughts leave the window.
    names = [node.branch for node in ledger.thoughts.values()] if ledger.branches else []
    return {
        "session_id": call_of(view).session_id,
        "branches": [name for name in dict.fromkeys(names) if name],
        "history_length": len(ledger.thoughts),
    }


def _invalid_recommendations(step: Json) -> Iterator[Json]:
    listed = step.get("available_tools", ())
    available = {tool if isinstance(tool, str) else tool["name"] for tool in listed}
    for position, recommended in enumerate(step.get("recommended_tools", ()) if available else ()):
        names = {"tool_name": recommended["tool_name"]}
        names |= {f"alternatives.{i}": n for i, n in enumerate(recommended.get("alternatives", ()))}
        for field, name in names.items():
            if name not in available:
                yield {
                    "field": f"recommended_tools.{position}.{field}",
                    "message": f"{shorten(name, 64)!r} is not in available_tools, so nothing was "
                    "stored: add it there, or name another.",
                }


def _describe_node(node: Node, session_id: str | None) -> Json:
    entry = {"session_id": session_id, **planner_arguments(node), "created_at": node.created_at}
    return entry | mark(node.flagged)


def _cleared(lengths: list[int]) -> Json:
    return {"cleared_sessions": len(lengths), "cleared_thoughts": sum(lengths)}


def _guidance(given: Mapping[str, str]) -> str:
    return _GUIDANCE + (f"\n\nThe problem: {given['problem']}" if "problem" in given else "")
