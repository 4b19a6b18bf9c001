"""A whole ledger as one JSON document: the form of exports, mirrors and checkpoints.

Its thoughts, records and items are its parts. What a reader wants stands at the top of each, and
what only `restore` needs is under `ledger`. Fields that have their default are left out.
A document shares lists with its ledger, so serialize it without changing it.
"""

from copy import deepcopy

from ultimatethinking.config import FORMAT_VERSION
from ultimatethinking.ledger import saved_fields, window
from ultimatethinking.ledger.goals import describe_goal, goal_items
from ultimatethinking.ledger.kinds import ITEM_KINDS, Kind, id_order, kind_of
from ultimatethinking.ledger.model import INJECTION_CODE, Goal, Item, Json, LoggedFinding, Node
from ultimatethinking.ledger.state import Ledger

_NOT_FIELDS = frozenset(("id", "status", "createdAt", "flagged", "findings", "receipts", "ledger"))


def to_document(ledger: Ledger, session_id: str | None) -> Json:
    parts = [*ledger.evicted, *map(export_node, ledger.nodes.values())]
    parts += [export_item(ledger, item) for item in ledger.items.values()]
    thoughts = [part for part in parts if kind_of(part["id"]) is Kind.THOUGHT]
    items = [part for part in parts if kind_of(part["id"]) in ITEM_KINDS]
    state = saved_fields.save(ledger) | (saved_fields.save(ledger.goal) if ledger.goal else {})
    if ledger.counters:
        state["counters"] = dict(sorted(ledger.counters.items()))
    return {
        "formatVersion": FORMAT_VERSION,
        "sessionId": session_id,
        "createdAt": ledger.created_at,
        "updatedAt": ledger.updated_at,
        **({"truncated": True} if len(thoughts) < ledger.thought_total else {}),
        "goal": describe_goal(ledger),
        "branches": list(ledger.branches),
        "thoughts": thoughts,
        "records": [part for part in parts if kind_of(part["id"]) is Kind.RECORD],
        "items": sorted(items, key=lambda part: id_order(part["id"])),
        "ledger": state,
    }


def describe_node(node: Node) -> Json:
    part = {"id": node.id, **node.fields, "status": node.status, "createdAt": node.created_at}
    if node.findings:
        if node.flagged:
            part["flagged"] = INJECTION_CODE
        part["findings"] = [saved_fields.save(finding) for finding in node.findings]
    if node.receipts:
        part["receipts"] = node.receipts
    return part


def export_node(node: Node) -> Json:
    part = describe_node(node)
    part["ledger"] = saved_fields.save(node)
    return part


def export_item(ledger: Ledger, item: Item) -> Json:
    part: Json = {"id": item.id, "kind": item.kind.label, "text": item.text}
    part["status"] = ledger.item_status(item)
    if item.raisers:
        part["thoughts"] = list(item.raisers)
    part["ledger"] = saved_fields.save(item)
    return part


def as_evicted(part: Json) -> Json:
    """The part as it stands for good, now that it has left the window."""
    part["ledger"]["evicted"] = True
    return part


def cleared(ledger: Ledger, session_id: str) -> Json:
    """The document of this session with only its goal, unmet, and its id counters."""
    empty = Ledger()
    empty.created_at, empty.updated_at = ledger.created_at, ledger.updated_at
    empty.origin, empty.estimate = ledger.origin, ledger.estimate
    empty.counters = ledger.counters
    empty.links_sent = ledger.links_sent_without({s.get("thought", "") for s in ledger.links_sent})
    # Criteria outlive a clear. A link that met one must count as received, or it would come again.
    empty.links_received = [
        {"by": links["by"], "createdAt": links["createdAt"]} for links in ledger.links_received
    ]
    if ledger.goal:
        empty.goal = deepcopy(ledger.goal)
        empty.goal.marked_complete = False
        empty.items = {i.id: Item(i.id, i.text, due_at=i.due_at) for i in goal_items(ledger)}
    return to_document(empty, session_id)


def restore(ledger: Ledger, document: Json, *, revive: bool = False) -> None:
    """Replace the ledger's state with the document's, whose lists it takes over.

    `revive` brings evicted parts into the window too, for showing a whole session.
    Such a ledger must not be written to.
    """
    ledger.reset()
    state = document["ledger"]
    ledger.created_at, ledger.updated_at = document["createdAt"], document["updatedAt"]
    for name, value in saved_fields.load(Ledger, state).items():
        setattr(ledger, name, value)
    ledger.branches = dict.fromkeys(document["branches"])
    if goal := document["goal"]:
        ledger.goal = Goal(
            goal["title"],
            goal["description"],
            [criterion["id"] for criterion in goal.get("criteria", [])],
            [milestone["id"] for milestone in goal.get("milestones", [])],
            **saved_fields.load(Goal, state),
        )
    nodes = [*document["thoughts"], *document.get("records", [])]
    nodes.sort(key=lambda part: part["ledger"]["order"])
    for part in (*nodes, *document.get("items", [])):
        if part["ledger"].get("evicted") and not revive:
            if ledger.keep_evicted:
                ledger.evicted.append(part)
        elif kind_of(part["id"]) in ITEM_KINDS:
            window.insert_item(ledger, _item_from(part))
        else:
            window.insert_node(ledger, node_from(part))
    if revive:
        ledger.evicted_count -= sum("evicted" in e["ledger"] for e in document["thoughts"])


def whole_ledger(document: Json) -> Ledger:
    """A ledger to read from that has every part of the document, evicted or not."""
    ledger = Ledger()
    restore(ledger, document, revive=True)
    return ledger


def node_from(part: Json) -> Node:
    return Node(
        id=part["id"],
        created_at=part["createdAt"],
        fields={key: value for key, value in part.items() if key not in _NOT_FIELDS},
        findings=[
            LoggedFinding(thought=part["id"], **saved_fields.load(LoggedFinding, finding))
            for finding in part.get("findings", [])
        ],
        receipts=part.get("receipts", []),
        **saved_fields.load(Node, part["ledger"]),
    )


def _item_from(part: Json) -> Item:
    raisers = dict.fromkeys(part.get("thoughts", []))
    return Item(
        part["id"], part["text"], raisers=raisers, **saved_fields.load(Item, part["ledger"])
    )
