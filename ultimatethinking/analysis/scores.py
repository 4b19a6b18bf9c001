"""The scores of the present chain. Each counts ideas, not thoughts, and comes with its counts."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from ultimatethinking.analysis.biases import SIGNALS, alternatives_in, bias_signals
from ultimatethinking.analysis.entries import entry
from ultimatethinking.analysis.repeats import before_repeats, find_ideas
from ultimatethinking.analysis.standing import Standing
from ultimatethinking.graph.load import loads
from ultimatethinking.graph.support import with_several
from ultimatethinking.ledger.conclusions import default_target, neglected
from ultimatethinking.ledger.kinds import Kind
from ultimatethinking.ledger.model import Json, Node, same_text_key
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.ledger.support import in_error, resting_on
from ultimatethinking.ledger.witnesses import evidence_finder, evidence_test

_FULL_DEPTH = 5
_RECENT = 10


def _score(part: int, whole: int, counts: Json) -> Json:
    """A percentage, rounded down so that only the whole gives 100."""
    return {"score": 100 * part // whole if whole else None, "counts": counts}


class Scores:
    def __init__(self, live: Ledger) -> None:
        self._live = live
        self._ideas = find_ideas(live)
        self._ledger = before_repeats(live, self._ideas)
        self._chain = self._ledger.chain_thoughts()
        self._active = [node for node in self._chain if node.active]
        self._claims = [node for node in self._active if self._ledger.is_claim(node)]

    def as_of(self) -> Json:
        """Says so when the last thoughts were repeats, which the scores leave out."""
        last = self._ledger.last_thought
        return {"asOf": last.id} if last and self._ledger is not self._live else {}

    @cached_property
    def _faulty(self) -> set[str]:
        return in_error(self._ledger)

    def _count(self, nodes: Iterable[Node]) -> int:
        return len({self._ideas.of(node) for node in nodes})

    def coverage(self) -> Json:
        ledger = self._ledger
        items = Counter(i.kind for i in ledger.chain_items() if ledger.item_status(i) != "moot")
        counts = {
            "hypotheses": self._count(n for n in self._chain if n.category == "hypothesis"),
            "alternatives": alternatives_in(ledger, self._chain, self._ideas),
            "assumptions": items[Kind.ASSUMPTION],
            "evidence": len({same_text_key(text) for n in self._active for text in n.evidence}),
            "challenges": items[Kind.OBJECTION] + items[Kind.DISCONFIRMING_TEST],
            "conclusions": self._count(n for n in self._claims if ledger.is_conclusion(n)),
        }
        return _score(sum(map(bool, counts.values())), len(counts) if self._chain else 0, counts)

    def evidence(self) -> Json:
        evidenced = resting_on(self._ledger, evidence_test(self._ledger))
        claims = self._count(self._claims)
        backed = self._count(node for node in self._claims if node.id in evidenced)
        return _score(backed, claims, {"claims": claims, "withEvidence": backed})

    def settlement(self, *kinds: Kind) -> Json:
        statuses = Counter(map(self._ledger.item_status, self._ledger.chain_items(*kinds)))
        settled, still_open = statuses["resolved"] + statuses["refuted"], statuses["open"]
        return _score(settled, settled + still_open, {"settled": settled, "open": still_open})

    def calibration(self) -> Json | None:
        """It covers every chain, because one problem seldom has enough hypotheses to judge by."""
        squared_errors: dict[str, int] = {}
        revised = set()
        for node in self._ledger.thoughts.values():
            if node.category != "hypothesis" or node.confidence is None:
                continue
            if node.refuted_by or (node.active and node.resolved_by):
                outcome = 0 if node.refuted_by else 100
                squared_errors.setdefault(self._ideas.of(node), (node.confidence - outcome) ** 2)
            elif node.revised_by:
                revised.add(self._ideas.of(node))
        count = len(squared_errors)
        if not count and not revised:
            return None
        brier = round(sum(squared_errors.values()) / (100**2 * count), 4) if count else None
        return {"brier": brier, "count": count, "revised": len(revised.difference(squared_errors))}

    def depth(self) -> Json:
        lengths: dict[str, int] = {}
        counted: set[str] = set()
        for node in self._ledger.nodes.values():
            below = max((lengths.get(premise, 0) for premise in node.depends_on), default=0)
            is_step = node.is_thought and node.active and self._ideas.of(node) not in counted
            lengths[node.id] = below + is_step
            if is_step:
                counted.add(self._ideas.of(node))
        linked = self._count(
            node
            for node in self._active
            if any(self._ideas.of(n) != self._ideas.of(node) for n in self._premises(node))
        )
        longest = max((lengths[node.id] for node in self._active), default=0)
        counts = {"longestPath": longest, "linked": linked}
        return _score(min(longest, _FULL_DEPTH), _FULL_DEPTH if linked else 0, counts)

    def _premises(self, node: Node) -> list[Node]:
        return self._ledger.nodes_of(node.depends_on)

    def evidence_strength(self) -> Json:
        ledger = self._ledger

        def passed_a_test(node: Node) -> bool:
            return any(
                ledger.item_status(i) == "resolved"
                for i in ledger.items_of([node], Kind.DISCONFIRMING_TEST)
            )

        evidenced = resting_on(ledger, evidence_test(ledger)) - self._faulty
        merits = {
            "withEvidence": evidenced,
            "corroborated": evidenced & with_several(ledger, evidence_finder(ledger, most=2)),
            "tested": evidenced & resting_on(ledger, passed_a_test),
        }
        counts = {
            name: self._count(node for node in self._claims if node.id in ids)
            for name, ids in merits.items()
        }
        claims = self._count(self._claims)
        return _score(sum(counts.values()), len(merits) * claims, {"claims": claims, **counts})

    def bias_risk(self) -> Json:
        target = default_target(self._ledger)
        if not target or not self._ledger.is_claim(target):
            return _score(0, 0, {"signals": 0, "checked": 0})
        signals = [
            found["code"] for found in bias_signals(Standing(self._ledger, target), self._ideas)
        ]
        counts = {"signals": len(signals), "checked": len(SIGNALS)}
        named = {"signals": signals} if signals else {}
        return _score(len(signals), len(SIGNALS), counts) | named

    def coherence(self) -> Json:
        ledger = self._ledger
        active = self._count(self._active)
        unsound = self._count(node for node in self._active if node.id in self._faulty)
        stale = self._count(neglected(ledger.chain))
        errors = self._count(ledger.nodes_of(f.thought for f in ledger.chain_errors()))
        counts = {"active": active, "inError": unsound, "stale": stale, "errors": errors}
        # Without the division by errors, one wrong sum in a thousand thoughts would still score 99.
        return _score(active - unsound, (active + stale) * (1 + errors), counts)

    def stagnation(self) -> Json:
        """The only score that counts repeats. More is better here too, so that none raises it."""
        since = [n for n in self._live.thoughts.values() if n.id not in self._ledger.thoughts]
        recent = [*self._chain, *since][-_RECENT:] if self._chain else []
        repeats = sum(node.id in self._ideas.repeats for node in recent)
        counts = {"recent": len(recent), "repeats": repeats}
        return _score(len(recent) - repeats, len(recent), counts)

    def insights(self) -> list[Json]:
        """The active insights, each idea once, those with the most load first."""
        found = [n for n in self._live.thoughts.values() if n.category == "insight" and n.active]
        load = loads(self._live) if found else {}
        distinct: dict[str, Node] = {}
        for node in sorted(found, key=lambda node: -load[node.id]):
            distinct.setdefault(self._ideas.of(node), node)
        return [entry(self._live, node) | {"load": load[node.id]} for node in distinct.values()]
