"""Where the viewer draws each card: a column for each line of thought, a row for each step.

Every card hangs from one earlier card: the one before it on its line, or where its branch forks.
Each other link needs room beside all the rows that it crosses, so past a budget only that tree is
routed, and the page draws the rest as arcs.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable

from ultimatethinking.graph.builder import links_of
from ultimatethinking.ledger.kinds import Kind, kind_of
from ultimatethinking.ledger.model import Json, Node
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.render.wiring import CARD_HEIGHT, CARD_WIDTH, LEFT, RIGHT, Cell, Drawing, Pair

_MOST_ROWS_CROSSED = 150
_MOST_ROUTED_AT_A_CARD = 14
_MOST_SIDE_BY_SIDE = 8  # from one fork; further branches go below those
# Two cards get one line, of the last of these kinds that joins them.
_KINDS = ("order", "reference", "branch", "resolves", "revision", "refutes")


def lay_out(ledger: Ledger) -> Json:
    """Each card's top left corner, and the links, with `points` on those that were routed."""
    parents, order = _tree(ledger)
    links = _links(ledger, parents, order)
    tree = [(parent, card) for card, parent in parents.items() if parent]
    # Support runs down the left, and what settles or overturns a thought down the right.
    detours = {
        (earlier, later): LEFT if kind == "reference" else RIGHT
        for (earlier, later), kind in links.items()
        if parents[later] != earlier
    }
    rows = _rows(parents, [*tree, *detours])
    if not _affordable([*tree, *detours], rows):
        detours, rows = {}, _rows(parents, tree)

    drops = [pair for pair in tree if pair in links]
    drawing = Drawing(_cells(parents, order, rows, links), drops, detours)
    routes = {pair: {"points": points} for pair, points in drawing.routes().items()}
    return {
        "size": drawing.size,
        "cardSize": [CARD_WIDTH, CARD_HEIGHT],
        "cards": {card: drawing.corner(card) for card in parents},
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


def _cells(
    parents: dict[str, str | None], order: list[Pair], rows: dict[str, int], links: Container[Pair]
) -> dict[str, Cell]:
    """Gives each line the free column nearest to its fork, or with no fork the leftmost."""
    following = dict(order)
    taken: dict[int, set[int]] = defaultdict(set)  # the rows in use, by column
    cells: dict[str, Cell] = {}
    for first, parent in parents.items():
        if first in cells:
            continue
        line = [first]
        while line[-1] in following:
            line.append(following[line[-1]])
        above = cells[parent] if parent else Cell(0, -1)
        span = set(range(above.row + 1, rows[line[-1]] + 1))
        # Directly under another card, the line would seem to hang from that one.
        free = [
            column
            for column in range(len(taken) + 1)
            if taken.get(column, set()).isdisjoint(span)
            and (column == above.column or above.row not in taken.get(column, ()))
        ]
        wanted = above.column if (parent, first) in links else 0
        column = min(free, key=lambda each: abs(each - wanted))
        taken[column] |= span
        cells |= {card: Cell(column, rows[card]) for card in line}
    return cells
