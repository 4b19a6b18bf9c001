"""Makes cards from a ledger: those that one call changed, or all of a session's."""

from collections.abc import Iterable, Iterator

from ultimatethinking.ledger.anchors import anchors_of
from ultimatethinking.ledger.effects import Effects
from ultimatethinking.ledger.kinds import SESSION_ITEMS, Kind, id_order
from ultimatethinking.ledger.model import OPENING_FIELDS, Item, Json, Node, prose_of
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.store.cards.model import GOAL_ID, Card, CardChanges, Role
from ultimatethinking.store.search import SEPARATOR

PIN_TAG = "pinned"
_DECISION_TOOL = "decision_matrix"


def changed_cards(ledger: Ledger, effects: Effects) -> CardChanges:
    if step := _plain_step(effects):
        return CardChanges([_node_card(ledger, step)])
    nodes = [*effects.added, *effects.touched.values()]
    ids = {node.id for node in nodes} | effects.amended | effects.reopened
    for node in nodes:
        ids.update(node.items, node.resolves, node.refutes)
        # To refute a disconfirming test is to refute the thoughts that proposed it.
        for target in node.refutes:
            ids.update(ledger.items[target].raisers if target in ledger.items else ())
    for node in effects.added:
        # A chain's first stated conclusion takes that role from its closing thoughts.
        if node.category == "conclusion" and len(ledger.chains[node.chain].conclusions) == 1:
            ids.update(n.id for n in ledger.chains[node.chain].thoughts.values() if n.ends_chain)
    starts_chain = any(node.is_thought and node.number == 1 for node in effects.added)
    # A cleared session keeps its goal, which is indexed again only once work goes on.
    new_goal = effects.goal_changed or (starts_chain and ledger.thought_total == 1)
    cards = list(_goal_cards(ledger)) if new_goal else []
    ids.difference_update(card.id for card in cards)
    known = [i for i in ids if i in ledger.nodes or i in ledger.items]
    cards += _cards(ledger, sorted(known, key=id_order))
    return CardChanges(cards, replaces_goal=new_goal, starts_chain=starts_chain)


def _plain_step(effects: Effects) -> Node | None:
    """The thought of the usual call, which adds it to a chain and changes no other card."""
    if len(effects.added) != 1 or effects.touched or effects.amended or effects.goal_changed:
        return None
    (node,) = effects.added
    is_plain = node.is_thought and node.number > 1 and node.category != "conclusion"
    return node if is_plain and not (node.items or node.resolves or node.refutes) else None


def all_cards(ledger: Ledger, imported: Iterable[Json]) -> CardChanges:
    """`ledger` is a whole session's. `imported` has the thoughts that an import brought to it."""
    raised = [item.id for item in ledger.items.values() if item.kind not in SESSION_ITEMS]
    cards = [*_goal_cards(ledger), *_cards(ledger, [*ledger.nodes, *raised])]
    brought = {thought["id"] for thought in imported}
    return CardChanges([c._replace(imported=True) if c.id in brought else c for c in cards])


def _cards(ledger: Ledger, ids: Iterable[str]) -> Iterator[Card]:
    for some_id in ids:
        node = ledger.nodes.get(some_id)
        if not node:
            yield _item_card(ledger, ledger.items[some_id])
        elif node.is_thought or node.fields["tool"] == _DECISION_TOOL:
            yield _node_card(ledger, node)


def _goal_cards(ledger: Ledger) -> Iterator[Card]:
    ids = list(ledger.plan)
    if goal := ledger.goal:
        text = _joined([goal.title, goal.description] if goal.description else [goal.title])
        yield Card(GOAL_ID, None, ledger.created_at or "", text, "active")
        ids += [*goal.criteria, *goal.milestones]
    yield from _cards(ledger, ids)


def _node_card(ledger: Ledger, node: Node) -> Card:
    status, fields = node.status, node.fields
    tagged = "tags" in fields and any(tag.strip().lower() == PIN_TAG for tag in fields["tags"])
    return Card(
        id=node.id,
        chain=node.chain,
        at=node.created_at,
        text=_joined(_thought_texts(fields) if node.is_thought else _decision_texts(node)),
        status=status,
        role=_role(ledger, node),
        pinned=tagged and status in ("active", "stale"),
        flagged=node.flagged,
        by=node.revised_by or next(iter(node.refuted_by), None),
        anchors=anchors_of(ledger, node),
        commands=tuple({each["command"]: None for each in node.receipts}) if node.receipts else (),
    )


def _role(ledger: Ledger, node: Node) -> Role | None:
    if not node.active:
        return Role.DEAD_END if node.status == "refuted" else None
    if not node.is_thought or ledger.is_conclusion(node):
        return Role.CONCLUSION
    return Role.OPEN_QUESTION if node.category == "question" and not node.resolved_by else None


def _thought_texts(fields: Json) -> list[str]:
    """Its prose, less the items that it raises, which have cards of their own."""
    if not fields.keys().isdisjoint(OPENING_FIELDS):
        fields = {name: value for name, value in fields.items() if name not in OPENING_FIELDS}
    return prose_of(fields)


def _decision_texts(node: Node) -> list[str]:
    """An import does not check a record's data, so any part of it may have another shape."""
    data = node.fields.get("data", {})
    lists = [data[name] for name in ("options", "criteria") if isinstance(data.get(name), list)]
    names = [part.get("name") for parts in lists for part in parts if isinstance(part, dict)]
    return [node.text, ", ".join(name for name in names if isinstance(name, str))]


def _item_card(ledger: Ledger, item: Item) -> Card:
    status = ledger.item_status(item)
    role = None
    if item.kind is Kind.QUESTION and status == "open":
        role = Role.OPEN_QUESTION
    elif item.kind is Kind.ASSUMPTION and status == "refuted":
        role = Role.DEAD_END
    raiser = next(iter(ledger.nodes_of(item.raisers)), None)
    return Card(
        id=item.id,
        chain=item.chain,
        at=raiser.created_at if raiser else ledger.created_at or "",
        text=_joined([item.text]),
        status=status,
        role=role,
        flagged=ledger.is_flagged(item),
        by=next(iter(item.refuted_by), None),
        anchors=anchors_of(ledger, item),
    )


def _joined(texts: list[str]) -> str:
    return SEPARATOR.join(texts).replace("\0", "\ufffd")
