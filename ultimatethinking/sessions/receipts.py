"""Keeps the receipts of a session's run citations up to date."""

import logging
from collections.abc import Iterable

from ultimatethinking.checks.unseen_run import UnseenRun
from ultimatethinking.errors import where
from ultimatethinking.ledger.events import RunsCited
from ultimatethinking.ledger.model import Node
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.plugin.builtin import CallInfo
from ultimatethinking.project.receipts import without_run

logger = logging.getLogger(__name__)


def receipts_event(call: CallInfo, node: Node, *, arriving: bool) -> RunsCited | None:
    """None if nothing has changed. Whatever goes wrong here, the thought must not be lost."""
    try:
        if runs := call.runs():
            receipts = runs.receipts(node.evidence, None if arriving else node.receipts)
        else:
            receipts = [without_run(receipt) for receipt in node.receipts]
    except Exception as error:
        logger.error("Cited runs could not be read: %s", where(error))
        return None
    return RunsCited(node.id, receipts) if receipts != node.receipts else None


def citing_runs(ledger: Ledger, also: Iterable[str] = ()) -> list[Node]:
    """The thoughts that the present work rests on, and that cite a run, seen or not."""
    criteria = [ledger.items[name] for name in ledger.goal.criteria] if ledger.goal else []
    meeting = ledger.nodes_of(name for criterion in criteria for name in criterion.resolved_by)
    return [
        node
        for node in ledger.grounds([*ledger.chain_thoughts(), *meeting, *ledger.nodes_of(also)])
        if node.receipts or any(finding.code == UnseenRun.code for finding in node.findings)
    ]
