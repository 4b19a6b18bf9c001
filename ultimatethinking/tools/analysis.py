"""Tools that measure the present chain and name the next move."""

from ultimatethinking.analysis.guidance import next_move
from ultimatethinking.analysis.remarks import capped
from ultimatethinking.analysis.scores import Scores
from ultimatethinking.ledger.kinds import CHALLENGES, Kind
from ultimatethinking.ledger.view import ledger_of
from ultimatethinking.plugin import Outcome, View
from ultimatethinking.tools.arguments.types import Arguments
from ultimatethinking.tools.base import BuiltinTool


class AnalyzeInput(Arguments):
    include_insights: bool = True


class AnalyzeSession(BuiltinTool[AnalyzeInput]):
    name = "analyze_session"
    description = (
        "Use midway to see how much is backed by evidence, how much is still open, and how well "
        "confidence matched outcomes."
    )
    toolset = "analysis"
    Input = AnalyzeInput

    def run(self, view: View, args: AnalyzeInput) -> Outcome:
        scores = Scores(ledger_of(view))
        reply = {
            "coverage": scores.coverage(),
            "evidence": scores.evidence(),
            "assumptions": scores.settlement(Kind.ASSUMPTION),
            "counterArguments": scores.settlement(*CHALLENGES),
            "openQuestions": scores.settlement(Kind.QUESTION),
            "calibration": scores.calibration(),
        }
        insights = capped(insights=scores.insights()) if args.include_insights else {}
        return Outcome(reply | insights | scores.as_of())


class ReasoningGuidance(BuiltinTool[Arguments]):
    name = "reasoning_guidance"
    description = "Use when unsure what to do next: one move, the ids it is about, and why."
    toolset = "analysis"
    Input = Arguments

    def run(self, view: View, args: Arguments) -> Outcome:
        return Outcome(next_move(ledger_of(view)))


class ReasoningQuality(BuiltinTool[Arguments]):
    name = "reasoning_quality"
    description = (
        "Use on a long chain to spot thin evidence, bias or looping. Scores the record, not "
        "whether it is true."
    )
    toolset = "analysis"
    Input = Arguments

    def run(self, view: View, args: Arguments) -> Outcome:
        scores = Scores(ledger_of(view))
        reply = {
            "coverage": scores.coverage(),
            "depth": scores.depth(),
            "evidenceStrength": scores.evidence_strength(),
            "biasRisk": scores.bias_risk(),
            "coherence": scores.coherence(),
            "stagnation": scores.stagnation(),
            "scale": "biasRisk: 0 is best. The rest, stagnation too: 100 is best.",
        }
        return Outcome(reply | scores.as_of())
