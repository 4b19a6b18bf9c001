"""Lets a built-in check say when its warning no longer applies. It is not public."""

from abc import abstractmethod

from ultimatethinking.ledger.model import LoggedFinding
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.plugin import Check


class Repairable(Check):
    """A warning whose cause later thoughts can remove without revising the thought that has it."""

    @classmethod
    @abstractmethod
    def repaired(cls, ledger: Ledger, findings: list[LoggedFinding]) -> list[LoggedFinding]:
        """Those of these findings, all its own, whose cause has gone."""
