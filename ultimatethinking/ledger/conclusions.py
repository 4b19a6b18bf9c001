"""Where a chain has got to: its conclusion, and the stale thoughts that still matter."""

from ultimatethinking.ledger.model import Chain, Node
from ultimatethinking.ledger.state import Ledger


def chain_of(ledger: Ledger, node: Node) -> list[Node]:
    chain = ledger.chains.get(node.chain)
    return list(chain.thoughts.values()) if chain else []


def final_conclusion(ledger: Ledger) -> Node | None:
    return ledger.chain.final_conclusion if ledger.chain else None


def default_target(ledger: Ledger) -> Node | None:
    """The chain's latest conclusion, else its latest hypothesis, else its last thought."""
    hypotheses = (n for n in reversed(ledger.chain_thoughts()) if n.category == "hypothesis")
    return final_conclusion(ledger) or next(hypotheses, ledger.last_thought)


def hypotheses_named_in_closing(ledger: Ledger, node: Node) -> list[Node]:
    """With evidence and no category, a conclusion is also a test, and does not depend on these."""
    if not (node.is_test and ledger.is_conclusion(node)):
        return []
    return [named for named in ledger.nodes_of(node.references) if named.category == "hypothesis"]


def overlooked_closing(ledger: Ledger, fallen: Node) -> Node | None:
    """A later closing thought that would replace this fallen conclusion, if it had the category."""
    chain = ledger.chain
    if not chain or fallen is not chain.final_conclusion:
        return None
    closing = next(reversed(chain.plain_closings.values()), None)
    if not closing or not closing.active or closing.order <= fallen.order:
        return None
    return None if closing.refutes else closing  # One that refutes may only withdraw the answer.


def stale_conclusions(chain: Chain | None) -> list[Node]:
    """Those that no later active conclusion replaces."""
    stale: list[Node] = []
    for node in chain.conclusions.values() if chain else ():
        if node.active:
            stale.clear()
        elif node.status == "stale":
            stale.append(node)
    return stale


def neglected(chain: Chain | None) -> list[Node]:
    """The chain's stale thoughts that no later active conclusion has moved on from."""
    if not chain:
        return []
    since = conclusion.order if (conclusion := chain.standing_conclusion) else 0
    return [n for n in chain.thoughts.values() if n.status == "stale" and n.order > since]
