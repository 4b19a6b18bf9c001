"""What stands and what falls when a thought arrives. Nothing active depends on anything fallen.

Every step works on whole sets, or in id order, so the order of a list of ids changes nothing.
The rules are numbered in docs/ledger.md.
"""

from collections.abc import Iterable
from typing import NamedTuple

from ultimatethinking.ledger import window
from ultimatethinking.ledger.effects import Effects
from ultimatethinking.ledger.kinds import REFUTABLE, Kind, id_order, kind_of
from ultimatethinking.ledger.model import LINK_FIELDS, Item, Json, LoggedFinding, Node
from ultimatethinking.ledger.revisions import latest_version, versions
from ultimatethinking.ledger.state import Ledger


class _Targets(NamedTuple):
    revised: set[str]
    refuted: set[str]
    resolved: set[str]
    restored: set[str]  # the stale thoughts among the resolved


def settle(ledger: Ledger, node: Node, effects: Effects) -> None:
    """Work out what a node that has just entered the window depends on, and apply its links."""
    if not (node.references or node.items or node.revises or node.refutes or node.resolves):
        return
    targets = _targets(ledger, node)
    window.set_dependencies(ledger, node, _premises(ledger, node, targets))
    node.stale_from = _root_cause(ledger, node) or node.stale_from
    if not node.active:
        targets = _Targets(targets.revised, set(), set(), set())
    if any(targets):
        _Upheaval(ledger, node, effects).run(targets)


def outsider(qualified_id: str, links: Json) -> Node:
    """A node that stands for another session's thought. It never enters the window."""
    lists: Json = {name: list(links.get(name, ())) for name in LINK_FIELDS}
    return Node(qualified_id, order=0, chain=0, created_at="", fields={}, **lists)


def premises_of(ledger: Ledger, node: Node) -> list[str]:
    """What the node would depend on if it arrived now."""
    return _premises(ledger, node, _targets(ledger, node))


def receive(ledger: Ledger, links: Json, effects: Effects) -> None:
    """Apply the links of another session's thought, just as if it were one of this session."""
    cause = outsider(links["by"], links)
    _Upheaval(ledger, cause, effects).run(_targets(ledger, cause))
    ledger.links_received.append(links | {"settles": cause.settles})
    effects.amended.update(cause.settles)


def withdraw_received(ledger: Ledger, links: Json, effects: Effects) -> None:
    ledger.links_received.remove(links)
    cause = outsider(links["by"], links)
    cause.settles = links.get("settles", [])
    upheaval = _Upheaval(ledger, cause, effects)
    upheaval.fallen[cause.id] = cause
    effects.amended.update(cause.settles)
    upheaval.finish()


def _targets(ledger: Ledger, node: Node) -> _Targets:
    revised = _revision_targets(ledger, node)
    refuted = _refutation_targets(ledger, node)
    answered = (i for i in node.refutes if kind_of(i) is Kind.OBJECTION)
    resolved = {*node.resolves, *answered} - refuted
    restored = {n.id for n in ledger.nodes_of(resolved) if _can_restore(n)} - revised
    return _Targets(revised, refuted, resolved, restored)


def _revision_targets(ledger: Ledger, node: Node) -> set[str]:
    """What it revises, and the latest replacement of that. Those between are revised already."""
    targets: set[str] = set()
    for named in ledger.nodes_of(node.revises):
        targets.update((named.id, latest_version(ledger, named).id))
        # A reference to one of those between must not make the revision stale.
        if any(n.revised_by and n is not named for n in ledger.nodes_of(node.references)):
            targets.update(version.id for version in versions(ledger, named))
    return targets


def _refutation_targets(ledger: Ledger, node: Node) -> set[str]:
    targets = {target for target in node.refutes if kind_of(target) in REFUTABLE}
    for test in [target for target in targets if kind_of(target) is Kind.DISCONFIRMING_TEST]:
        targets.update(raiser for raiser in ledger.items[test].raisers if raiser != node.id)
    return targets


def _can_restore(node: Node) -> bool:
    return node.status == "stale" or (node.active and bool(node.restored_by))


def _premises(ledger: Ledger, node: Node, targets: _Targets) -> list[str]:
    premises = {item for item in node.items if kind_of(item) is Kind.ASSUMPTION}
    premises.update(item for item in node.references if kind_of(item) is Kind.ASSUMPTION)
    for referenced in ledger.nodes_of(node.references):
        # A measurement outlives the guess that prompted it.
        if not (node.is_test and referenced.category in ("hypothesis", "question")):
            premises.add(referenced.id)
    return sorted(premises - targets.revised - targets.refuted - targets.restored, key=id_order)


def _root_cause(ledger: Ledger, node: Node) -> str | None:
    """What was revised or refuted, behind the first of the node's premises that has fallen."""
    for premise in node.depends_on:
        if ledger.has_fallen(premise):
            fallen = ledger.nodes.get(premise)
            return fallen.stale_from if fallen and fallen.status == "stale" else premise
    return None


class _Upheaval:
    """The consequences of one thought's `revisesThought`, `refutes` and `resolves`."""

    def __init__(self, ledger: Ledger, cause: Node, effects: Effects) -> None:
        self.ledger = ledger
        self.cause = cause
        self.effects = effects
        self.spared = {cause.id}
        self.fallen: dict[str, Node] = {}  # their own links are yet to be withdrawn

    def run(self, targets: _Targets) -> None:
        revised, refuted, resolved, restored = targets
        self._mark_fallen(revised, refuted)
        self._mark_resolved(resolved, restored)
        self.cause.settles.sort(key=id_order)
        self._cascade(revised)
        if refuted:
            grounds = self.ledger.nodes_of(self.cause.references)
            self.spared.update(node.id for node in grounds if node.category != "conclusion")
            self._cascade(refuted)
        self.finish()

    def finish(self) -> None:
        """Withdraw the links of all that has fallen, and of all that falls by that in turn."""
        while self.fallen:
            self._cascade(self._withdraw())
        # A reopened thought may still be stale. Report both, or it would look active (ledger.md,
        # rule 5).
        reopened = self.ledger.nodes_of(self.effects.reopened)
        self.effects.stale.update(node.id for node in reopened if node.status == "stale")

    def _mark_fallen(self, revised: set[str], refuted: set[str]) -> None:
        for node in self.ledger.nodes_of(revised):
            node.revised_by = node.revised_by or self.cause.id
        for target in refuted:
            subject = self.ledger.nodes.get(target) or self.ledger.items[target]
            subject.refuted_by.append(self.cause.id)
            self.cause.settles.append(target)
        for node in self.ledger.nodes_of(revised | refuted):
            self._fell(node)

    def _mark_resolved(self, resolved: set[str], restored: set[str]) -> None:
        for target in resolved:
            subject = self._subject(target)
            if subject and not self.ledger.has_fallen(target):
                subject.resolved_by.append(self.cause.id)
            elif target not in restored:
                continue
            self.cause.settles.append(target)
        nodes = self.ledger.nodes_of(restored)
        for node in nodes:
            node.stale_from = None
            node.restored_by.append(self.cause.id)
            self.effects.touched[node.id] = node
        # Premises are cut only once all are active again, so that links among the thoughts that
        # are restored together are kept.
        for node in nodes:
            cut = [premise for premise in node.depends_on if self.ledger.has_fallen(premise)]
            node.suspended += cut
            self._cut(node, cut)

    def _cascade(self, roots: Iterable[str]) -> None:
        """Make stale all that depends on the roots, which have fallen (rule 3)."""
        for start in sorted(roots, key=id_order):
            node = self.ledger.nodes.get(start)
            root = (node.stale_from if node and node.status == "stale" else None) or start
            pending = [start]
            while pending:
                premise = pending.pop()
                for dependent in list(self.ledger.dependents.get(premise, {}).values()):
                    if not dependent.active:
                        continue
                    if dependent.id in self.spared and premise not in dependent.items:
                        self._cut(dependent, [premise])
                    else:
                        self._make_stale(dependent, root)
                        pending.append(dependent.id)

    def _withdraw(self) -> list[str]:
        """Take back what the newly fallen had settled. Returns those that go stale by that."""
        fallen, self.fallen = self.fallen, {}
        reopened: set[str] = set()
        unrestored: dict[str, str] = {}
        for node in sorted(fallen.values(), key=lambda node: node.order):
            for target in node.settles:
                subject = self._subject(target)
                if subject and _release(subject, node.id):
                    reopened.add(target)
                if isinstance(subject, Node) and node.id in subject.restored_by:
                    subject.restored_by.remove(node.id)
                    if not subject.restored_by:
                        unrestored[target] = node.id
            node.settles = []
        self.effects.reopened |= reopened
        if any(sent.get("thought") in fallen for sent in self.ledger.links_sent):
            self.ledger.links_sent = self.ledger.links_sent_without(fallen)
            self.effects.withdrew_links_sent = True

        for node in self.ledger.nodes_of(unrestored):
            self._reattach(node)
        doubtful = self.ledger.nodes_of(reopened | unrestored.keys())
        causes = {n: _root_cause(self.ledger, n) or unrestored.get(n.id) for n in doubtful}
        gone_stale = []
        for node, root in causes.items():
            self.effects.touched[node.id] = node
            if root and node.active:
                self._make_stale(node, root)
                gone_stale.append(node.id)
            elif node.id in unrestored:
                # It is refuted or revised. If a refutation is withdrawn, it must be stale again.
                node.stale_from = root
        return gone_stale

    def _make_stale(self, node: Node, root: str) -> None:
        node.stale_from = root
        node.restored_by = []
        self._reattach(node)
        self.effects.stale.add(node.id)
        self._fell(node)

    def _fell(self, node: Node) -> None:
        self.fallen[node.id] = self.effects.touched[node.id] = node

    def _cut(self, node: Node, premises: list[str]) -> None:
        kept = [premise for premise in node.depends_on if premise not in premises]
        window.set_dependencies(self.ledger, node, kept)

    def _reattach(self, node: Node) -> None:
        """Give a thought back the premises that were set aside when it was restored."""
        if node.suspended:
            premises = sorted({*node.depends_on, *node.suspended}, key=id_order)
            window.set_dependencies(self.ledger, node, premises)
            node.suspended = []

    def _subject(self, some_id: str) -> Node | Item | LoggedFinding | None:
        ledger = self.ledger
        return (
            ledger.nodes.get(some_id) or ledger.items.get(some_id) or ledger.findings.get(some_id)
        )


def _release(subject: Node | Item | LoggedFinding, settler: str) -> bool:
    """Withdraw one thought's link to a subject. True if that leaves the subject open again."""
    if not isinstance(subject, LoggedFinding) and settler in subject.refuted_by:
        subject.refuted_by.remove(settler)
        otherwise_settled = subject.revised_by if isinstance(subject, Node) else subject.completed
        return not subject.refuted_by and not otherwise_settled
    if settler not in subject.resolved_by:
        return False
    subject.resolved_by.remove(settler)
    if isinstance(subject, Node):
        return subject.active and not subject.resolved_by
    if isinstance(subject, Item):
        return not subject.completed and not subject.refuted_by
    return not subject.resolved_by
