"""Turns drafts into events.

An event spells out its ids, chain and resolved links, so replaying it depends on no setting.
Events are the stored format: see docs/storage.md before changing one.
"""

import hashlib
from collections.abc import Iterable
from itertools import islice

import orjson

from ultimatethinking.errors import Refusal
from ultimatethinking.ledger import drafts
from ultimatethinking.ledger.kinds import Kind, id_order, kind_of
from ultimatethinking.ledger.model import OPENING_FIELDS, Chain, Json, same_text_key
from ultimatethinking.ledger.state import Ledger

LINK_FIELDS = ("references", "resolves", "refutes")
NUMBER_LINKS = {"revisesThought": "revises", "branchFromThought": "branchesFrom"}


def next_id(ledger: Ledger, kind: Kind, ahead: int = 0) -> str:
    return f"{kind}{ledger.counters.get(kind, 0) + 1 + ahead}"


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


def thought_event(ledger: Ledger, draft: drafts.NewThought) -> Json:
    fields = dict(draft.fields)
    chain, branch = chain_for(ledger, fields), fields.get("branchId")
    event: Json = {
        "type": "thought",
        "id": next_id(ledger, Kind.THOUGHT),
        "chain": chain.id if chain else ledger.counters.get("chain", 0) + 1,
        "digest": digest(fields),
        "fields": fields,
    }
    for name in LINK_FIELDS:
        if name in fields:
            found = {sent: ledger.resolve_in(chain, branch, sent) for sent in fields[name]}
            fields[name] = list(dict.fromkeys(target or sent for sent, target in found.items()))
            event[name] = sorted({target for target in found.values() if target}, key=id_order)
    for name, link in NUMBER_LINKS.items():
        if name in fields and (target := ledger.resolve_in(chain, branch, str(fields[name]))):
            event[link] = target
    known = chain.items_by_text if chain else {}
    for name, kind in OPENING_FIELDS.items():
        if name in fields:
            event.setdefault("items", []).extend(_items(ledger, kind, fields[name], known))
    if branch is not None and draft.lists_branch:
        event["branch"] = branch
    return event


def record_event(ledger: Ledger, draft: drafts.Record, tool: str) -> Json:
    target = _premise(ledger, "target", draft.target) if draft.target else None
    references = {_premise(ledger, "references", name) for name in draft.references}
    fields: Json = {"tool": tool, "summary": draft.summary}
    if target:
        fields["target"] = target
        references.add(target)
    if draft.data:
        fields["data"] = dict(draft.data)
    return {
        "type": "record",
        "id": next_id(ledger, Kind.RECORD),
        "chain": ledger.chain.id if ledger.chain else 0,
        "fields": fields,
        "references": sorted(references, key=id_order),
    }


def objections_event(ledger: Ledger, draft: drafts.NewObjections) -> Json:
    target = ledger.thoughts.get(draft.target)
    if not target:
        raise Refusal(f"target must be a thought to take objections, and {draft.target} is not.")
    items = _items(ledger, Kind.OBJECTION, draft.texts, ledger.chains[target.chain].items_by_text)
    return {"type": "objections", "target": target.id, "items": items}


def plan_event(ledger: Ledger, draft: drafts.NewPlan) -> Json:
    return {
        "type": "plan",
        "items": _items(ledger, Kind.PLAN_STEP, draft.titles, _known(ledger, ledger.plan)),
    }


def goal_event(ledger: Ledger, draft: drafts.NewGoal) -> Json:
    goal = ledger.goal
    event: Json = {"type": "goal", "title": draft.title}
    if draft.description is not None:
        event["description"] = draft.description
    if draft.criteria is not None:
        known = _known(ledger, goal.criteria if goal else [])
        event["criteria"] = _items(ledger, Kind.CRITERION, draft.criteria, known)
    if draft.milestones is not None:
        known = _known(ledger, goal.milestones if goal else [])
        due = dict(draft.milestones)
        milestones = _items(ledger, Kind.MILESTONE, due, known)
        event["milestones"] = [item | {"dueAt": due[item["text"]]} for item in milestones]
    return event


def eviction_event(ledger: Ledger, max_thoughts: int, max_branches: int) -> Json | None:
    event: Json = {}
    if (extra := len(ledger.thoughts) - max_thoughts) > 0:
        event["through"] = next(islice(ledger.thoughts, extra - 1, None))
    if (extra := len(ledger.branches) - max_branches) > 0:
        event["branches"] = list(islice(ledger.branches, extra))
    return {"type": "evict", **event} if event else None


def _premise(ledger: Ledger, field: str, name: str) -> str:
    found = ledger.resolve(name)
    if not found:
        raise Refusal(f"{field} names {name[:40]!r}, which is not in this session. Pass an id.")
    return found


def _known(ledger: Ledger, ids: list[str]) -> dict[tuple[Kind, str], str]:
    return {(kind_of(i), same_text_key(ledger.items[i].text)): i for i in ids}


def _items(
    ledger: Ledger, kind: Kind, texts: Iterable[str], known: dict[tuple[Kind, str], str]
) -> list[Json]:
    """One item for each distinct text: the known one, or one with the next free id."""
    items: dict[str, Json] = {}
    opened = 0
    for text in texts:
        key = same_text_key(text)
        if key not in items:
            item_id = known.get((kind, key))
            items[key] = {"id": item_id or next_id(ledger, kind, opened), "text": text}
            opened += item_id is None
    return list(items.values())
