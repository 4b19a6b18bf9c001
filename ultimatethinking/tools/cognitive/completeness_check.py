from ultimatethinking.analysis.completeness import assess, quality_bar
from ultimatethinking.analysis.remarks import capped
from ultimatethinking.ledger.conclusions import default_target, final_conclusion
from ultimatethinking.ledger.drafts import RecheckPremises, RecheckRuns
from ultimatethinking.ledger.view import ledger_of
from ultimatethinking.plugin import Continued, Outcome, Record, View
from ultimatethinking.plugin.builtin import call_of
from ultimatethinking.tools.arguments.types import Arguments
from ultimatethinking.tools.cognitive.base import CognitiveTool


class CompletenessCheck(CognitiveTool[Arguments]):
    name = "completeness_check"
    description = (
        "Use last, before you say done: lists what still blocks, such as a stale conclusion, an "
        "error, or an open criterion, step or objection."
    )
    Input = Arguments

    def run(self, view: View, args: Arguments) -> Outcome:
        conclusion = final_conclusion(ledger_of(view))
        premises = [RecheckPremises(conclusion.id)] if conclusion else []
        return Continued(events=[RecheckRuns(), *premises], then=lambda _: self._assess(view))

    def _assess(self, view: View) -> Outcome:
        ledger = ledger_of(view)
        blockers, advisory = assess(ledger)
        verdict = "incomplete" if blockers else "complete"
        disabled = call_of(view).settings.disabled_checks
        reply = {
            "verdict": verdict,
            **capped(blocking=blockers, advisory=advisory),
            "qualityBar": quality_bar(ledger, blocked=bool(blockers), disabled_checks=disabled),
        }
        target = default_target(ledger)
        record = Record(f"Completeness: {verdict}.", target.id if target else None, data=reply)
        return Outcome(reply, [record])
