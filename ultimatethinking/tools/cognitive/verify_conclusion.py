from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import Field

from ultimatethinking.analysis.findings import GAP_CODES, open_findings
from ultimatethinking.analysis.observations import evidence_counts
from ultimatethinking.analysis.remarks import capped, remark
from ultimatethinking.analysis.standing import Standing
from ultimatethinking.ledger.drafts import Recheck, RecheckPremises, RecheckRuns
from ultimatethinking.ledger.model import Json, Node
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.ledger.view import ledger_of
from ultimatethinking.plugin import Continued, Outcome, Record, View
from ultimatethinking.tools.arguments.types import Id, Percent
from ultimatethinking.tools.cognitive.base import (
    NO_THOUGHT,
    CognitiveTool,
    TargetInput,
    conclusion_drafts,
    find_target,
)

_CONCLUSION_FIELDS = ("reasoning", "evidence", "references", "confidence")
_SHOWN_AS_GAPS = ("unsupported-conclusion", "overconfident", *GAP_CODES)


class VerifyInput(TargetInput):
    conclusion: str | None = None
    reasoning: str | None = None
    evidence: list[str] | None = None
    references: list[Id] | None = None
    confidence: Percent | None = Field(None, description="0-100")

    @classmethod
    def conflicts(cls, values: Mapping[str, Any]) -> Iterator[str]:
        if "target" in values and "conclusion" in values:
            yield "Pass target or conclusion, not both: link a new conclusion by references"
        given = [name for name in _CONCLUSION_FIELDS if name in values]
        if given and "conclusion" not in values:
            yield f"conclusion is required with {', '.join(given)}: pass its text, or only target"


class VerifyConclusion(CognitiveTool[VerifyInput]):
    name = "verify_conclusion"
    description = (
        "Use before you answer. Pass target, or a new conclusion with its reasoning, evidence and "
        "references. Re-reads cited files. Verdict: unsupported, gaps or supported (the record is "
        "complete; not proof)."
    )
    Input = VerifyInput

    def run(self, view: View, args: VerifyInput) -> Outcome:
        ledger = ledger_of(view)
        if args.conclusion:
            fields = args.model_dump(include=set(_CONCLUSION_FIELDS), exclude_none=True)
            drafts = conclusion_drafts(ledger, args.conclusion, fields)
            return Continued(events=drafts, then=lambda _: _verify_recorded(ledger))
        if target := find_target(ledger, args.target):
            return _verify(ledger, target, {})
        gap = remark("no-conclusion", [], f"{NO_THOUGHT} Pass conclusion.")
        reply = {"target": None, "verdict": "unsupported", "gaps": [gap], **evidence_counts([])}
        return Outcome(reply, [Record("Verification: there was no thought yet.")])


def _verify_recorded(ledger: Ledger) -> Outcome:
    conclusion = ledger.last_thought
    assert conclusion
    return _verify(ledger, conclusion, {"nextThoughtNumber": conclusion.number + 1})


def _verify(ledger: Ledger, target: Node, extra: Json) -> Outcome:
    grounds = Standing(ledger, target).relied_on

    def answer(_: object) -> Outcome:
        verdict, gaps = Standing(ledger, target).verification()
        warnings = [
            finding.as_reply()
            for finding in open_findings(ledger, reversed(grounds))
            if finding.level != "error" and finding.code not in _SHOWN_AS_GAPS
        ]
        reasons = {"verdict": verdict, **capped(gaps=gaps, findings=warnings)}
        reasons |= evidence_counts(grounds)
        summary = f"Verification of {target.id}: {verdict}."
        return Outcome(
            {"target": target.id, **reasons, **extra}, [Record(summary, target.id, data=reasons)]
        )

    watched = [node.id for node in grounds if node.memos and node.active]
    runs = RecheckRuns([node.id for node in grounds])
    return Continued(events=[Recheck(watched), runs, RecheckPremises(target.id)], then=answer)
