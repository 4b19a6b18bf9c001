from collections.abc import Iterator

from ultimatethinking.ledger.model import LoggedFinding
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.ledger.support import LARGEST_SUPPORT, resting_on, support_lacks
from ultimatethinking.ledger.view import ledger_of, node_of
from ultimatethinking.ledger.witnesses import evidence_test
from ultimatethinking.plugin import Finding, Thought, View
from ultimatethinking.plugin.builtin import only_with
from ultimatethinking.plugin.repairable import Repairable

_MEASURED = {"thought": "With the cache off, p99 is 40 ms.", "evidence": ["load test, cache off"]}
_CONCLUDED = {"thought": "The cache is the cause.", "category": "conclusion"}


@only_with("category")
class UnsupportedConclusion(Repairable):
    code = "unsupported-conclusion"
    level = "warning"
    description = (
        "A thought of category `conclusion` has no `evidence`, and nor has anything that it "
        "depends on, or any test of those. It sees whether evidence was recorded, not whether "
        "the evidence is true or bears on the conclusion. It passes over a thought with no "
        f"category, and one that rests on more than {LARGEST_SUPPORT} others."
    )
    fires_on = ((_CONCLUDED,), (_MEASURED, _CONCLUDED))
    silent_on = ("The cache is the cause.", (_MEASURED, {**_CONCLUDED, "references": ["t1"]}))

    def run(self, view: View, thought: Thought) -> Iterator[Finding]:
        ledger, node = ledger_of(view), node_of(thought)
        if node.category == "conclusion" and support_lacks(ledger, node, evidence_test(ledger)):
            yield Finding(
                f"{node.id} concludes with no evidence in anything it rests on: revise it with "
                "evidence, or with references to the thoughts that have some."
            )

    @classmethod
    def repaired(cls, ledger: Ledger, findings: list[LoggedFinding]) -> list[LoggedFinding]:
        supported = resting_on(ledger, evidence_test(ledger))
        return [finding for finding in findings if finding.thought in supported]
