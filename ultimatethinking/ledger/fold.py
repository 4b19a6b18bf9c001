"""Applies events to a ledger. A live call and a replay of the log both go through `apply`."""

from collections.abc import Callable

from ultimatethinking.ledger import status, window
from ultimatethinking.ledger.effects import Effects
from ultimatethinking.ledger.export import document
from ultimatethinking.ledger.goals import goal_items
from ultimatethinking.ledger.kinds import Kind, id_order, kind_of, number_of
from ultimatethinking.ledger.model import Goal, Item, Json, LoggedFinding, Node
from ultimatethinking.ledger.state import Ledger


def apply(ledger: Ledger, event: Json, effects: Effects) -> None:
    kind = event["type"]
    if kind not in ("findings", "evict"):  # these two come with a thought's own call
        ledger.last_call = None
    _HANDLERS[kind](ledger, event, effects)
    ledger.updated_at = event["at"]


def _session(ledger: Ledger, event: Json, effects: Effects) -> None:
    ledger.reset()
    ledger.created_at = event["at"]
    ledger.origin = event.get("origin")


def _restore(ledger: Ledger, event: Json, effects: Effects) -> None:
    document.restore(ledger, event["document"])


def _thought(ledger: Ledger, event: Json, effects: Effects) -> None:
    node = _new_node(ledger, event, effects)
    ledger.counters["chain"] = max(node.chain, ledger.counters.get("chain", 0))
    if "branch" in event:
        ledger.branches[event["branch"]] = None
    _hold(ledger, node, event.get("items", []), effects)
    status.settle(ledger, node, effects)
    _reach_milestones(ledger)
    news = {
        "opened": [item.id for item in effects.opened],
        "stale": sorted(effects.stale, key=id_order),
        "reopened": sorted(effects.reopened, key=id_order),
    }
    ledger.last_call = {"digest": event["digest"]} | {k: ids for k, ids in news.items() if ids}


def _record(ledger: Ledger, event: Json, effects: Effects) -> None:
    status.settle(ledger, _new_node(ledger, event, effects), effects)


def _objections(ledger: Ledger, event: Json, effects: Effects) -> None:
    _hold(ledger, ledger.nodes[event["target"]], event["items"], effects)


def _findings(ledger: Ledger, event: Json, effects: Effects) -> None:
    node = ledger.nodes[event["thought"]]
    node.memos.update(event.get("memos", {}))
    for logged in event.get("findings", []):
        finding = LoggedFinding(**logged, thought=node.id)
        _count(ledger, finding.id)
        node.findings.append(finding)
        ledger.findings[finding.id] = finding
        effects.findings.append(finding)


def _plan(ledger: Ledger, event: Json, effects: Effects) -> None:
    ledger.plan = _replace_items(ledger, ledger.plan, event["items"], effects)


def _goal(ledger: Ledger, event: Json, effects: Effects) -> None:
    goal = ledger.goal = ledger.goal or Goal(event["title"])
    if goal.title != event["title"]:
        goal.title, goal.marked_complete = event["title"], False
    goal.description = event.get("description", goal.description)
    if "criteria" in event:
        goal.criteria = _replace_items(ledger, goal.criteria, event["criteria"], effects)
    if "milestones" in event:
        goal.milestones = _replace_items(ledger, goal.milestones, event["milestones"], effects)
        for logged in event["milestones"]:
            milestone = ledger.items[logged["id"]]
            if milestone.due_at != logged["dueAt"]:
                milestone.ticked = milestone.ticked and not milestone.reached
                milestone.due_at, milestone.reached = logged["dueAt"], False
        _reach_milestones(ledger)


def _estimate(ledger: Ledger, event: Json, effects: Effects) -> None:
    ledger.estimate = event["thoughts"]


def _tick(ledger: Ledger, event: Json, effects: Effects) -> None:
    completed = event["completed"]
    if ledger.goal and not event["ids"]:
        ledger.goal.marked_complete = completed
    for item in [ledger.items[i] for i in event["ids"]] or goal_items(ledger):
        item.ticked = completed
        if not completed:
            item.resolved_by.clear()


def _evict(ledger: Ledger, event: Json, effects: Effects) -> None:
    for branch in event.get("branches", []):
        del ledger.branches[branch]
    while event.get("through") in ledger.nodes:
        _evict_node(ledger, next(iter(ledger.nodes.values())))


def _evict_node(ledger: Ledger, node: Node) -> None:
    if dependents := ledger.dependents.get(node.id):
        # Or a conclusion would look better or worse founded only because its grounds are old.
        had = {
            "challenge": ledger.is_challenged(node),
            "doubt": ledger.is_in_doubt(node),
            "evidence": ledger.has_evidence(node),
        }
        for heir in dependents.values():
            heir.inherited = [kind for kind in had if had[kind] or kind in heir.inherited]
    if ledger.keep_evicted:
        ledger.evicted.append(document.as_evicted(document.node_entry(node)))
    for item in [ledger.items[item_id] for item_id in node.items]:
        if len(item.holders) == 1:
            if ledger.keep_evicted:
                ledger.evicted.append(document.as_evicted(document.item_entry(ledger, item)))
            window.remove_item(ledger, item)
        del item.holders[node.id]
    window.remove_node(ledger, node)
    ledger.evicted_count += node.is_thought


def _new_node(ledger: Ledger, event: Json, effects: Effects) -> Node:
    _count(ledger, event["id"])
    node = Node(
        id=event["id"],
        order=ledger.counters.get(Kind.THOUGHT, 0) + ledger.counters.get(Kind.RECORD, 0),
        chain=event["chain"],
        created_at=event["at"],
        fields=event["fields"],
        references=event.get("references", []),
        revises=[event["revises"]] if "revises" in event else [],
        refutes=event.get("refutes", []),
        resolves=event.get("resolves", []),
        branches_from=event.get("branchesFrom"),
    )
    window.insert_node(ledger, node)
    effects.added.append(node)
    return node


def _hold(ledger: Ledger, node: Node, logged_items: list[Json], effects: Effects) -> None:
    for logged in logged_items:
        item = _open(ledger, logged, node.chain, effects)
        if node.id not in item.holders:
            item.holders[node.id] = None
            node.items.append(item.id)


def _replace_items(ledger: Ledger, old: list[str], new: list[Json], effects: Effects) -> list[str]:
    kept = [_open(ledger, logged, None, effects).id for logged in new]
    for dropped in set(old).difference(kept):
        window.remove_item(ledger, ledger.items[dropped])
    return kept


def _open(ledger: Ledger, logged: Json, chain: int | None, effects: Effects) -> Item:
    item = ledger.items.get(logged["id"])
    if not item:
        item = Item(logged["id"], logged["text"], chain)
        _count(ledger, item.id)
        window.insert_item(ledger, item)
        effects.opened.append(item)
    return item


def _reach_milestones(ledger: Ledger) -> None:
    if ledger.goal and (last := ledger.last_thought):
        for milestone in (ledger.items[item_id] for item_id in ledger.goal.milestones):
            if milestone.due_at and not milestone.reached and last.number >= milestone.due_at:
                milestone.reached = milestone.ticked = True


def _count(ledger: Ledger, entry_id: str) -> None:
    ledger.counters[kind_of(entry_id).value] = number_of(entry_id)


_HANDLERS: dict[str, Callable[[Ledger, Json, Effects], None]] = {
    "session": _session,
    "restore": _restore,
    "thought": _thought,
    "record": _record,
    "objections": _objections,
    "findings": _findings,
    "plan": _plan,
    "goal": _goal,
    "estimate": _estimate,
    "tick": _tick,
    "evict": _evict,
}
