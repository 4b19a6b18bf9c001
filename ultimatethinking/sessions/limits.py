"""How large a session's window is, when the processes that write to it have different settings."""

from ultimatethinking.config import Settings
from ultimatethinking.ledger.events import LimitsSet
from ultimatethinking.ledger.state import Ledger

_DEFAULTS = {"thoughts": Settings.max_history_size, "branches": Settings.max_branches}


class Limits:
    """A limit that was set applies as it is. One left at its default never shrinks a session."""

    def __init__(self, settings: Settings, ledger: Ledger) -> None:
        """Make it before the thought is added."""
        given = {"thoughts": settings.max_history_size, "branches": settings.max_branches}
        self._chosen = {name: most for name, most in given.items() if most != _DEFAULTS[name]}
        self._logged = ledger.limits or {}
        # A session of format 1 logged no limits, so its present size is the only sign of them.
        self.thoughts = self._most("thoughts", len(ledger.thoughts))
        self.branches = self._most("branches", len(ledger.branches))

    def event(self) -> LimitsSet | None:
        """What to log, so that other writers know of this one's limits."""
        limits = self._logged | self._chosen
        return LimitsSet(limits) if limits != self._logged else None

    def _most(self, name: str, present: int) -> int:
        return self._chosen.get(name) or max(_DEFAULTS[name], self._logged.get(name, 0), present)
