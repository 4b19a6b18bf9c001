"""Which findings are open. Every tool and reader that lists warnings asks here."""

from collections.abc import Iterable, Set

from ultimatethinking.checks.catalog import CHECKS
from ultimatethinking.ledger.model import LoggedFinding, Node
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.plugin.gap import GapCheck
from ultimatethinking.plugin.repairable import Repairable

_REPAIRABLE = [check for check in CHECKS if issubclass(check, Repairable)]
GAP_CODES = frozenset(check.code for check in CHECKS if issubclass(check, GapCheck))
BLOCKING_CODES = frozenset(c.code for c in CHECKS if issubclass(c, GapCheck) and c.blocks)


def open_findings(ledger: Ledger, nodes: Iterable[Node]) -> list[LoggedFinding]:
    """The findings on these nodes that have not lapsed or been repaired, errors first."""
    return _unrepaired(ledger, ledger.unlapsed_findings(nodes))


def open_findings_of(ledger: Ledger, nodes: Iterable[Node], codes: Set[str]) -> list[LoggedFinding]:
    return _unrepaired(ledger, [f for f in ledger.unlapsed_findings(nodes) if f.code in codes])


def _unrepaired(ledger: Ledger, findings: list[LoggedFinding]) -> list[LoggedFinding]:
    repaired: set[LoggedFinding] = set()
    for check in _REPAIRABLE:
        if own := [finding for finding in findings if finding.code == check.code]:
            repaired.update(check.repaired(ledger, own))
    return [finding for finding in findings if finding not in repaired]
