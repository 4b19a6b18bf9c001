"""A whole ledger as one JSON document: the form of exports, mirrors and checkpoints.

What a reader wants stands at the top of each entry. What only `restore` needs is under `ledger`.
Empty values are left out. Documents share lists with the ledger: serialize, do not change.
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
    entries = [*ledger.evicted, *map(node_entry, ledger.nodes.values())]
    entries += [item_entry(ledger, item) for item in ledger.items.values()]
    thoughts = [entry for entry in entries if kind_of(entry["id"]) is Kind.THOUGHT]
    items = [entry for entry in entries if kind_of(entry["id"]) in ITEM_KINDS]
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
        "records": [entry for entry in entries if kind_of(entry["id"]) is Kind.RECORD],
        "items": sorted(items, key=lambda entry: id_order(entry["id"])),
        "ledger": state,
    }


def history_entry(node: Node) -> Json:
    entry = {"id": node.id, **node.fields, "status": node.status, "createdAt": node.created_at}
    if node.findings:
        if node.flagged:
            entry["flagged"] = INJECTION_CODE
        entry["findings"] = [saved_fields.save(finding) for finding in node.findings]
    if node.receipts:
        entry["receipts"] = node.receipts
    return entry


def node_entry(node: Node) -> Json:
    entry = history_entry(node)
    entry["ledger"] = saved_fields.save(node)
    return entry


def item_entry(ledger: Ledger, item: Item) -> Json:
    entry: Json = {"id": item.id, "kind": item.kind.label, "text": item.text}
    entry["status"] = ledger.item_status(item)
    if item.holders:
        entry["thoughts"] = list(item.holders)
    entry["ledger"] = saved_fields.save(item)
    return entry


def as_evicted(entry: Json) -> Json:
    """The entry as it stands for good, now that it has left the window."""
    entry["ledger"]["evicted"] = True
    return entry


def cleared(ledger: Ledger, session_id: str) -> Json:
    """The document of this session with only its goal, unmet, and its id counters."""
    empty = Ledger()
    empty.created_at, empty.updated_at = ledger.created_at, ledger.updated_at
    empty.origin, empty.estimate = ledger.origin, ledger.estimate
    empty.counters = ledger.counters
    empty.links_sent = ledger.links_sent_without({s.get("thought", "") for s in ledger.links_sent})
    if ledger.goal:
        empty.goal = deepcopy(ledger.goal)
        empty.goal.marked_complete = False
        empty.items = {i.id: Item(i.id, i.text, due_at=i.due_at) for i in goal_items(ledger)}
    return to_document(empty, session_id)


def restore(ledger: Ledger, document: Json, *, revive: bool = False) -> None:
    """Replace the ledger's state with the document's, whose lists it takes over.

    `revive` brings evicted entries into the window too, for showing a whole session.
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
    nodes.sort(key=lambda entry: entry["ledger"]["order"])
    for entry in (*nodes, *document.get("items", [])):
        if entry["ledger"].get("evicted") and not revive:
            if ledger.keep_evicted:
                ledger.evicted.append(entry)
        elif kind_of(entry["id"]) in ITEM_KINDS:
            window.insert_item(ledger, _item_from(entry))
        else:
            window.insert_node(ledger, node_from(entry))
    if revive:
        ledger.evicted_count -= sum("evicted" in e["ledger"] for e in document["thoughts"])


def whole_ledger(document: Json) -> Ledger:
    """A ledger to read from that has every entry of the document, evicted or not."""
    ledger = Ledger()
    restore(ledger, document, revive=True)
    return ledger


def node_from(entry: Json) -> Node:
    return Node(
        id=entry["id"],
        created_at=entry["createdAt"],
        fields={key: value for key, value in entry.items() if key not in _NOT_FIELDS},
        findings=[
            LoggedFinding(thought=entry["id"], **saved_fields.load(LoggedFinding, finding))
            for finding in entry.get("findings", [])
        ],
        receipts=entry.get("receipts", []),
        **saved_fields.load(Node, entry["ledger"]),
    )


def _item_from(entry: Json) -> Item:
    holders = dict.fromkeys(entry.get("thoughts", []))
    return Item(
        entry["id"], entry["text"], holders=holders, **saved_fields.load(Item, entry["ledger"])
    )
