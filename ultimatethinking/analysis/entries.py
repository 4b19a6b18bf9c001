"""The short forms in which replies name things."""

from collections.abc import Sequence

from ultimatethinking.ledger.model import INJECTION_CODE, Item, Json, LoggedFinding, Node
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.prose.text import shorten

ENTRY_LENGTH = 160
MOST_FINDINGS = 3


def entry(ledger: Ledger, subject: Node | Item, length: int = ENTRY_LENGTH) -> Json:
    """`{id, text}`, marked if the text tries to instruct its reader."""
    return {"id": subject.id, "text": shorten(subject.text, length)} | mark(
        ledger.is_flagged(subject)
    )


def mark(flagged: bool) -> Json:
    return {"flagged": INJECTION_CODE} if flagged else {}


def findings_reply(findings: Sequence[LoggedFinding]) -> Json:
    """The first few, errors first, and a count of the rest."""
    ranked = sorted(findings, key=lambda finding: finding.level != "error")
    reply: Json = {"findings": [finding.as_reply() for finding in ranked[:MOST_FINDINGS]]}
    if len(ranked) > MOST_FINDINGS:
        reply["omitted"] = {"findings": len(ranked) - MOST_FINDINGS}
    return reply
