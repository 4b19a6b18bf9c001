"""Where a target is weakest, and the case against it that the record already holds."""

from collections.abc import Iterator
from itertools import islice

from ultimatethinking.analysis import remarks
from ultimatethinking.analysis.biases import compared_options
from ultimatethinking.analysis.entries import entry
from ultimatethinking.analysis.standing import Standing
from ultimatethinking.graph.load import loads
from ultimatethinking.graph.support import bottlenecks
from ultimatethinking.ledger.conclusions import chain_of
from ultimatethinking.ledger.kinds import CHALLENGES, DOUBTS, Kind
from ultimatethinking.ledger.model import Item, Json, Node, same_text_key
from ultimatethinking.ledger.support import resting_on
from ultimatethinking.prose.words import stems

_UNSTATED_CONFIDENCE = 50
_MOST_ALTERNATIVES = 20  # each is looked for in the whole chain


def untested_assumptions(standing: Standing) -> list[tuple[Item, int]]:
    """Each with its load, the heaviest first."""
    items = standing.open_items(Kind.ASSUMPTION)
    load = loads(standing.ledger) if items else {}
    return sorted(((item, load.get(item.id, 0)) for item in items), key=lambda pair: -pair[1])


def unsupported(standing: Standing) -> list[Node]:
    """The statements of the support with no evidence anywhere beneath them, the latest first."""
    evidenced = resting_on(standing.ledger, standing.ledger.has_evidence)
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
    candidates = broken or narrow or premises or [target] * target.is_thought
    if not candidates:
        return None
    unsettled = {item.id for item in standing.open_items(*DOUBTS)}

    def strength(node: Node) -> tuple[bool, bool, int, int]:
        confidence = _UNSTATED_CONFIDENCE if node.confidence is None else node.confidence
        still_open = len(unsettled.intersection(node.items))
        return (
            node.status in ("active", "stale"),
            ledger.has_evidence(node),
            confidence,
            -still_open,
        )

    weakest = min(candidates, key=strength)
    reasons = [
        "" if weakest.active else weakest.status,
        "in error" if ledger.open_errors([weakest]) else "",
        "has evidence" if ledger.has_evidence(weakest) else "no evidence of its own",
        "" if weakest.confidence is None else f"confidence {weakest.confidence}",
        *islice((f"{item} open" for item in weakest.items if item in unsettled), 3),
    ]
    return entry(ledger, weakest) | {"why": ", ".join(filter(None, reasons))}


def attacks(standing: Standing) -> list[Json]:
    ledger = standing.ledger
    found = [*standing.breaks, *standing.failed_tests]
    found += [remarks.open_item(ledger, item) for item in standing.open_items(*CHALLENGES)]
    found += [*_rivals(standing), *_unexamined_alternatives(standing)]
    for item, load in untested_assumptions(standing)[:1]:
        heaviest = remarks.open_item(ledger, item)
        heaviest["message"] += f". Its loss would break the most (load {load})."
        found.append(heaviest)
    return found


def _rivals(standing: Standing) -> Iterator[Json]:
    """Active hypotheses that the target does not adopt, and that do not build on one it does."""
    ledger, target = standing.ledger, standing.target
    adopted = {node for node in standing.support if node.category == "hypothesis"}
    allies = resting_on(ledger, lambda node: node is target or node in adopted)
    seen = {same_text_key(node.text) for node in (target, *adopted)}
    for node in chain_of(ledger, target):
        if node.category != "hypothesis" or not node.active or node.id in allies:
            continue
        if (text := same_text_key(node.text)) not in seen:
            seen.add(text)
            yield remarks.remark(
                "rival",
                [node.id],
                f"{node.id} is a hypothesis that {target.id} does not reference and nothing has "
                f"refuted: {remarks.quoted(node.text)}",
                flagged=node.flagged,
            )


def _unexamined_alternatives(standing: Standing) -> Iterator[Json]:
    """Listed alternatives of which no other thought or compared option has half the words."""
    ledger, chain = standing.ledger, chain_of(standing.ledger, standing.target)
    listed = {
        same_text_key(text): (node, text)
        for node in chain
        if node.active
        for text in node.fields.get("alternatives", ())
    }
    if not listed:
        return
    said: list[tuple[Node | None, set[str]]] = [
        (node, stems(" ".join([node.text, node.fields.get("reasoning", ""), *node.evidence])))
        for node in chain
    ]
    options = [stems(name) for name in compared_options(ledger, standing.target.chain)]
    for holder, text in list(listed.values())[-_MOST_ALTERNATIVES:]:
        wanted = stems(text)
        if any(option and option <= wanted for option in options):
            continue
        others = (*options, *(words for node, words in said if node is not holder))
        if wanted and not any(2 * len(wanted & words) >= len(wanted) for words in others):
            message = f"{holder.id} lists {remarks.quoted(text)}, and no other thought takes it up."
            yield remarks.remark("alternative", [holder.id], message, flagged=holder.flagged)
