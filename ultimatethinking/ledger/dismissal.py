from ultimatethinking.ledger.kinds import Kind, kind_of
from ultimatethinking.ledger.model import Node
from ultimatethinking.ledger.state import Ledger


def dismisses(ledger: Ledger, node: Node, code: str) -> bool:
    """Whether it resolves such a finding. Saying why means repeating the words that raised it."""
    return any(
        ledger.findings[name].code == code
        for name in node.resolves
        if kind_of(name) is Kind.FINDING
    )
