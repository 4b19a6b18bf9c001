from ultimatethinking.analysis.attacks import attacks, survived
from ultimatethinking.analysis.entries import entry
from ultimatethinking.analysis.remarks import capped, without_code
from ultimatethinking.analysis.standing import Standing
from ultimatethinking.ledger.drafts import NewObjections
from ultimatethinking.ledger.effects import Effects
from ultimatethinking.ledger.view import ledger_of
from ultimatethinking.plugin import Continued, Outcome, Record, Refusal, View
from ultimatethinking.tools.cognitive.base import (
    NO_THOUGHT,
    CognitiveTool,
    TargetInput,
    find_target,
)


class ReviewInput(TargetInput):
    objections: list[str] | None = None


class AdversarialReview(CognitiveTool[ReviewInput]):
    name = "adversarial_review"
    description = (
        "Use before settling on an answer: pass the strongest objections you can make. Adds rivals "
        "and unrun tests from the record. Resolve each objection (o1) in a thought, then call "
        "again. Verdict: broken, contested, survived or untested."
    )
    Input = ReviewInput

    def run(self, view: View, args: ReviewInput) -> Outcome:
        ledger = ledger_of(view)
        target = find_target(ledger, args.target)
        if not target and args.objections:
            raise Refusal("objections need a thought to be against: send your claim as one first.")
        if not target:
            reply = {"target": None, "verdict": "untested", "note": NO_THOUGHT}
            return Outcome(reply, [Record("Review: there was no thought yet.")])

        def answer(effects: Effects) -> Outcome:
            standing = Standing(ledger, target)
            verdict = standing.review()
            opened = {item.id for item in effects.opened}
            # The caller has just written the new objections, and needs only their ids.
            known = [a for a in attacks(standing) if opened.isdisjoint(a["about"])]
            settled = survived(standing) if verdict == "survived" else []
            lists = capped(attacks=known, survived=settled)
            reasons = {
                "verdict": verdict,
                "opened": [entry(ledger, item, 40) for item in effects.opened],
                **lists,
                "attacks": [without_code(attack) for attack in lists["attacks"]],
            }
            if verdict == "untested":
                reasons["note"] = f"Nothing has challenged {target.id}: pass objections."
            elif verdict == "survived" and not ledger.is_challenged(target):
                advice = "" if standing.answered else ": pass objections to it"
                reasons["note"] = f"None of these was aimed at {target.id} itself{advice}."
            record = Record(f"Review of {target.id}: {verdict}.", target.id, data=reasons)
            return Outcome({"target": target.id, **reasons}, [record])

        raised = [NewObjections(target.id, args.objections)] if args.objections else []
        return Continued(events=raised, then=answer)
