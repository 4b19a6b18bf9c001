"""Sorts thoughts into those that can be built on and those that cannot, and finds clashes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ultimatethinking.analysis import remarks
from ultimatethinking.graph.load import loads
from ultimatethinking.graph.support import shared_premises
from ultimatethinking.ledger.kinds import id_order
from ultimatethinking.ledger.model import Item, Json, Node, same_text_key
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.ledger.support import in_error
from ultimatethinking.prose.measures import Measure, measures
from ultimatethinking.prose.text import listed


@dataclass(frozen=True)
class Synthesis:
    kept: list[Node]
    dropped: list[Json]
    tensions: list[Json]
    shared: list[Node | Item]


def synthesize(ledger: Ledger, candidates: Sequence[Node]) -> Synthesis:
    faulty = in_error(ledger)
    kept, dropped = [], []
    for node in candidates:
        if node.active and node.id not in faulty:
            kept.append(node)
        else:
            dropped.append({"id": node.id, "why": _why_dropped(ledger, node, faulty)})
    shared = shared_premises(ledger, kept)
    load = loads(ledger) if shared else {}
    shared.sort(key=lambda premise: (-load.get(premise, 0), id_order(premise)))
    return Synthesis(
        kept,
        dropped,
        [*_rivalry(ledger, kept), *_figure_clashes(kept)],
        [ledger.nodes.get(premise) or ledger.items[premise] for premise in shared],
    )


def _why_dropped(ledger: Ledger, node: Node, faulty: set[str]) -> str:
    if not node.active:
        return str(remarks.fallen(ledger, node)["message"])
    if errors := ledger.open_errors([node]):
        return f"{node.id} is in error: {listed([f'{f.id} ({f.code})' for f in errors])}."
    through = [premise for premise in node.depends_on if premise in faulty]
    return f"{node.id} rests on an error, through {listed(through)}."


def _rivalry(ledger: Ledger, kept: list[Node]) -> Iterator[Json]:
    """Hypotheses of which none builds on another, unless all of them are confirmed."""
    hypotheses = [node for node in ledger.support(*kept) if node.category == "hypothesis"]
    premises = ledger.nodes_of({i for node in hypotheses for i in node.depends_on})
    built_on = set(ledger.walk_support(*premises))
    rivals = {same_text_key(n.text): n for n in hypotheses if n not in built_on}.values()
    if len(rivals) > 1 and not all(node.resolved_by for node in rivals):
        ids = [node.id for node in rivals]
        message = f"{listed(ids)} are active hypotheses, and none builds on another."
        yield remarks.remark("rivals", ids, message)


def _figure_clashes(kept: list[Node]) -> Iterator[Json]:
    """Pairs of thoughts that say the same words about different figures, one pair a subject."""
    first: dict[tuple[str, ...], tuple[Node, Measure]] = {}
    reported = set()
    for node in kept:
        for measure in measures(node.text):
            earlier, said = first.setdefault(measure.subject, (node, measure))
            if earlier is node or measure.subject in reported or not measure.disagrees_with(said):
                continue
            reported.add(measure.subject)
            message = (
                f"{earlier.id} says {said.number.written} where {node.id} says "
                f"{measure.number.written}, in the same words."
            )
            yield remarks.remark("figures", [earlier.id, node.id], message)
