"""Tells thoughts that say something new from those that repeat, so that a repeat earns nothing."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ultimatethinking.ledger import fold, status, window
from ultimatethinking.ledger.effects import Effects
from ultimatethinking.ledger.event_builders import replay_event
from ultimatethinking.ledger.events import ThoughtAdded, ThoughtChecked
from ultimatethinking.ledger.kinds import Kind, kind_of
from ultimatethinking.ledger.model import LINK_FIELDS, PROSE_FIELDS, Node, same_text_key
from ultimatethinking.ledger.state import Ledger

REPEATED_CODE = "repeated-thought"
_SUBSTANCE = ({*PROSE_FIELDS} - {"thought", "tags"}) | {"category", "revisesThought", *LINK_FIELDS}


@dataclass(frozen=True)
class Ideas:
    """Thoughts with the same text, or that a check found nearly the same, are one idea."""

    first: dict[str, str]  # for each thought, the first thought of its idea
    repeats: set[str]  # the thoughts that add no field or link to their idea

    def of(self, node: Node) -> str:
        return self.first.get(node.id, node.id)


def find_ideas(ledger: Ledger) -> Ideas:
    ideas = Ideas({}, set())
    by_text: dict[str, str] = {}
    said: dict[str, set[tuple[str, str]]] = {}
    for node in ledger.thoughts.values():
        alike = (i for f in node.findings if f.code == REPEATED_CODE for i in f.about)
        nearly = next((ideas.first[i] for i in alike if i in ideas.first), node.id)
        idea = ideas.first[node.id] = by_text.setdefault(same_text_key(node.text), nearly)
        substance = set(_substance(node, ideas, said.get(idea, set())))
        substance.update(("counterArguments", text) for text in _objections(ledger, node))
        if ledger.is_conclusion(node):  # Closing a chain can make it one, as a category does.
            substance.add(("category", "conclusion"))
        if idea in said and substance <= said[idea]:
            ideas.repeats.add(node.id)
        said.setdefault(idea, set()).update(substance)
    return ideas


def _objections(ledger: Ledger, node: Node) -> Iterator[str]:
    """A review adds objections that are in no field. Those that a revision took over are old."""
    for item in (ledger.items[i] for i in node.items if kind_of(i) is Kind.OBJECTION):
        if not node.revises or next(iter(item.raisers)) == node.id:
            yield same_text_key(item.text)


def _substance(node: Node, ideas: Ideas, said: set[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    for name in _SUBSTANCE.intersection(node.fields):
        value = node.fields[name]
        for part in value if isinstance(value, list) else [str(value)]:
            if name != "references":
                yield name, same_text_key(part)
            elif (name, part) in said:
                # The idea's earlier thought sent this id before the thought that it names existed.
                continue
            elif (idea := ideas.first.get(part, part)) != ideas.of(node):
                yield name, idea


def before_repeats(ledger: Ledger, ideas: Ideas) -> Ledger:
    """The ledger as it stood at its last new thought.

    Leaving repeats out of the counts is not enough: a repeat's links take effect again, and can
    bring down a weak claim or settle an item that had reopened.
    """
    trailing = set()
    for node_id in reversed(ledger.thoughts):
        if node_id not in ideas.repeats:
            break
        trailing.add(node_id)
    if not trailing:
        return ledger
    if not any(_had_effect(ledger, ledger.nodes[node_id], trailing) for node_id in trailing):
        return _without(ledger, trailing)
    earlier = Ledger()
    for node in ledger.nodes.values():
        if node.id not in trailing:
            _replay(ledger, node, earlier)
    for links in ledger.links_received:
        known = {name: list(filter(earlier.resolve, links.get(name, ()))) for name in LINK_FIELDS}
        status.receive(earlier, links | known, Effects())
    return earlier


def _had_effect(ledger: Ledger, repeat: Node, trailing: set[str]) -> bool:
    """Whether it may have changed a status: it revises, or is the first to settle something."""
    if repeat.revises:
        return True
    for target in repeat.settles:
        settled = (
            ledger.nodes.get(target) or ledger.items.get(target) or ledger.findings.get(target)
        )
        for name in ("resolved_by", "refuted_by", "restored_by"):
            if not trailing.isdisjoint(getattr(settled, name, [])[:1]):
                return True
    return False


def _without(ledger: Ledger, repeats: set[str]) -> Ledger:
    """A ledger for reading only. It shares the other thoughts, so nothing has to be replayed."""
    earlier = Ledger()
    for node in ledger.nodes.values():
        if node.id not in repeats:
            window.insert_node(earlier, node)
    for item in ledger.items.values():
        if raisers := dict.fromkeys(i for i in item.raisers if i not in repeats):
            resolved_by = [i for i in item.resolved_by if i not in repeats]
            window.insert_item(earlier, replace(item, raisers=raisers, resolved_by=resolved_by))
    for links in ledger.links_received:
        known = {name: list(filter(earlier.resolve, links.get(name, ()))) for name in LINK_FIELDS}
        status.receive(earlier, links | known, Effects())
    return earlier


def _replay(ledger: Ledger, node: Node, earlier: Ledger) -> None:
    def known(ids: list[str]) -> list[str]:
        return [i for i in ids if earlier.resolve(i)]

    # If what made it stale has left the window, a replay cannot make it stale: that is done below.
    lost_cause = node.stale_from and not ledger.resolve(node.stale_from)
    event = replay_event(ledger, node)
    if isinstance(event, ThoughtAdded):
        event.resolves = [] if lost_cause else known(node.resolves)
        event.refutes = [] if lost_cause else known(node.refutes)
    fold.apply(earlier, event, Effects())
    if findings := [finding.as_reply() for finding in node.findings]:
        fold.apply(earlier, ThoughtChecked(node.id, findings, at=node.created_at), Effects())
    copy = earlier.nodes[node.id]
    copy.inherited = node.inherited
    if lost_cause:
        copy.stale_from = node.stale_from
