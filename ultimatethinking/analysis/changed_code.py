"""Marks what a summary names as `changed` where the code that it was about has moved on."""

from ultimatethinking.ledger.anchors import anchors_of
from ultimatethinking.ledger.model import Json
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.project.anchors import Code

_LISTS = ("highlights", "ruledOut", "stale", "open")


def mark_changed(summary: Json, ledger: Ledger, code: Code | None, workspace: str) -> Json:
    """`workspace` is where the session is stored. The summary is changed in place and returned."""
    if not code:
        return summary
    last_thoughts = [part.get("lastThought") for part in (summary, summary.get("unfinished", {}))]
    for shown in filter(None, [*(e for n in _LISTS for e in summary.get(n, ())), *last_thoughts]):
        # What was ruled out also depends on the code that ruled it out.
        ids = shown["id"], shown.get("by", "")
        subjects = filter(None, (ledger.nodes.get(i) or ledger.items.get(i) for i in ids))
        if any(code.has_changed(anchors_of(ledger, each), workspace) for each in subjects):
            shown["changed"] = True
    return summary
