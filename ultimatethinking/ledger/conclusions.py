"""Where a chain has got to: its conclusion, and the stale thoughts that still matter."""

from ultimatethinking.ledger.model import Chain, Node
from ultimatethinking.ledger.state import Ledger

CLAIMS = ("hypothesis", "conclusion")  # the categories of thought that assert something


def chain_of(ledger: Ledger, node: Node) -> list[Node]:
    chain = ledger.chains.get(node.chain)
    return list(chain.thoughts.values()) if chain else []


def default_target(ledger: Ledger) -> Node | None:
    """The chain's latest conclusion, else its latest hypothesis, else its last thought."""
    latest = {node.category: node for node in ledger.chain_thoughts()}
    return latest.get("conclusion") or latest.get("hypothesis") or ledger.last_thought


def active_conclusion(ledger: Ledger) -> Node | None:
    newest_first = reversed(ledger.chain_thoughts())
    return next((n for n in newest_first if n.category == "conclusion" and n.active), None)


def stale_conclusions(chain: Chain | None) -> list[Node]:
    """Those that no later active conclusion replaces."""
    stale: list[Node] = []
    for node in chain.conclusions.values() if chain else ():
        if node.active:
            stale.clear()
        elif node.status == "stale":
            stale.append(node)
    return stale


def neglected(ledger: Ledger) -> list[Node]:
    """The chain's stale thoughts that no later active conclusion has moved on from."""
    conclusion = active_conclusion(ledger)
    since = conclusion.order if conclusion else 0
    return [n for n in ledger.chain_thoughts() if n.status == "stale" and n.order > since]
