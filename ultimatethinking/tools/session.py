"""Tools that start, describe and clear a session."""

from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import Field

from ultimatethinking.analysis.summary import DEFAULT_HIGHLIGHTS
from ultimatethinking.ledger.drafts import Clear, Draft
from ultimatethinking.ledger.events import EstimateSet
from ultimatethinking.ledger.goals import describe_goal
from ultimatethinking.ledger.kinds import Kind
from ultimatethinking.ledger.state import DEFAULT_ESTIMATE
from ultimatethinking.ledger.view import ledger_of
from ultimatethinking.plugin import Outcome, View
from ultimatethinking.plugin.builtin import call_of
from ultimatethinking.tools.arguments.types import Arguments, ThoughtNumber
from ultimatethinking.tools.base import BuiltinTool, Intent, Route
from ultimatethinking.tools.goals import Milestone, goal_draft, with_goal_reply
from ultimatethinking.tools.retrieval import elsewhere, summary_reply

_RECENT_SESSIONS = 10


class CreateInput(Arguments):
    goal_title: str | None = None
    goal_description: str | None = None
    estimated_thoughts: ThoughtNumber | None = None
    criteria: list[str] | None = None
    milestones: list[Milestone] | None = None
    resume: str | None = Field(None, description='A session id, or "latest"')

    @classmethod
    def conflicts(cls, values: Mapping[str, Any]) -> Iterator[str]:
        goal = ("goalTitle", "goalDescription", "criteria", "milestones")
        if "resume" in values and (given := [name for name in goal if name in values]):
            yield f"resume cannot go with {', '.join(given)}: resume, then call set_session_goal"


class CreateThinkingSession(BuiltinTool[CreateInput]):
    name = "create_thinking_session"
    description = "Start a session with a goal for a new task, or resume one after a restart."
    toolset = "session"
    read_only = False
    Input = CreateInput

    def route(self, args: CreateInput) -> Route:
        if not args.resume:
            return Route(Intent.CREATE, starts=True)
        return Route(Intent.RESUME, None if args.resume.lower() == "latest" else args.resume)

    def run(self, view: View, args: CreateInput) -> Outcome:
        if args.resume:
            return Outcome(summary_reply(view, DEFAULT_HIGHLIGHTS))
        ledger = ledger_of(view)
        drafts: list[Draft] = [
            EstimateSet(args.estimated_thoughts or ledger.estimate or DEFAULT_ESTIMATE)
        ]
        if args.goal_title or args.goal_description or args.criteria or args.milestones:
            title = args.goal_title or (ledger.goal.title if ledger.goal else "Untitled")
            drafts.append(goal_draft(title, args.goal_description, args.criteria, args.milestones))
        return with_goal_reply(view, drafts)


class GetSessionInfo(BuiltinTool[Arguments]):
    name = "get_session_info"
    description = "Counts, goal and recent sessions. Use it to find a session to resume."
    toolset = "session"
    Input = Arguments

    def route(self, args: Arguments) -> Route:
        return Route(Intent.READ, session_is_optional=True)

    def run(self, view: View, args: Arguments) -> Outcome:
        ledger, call = ledger_of(view), call_of(view)
        recent = call.stored.in_project(_RECENT_SESSIONS)
        return Outcome(
            {
                "totalThoughts": len(ledger.thoughts),
                "recordedThoughts": ledger.counters.get(Kind.THOUGHT, 0),
                "branches": list(ledger.branches),
                "goal": describe_goal(ledger),
                "createdAt": ledger.created_at,
                "updatedAt": ledger.updated_at,
                "persistent": call.stored.persistent,
                "recentSessions": [
                    {"sessionId": s.key.id, "title": s.title, "updatedAt": s.updated_at}
                    | elsewhere(call, s.key.workspace)
                    for s in recent
                ],
            }
        )


class ClearSession(BuiltinTool[Arguments]):
    name = "clear_session"
    description = "Erase the session's thoughts for good, when asked to. The goal stays."
    toolset = "session"
    read_only = False
    destructive = True
    intent = Intent.ONLY_CURRENT
    Input = Arguments

    def run(self, view: View, args: Arguments) -> Outcome:
        ledger, call = ledger_of(view), call_of(view)
        kept = ledger.thought_total if call.stored.persistent else len(ledger.thoughts)
        return Outcome({"clearedThoughts": kept}, [Clear()] if call.session_id else [])
