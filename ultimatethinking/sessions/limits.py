"""How large a session's window is, when the processes that write to it have different settings."""

from ultimatethinking.config import Default, Settings
from ultimatethinking.ledger.events import LimitsSet
from ultimatethinking.ledger.state import Ledger


class Limits:
    """A limit that was set applies as it is. One left at its default never shrinks a session."""

    def __init__(self, settings: Settings, ledger: Ledger) -> None:
        """Make it before the thought is added."""
        window, branches = settings.max_history_size, settings.max_branches
        self._logged = ledger.limits or {}
        self._limits = dict(self._logged)
        if not isinstance(window, Default):
            self._limits["thoughts"] = window
        elif len(ledger.thoughts) > window and "thoughts" not in self._logged:
            self._limits["thoughts"] = _unlogged_window(ledger)
        if not isinstance(branches, Default):
            self._limits["branches"] = branches
        self.thoughts = self._most("thoughts", window, len(ledger.thoughts))
        self.branches = self._most("branches", branches, len(ledger.branches))

    def event(self) -> LimitsSet | None:
        """What to log, so that other writers know of this one's limits."""
        return LimitsSet(self._limits) if self._limits != self._logged else None

    def _most(self, name: str, given: int, present: int) -> int:
        if not isinstance(given, Default):
            return given
        return max(given, self._limits.get(name, 0), present)


def _unlogged_window(ledger: Ledger) -> int:
    """The window of a format 1 session that has outgrown the default. That format logged none.

    If nothing has left the window, its size is unknown. It is given room to double, which lasts
    until the server that has the larger setting writes again.
    """
    return len(ledger.thoughts) * (1 if ledger.has_evicted else 2)
