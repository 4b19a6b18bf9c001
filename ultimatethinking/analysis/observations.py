"""What the receipts of cited runs add to a verdict and to the summary."""

from collections.abc import Iterable, Sequence

from ultimatethinking.analysis.entries import mark
from ultimatethinking.ledger.model import Json, Node

_FRESHNESS_UNKNOWN = (
    "Freshness is unknown for {count} of the observed runs: we cannot tell which files have "
    "changed since, as outside git."
)


def evidence_counts(nodes: Sequence[Node]) -> Json:
    """An entry is `observed` if it is tied to a run that we saw. Any other is `stated`."""
    receipts = [receipt for node in nodes for receipt in node.receipts]
    stated = sum(len(node.evidence) for node in nodes) - len(receipts)
    counts: Json = {"observed": len(receipts), "stated": stated}
    if unknown := sum("finalCode" not in receipt for receipt in receipts):
        counts["note"] = _FRESHNESS_UNKNOWN.format(count=unknown)
    return counts


def cited_commands(newest_first: Iterable[Node]) -> list[Json]:
    """Each command once. One is worth keeping even if the thought that cited it has fallen."""
    commands: dict[str, Json] = {}
    for node in newest_first:
        for receipt in node.receipts:
            described = {"id": node.id, "text": receipt["command"]} | mark(node.flagged)
            commands.setdefault(receipt["command"], described)
    return list(commands.values())
