from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from ultimatethinking.ledger.model import STALE_PREMISE_CODE, Node
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.ledger.support import LARGEST_SUPPORT
from ultimatethinking.ledger.view import ledger_of, node_of
from ultimatethinking.plugin import Check, Finding, Thought, View
from ultimatethinking.plugin.builtin import call_of
from ultimatethinking.prose.surroundings import regex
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
        "dependencies that are declared, through `references` and `assumptions`. With a store on "
        "disk, it also reports a conclusion, or any thought that is verified, that rests on a "
        "reference to a thought that fell and has left the window. It stays active, and is in "
        "error."
    )
    fires_on = ((*_REVISED, {"thought": "So raise the limit.", "references": ["t1"]}),)
    silent_on = (
        (*_REVISED, {"thought": "So look at the database.", "references": ["t2"]}),
        (*_REVISED, {"thought": "It peaked at 40.", "references": ["t1"], "evidence": ["metrics"]}),
    )

    def run(self, view: View, thought: Thought) -> Iterator[Finding]:
        ledger, node = ledger_of(view), node_of(thought)
        if not node.stale_from:
            if ledger.evicted_count and ledger.is_conclusion(node):
                yield from self.beyond_the_window(view, node)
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

    def beyond_the_window(self, view: View, target: Node) -> Iterator[Finding]:
        """Such a reference resolves to nothing, so the ledger's own rules cannot see it fall."""
        ledger = ledger_of(view)
        if not (ledger.evicted_count and target.is_thought and target.active):
            return
        whole = cache(call_of(view).whole_session)
        for node in islice(ledger.walk_support(target), LARGEST_SUPPORT):
            for name in node.fields.get("references", ()):
                past = None if name in node.references else _evicted(ledger, whole, node, name)
                # A test does not depend on the guess that prompted it (docs/ledger.md, rule 2).
                is_spared = past and node.is_test and past.category in ("hypothesis", "question")
                if past and past.status != "active" and not is_spared:
                    yield Finding(
                        f"{node.id} references {past.id}, which was {past.status} before it left "
                        f"the window: revise {node.id} without it.",
                        about=list(dict.fromkeys([target.id, past.id, node.id])),
                    )


class _Evicted(NamedTuple):
    id: str
    status: str
    category: str | None


def _evicted(
    ledger: Ledger, whole: Callable[[], Ledger | None], referrer: Node, name: str
) -> _Evicted | None:
    """Reading the whole session is slow, but what has left the window never changes again."""
    name = name.strip().lower().lstrip("# ")
    if not regex(r"t?[0-9]{1,10}").fullmatch(name):
        return None
    known: dict[str, _Evicted | None] = ledger.chains[referrer.chain].derived.setdefault(
        STALE_PREMISE_CODE, {}
    )
    if name not in known:
        known[name] = None
        for past in session.thoughts.values() if (session := whole()) else ():
            has_the_number = past.chain == referrer.chain and str(past.number) == name
            if (past.id == name or has_the_number) and past.id not in ledger.nodes:
                known[name] = _Evicted(past.id, past.status, past.category)
    return known[name]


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
