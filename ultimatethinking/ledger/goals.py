"""A goal's progress, and the form in which replies and exports show it."""

from ultimatethinking.ledger.kinds import Kind
from ultimatethinking.ledger.model import Item, Json
from ultimatethinking.ledger.state import Ledger


def goal_items(ledger: Ledger) -> list[Item]:
    goal = ledger.goal
    return [ledger.items[i] for i in goal.criteria + goal.milestones] if goal else []


def progress(ledger: Ledger) -> int | None:
    """A whole percentage, which is 100 only when all is done. None with no goal."""
    if not ledger.goal:
        return None
    if items := goal_items(ledger):
        done, whole = sum(item.completed for item in items), len(items)
        finished = done == whole
    else:
        done, whole = ledger.thought_total, ledger.estimated_thoughts
        ended = bool(ledger.chain and not ledger.chain.unfinished)
        finished = ledger.goal.marked_complete or ledger.goal.finished or (ended and done >= whole)
    return 100 if finished else min(99, (200 * done + whole) // (2 * whole))


def unbacked_criteria(ledger: Ledger) -> list[Item]:
    """Criteria ticked by hand that no thought resolves."""
    return [
        i for i in goal_items(ledger) if i.kind is Kind.CRITERION and i.ticked and not i.resolved_by
    ]


def basis_of(item: Item) -> str:
    """The thoughts that resolve it, else `by hand` if it was ticked so, else nothing."""
    if item.resolved_by:
        return ", ".join(item.resolved_by)
    return "by hand" if item.ticked and not item.reached else ""


def describe_goal(ledger: Ledger) -> Json | None:
    goal = ledger.goal
    if not goal:
        return None
    percent = progress(ledger)
    described: Json = {
        "title": goal.title,
        "description": goal.description,
        "progress": percent,
        "completed": percent == 100,
    }
    for item in goal_items(ledger):
        if item.kind is Kind.CRITERION:
            criterion = {"id": item.id, "text": item.text, "completed": item.completed}
            described.setdefault("criteria", []).append(criterion)
        else:
            milestone = {"id": item.id, "title": item.text, "thoughtNumber": item.due_at}
            described.setdefault("milestones", []).append(milestone | {"completed": item.completed})
    return described
