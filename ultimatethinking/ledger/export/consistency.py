"""Finds where the parts of a document contradict each other, as no ledger's own ever do."""

from collections.abc import Iterator
from itertools import pairwise

from ultimatethinking.ledger.export.document import restore, whole_ledger
from ultimatethinking.ledger.kinds import RAISED_ITEMS, Kind, kind_of, number_of
from ultimatethinking.ledger.model import PROSE_FIELDS, Json, Node
from ultimatethinking.ledger.qualified_ids import is_qualified
from ultimatethinking.ledger.state import Ledger

# Each is the id of the part at fault, or "" for the session, and what is wrong.
Contradictions = Iterator[tuple[str, str]]

_TEXT_LISTS = frozenset(PROSE_FIELDS) - {"thought", "reasoning"}


def contradictions(document: Json) -> Contradictions:
    """For a document of the right shape. Each test relies on those before: stop at the first."""
    nodes = [*document["thoughts"], *document.get("records", [])]
    yield from _bad_ids(document, nodes)
    yield from _bad_order(document, nodes)
    for node in nodes:
        for name in sorted(_TEXT_LISTS.intersection(node)):
            if not isinstance(node[name], list) or not all(type(t) is str for t in node[name]):
                yield node["id"], f"{name} of {node['id']} is not a list of texts"
        places = range(len(node.get("evidence", ())))
        cited = [receipt["evidence"] for receipt in node.get("receipts", ())]
        if len(set(cited).intersection(places)) < len(cited):
            yield node["id"], f"the receipts of {node['id']} do not match its evidence"
    whole = whole_ledger(document)
    for node in nodes:
        if node["status"] != whole.nodes[node["id"]].status:
            yield node["id"], f"the status of {node['id']} does not follow from its ledger"
    for restored in whole.nodes.values():
        yield from _bad_links(whole, restored)
    for item in whole.items.values():
        if not all(raiser in whole.nodes for raiser in item.raisers):
            yield item.id, f"{item.id} does not match the thoughts that raised it"
        if not all(_was_given(whole, settler) for settler in item.resolved_by + item.refuted_by):
            yield item.id, f"{item.id} is settled by a thought that was never recorded"
    windowed = Ledger()
    restore(windowed, document)
    yield from _bad_goal(windowed, whole)
    yield from _bad_window(windowed)


def _bad_ids(document: Json, nodes: list[Json]) -> Contradictions:
    findings = [finding for node in nodes for finding in node.get("findings", [])]
    counters = document["ledger"].get("counters", {})
    seen = set()
    for some_id in (part["id"] for part in (*nodes, *findings, *document.get("items", []))):
        if some_id in seen or number_of(some_id) > counters.get(kind_of(some_id), 0):
            yield some_id, f"the id {some_id} is used twice or is past its counter"
        seen.add(some_id)


def _bad_order(document: Json, nodes: list[Json]) -> Contradictions:
    counters = document["ledger"].get("counters", {})
    last_place = counters.get(Kind.THOUGHT, 0) + counters.get(Kind.RECORD, 0)
    for node in nodes:
        state = node["ledger"]
        if state["order"] > last_place or state["chain"] > counters.get("chain", 0):
            yield node["id"], f"the order or the chain of {node['id']} is past its counter"
    ordered = sorted(nodes, key=lambda node: node["ledger"]["order"])
    for earlier, later in pairwise(ordered):
        if earlier["ledger"]["order"] == later["ledger"]["order"]:
            yield later["id"], f"{earlier['id']} and {later['id']} have the same order"
    staying = None  # the oldest in the window; only a record may leave ahead of it
    for node in ordered:
        if "evicted" not in node["ledger"]:
            staying = staying or node["id"]
        elif staying and kind_of(node["id"]) is Kind.THOUGHT:
            yield node["id"], f"{node['id']} left the window before {staying}"
    for earlier, later in pairwise(
        node["id"] for node in ordered if kind_of(node["id"]) is Kind.THOUGHT
    ):
        if int(earlier[1:]) > int(later[1:]):
            yield later, f"{later} is ordered after {earlier}"
    evicted = sum("evicted" in thought["ledger"] for thought in document["thoughts"])
    if evicted > document["ledger"].get("evictedThoughts", 0):
        yield "", "more thoughts have left the window than evictedThoughts counts"


def _bad_links(ledger: Ledger, node: Node) -> Contradictions:
    """Links must point back in time, or walking them might never end."""
    earlier = [*node.depends_on, *node.suspended, *node.references, *node.revises]
    earlier += [*node.refutes, *node.resolves, *node.settles, *filter(None, [node.branches_from])]
    later = [*node.refuted_by, *node.resolved_by, *node.restored_by]
    later += filter(None, [node.revised_by])
    for target in (*earlier, *later, *node.items, *filter(None, [node.stale_from])):
        if not _was_given(ledger, target):
            yield node.id, f"{node.id} links to {target}, which was never recorded"
    if any(other.order >= node.order for other in ledger.nodes_of(earlier)):
        yield node.id, f"{node.id} links to a later thought or record"
    if any(other.order <= node.order for other in ledger.nodes_of(later)):
        yield node.id, f"{node.id} is revised or settled by an earlier thought"


def _was_given(ledger: Ledger, some_id: str) -> bool:
    """An id that is yet to be given would come to mean something else later."""
    if is_qualified(some_id):
        return True  # only its own session can tell
    return number_of(some_id) <= ledger.counters.get(kind_of(some_id), 0)


def _bad_goal(ledger: Ledger, whole: Ledger) -> Contradictions:
    goal = ledger.goal
    listed = {
        Kind.PLAN_STEP: ledger.plan,
        Kind.CRITERION: goal.criteria if goal else [],
        Kind.MILESTONE: goal.milestones if goal else [],
    }
    for kind, ids in listed.items():
        if sorted(ids) != sorted(i for i in whole.items if kind_of(i) is kind):
            yield "", "the goal or the plan does not list the items that belong to it"
        for item_id in ids:
            item = ledger.items.get(item_id)
            if not item or item.chain or item.refuted_by:
                yield item_id, f"{item_id} is evicted, refuted or in a chain, which it cannot be"


def _bad_window(ledger: Ledger) -> Contradictions:
    for item in ledger.items.values():
        raisers = [ledger.nodes.get(raiser) for raiser in item.raisers]
        if bool(raisers) != (item.kind in RAISED_ITEMS) or not all(
            raiser and item.id in raiser.items and raiser.chain == item.chain for raiser in raisers
        ):
            yield item.id, f"{item.id} does not match the thoughts that raised it"
    for node in ledger.nodes.values():
        raised = [ledger.items.get(item_id) for item_id in node.items]
        if len(set(raised)) < len(raised) or not all(i and node.id in i.raisers for i in raised):
            yield node.id, f"{node.id} does not match the items that it raises"
        if node.active and any(map(ledger.has_fallen, node.depends_on)):
            yield node.id, f"{node.id} is active but depends on something fallen"
