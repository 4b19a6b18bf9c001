"""Where a target is weakest."""

from itertools import islice

from ultimatethinking.analysis.entries import entry
from ultimatethinking.analysis.standing import Standing
from ultimatethinking.graph.load import loads
from ultimatethinking.graph.support import bottlenecks
from ultimatethinking.ledger.kinds import DOUBTS, Kind
from ultimatethinking.ledger.model import Item, Json, Node
from ultimatethinking.ledger.support import resting_on
from ultimatethinking.ledger.witnesses import evidence_test

EVEN_ODDS = 50


def stated_confidence(node: Node) -> int:
    """A thought that gives none is taken to be at even odds."""
    return EVEN_ODDS if node.confidence is None else node.confidence


def untested_assumptions(standing: Standing) -> list[tuple[Item, int]]:
    """The open assumptions of the support, each with its load. The heaviest comes first."""
    items = standing.open_items(Kind.ASSUMPTION)
    load = loads(standing.ledger) if items else {}
    return sorted(((item, load.get(item.id, 0)) for item in items), key=lambda pair: -pair[1])


def unsupported(standing: Standing) -> list[Node]:
    """The statements of the support with no evidence anywhere beneath them, the latest first."""
    evidenced = resting_on(standing.ledger, evidence_test(standing.ledger))
    return [
        node
        for node in reversed(standing.support)
        if node.is_thought
        and node.id not in evidenced
        and node.category not in ("question", "action")
    ]


def weakest_link(standing: Standing) -> Json | None:
    ledger, target = standing.ledger, standing.target
    premises = [node for node in standing.support if node.is_thought and node is not target]
    broken = [node for node in premises if not node.active or ledger.open_errors([node])]
    narrow = [n for n in bottlenecks(standing.support) if n.is_thought and n is not target]
    candidates = broken or narrow or premises or ([target] if target.is_thought else [])
    if not candidates:
        return None
    has_evidence = evidence_test(ledger)
    unsettled = {item.id for item in standing.open_items(*DOUBTS)}

    def strength(node: Node) -> tuple[bool, bool, int, int]:
        still_open = len(unsettled.intersection(node.items))
        return (
            node.status in ("active", "stale"),
            has_evidence(node),
            stated_confidence(node),
            -still_open,
        )

    weakest = min(candidates, key=strength)
    reasons = [
        "" if weakest.active else weakest.status,
        "in error" if ledger.open_errors([weakest]) else "",
        "has evidence" if has_evidence(weakest) else "no evidence of its own",
        "" if weakest.confidence is None else f"confidence {weakest.confidence}",
        *islice((f"{item} open" for item in weakest.items if item in unsettled), 3),
    ]
    return entry(ledger, weakest) | {"why": ", ".join(filter(None, reasons))}
