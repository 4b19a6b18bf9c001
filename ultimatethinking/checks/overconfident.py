from collections.abc import Callable, Iterator

from ultimatethinking.ledger.model import LoggedFinding, Node
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.ledger.support import LARGEST_SUPPORT, resting_on, support_lacks
from ultimatethinking.ledger.view import ledger_of, node_of
from ultimatethinking.ledger.witnesses import evidence_finder
from ultimatethinking.plugin import Finding, Thought, View
from ultimatethinking.plugin.builtin import only_with
from ultimatethinking.plugin.repairable import Repairable
from ultimatethinking.prose.trials import reports_a_trial

HIGH_CONFIDENCE = 85

_SURE = {"thought": "The cache is the cause.", "category": "hypothesis", "confidence": 95}


def was_tried(ledger: Ledger) -> Callable[[Node], bool]:
    """Whether a thought was challenged, or has a witness that ran or measured something."""
    trials = evidence_finder(ledger, reports_a_trial)
    return lambda node: ledger.is_challenged(node) or bool(trials(node))


@only_with("confidence")
class Overconfident(Repairable):
    code = "overconfident"
    level = "warning"
    description = (
        f"A `hypothesis` or `conclusion` has a confidence of {HIGH_CONFIDENCE} or more, and "
        "neither it nor anything that it depends on has an objection or a disconfirming test, "
        "open or settled, or evidence of a test run or a measurement: a runner's summary, a "
        "command, a tool's finding, a count of anything, or a figure with its unit. A citation, a "
        "document, a version or issue number, an opinion and a plan are none of these. It cannot "
        "tell whether the confidence is deserved. It passes over a "
        f"thought that rests on more than {LARGEST_SUPPORT} others."
    )
    fires_on = ((_SURE,),)
    silent_on = (
        ({**_SURE, "confidence": 70},),
        ({**_SURE, "disconfirmingEvidence": ["It stays slow with the cache off"]},),
        ({**_SURE, "evidence": ["with the cache off, p99 fell from 900 ms to 40 ms"]},),
    )

    def run(self, view: View, thought: Thought) -> Iterator[Finding]:
        ledger, node = ledger_of(view), node_of(thought)
        if (
            (node.confidence or 0) >= HIGH_CONFIDENCE
            and node.category in ("hypothesis", "conclusion")
            and support_lacks(ledger, node, was_tried(ledger))
        ):
            yield Finding(
                f"{node.id} has confidence {node.confidence} with nothing tried against it: "
                "revise it with the evidence of a run, counterArguments, disconfirmingEvidence, or "
                "a lower confidence."
            )

    @classmethod
    def repaired(cls, ledger: Ledger, findings: list[LoggedFinding]) -> list[LoggedFinding]:
        tried = resting_on(ledger, was_tried(ledger))
        return [finding for finding in findings if finding.thought in tried]
