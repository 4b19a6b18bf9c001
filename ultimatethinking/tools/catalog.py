"""The built-in tools, in the order in which they are listed."""

from typing import Any

from ultimatethinking.tools.analysis import AnalyzeSession, ReasoningGuidance, ReasoningQuality
from ultimatethinking.tools.analysis_templates import GetReasoningTemplate, RecommendStrategy
from ultimatethinking.tools.base import BuiltinTool
from ultimatethinking.tools.cognitive.adversarial_review import AdversarialReview
from ultimatethinking.tools.cognitive.completeness_check import CompletenessCheck
from ultimatethinking.tools.cognitive.decision_matrix import DecisionMatrix
from ultimatethinking.tools.cognitive.plan_decomposition import PlanDecomposition
from ultimatethinking.tools.cognitive.reflect_and_critique import ReflectAndCritique
from ultimatethinking.tools.cognitive.synthesize import Synthesize
from ultimatethinking.tools.cognitive.verify_conclusion import VerifyConclusion
from ultimatethinking.tools.compat.planner import ClearThinkingHistory, GetThinkingHistory, PlanStep
from ultimatethinking.tools.compat.reference import ReferenceThinking
from ultimatethinking.tools.goals import SetSessionGoal, UpdateGoalProgress
from ultimatethinking.tools.history import GetThoughtHistory
from ultimatethinking.tools.retrieval import SummarizeSession
from ultimatethinking.tools.search import SearchThoughts
from ultimatethinking.tools.session import ClearSession, CreateThinkingSession, GetSessionInfo
from ultimatethinking.tools.sharing import ExportSession, GetThoughtGraph
from ultimatethinking.tools.thinking import SequentialThinking

TOOLS: list[type[BuiltinTool[Any]]] = [
    SequentialThinking,
    CreateThinkingSession,
    SetSessionGoal,
    UpdateGoalProgress,
    GetSessionInfo,
    GetThoughtHistory,
    ClearSession,
    SummarizeSession,
    SearchThoughts,
    ExportSession,
    GetThoughtGraph,
    AnalyzeSession,
    ReasoningGuidance,
    RecommendStrategy,
    ReasoningQuality,
    GetReasoningTemplate,
    PlanDecomposition,
    ReflectAndCritique,
    AdversarialReview,
    Synthesize,
    DecisionMatrix,
    VerifyConclusion,
    CompletenessCheck,
    ReferenceThinking,
    PlanStep,
    GetThinkingHistory,
    ClearThinkingHistory,
]
