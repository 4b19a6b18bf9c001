"""Judges one thought and its support. Every verdict comes from here, so the tools agree."""

from collections.abc import Iterator
from functools import cached_property

from ultimatethinking.analysis import remarks
from ultimatethinking.analysis.findings import GAP_CODES, open_findings_of
from ultimatethinking.checks.overconfident import HIGH_CONFIDENCE, Overconfident, was_tried
from ultimatethinking.ledger.conclusions import chain_of, hypotheses_named_in_closing
from ultimatethinking.ledger.kinds import CHALLENGES, DOUBTS, Kind
from ultimatethinking.ledger.model import Item, Json, Node
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.ledger.witnesses import evidence_test, witnesses_of
from ultimatethinking.prose.reasons import gives_reasons
from ultimatethinking.prose.text import listed


class Standing:
    """One target and its support. It is valid until the ledger next changes."""

    def __init__(self, ledger: Ledger, target: Node) -> None:
        self.ledger, self.target = ledger, target
        self._named = hypotheses_named_in_closing(ledger, target)
        self.support = ledger.support(target, *(node for node in self._named if node.active))

    @cached_property
    def witnesses(self) -> list[Node]:
        """The tests and resolvers outside the support, whose evidence counts as its own."""
        found = witnesses_of(self.ledger, self.support)
        return sorted(found.difference(self.support), key=lambda node: node.order)

    @cached_property
    def relied_on(self) -> list[Node]:
        """The support, its witnesses, and the thoughts that meet the goal's criteria."""
        criteria = self.ledger.goal.criteria if self.ledger.goal else ()
        meeting = (node for criterion in criteria for node in self.ledger.resolvers(criterion))
        return list(dict.fromkeys([*self.support, *self.witnesses, *meeting]))

    @cached_property
    def has_evidence(self) -> bool:
        return any(map(evidence_test(self.ledger), self.support))

    @cached_property
    def is_challenged(self) -> bool:
        return bool(self.answered) or any(map(self.ledger.is_challenged, self.support))

    @cached_property
    def answered(self) -> list[Item]:
        """The challenges to active thoughts that the target settles in closing its chain.

        A caller who sends no categories answers an objection in a closing thought, which thereby
        becomes the conclusion. If that were `untested`, no review could ever be survived.
        """
        ledger, target = self.ledger, self.target
        if target.category or not ledger.is_conclusion(target):
            return []
        settled = (ledger.items[i] for i in target.settles if i in ledger.items)
        return [
            item
            for item in settled
            if item.kind in CHALLENGES
            and ledger.item_status(item) == "resolved"
            and any(ledger.nodes[raiser].active for raiser in item.raisers)
        ]

    @cached_property
    def has_reasoning(self) -> bool:
        """Most callers write their reasons in the thought itself, and never send `reasoning`."""
        return any(
            "reasoning" in node.fields or (node.is_thought and gives_reasons(node.text))
            for node in self.support
        )

    @cached_property
    def breaks(self) -> list[Json]:
        """Why nothing can be built on it: it has fallen, or its support has an error."""
        fall = [] if self.target.active else [remarks.fallen(self.ledger, self.target)]
        errors = self.ledger.open_errors(self.support)
        return fall + [remarks.error(self.ledger, finding) for finding in errors]

    @cached_property
    def lost_doubts(self) -> list[Json]:
        """Doubts that left the window while open. Nothing can name them, so none can be settled."""
        heir = next((node.id for node in self.support if "doubt" in node.inherited), None)
        message = (
            f"{heir} rests on thoughts that left the window with an error or an item still open: "
            "state the grounds again in new thoughts."
        )
        return [remarks.remark("left-window", [heir], message)] if heir else []

    @cached_property
    def _items(self) -> list[Item]:
        return self.ledger.items_of(self.support)

    def open_items(self, *kinds: Kind) -> list[Item]:
        items = (item for item in self._items if item.kind in kinds)
        return [item for item in items if self.ledger.item_status(item) == "open"]

    @cached_property
    def failed_tests(self) -> list[Json]:
        """Tests that refuted an earlier thought, and that this support lists again as its own."""
        failed = [
            item for item in self._items if item.refuted_by and item.kind is Kind.DISCONFIRMING_TEST
        ]
        support = {node.id for node in self.support if node.active} if failed else set()
        return [
            remarks.remark(
                "failed-test",
                [item.id, item.refuted_by[0]],
                f"{item.id} has already come out against this, in {item.refuted_by[0]}.",
            )
            for item in failed
            if support.intersection(item.raisers).difference(item.refuted_by)
        ]

    @cached_property
    def overconfident(self) -> Node | None:
        """The latest claim that is very sure, in a support against which nothing was tried."""
        sure = (
            node
            for node in reversed(self.support)
            if (node.confidence or 0) >= HIGH_CONFIDENCE
            and (node is self.target or self.ledger.is_claim(node))
            and not any(f.code == Overconfident.code and f.resolved_by for f in node.findings)
        )
        latest = next(sure, None)
        if not latest or self.answered or any(map(was_tried(self.ledger), self.support)):
            return None
        return latest

    def review(self) -> str:
        if self.breaks:
            return "broken"
        if self.open_items(*CHALLENGES) or self.failed_tests:
            return "contested"
        return "survived" if self.is_challenged and not self.lost_doubts else "untested"

    def verification(self) -> tuple[str, list[Json]]:
        """The verdict and its gaps, the worst first."""
        gaps = [*self.breaks, *self._gaps()]
        if self.breaks or not self.has_evidence:
            return "unsupported", gaps
        return "gaps" if gaps else "supported", gaps

    def lack_of_evidence(self) -> Json:
        name = self.target.id
        unlinked = [n.id for n in chain_of(self.ledger, self.target) if n.active and n.evidence]
        fix = f"record what you observed in evidence, on a thought that resolves {name}"
        if unlinked:
            fix = f"revise it to reference what it rests on ({listed(unlinked)} had evidence)"
        message = f"Nothing in the support of {name} has evidence: {fix}."
        return remarks.remark("no-evidence", [name], message)

    def _refuted_references(self) -> Iterator[Json]:
        """A gap and no more, since a closing thought may name a guess only to say that it fell."""
        name, aware_of = self.target.id, {self.target.id, *self.target.references}
        for node in self._named:
            if node.refuted_by and aware_of.isdisjoint(node.refuted_by):
                refuter = node.refuted_by[0]
                yield remarks.remark(
                    "refuted-reference",
                    [name, node.id, refuter],
                    f"{name} references {node.id}, which {refuter} refuted: revise it to "
                    f"reference {refuter} too if it allows for that, or else conclude anew.",
                )

    def _gaps(self) -> Iterator[Json]:
        ledger, name = self.ledger, self.target.id
        if not self.has_evidence:
            yield self.lack_of_evidence()
        for finding in open_findings_of(ledger, self.relied_on, GAP_CODES):
            yield remarks.warning(ledger, finding)
        for finding in ledger.open_errors(self.witnesses):
            yield remarks.error(ledger, finding, "error-in-evidence")
        if not self.has_reasoning:
            yield remarks.remark(
                "no-reasoning",
                [name],
                f"Nothing in the support of {name} has reasoning: revise it to say why it holds.",
            )
        if sure := self.overconfident:
            yield remarks.remark(
                "overconfident",
                [sure.id],
                f"{sure.id} has confidence {sure.confidence}, and nothing was tried against it: "
                "record a run that resolves it, or pass objections to adversarial_review.",
            )
        yield from self._refuted_references()
        yield from self.failed_tests
        yield from self.lost_doubts
        for item in (*self.open_items(*DOUBTS), *ledger.open_items(Kind.CRITERION)):
            yield remarks.open_item(ledger, item)
