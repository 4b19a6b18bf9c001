"""Turns drafts into events, by giving them ids, a chain and resolved links."""

import hashlib
from collections.abc import Iterable
from itertools import islice

import orjson

from ultimatethinking.errors import Refusal
from ultimatethinking.ledger import drafts, events
from ultimatethinking.ledger.events import NamedItem
from ultimatethinking.ledger.goals import goal_items
from ultimatethinking.ledger.kinds import Kind, id_order, kind_of
from ultimatethinking.ledger.model import (
    LINK_FIELDS,
    NUMBER_LINKS,
    OPENING_FIELDS,
    Chain,
    Json,
    Node,
    same_text_key,
)
from ultimatethinking.ledger.revisions import carried_items
from ultimatethinking.ledger.state import Ledger


def digest(fields: Json) -> str:
    """Tells a retry from a new thought."""
    encoded = orjson.dumps(fields, option=orjson.OPT_SORT_KEYS)
    return hashlib.blake2b(encoded, digest_size=8).hexdigest()


def starts_chain(fields: Json) -> bool:
    return fields["thoughtNumber"] == 1 and fields.keys().isdisjoint((*NUMBER_LINKS, "branchId"))


def chain_for(ledger: Ledger, fields: Json) -> Chain | None:
    """The chain that a thought joins. None if it starts one."""
    present, number = ledger.chain, fields["thoughtNumber"]
    if not present or starts_chain(fields):
        return None
    # A number that the present chain has used is a step taken again, not an old problem reopened.
    reused = number in present.by_number
    for chain in reversed(ledger.chains.values()):
        if chain.last.number == number - 1 and (chain is present or chain.unfinished or not reused):
            return chain
    return present


def thought_event(ledger: Ledger, draft: drafts.NewThought) -> events.ThoughtAdded:
    fields = dict(draft.fields)
    chain, branch = chain_for(ledger, fields), fields.get("branchId")
    event = events.ThoughtAdded(
        id=ledger.next_id(Kind.THOUGHT),
        chain=chain.id if chain else ledger.counters.get("chain", 0) + 1,
        digest=digest(fields),
        fields=fields,
        branch=branch if draft.lists_branch else None,
    )
    for name in LINK_FIELDS:
        if name in fields:
            found = {sent: ledger.resolve_in(chain, branch, sent) for sent in fields[name]}
            fields[name] = list(dict.fromkeys(target or sent for sent, target in found.items()))
            setattr(event, name, sorted(set(filter(None, found.values())), key=id_order))
    for name, link in NUMBER_LINKS.items():
        if name in fields:
            setattr(event, link, ledger.resolve_in(chain, branch, str(fields[name])))
    known = chain.items_by_text if chain else {}
    for name, kind in OPENING_FIELDS.items():
        if name in fields:
            event.items = [*(event.items or ()), *_items(ledger, kind, fields[name], known)]
    if event.revises and (carried := carried_items(ledger, ledger.nodes[event.revises], fields)):
        event.items = [*(event.items or ()), *(NamedItem(id=i.id, text=i.text) for i in carried)]
    if ledger.goal and fields.get("nextThoughtNeeded") is False and not goal_items(ledger):
        event.finishes_goal = True
    return event


def record_event(ledger: Ledger, draft: drafts.Record, tool: str) -> events.RecordAdded:
    target = _premise(ledger, "target", draft.target) if draft.target else None
    references = {_premise(ledger, "references", name) for name in draft.references}
    fields: Json = {"tool": tool, "summary": draft.summary}
    if target:
        fields["target"] = target
        references.add(target)
    if draft.data:
        fields["data"] = dict(draft.data)
    return events.RecordAdded(
        id=ledger.next_id(Kind.RECORD),
        chain=ledger.chain.id if ledger.chain else 0,
        fields=fields,
        references=sorted(references, key=id_order),
    )


def objections_event(ledger: Ledger, draft: drafts.NewObjections) -> events.ObjectionsRaised:
    target = ledger.thoughts.get(draft.target)
    if not target:
        raise Refusal(f"target must be a thought to take objections, and {draft.target} is not.")
    items = _items(ledger, Kind.OBJECTION, draft.texts, ledger.chains[target.chain].items_by_text)
    return events.ObjectionsRaised(target.id, items)


def plan_event(ledger: Ledger, draft: drafts.NewPlan) -> events.PlanSet:
    return events.PlanSet(_items(ledger, Kind.PLAN_STEP, draft.titles, _known(ledger, ledger.plan)))


def goal_event(ledger: Ledger, draft: drafts.NewGoal) -> events.GoalSet:
    goal = ledger.goal
    event = events.GoalSet(draft.title, draft.description)
    if draft.criteria is not None:
        known = _known(ledger, goal.criteria if goal else [])
        event.criteria = _items(ledger, Kind.CRITERION, draft.criteria, known)
    if draft.milestones is not None:
        known = _known(ledger, goal.milestones if goal else [])
        due = dict(draft.milestones)
        event.milestones = _items(ledger, Kind.MILESTONE, due, known)
        for milestone in event.milestones:
            milestone["dueAt"] = due[milestone["text"]]
    return event


def eviction_event(ledger: Ledger, max_thoughts: int, max_branches: int) -> events.Evicted | None:
    through = branches = None
    if (extra := len(ledger.thoughts) - max_thoughts) > 0:
        through = next(islice(ledger.thoughts, extra - 1, None))
    if (extra := len(ledger.branches) - max_branches) > 0:
        branches = list(islice(ledger.branches, extra))
    return events.Evicted(through, branches) if through or branches else None


def record_eviction_event(ledger: Ledger, most: int) -> events.Evicted | None:
    """The window has room for as many records as thoughts."""
    extra = len(ledger.nodes) - len(ledger.thoughts) - most
    oldest_first = (node.id for node in ledger.nodes.values() if not node.is_thought)
    return events.Evicted(records=list(islice(oldest_first, extra))) if extra > 0 else None


def replay_event(ledger: Ledger, node: Node) -> events.ThoughtAdded | events.RecordAdded:
    """The event that adds one of this ledger's nodes to another, with every item that it raises."""
    if not node.is_thought:
        return events.RecordAdded(
            node.id, node.chain, node.fields, node.references, at=node.created_at
        )
    return events.ThoughtAdded(
        id=node.id,
        chain=node.chain,
        digest="",
        fields=node.fields,
        references=node.references,
        resolves=node.resolves,
        refutes=node.refutes,
        revises=node.revises[0] if node.revises else None,
        branches_from=node.branches_from,
        items=[{"id": i, "text": ledger.items[i].text} for i in node.items if i in ledger.items],
        branch=node.branch if node.branch in ledger.branches else None,
        found_elsewhere=node.found_elsewhere,
        at=node.created_at,
    )


def _premise(ledger: Ledger, field: str, name: str) -> str:
    found = ledger.resolve(name)
    if not found:
        raise Refusal(f"{field} names {name[:40]!r}, which is not in this session. Pass an id.")
    return found


def _known(ledger: Ledger, ids: list[str]) -> dict[tuple[Kind, str], str]:
    return {(kind_of(i), same_text_key(ledger.items[i].text)): i for i in ids}


def _items(
    ledger: Ledger, kind: Kind, texts: Iterable[str], known: dict[tuple[Kind, str], str]
) -> list[NamedItem]:
    """One item for each distinct text: the known one, or one with the next free id."""
    items: dict[str, NamedItem] = {}
    opened = 0
    for text in texts:
        key = same_text_key(text)
        if key not in items:
            item_id = known.get((kind, key))
            items[key] = {"id": item_id or ledger.next_id(kind, opened), "text": text}
            opened += item_id is None
    return list(items.values())
