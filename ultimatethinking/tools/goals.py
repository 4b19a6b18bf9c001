"""Tools that set a session's goal and tick it off."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pydantic import Field

from ultimatethinking.ledger.drafts import Draft, NewGoal
from ultimatethinking.ledger.events import Ticked
from ultimatethinking.ledger.goals import describe_goal
from ultimatethinking.ledger.model import Item
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.ledger.view import ledger_of
from ultimatethinking.plugin import Continued, Outcome, Refusal, View
from ultimatethinking.prose.text import listed, shorten
from ultimatethinking.tools.arguments.types import Arguments, ThoughtNumber
from ultimatethinking.tools.base import BuiltinTool, Intent
from ultimatethinking.tools.related import goal_text, with_related_to_goal


class Milestone(Arguments):
    title: str
    thought_number: ThoughtNumber | None = None


def goal_draft(
    title: str,
    description: str | None,
    criteria: list[str] | None,
    milestones: list[Milestone] | None,
) -> NewGoal:
    due = None if milestones is None else [(m.title, m.thought_number) for m in milestones]
    return NewGoal(title, description, criteria, due)


def with_goal_reply(view: View, drafts: Sequence[Draft]) -> Outcome:
    ledger = ledger_of(view)
    before = goal_text(ledger)

    def answer(_: object) -> Outcome:
        reply = {"goal": describe_goal(ledger)}
        return Outcome(reply) if goal_text(ledger) == before else with_related_to_goal(view, reply)

    return Continued(events=drafts, then=answer)


class GoalInput(Arguments):
    title: str
    description: str | None = None
    criteria: list[str] | None = None
    milestones: list[Milestone] | None = None


class SetSessionGoal(BuiltinTool[GoalInput]):
    name = "set_session_goal"
    description = (
        "Set or change the goal when you know what done means. Parts left out stay; "
        "unchanged criteria keep their state."
    )
    toolset = "session"
    read_only = False
    Input = GoalInput

    def run(self, view: View, args: GoalInput) -> Outcome:
        draft = goal_draft(args.title, args.description, args.criteria, args.milestones)
        return with_goal_reply(view, [draft])


class ProgressInput(Arguments):
    criteria_id: str | None = None
    milestone_id: str | None = None
    mark_all_complete: bool | None = None
    completed: bool | None = Field(None, description="Omit to toggle")

    @classmethod
    def conflicts(cls, values: Mapping[str, Any]) -> Iterator[str]:
        chosen = ("criteriaId" in values) + ("milestoneId" in values)
        if chosen + (values.get("markAllComplete", False) is not False) != 1:
            yield "Pass exactly one of criteriaId, milestoneId and markAllComplete: true"


class UpdateGoalProgress(BuiltinTool[ProgressInput]):
    name = "update_goal_progress"
    description = (
        "Tick one criterion or milestone, or all, by hand. Prefer a thought that resolves it."
    )
    toolset = "session"
    read_only = False
    intent = Intent.CONTINUE
    Input = ProgressInput

    def run(self, view: View, args: ProgressInput) -> Outcome:
        ledger = ledger_of(view)
        if not ledger.goal:
            raise Refusal("This session has no goal: call set_session_goal first.")
        if args.mark_all_complete:
            return with_goal_reply(view, [Ticked([], args.completed is not False)])
        if args.criteria_id:
            item = _find(ledger, "criteriaId", args.criteria_id, ledger.goal.criteria)
        else:
            item = _find(ledger, "milestoneId", args.milestone_id or "", ledger.goal.milestones)
        completed = not item.completed if args.completed is None else args.completed
        return with_goal_reply(view, [Ticked([item.id], completed)])


def _find(ledger: Ledger, field: str, name: str, known: list[str]) -> Item:
    item_id = name.strip().lower()
    if item_id not in known:
        fix = f"pass one of {listed(known, 10)}" if known else "add one with set_session_goal"
        raise Refusal(f"{field} {shorten(name, 30)!r} is not in the goal: {fix}.")
    return ledger.items[item_id]
