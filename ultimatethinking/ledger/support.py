"""Searches of what thoughts rest on."""

from collections.abc import Callable

from ultimatethinking.ledger.model import Node
from ultimatethinking.ledger.state import Ledger

# A check searches no further than this. Without a limit, each conclusion of a long linked chain
# would cost as much as the chain is long.
LARGEST_SUPPORT = 100


def support_lacks(ledger: Ledger, node: Node, has: Callable[[Node], bool]) -> bool:
    """True only if the whole support was searched, and no part of it has the thing."""
    for searched, part in enumerate(ledger.walk_support(node)):
        if searched == LARGEST_SUPPORT or has(part):
            return False
    return True


def resting_on(ledger: Ledger, wanted: Callable[[Node], object]) -> set[str]:
    """The thoughts and records whose support has a wanted one.

    One pass is enough, because a premise is always older than what rests on it.
    """
    found: set[str] = set()
    for node in ledger.nodes.values():
        if not found.isdisjoint(node.depends_on) or wanted(node):
            found.add(node.id)
    return found


def in_error(ledger: Ledger) -> set[str]:
    """The thoughts and records with an open error in their support."""
    faulty = {finding.thought for finding in ledger.open_errors(ledger.nodes.values())}
    return resting_on(ledger, lambda node: node.id in faulty) if faulty else set()
