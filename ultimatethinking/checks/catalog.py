"""The built-in checks. Among findings of one level, those of earlier checks come first."""

from ultimatethinking.checks.already_refuted import AlreadyRefuted
from ultimatethinking.checks.ambiguous_reference import AmbiguousReference
from ultimatethinking.checks.arithmetic import Arithmetic
from ultimatethinking.checks.broken_citation import BrokenCitation
from ultimatethinking.checks.changed_citation import ChangedCitation
from ultimatethinking.checks.contradicted_claim import ContradictedClaim
from ultimatethinking.checks.open_items import OpenItems
from ultimatethinking.checks.outdated_figure import OutdatedFigure
from ultimatethinking.checks.outdated_run import OutdatedRun
from ultimatethinking.checks.overconfident import Overconfident
from ultimatethinking.checks.prompt_injection import PromptInjection
from ultimatethinking.checks.repeated_thought import RepeatedThought
from ultimatethinking.checks.secret import Secret
from ultimatethinking.checks.stale_premise import StalePremise
from ultimatethinking.checks.units import Units
from ultimatethinking.checks.unknown_reference import UnknownReference
from ultimatethinking.checks.unseen_run import UnseenRun
from ultimatethinking.checks.unsupported_conclusion import UnsupportedConclusion
from ultimatethinking.plugin import Check

CHECKS: list[type[Check]] = [
    Arithmetic,
    Units,
    StalePremise,
    BrokenCitation,
    Secret,
    PromptInjection,
    OutdatedRun,
    UnseenRun,
    UnknownReference,
    AlreadyRefuted,
    AmbiguousReference,
    ContradictedClaim,
    OutdatedFigure,
    ChangedCitation,
    OpenItems,
    RepeatedThought,
    UnsupportedConclusion,
    Overconfident,
]
