"""Questions about many supports at once, each answered in one pass.

A premise is always older than what rests on it, so the ledger's order is a topological one.
A graph search from every thought would be quadratic.
"""

from collections.abc import Callable, Iterable, Sequence

from ultimatethinking.ledger.model import Node
from ultimatethinking.ledger.state import Ledger


def with_several(ledger: Ledger, marks: Callable[[Node], Iterable[str]]) -> set[str]:
    """The thoughts and records whose support has more than one distinct mark."""
    seen: dict[str, set[str]] = {}
    for node in ledger.nodes.values():
        found = seen[node.id] = set()
        _add_up_to_two(found, marks(node))
        for premise in node.depends_on:
            _add_up_to_two(found, seen.get(premise, ()))
    return {node_id for node_id, found in seen.items() if len(found) > 1}


def shared_premises(ledger: Ledger, nodes: Sequence[Node]) -> list[str]:
    """The thoughts, records and assumptions that at least two of these depend on."""
    chosen = set(nodes)
    above: dict[str, set[str]] = {}
    for node in reversed(ledger.support(*nodes)):
        passed_on = above.get(node.id, set()) | ({node.id} if node in chosen else set())
        for premise in node.depends_on:
            _add_up_to_two(above.setdefault(premise, set()), passed_on)
    return [
        premise
        for premise, found in above.items()
        if len(found) > 1 and (premise in ledger.nodes or premise in ledger.items)
    ]


def _add_up_to_two(found: set[str], more: Iterable[str]) -> None:
    """Two answer the question, and sets that grew along a chain would make the pass quadratic."""
    for name in more:
        if len(found) > 1:
            return
        found.add(name)


def bottlenecks(support: Sequence[Node]) -> list[Node]:
    """The dominators: those on every path from the last of a support down to its grounds.

    They are the ones that no dependency jumps over. networkx finds the same, in quadratic time.
    """
    place = {node.id: position for position, node in enumerate(support)}
    found = []
    lowest_reached = len(support)
    for position in reversed(range(len(support))):
        if lowest_reached >= position:
            found.append(support[position])
        below = (place[premise] for premise in support[position].depends_on if premise in place)
        lowest_reached = min(lowest_reached, min(below, default=-1))
    return found[::-1]
