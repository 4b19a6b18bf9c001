from pydantic import Field

from ultimatethinking.analysis.entries import MOST_FINDINGS, entry
from ultimatethinking.analysis.findings import open_findings
from ultimatethinking.analysis.remarks import capped, without_code
from ultimatethinking.analysis.synthesis import Synthesis, synthesize
from ultimatethinking.ledger.view import ledger_of
from ultimatethinking.plugin import Continued, Outcome, Record, Refusal, View
from ultimatethinking.prose.text import listed
from ultimatethinking.tools.arguments.types import Arguments, Id
from ultimatethinking.tools.cognitive.base import CognitiveTool, conclusion_drafts, find_nodes


class SynthesizeInput(Arguments):
    thought_ids: list[Id] | None = Field(
        None, description="Default: hypotheses, insights, conclusions"
    )
    position: str | None = Field(None, description="Recorded as a conclusion on those kept")


class Synthesize(CognitiveTool[SynthesizeInput]):
    name = "synthesize"
    description = (
        "Use to bring lines of thought together: what stands, what fell, rivals and figures that "
        "clash, and shared premises."
    )
    Input = SynthesizeInput

    def run(self, view: View, args: SynthesizeInput) -> Outcome:
        ledger = ledger_of(view)
        if args.thought_ids:
            candidates = find_nodes(ledger, "thoughtIds", args.thought_ids)
        else:
            candidates = [
                n for n in ledger.chain_thoughts() if ledger.is_claim(n) or n.category == "insight"
            ]
        result = synthesize(ledger, candidates)
        kept = [node.id for node in result.kept]
        reply = capped(
            kept=[entry(ledger, node, 80) for node in reversed(result.kept)],
            dropped=result.dropped[::-1],
            tensions=result.tensions,
            shared=[entry(ledger, premise, 80) for premise in result.shared],
        )
        reply["kept"].reverse()
        reply["dropped"].reverse()
        reply["tensions"] = [without_code(tension) for tension in reply["tensions"]]
        if not candidates:
            reply["note"] = "No thought is a hypothesis, insight or conclusion: pass thoughtIds."
        summary = (
            f"Synthesis of {listed(kept) or 'nothing'}: "
            f"dropped {len(result.dropped)}, tensions {len(result.tensions)}."
        )
        record = Record(summary, references=kept)
        if not args.position:
            return Outcome(reply, [record])
        _vet_position(result, chosen=bool(args.thought_ids))

        def answer(_: object) -> Outcome:
            conclusion = ledger.last_thought
            assert conclusion
            findings = open_findings(ledger, [conclusion])[:MOST_FINDINGS]
            recorded = {
                "conclusion": conclusion.id,
                "nextThoughtNumber": conclusion.number + 1,
                "findings": [finding.as_reply() for finding in findings],
            }
            return Outcome(reply | recorded)

        # A retry finds its own conclusion among those kept.
        last = ledger.last_thought
        grounds = [n.id for n in result.kept if n is not last or n.text != args.position]
        drafts = conclusion_drafts(
            ledger, args.position, {"references": grounds} if grounds else {}
        )
        # The record first: the new thought may push one of those kept out of the window.
        return Continued(events=[record, *drafts], then=answer)


def _vet_position(result: Synthesis, *, chosen: bool) -> None:
    if result.tensions and not chosen:
        raise Refusal(
            "thoughtIds is required with position here: pass the ones that it rests on. "
            + result.tensions[0]["message"]
        )
    if result.dropped and not result.kept:
        raise Refusal(
            "position has nothing to rest on: pass thoughtIds that still stand. "
            + result.dropped[-1]["why"]
        )
