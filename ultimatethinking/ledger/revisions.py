"""What a revision replaces, and what it takes over from that."""

from collections.abc import Iterator

from ultimatethinking.ledger.kinds import DOUBTS
from ultimatethinking.ledger.model import OPENING_FIELDS, Item, Json, Node
from ultimatethinking.ledger.state import Ledger


def versions(ledger: Ledger, node: Node) -> Iterator[Node]:
    """The thought, then each that has replaced it in turn."""
    yield node
    while node.revised_by in ledger.nodes:
        node = ledger.nodes[node.revised_by]
        yield node


def latest_version(ledger: Ledger, node: Node) -> Node:
    """The last of `versions`. It remembers the answer, so that asking again stays cheap."""
    if not node.revised_by:
        return node
    chain = ledger.chains[node.chain]
    known: dict[str, str] = chain.derived.setdefault("latest versions", {})
    if len(known) > len(chain.thoughts):  # Some have left the window.
        known.clear()
    *_, latest = versions(ledger, ledger.nodes.get(known.get(node.id, ""), node))
    known[node.id] = latest.id
    return latest


def previous_version(ledger: Ledger, node: Node) -> Node | None:
    """The thought whose place a revision took."""
    for named in ledger.nodes_of(node.revises):
        if named.revised_by == node.id:
            return named
        newest_first = reversed(ledger.chains[node.chain].thoughts.values())
        return next((other for other in newest_first if other.revised_by == node.id), None)
    return None


def carried_items(ledger: Ledger, revised: Node, fields: Json) -> list[Item]:
    """What passes to a revision with these fields: each open kind that it does not list itself."""
    listed = {kind for name, kind in OPENING_FIELDS.items() if name in fields}
    return [
        item
        for item in _unsettled(ledger, latest_version(ledger, revised))
        if item.kind not in listed and item.id not in fields.get("refutes", ())
    ]


def dropped_items(ledger: Ledger, revision: Node) -> list[Item]:
    """What was open on the thought that it replaced, and is now open on none."""
    if OPENING_FIELDS.keys().isdisjoint(revision.fields):
        return []
    previous = previous_version(ledger, revision)
    left = _unsettled(ledger, previous) if previous else []
    return [i for i in left if i.id not in revision.items and ledger.item_status(i) == "moot"]


def _unsettled(ledger: Ledger, node: Node) -> list[Item]:
    """A stale thought's doubts return with its replacement. A refuted thought's ended with it."""
    raised = [] if node.refuted_by else [ledger.items[item_id] for item_id in node.items]
    return [i for i in raised if i.kind in DOUBTS and not i.completed and not i.refuted_by]
