from collections.abc import Iterator

from ultimatethinking.ledger.model import STALE_PREMISE_CODE, Node
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.ledger.view import ledger_of, node_of
from ultimatethinking.plugin import Check, Finding, Thought, View
from ultimatethinking.prose.text import listed

_REVISED = (
    {"thought": "The pool holds 10 connections.", "category": "hypothesis"},
    {"thought": "The pool is unbounded.", "isRevision": True, "revisesThought": 1},
)


class StalePremise(Check):
    code = STALE_PREMISE_CODE
    level = "error"
    description = (
        "A thought depends on something that has already been revised, refuted or gone stale, so "
        "it starts stale and its own `resolves` and `refutes` take no effect. It sees only the "
        "dependencies that are declared, through `references` and `assumptions`."
    )
    fires_on = ((*_REVISED, {"thought": "So raise the limit.", "references": ["t1"]}),)
    silent_on = (
        (*_REVISED, {"thought": "So look at the database.", "references": ["t2"]}),
        (*_REVISED, {"thought": "It peaked at 40.", "references": ["t1"], "evidence": ["metrics"]}),
    )

    def run(self, view: View, thought: Thought) -> Iterator[Finding]:
        ledger, node = ledger_of(view), node_of(thought)
        if not node.stale_from:
            return
        root = node.stale_from
        fallen = [premise for premise in node.depends_on if ledger.has_fallen(premise)]
        if root in node.found_elsewhere:
            fallen.append(root)
        via = f" through {fallen[0]}" if fallen and root not in fallen else ""
        idle = " and ".join(
            f"{name} {listed(ids)}"
            for name, ids in ((name, node.targets(name)) for name in ("resolves", "refutes"))
            if ids
        )
        yield Finding(
            f"{node.id} is stale, as it rests{via} on {root}{_fate(ledger, node, root)}"
            + (f", so its {idle} took no effect" if idle else "")
            + f": {_repair(node, fallen, bool(idle))}.",
            about=list(dict.fromkeys([node.id, root, *fallen])),
        )


def _fate(ledger: Ledger, node: Node, root: str) -> str:
    if root in node.found_elsewhere:
        return f", which is {node.found_elsewhere[root]}"
    fate = ledger.fate(root)
    return f", which {fate[1]} {fate[0]}" if fate else ", which had fallen"


def _repair(node: Node, fallen: list[str], has_idle_links: bool) -> str:
    again = (
        f"send it again without {listed(fallen)}, with isRevision: true and "
        f"revisesThought: {node.number}"
    )
    # Restoring a thought would not bring its own links into effect.
    return (
        again if has_idle_links else f'{again}, or send resolves: ["{node.id}"] if it still holds'
    )
