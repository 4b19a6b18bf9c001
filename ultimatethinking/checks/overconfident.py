from collections.abc import Iterator

from ultimatethinking.ledger.model import LoggedFinding
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.ledger.support import LARGEST_SUPPORT, resting_on, support_lacks
from ultimatethinking.ledger.view import ledger_of, node_of
from ultimatethinking.plugin import Finding, Thought, View
from ultimatethinking.plugin.repairable import Repairable

HIGH_CONFIDENCE = 85

_SURE = {"thought": "The cache is the cause.", "category": "hypothesis", "confidence": 95}


class Overconfident(Repairable):
    code = "overconfident"
    level = "warning"
    description = (
        f"A `hypothesis` or `conclusion` has a confidence of {HIGH_CONFIDENCE} or more, and "
        "neither it nor anything that it depends on has an objection or a disconfirming test, "
        "open or settled. It cannot tell whether the confidence is deserved. It passes over a "
        f"thought that rests on more than {LARGEST_SUPPORT} others."
    )
    fires_on = ((_SURE,),)
    silent_on = (
        ({**_SURE, "confidence": 70},),
        ({**_SURE, "disconfirmingEvidence": ["It stays slow with the cache off"]},),
    )

    def run(self, view: View, thought: Thought) -> Iterator[Finding]:
        ledger, node = ledger_of(view), node_of(thought)
        if (
            (node.confidence or 0) >= HIGH_CONFIDENCE
            and node.category in ("hypothesis", "conclusion")
            and support_lacks(ledger, node, ledger.is_challenged)
        ):
            yield Finding(
                f"{node.id} has confidence {node.confidence} with nothing tried against it: "
                "revise it with counterArguments or disconfirmingEvidence, or a lower confidence."
            )

    @classmethod
    def repaired(cls, ledger: Ledger, findings: list[LoggedFinding]) -> list[LoggedFinding]:
        challenged = resting_on(ledger, ledger.is_challenged)
        return [finding for finding in findings if finding.thought in challenged]
