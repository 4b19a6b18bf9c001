"""Tells whether a thought dismisses a finding."""

from ultimatethinking.ledger.kinds import Kind, kind_of
from ultimatethinking.ledger.model import Node
from ultimatethinking.ledger.state import Ledger


def dismisses(ledger: Ledger, node: Node, code: str) -> bool:
    """Whether the thought resolves a finding with this code.

    To say why, it often has to repeat the words that raised the finding. So the check should not
    raise the same finding on it.
    """
    return any(
        ledger.findings[name].code == code
        for name in node.resolves
        if kind_of(name) is Kind.FINDING
    )
