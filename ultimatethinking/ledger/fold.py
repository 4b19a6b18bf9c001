"""Applies events to a ledger. A live call and a replay of the log both go through `apply`."""

from functools import singledispatch

from ultimatethinking.ledger import events, status, window
from ultimatethinking.ledger.effects import Effects
from ultimatethinking.ledger.events import Event, NamedItem
from ultimatethinking.ledger.export import document
from ultimatethinking.ledger.goals import goal_items
from ultimatethinking.ledger.kinds import Kind, id_order, kind_of, number_of
from ultimatethinking.ledger.model import LINK_FIELDS, Goal, Item, Json, LoggedFinding, Node
from ultimatethinking.ledger.state import Ledger


def apply(ledger: Ledger, event: Event, effects: Effects) -> None:
    handler = _apply.registry.get(type(event), _apply)  # Dispatching takes several times as long.
    if event.FROM_ELSEWHERE:
        handler(event, ledger, effects)
        return
    if not event.FOLLOWS_THOUGHT:
        ledger.last_call = None
    handler(event, ledger, effects)
    ledger.updated_at = event.at


@singledispatch
def _apply(event: Event, ledger: Ledger, effects: Effects) -> None:
    raise TypeError(f"{type(event).__name__} has no handler in the fold")


@_apply.register
def _session(event: events.SessionStarted, ledger: Ledger, effects: Effects) -> None:
    ledger.reset()
    ledger.created_at = event.at
    ledger.origin = event.origin


@_apply.register
def _restore(event: events.Restored, ledger: Ledger, effects: Effects) -> None:
    document.restore(ledger, event.document)


@_apply.register
def _thought(event: events.ThoughtAdded, ledger: Ledger, effects: Effects) -> None:
    node = _add_node(ledger, event, effects)
    node.revises = [event.revises] if event.revises else []
    node.refutes, node.resolves = event.refutes or [], event.resolves or []
    node.branches_from = event.branches_from
    node.anchors = event.anchors or []
    node.found_elsewhere, node.stale_from = event.found_elsewhere or {}, event.stale_from
    ledger.counters["chain"] = max(node.chain, ledger.counters.get("chain", 0))
    if event.branch is not None:
        ledger.branches[event.branch] = None
    _raise_items(ledger, node, event.items or [], effects)
    if ledger.goal:
        ledger.goal.finished = bool(event.finishes_goal)
    status.settle(ledger, node, effects)
    if event.links_sent and node.active:
        ledger.links_sent += ({"thought": node.id, **sent} for sent in event.links_sent)
    _reach_milestones(ledger, effects)
    news = {
        "opened": [item.id for item in effects.opened],
        "stale": sorted(effects.stale, key=id_order),
        "reopened": sorted(effects.reopened, key=id_order),
    }
    ledger.last_call = {"digest": event.digest} | {k: ids for k, ids in news.items() if ids}


@_apply.register
def _receive(event: events.LinksReceived, ledger: Ledger, effects: Effects) -> None:
    if _received(ledger, event):
        return  # A salvaged log may have it on top of a mirror that has it too.
    links = {name: getattr(event, name) for name in LINK_FIELDS}
    status.receive(ledger, {"by": event.by, "createdAt": event.created_at, **links}, effects)


@_apply.register
def _withdraw(event: events.LinksWithdrawn, ledger: Ledger, effects: Effects) -> None:
    if links := _received(ledger, event):
        status.withdraw_received(ledger, links, effects)


def _received(ledger: Ledger, event: events.LinksReceived | events.LinksWithdrawn) -> Json | None:
    sender = event.by, event.created_at
    return next((r for r in ledger.links_received if (r["by"], r["createdAt"]) == sender), None)


@_apply.register
def _record(event: events.RecordAdded, ledger: Ledger, effects: Effects) -> None:
    status.settle(ledger, _add_node(ledger, event, effects), effects)


@_apply.register
def _objections(event: events.ObjectionsRaised, ledger: Ledger, effects: Effects) -> None:
    _raise_items(ledger, ledger.nodes[event.target], event.items, effects)


@_apply.register
def _findings(event: events.ThoughtChecked, ledger: Ledger, effects: Effects) -> None:
    node = ledger.nodes[event.thought]
    node.memos.update(event.memos or {})
    for logged in event.findings or ():
        finding = LoggedFinding(**logged, thought=node.id)
        _count(ledger, finding.id)
        node.findings.append(finding)
        ledger.findings[finding.id] = finding
        effects.findings.append(finding)


@_apply.register
def _receipts(event: events.RunsCited, ledger: Ledger, effects: Effects) -> None:
    ledger.nodes[event.thought].receipts = event.receipts
    effects.amended.add(event.thought)


@_apply.register
def _recalled(event: events.Recalled, ledger: Ledger, effects: Effects) -> None:
    ledger.recalled += event.ids


@_apply.register
def _plan(event: events.PlanSet, ledger: Ledger, effects: Effects) -> None:
    ledger.plan = _replace_items(ledger, ledger.plan, event.items, effects)
    effects.goal_changed = True


@_apply.register
def _goal(event: events.GoalSet, ledger: Ledger, effects: Effects) -> None:
    goal = ledger.goal = ledger.goal or Goal(event.title)
    effects.goal_changed = True
    if goal.title != event.title:
        goal.title, goal.marked_complete, goal.finished = event.title, False, False
    if event.description is not None:
        goal.description = event.description
    if event.criteria is not None:
        goal.criteria = _replace_items(ledger, goal.criteria, event.criteria, effects)
    if event.milestones is not None:
        goal.milestones = _replace_items(ledger, goal.milestones, event.milestones, effects)
        for named in event.milestones:
            milestone = ledger.items[named["id"]]
            if milestone.due_at != named["dueAt"]:
                # A tick that came from reaching the old number goes. One made by hand stays.
                milestone.ticked = milestone.ticked and not milestone.reached
                milestone.due_at, milestone.reached = named["dueAt"], False
        _reach_milestones(ledger, effects)


@_apply.register
def _estimate(event: events.EstimateSet, ledger: Ledger, effects: Effects) -> None:
    ledger.estimate = event.thoughts


@_apply.register
def _limits(event: events.LimitsSet, ledger: Ledger, effects: Effects) -> None:
    ledger.limits = event.limits


@_apply.register
def _tick(event: events.Ticked, ledger: Ledger, effects: Effects) -> None:
    if ledger.goal and not event.ids:
        ledger.goal.marked_complete, ledger.goal.finished = event.completed, False
    for item in [ledger.items[i] for i in event.ids] or goal_items(ledger):
        item.ticked = event.completed
        effects.amended.add(item.id)
        if not event.completed:
            item.resolved_by.clear()


@_apply.register
def _evict(event: events.Evicted, ledger: Ledger, effects: Effects) -> None:
    for branch in event.branches or ():
        del ledger.branches[branch]
    while event.through in ledger.nodes:
        _evict_node(ledger, next(iter(ledger.nodes.values())))
    for record in [ledger.nodes[record_id] for record_id in event.records or ()]:
        _pass_premises_on(ledger, record)
        _evict_node(ledger, record)
        ledger.evicted_records += 1


def _pass_premises_on(ledger: Ledger, record: Node) -> None:
    """What rests on the record must still fall with the thoughts that the record rests on."""
    premises = [i for i in record.depends_on if i in ledger.nodes or i in ledger.items]
    for heir in list(ledger.dependents.get(record.id, {}).values()):
        window.set_dependencies(ledger, heir, sorted({*heir.depends_on, *premises}, key=id_order))


def _evict_node(ledger: Ledger, node: Node) -> None:
    if dependents := ledger.dependents.get(node.id):
        # What rested on it keeps these marks, so that a conclusion does not look better or worse
        # founded only because its grounds are old.
        had = {
            "challenge": ledger.is_challenged(node),
            "doubt": ledger.is_in_doubt(node),
            "evidence": ledger.has_evidence(node),
        }
        for heir in dependents.values():
            heir.inherited = [kind for kind in had if had[kind] or kind in heir.inherited]
    if ledger.keep_evicted:
        ledger.evicted.append(document.as_evicted(document.export_node(node)))
    for item in [ledger.items[item_id] for item_id in node.items]:
        if len(item.raisers) == 1:
            if ledger.keep_evicted:
                ledger.evicted.append(document.as_evicted(document.export_item(ledger, item)))
            window.remove_item(ledger, item)
        del item.raisers[node.id]
    window.remove_node(ledger, node)
    ledger.evicted_count += node.is_thought


def _add_node(
    ledger: Ledger, event: events.ThoughtAdded | events.RecordAdded, effects: Effects
) -> Node:
    _count(ledger, event.id)
    node = Node(
        id=event.id,
        order=ledger.counters.get(Kind.THOUGHT, 0) + ledger.counters.get(Kind.RECORD, 0),
        chain=event.chain,
        created_at=event.at,
        fields=event.fields,
        references=event.references or [],
    )
    window.insert_node(ledger, node)
    effects.added.append(node)
    return node


def _raise_items(
    ledger: Ledger, node: Node, logged_items: list[NamedItem], effects: Effects
) -> None:
    for logged in logged_items:
        item = _open(ledger, logged, node.chain, effects)
        if node.id not in item.raisers:
            item.raisers[node.id] = None
            node.items.append(item.id)
            effects.amended.add(item.id)


def _replace_items(
    ledger: Ledger, old: list[str], new: list[NamedItem], effects: Effects
) -> list[str]:
    kept = [_open(ledger, logged, None, effects).id for logged in new]
    for dropped in set(old).difference(kept):
        window.remove_item(ledger, ledger.items[dropped])
    return kept


def _open(ledger: Ledger, logged: NamedItem, chain: int | None, effects: Effects) -> Item:
    item = ledger.items.get(logged["id"])
    if not item:
        item = Item(logged["id"], logged["text"], chain)
        _count(ledger, item.id)
        window.insert_item(ledger, item)
        effects.opened.append(item)
    return item


def _reach_milestones(ledger: Ledger, effects: Effects) -> None:
    if ledger.goal and (last := ledger.last_thought):
        for milestone in (ledger.items[item_id] for item_id in ledger.goal.milestones):
            if milestone.due_at and not milestone.reached and last.number >= milestone.due_at:
                milestone.reached = milestone.ticked = True
                effects.amended.add(milestone.id)


def _count(ledger: Ledger, new_id: str) -> None:
    ledger.counters[kind_of(new_id).value] = number_of(new_id)
