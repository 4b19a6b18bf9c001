"""A receipt in words, for the decision record and the tree."""

from ultimatethinking.ledger.model import Node
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.project.receipts import Receipt, changed_names, has_failed_since


def has_receipts(ledger: Ledger) -> bool:
    """In a session with none, marking every entry as stated would tell the reader nothing."""
    return any(node.receipts for node in ledger.thoughts.values())


def entries_with_receipts(node: Node) -> list[tuple[str, Receipt | None]]:
    receipts = {receipt["evidence"]: receipt for receipt in node.receipts}
    return [(text, receipts.get(position)) for position, text in enumerate(node.evidence)]


def standing(receipt: Receipt | None) -> str:
    """`stated`, or `observed` with whether the run was of the final code."""
    if not receipt:
        return "stated"
    if has_failed_since(receipt):
        return "observed, but has failed since"
    if "finalCode" not in receipt:
        return "observed, freshness unknown"
    if not receipt["finalCode"]:
        return "observed, not on the final code"
    return f"observed, {'run again ' if 'rerun' in receipt else ''}on the final code"


def details(receipt: Receipt) -> list[str]:
    """What ran and when, and then what it printed and what has happened since."""
    facts = [_moment(receipt["at"]), _status(receipt.get("exit"))]
    if "commit" in receipt:
        facts.append(f"commit {receipt['commit'][:12]}")
    lines = [f"ran {receipt['command']} ({', '.join(facts)})"]
    lines += [f"printed {line}" for line in receipt.get("lines", ())] or ["output not compared"]
    if rerun := receipt.get("rerun"):
        lines.append(f"ran again ({_moment(rerun['at'])}, {_status(rerun.get('exit'))})")
    if receipt.get("changed"):
        lines.append(f"changed since: {changed_names(receipt)}")
    return lines


def _moment(stored: str) -> str:
    return f"{stored[:19].replace('T', ' ')} UTC"


def _status(status: int | None) -> str:
    return "exit unknown" if status is None else f"exit {status}"
