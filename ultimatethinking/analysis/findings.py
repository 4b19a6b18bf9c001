"""Which findings are open. Every tool and reader that lists warnings asks here."""

from collections.abc import Iterable

from ultimatethinking.checks.catalog import CHECKS
from ultimatethinking.ledger.model import LoggedFinding, Node
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.plugin.repairable import Repairable

_REPAIRABLE = [check for check in CHECKS if issubclass(check, Repairable)]


def open_findings(ledger: Ledger, nodes: Iterable[Node]) -> list[LoggedFinding]:
    """The findings on these nodes that have not lapsed or been repaired, errors first."""
    findings = ledger.unlapsed_findings(nodes)
    repaired: set[LoggedFinding] = set()
    for check in _REPAIRABLE:
        if own := [finding for finding in findings if finding.code == check.code]:
            repaired.update(check.repaired(ledger, own))
    return [finding for finding in findings if finding not in repaired]
