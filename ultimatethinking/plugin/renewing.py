"""Lets a watching check accept changes that the agent made itself. It is not public."""

from abc import abstractmethod
from collections.abc import Iterable

from ultimatethinking.ledger.model import Node
from ultimatethinking.plugin import View
from ultimatethinking.plugin.builtin import Watching


class Renewing(Watching):
    @abstractmethod
    def renew(self, view: View, arrived: Node | None) -> Iterable[tuple[Node, object]]:
        """New notes for thoughts of the present chain, in place of those that are out of date.

        It is asked whenever the agent shows that it is at work: after a thought has `arrived`, and
        before a tool rechecks. In the first call after the session lay idle, it is asked only once
        `recheck` has reported what changed meanwhile.
        """
