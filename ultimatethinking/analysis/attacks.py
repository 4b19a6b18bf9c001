"""The case against a target that the record already has, and what the target has survived."""

from collections.abc import Iterator

from ultimatethinking.analysis import remarks
from ultimatethinking.analysis.biases import compared_options
from ultimatethinking.analysis.critique import untested_assumptions
from ultimatethinking.analysis.entries import entry
from ultimatethinking.analysis.standing import Standing
from ultimatethinking.ledger.conclusions import chain_of
from ultimatethinking.ledger.kinds import CHALLENGES, Kind, kind_of, number_of
from ultimatethinking.ledger.model import Item, Json, Node, same_text_key
from ultimatethinking.ledger.qualified_ids import settler_order
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.ledger.support import resting_on
from ultimatethinking.prose.text import shorten
from ultimatethinking.prose.words import stems

_MOST_ALTERNATIVES = 20  # Each is looked for in the whole chain.
_SURVIVED_LENGTH = 80
_CAUSE_LENGTH = 160


def attacks(standing: Standing) -> list[Json]:
    ledger = standing.ledger
    precedent = _precedent(ledger, standing.target)
    found = [precedent] if precedent else []
    found += [*standing.breaks, *standing.failed_tests]
    found += [
        remarks.open_item(ledger, item)
        for item in standing.open_items(*CHALLENGES)
        if not (precedent and item.id in precedent["about"])
    ]
    found += [*_rivals(standing), *_unexamined_alternatives(standing)]
    for item, load in untested_assumptions(standing)[:1]:
        heaviest = remarks.open_item(ledger, item)
        heaviest["message"] += f". Its loss would break the most (load {load})."
        found.append(heaviest)
    return found


def survived(standing: Standing) -> list[Json]:
    """The settled challenges of the support, those aimed at the target itself first."""
    ledger, support = standing.ledger, {node.id for node in standing.support}
    challenges = ledger.items_of(standing.support, *CHALLENGES)
    found = [
        entry(ledger, item, _SURVIVED_LENGTH)
        | {
            "against": max(reversed(item.raisers), key=lambda raiser: raiser in support),
            "by": item.resolved_by[-1],
        }
        for item in dict.fromkeys([*standing.answered, *challenges])
        if ledger.item_status(item) == "resolved"
    ]
    return sorted(found, key=lambda challenge: challenge["against"] != standing.target.id)


def _precedent(ledger: Ledger, target: Node) -> Json | None:
    """What felled the conclusion that the target replaces. A second try often has the same flaw."""
    if not ledger.is_conclusion(target):
        return None
    chain = ledger.chains[target.chain]
    concluding = (*chain.declared_conclusions.values(), *chain.plain_closings.values())
    for earlier in sorted(concluding, key=lambda node: -node.order):
        if earlier.order >= target.order:
            continue
        if earlier.active:
            return None
        # One that was only reworded has no cause, and the one before it may.
        if causes := _what_felled(ledger, earlier):
            cause = causes[0]
            text = cause.evidence[0] if cause is target and cause.evidence else cause.text
            return remarks.remark(
                "precedent",
                [*(each.id for each in causes), earlier.id],
                f"The last conclusion, {earlier.id}, fell to {cause.id}: "
                f"'{shorten(text, _CAUSE_LENGTH)}'. Try the same against {target.id}.",
                flagged=ledger.is_flagged(cause),
            )
    return None


def _what_felled(ledger: Ledger, fallen: Node) -> list[Node | Item]:
    """The most telling cause first: a failed test, a thought, or an objection left standing."""
    root_id = fallen.id if fallen.refuted_by else fallen.stale_from or fallen.id
    root = ledger.nodes.get(root_id) or ledger.items.get(root_id)
    if root is None:
        return []
    if refuters := ledger.nodes_of(root.refuted_by[:1]):
        failed = (i for i in refuters[0].refutes if kind_of(i) is Kind.DISCONFIRMING_TEST)
        tests = [ledger.items[i] for i in failed if isinstance(root, Node) and i in root.items]
        return [*tests[:1], *refuters, *([] if root is fallen else [root])]
    if not isinstance(root, Node) or not (reviser := ledger.nodes.get(root.revised_by or "")):
        return []
    unanswered = [
        item
        for item in ledger.items_of([root], Kind.OBJECTION)
        if all(settler_order(answer) >= number_of(reviser.id) for answer in item.resolved_by)
    ]
    if unanswered:
        return [unanswered[-1]]
    return [] if ledger.is_conclusion(reviser) else [reviser]


def _rivals(standing: Standing) -> Iterator[Json]:
    """Active hypotheses that the target does not adopt, and that do not build on one it does."""
    ledger, target = standing.ledger, standing.target
    active = [n for n in chain_of(ledger, target) if n.category == "hypothesis" and n.active]
    if len(active) == 1 and active[0].resolved_by:
        return  # It is the only one and is confirmed, so the target follows it up, linked or not.
    # A closing thought with evidence is a test, and so does not depend on what it references.
    named = (*standing.support, *ledger.nodes_of(target.references))
    adopted = {node for node in named if node.category == "hypothesis"}
    allies = resting_on(ledger, lambda node: node is target or node in adopted)
    seen = {same_text_key(node.text) for node in (target, *adopted)}
    for node in active:
        if node.id not in allies and (text := same_text_key(node.text)) not in seen:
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
    for raiser, text in list(listed.values())[-_MOST_ALTERNATIVES:]:
        wanted = stems(text)
        if any(option and option <= wanted for option in options):
            continue
        others = (*options, *(words for node, words in said if node is not raiser))
        if wanted and not any(2 * len(wanted & words) >= len(wanted) for words in others):
            message = f"{raiser.id} lists {remarks.quoted(text)}, and no other thought takes it up."
            yield remarks.remark("alternative", [raiser.id], message, flagged=raiser.flagged)
