"""A bounded search of what a thought rests on."""

from collections.abc import Callable

from ultimatethinking.ledger.model import Node
from ultimatethinking.ledger.state import Ledger

# Or each conclusion of a long linked chain would cost as much as the chain is long.
LARGEST_SUPPORT = 100


def support_lacks(ledger: Ledger, node: Node, has: Callable[[Node], bool]) -> bool:
    """True only if the whole support was searched, and no part of it has the thing."""
    for searched, part in enumerate(ledger.walk_support(node)):
        if searched == LARGEST_SUPPORT or has(part):
            return False
    return True
