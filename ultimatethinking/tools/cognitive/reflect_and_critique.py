from ultimatethinking.analysis.biases import bias_signals
from ultimatethinking.analysis.critique import unsupported, untested_assumptions, weakest_link
from ultimatethinking.analysis.entries import entry
from ultimatethinking.analysis.findings import open_findings
from ultimatethinking.analysis.remarks import capped
from ultimatethinking.analysis.repeats import find_ideas
from ultimatethinking.analysis.standing import Standing
from ultimatethinking.ledger.view import ledger_of
from ultimatethinking.plugin import Outcome, Record, View
from ultimatethinking.tools.cognitive.base import (
    NO_THOUGHT,
    CognitiveTool,
    TargetInput,
    find_target,
)


class ReflectAndCritique(CognitiveTool[TargetInput]):
    name = "reflect_and_critique"
    description = (
        "Use before relying on a thought: names its untested assumptions, weakest link, "
        "unsupported premises and signs of bias."
    )
    Input = TargetInput

    def run(self, view: View, args: TargetInput) -> Outcome:
        ledger = ledger_of(view)
        target = find_target(ledger, args.target)
        if not target:
            reply = {"target": None, "weakestLink": None, "note": NO_THOUGHT}
            return Outcome(reply, [Record("Critique: there was no thought yet.")])
        standing = Standing(ledger, target)
        assumptions, weakest = untested_assumptions(standing), weakest_link(standing)
        findings = open_findings(ledger, [*standing.support, *standing.witnesses])
        lists = capped(
            assumptions=[entry(ledger, item) | {"load": load} for item, load in assumptions],
            unsupported=[entry(ledger, node, 80) for node in unsupported(standing)],
            biasSignals=bias_signals(standing, find_ideas(ledger)),
            findings=[finding.as_reply() for finding in findings],
        )
        summary = (
            f"Critique of {target.id}: weakest link {weakest['id'] if weakest else 'none'}, "
            f"untested assumptions {len(assumptions)}, open findings {len(findings)}."
        )
        status = {} if target.active else {"status": target.status}
        reasons = {"weakestLink": weakest, **lists}
        record = Record(summary, target.id, data=reasons)
        return Outcome({"target": target.id, **status, **reasons}, [record])
