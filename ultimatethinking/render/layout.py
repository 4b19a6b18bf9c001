"""Where the viewer draws each card and link. graphlay places the cards and routes the links.

Every card hangs from one earlier card: the one before it on its line, or where its branch forks.
That tree makes each line a column. The cost of routing the other links grows with the rows that
they cross, so past a budget only the tree is laid out, and the page draws the rest as arcs.
"""

from collections import Counter
from collections.abc import Container, Iterable

import graphlay

from ultimatethinking.graph.builder import links_of
from ultimatethinking.ledger.kinds import Kind, kind_of
from ultimatethinking.ledger.model import Json, Node
from ultimatethinking.ledger.state import Ledger

Pair = tuple[str, str]  # (earlier, later)

CARD_WIDTH, CARD_HEIGHT = 264, 86
_MARGIN = 28
_MOST_ROWS_CROSSED = 150
_MOST_ROUTED_AT_A_CARD = 14
_MOST_SIDE_BY_SIDE = 8  # from one fork; further branches go below those
_LINE_WEIGHT = 50  # keeps a line straight
# Two cards get one line, of the last of these kinds that joins them.
_KINDS = ("order", "reference", "branch", "resolves", "revision", "refutes")
_OPTIONS = {
    "direction": "topbottom",
    "effort": "fast",
    "spacing": {"layer_gap": 30, "node_gap": 44, "dummy_gap": 12, "stub": 10},
}


def lay_out(ledger: Ledger) -> Json:
    """Each card's top left corner, and the links, with `points` on those that were routed."""
    parents, order = _tree(ledger)
    links = _links(ledger, parents, order)
    tree = [(parent, card) for card, parent in parents.items() if parent]
    routed = list(dict.fromkeys([*tree, *links]))
    rows = _rows(parents, routed)
    if not _affordable(routed, rows):
        routed, rows = tree, _rows(parents, tree)

    on_line = set(order)
    graph = graphlay.Graph()
    for card in parents:
        graph.node(card, width=CARD_WIDTH, height=CARD_HEIGHT, rank={"fixed": rows[card]})
    for earlier, later in routed:
        graph.edge(earlier, later, weight=_LINE_WEIGHT if (earlier, later) in on_line else 1)
    drawing = graphlay.layout(graph, options=_OPTIONS)
    least, most = drawing.bounds["min"], drawing.bounds["max"]

    def shifted(x: float, y: float) -> list[int]:
        return [round(x - least["x"]) + _MARGIN, round(y - least["y"]) + _MARGIN]

    routes = {
        pair: {"points": [shifted(**point) for point in edge["points"]]}
        for pair, edge in zip(routed, drawing.edges, strict=True)
    }
    return {
        "size": shifted(most["x"] + _MARGIN, most["y"] + _MARGIN),
        "cardSize": [CARD_WIDTH, CARD_HEIGHT],
        "cards": {
            card: shifted(x - CARD_WIDTH / 2, y - CARD_HEIGHT / 2)
            for card, (x, y) in drawing.positions().items()
        },
        "links": [
            {"from": pair[0], "to": pair[1], "kind": kind, **routes.get(pair, {})}
            for pair, kind in links.items()
        ],
    }


def _tree(ledger: Ledger) -> tuple[dict[str, str | None], list[Pair]]:
    """The card that each hangs from, oldest first, and the pairs that follow on one line."""
    parents: dict[str, str | None] = {}
    order: list[Pair] = []
    depths: dict[str | None, int] = {None: 0}
    hanging: dict[str | None, list[str]] = {}
    line_ends: dict[tuple[int, str | None], str] = {}
    lowest: str | None = None  # a new chain starts below all that came before
    branch: str | None = None
    for node in ledger.nodes.values():
        if node.is_thought:
            branch = node.branch  # a record stands on the line of the thought before it
        fork = node.branches_from if node.branches_from in parents else None
        for card in (*_fallen_assumptions(ledger, node), node.id):
            if card in parents:
                continue
            if before := line_ends.get((node.chain, branch)):
                order.append((before, card))
            parent = before or fork or lowest
            siblings = hanging.setdefault(parent, [])
            if not before and len(siblings) >= _MOST_SIDE_BY_SIDE:
                parent = siblings[-_MOST_SIDE_BY_SIDE]
            siblings.append(card)
            parents[card], depths[card] = parent, depths[parent] + 1
            line_ends[node.chain, branch] = card
            lowest = max(card, lowest, key=depths.__getitem__)
    return parents, order


def _fallen_assumptions(ledger: Ledger, node: Node) -> list[str]:
    """An assumption gets a card only once it has fallen, as the root of what went stale."""
    return [
        item for item in node.items if kind_of(item) is Kind.ASSUMPTION and ledger.has_fallen(item)
    ]


def _links(ledger: Ledger, cards: Container[str], order: list[Pair]) -> dict[Pair, str]:
    links = dict.fromkeys(order, "order")
    forks: dict[tuple[str, str | None], str] = {}
    for node in ledger.nodes.values():
        premises = [(premise, "reference") for premise in node.depends_on]
        for earlier, kind in (*links_of(node), *premises):
            # Models name the fork again on every thought of a branch. It forks once.
            if kind == "branch" and forks.setdefault((earlier, node.branch), node.id) != node.id:
                continue
            if earlier in cards:
                pair = (earlier, node.id)
                links[pair] = max(kind, links.get(pair, kind), key=_KINDS.index)
    return links


def _rows(cards: Iterable[str], pairs: list[Pair]) -> dict[str, int]:
    """Each card as high as it can stand while below all that leads to it."""
    above: dict[str, list[str]] = {}
    for earlier, later in pairs:
        above.setdefault(later, []).append(earlier)
    rows: dict[str, int] = {}
    for card in cards:
        rows[card] = max((rows.get(earlier, 0) + 1 for earlier in above.get(card, ())), default=0)
    return rows


def _affordable(pairs: list[Pair], rows: dict[str, int]) -> bool:
    crossed = sum(rows[later] - rows[earlier] - 1 for earlier, later in pairs)
    busiest = max(Counter(card for pair in pairs for card in pair).values(), default=0)
    return crossed <= _MOST_ROWS_CROSSED and busiest <= _MOST_ROUTED_AT_A_CARD
