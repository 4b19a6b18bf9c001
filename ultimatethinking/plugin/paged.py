"""How a built-in tool gives a long reply in pages that all show one state. It is not public."""

from collections.abc import Callable
from typing import Protocol

from ultimatethinking.ledger.model import Json
from ultimatethinking.ledger.state import Ledger


class Reading(Protocol):
    """The session as it stood when the first page was given."""

    def window(self) -> Ledger: ...

    def export(self) -> Json:
        """The whole session, with what has left the window if the store has it."""


class Pager(Protocol):
    def __call__(
        self,
        name: str,
        cursor: str | None,
        make: Callable[[Reading], Json],
        cut: Callable[[Json, str | None], Json],
    ) -> Json:
        """The page at the caller's cursor.

        `make` gives the whole content, once for all its pages, and `name` tells that content from
        the tool's other forms. `cut` gives the page at a place in it, with any `nextCursor`.
        """
