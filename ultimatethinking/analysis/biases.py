"""Patterns in the record that often go with a biased search. Each names the ids that show it."""

from ultimatethinking.analysis.remarks import remark
from ultimatethinking.analysis.repeats import Ideas
from ultimatethinking.analysis.standing import Standing
from ultimatethinking.ledger.conclusions import chain_of
from ultimatethinking.ledger.model import Json, Node, same_text_key
from ultimatethinking.ledger.state import Ledger

SIGNALS = ("one-hypothesis", "rising-confidence", "nothing-disconfirming")


def bias_signals(standing: Standing, ideas: Ideas) -> list[Json]:
    ledger, target = standing.ledger, standing.target
    chain = chain_of(ledger, target)
    signals = []
    hypotheses = [node for node in chain if node.category == "hypothesis"]
    if hypotheses and not alternatives_in(ledger, chain, ideas):
        only = hypotheses[-1].id
        message = f"{only} is the only hypothesis, and no alternative is on record."
        signals.append(remark("one-hypothesis", [only], message))
    if rise := _unearned_rise(ledger, chain, ideas):
        earlier, later = rise
        message = (
            f"Confidence rose from {earlier.confidence} in {earlier.id} to {later.confidence} in "
            f"{later.id}, with no new evidence between."
        )
        signals.append(remark("rising-confidence", [earlier.id, later.id], message))
    if not standing.is_challenged:
        message = f"The support of {target.id} has no objection and no disconfirming test."
        signals.append(remark("nothing-disconfirming", [target.id], message))
    return signals


def alternatives_in(ledger: Ledger, chain: list[Node], ideas: Ideas) -> int:
    """Counts the hypotheses after the first, listed alternatives, branches and compared options."""
    if not chain:
        return 0
    rivals = {ideas.of(n) for n in chain if n.category == "hypothesis" and not n.revises}
    named = {same_text_key(text) for n in chain for text in n.fields.get("alternatives", ())}
    named.update(same_text_key(name) for name in compared_options(ledger, chain[0].chain))
    branches = {n.branch for n in chain if n.branch and n.id not in ideas.repeats}
    return max(len(rivals) - 1, 0) + len(named) + len(branches)


def compared_options(ledger: Ledger, chain: int) -> list[str]:
    """Each option that a standing decision matrix of the chain ranked against another."""
    names = []
    for node in ledger.nodes.values():
        if node.fields.get("tool") == "decision_matrix" and node.chain == chain and node.active:
            match node.fields.get("data"):  # an imported record may contain anything
                case {"options": [_, _, *_] as options}:
                    names += [str(each.get("name")) for each in options if isinstance(each, dict)]
    return names


def _unearned_rise(ledger: Ledger, chain: list[Node], ideas: Ideas) -> tuple[Node, Node] | None:
    """The last rise in confidence that came with no new evidence, as (earlier, later) thoughts."""
    evidence: set[str] = set()
    known_at: dict[Node, int] = {}  # how many evidence texts the chain had at each claim
    basis: dict[str, Node] = {}  # the claim whose confidence each thought carries forward
    surest: Node | None = None
    rise = None
    for node in chain:
        evidence.update(map(same_text_key, node.evidence))
        linked = [basis[i] for i in (*node.references, *node.revises, ideas.of(node)) if i in basis]
        if not linked and surest and ledger.is_conclusion(node):
            linked = [surest]
        earlier = max(linked, key=_sureness, default=None)
        is_claim = ledger.is_claim(node) or earlier is not None
        if node.confidence is None or not is_claim:
            if earlier:
                basis[node.id] = earlier
            continue
        rose = earlier and node.confidence > (earlier.confidence or 0)
        if earlier and rose and node.active and known_at[earlier] == len(evidence):
            rise = earlier, node
        known_at[node] = len(evidence)
        basis[node.id] = node
        surest = max(surest or node, node, key=_sureness)
    return rise


def _sureness(node: Node) -> tuple[int, int]:
    return node.confidence or 0, node.order
