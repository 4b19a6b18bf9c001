"""The read-only view that tools and checks get. Its methods are public and frozen."""

from __future__ import annotations

from collections.abc import Mapping
from copy import deepcopy
from typing import TYPE_CHECKING, Any

from ultimatethinking.ledger.model import Node

if TYPE_CHECKING:
    from ultimatethinking.ledger.state import Ledger


class Thought:
    """One thought, read-only."""

    __slots__ = ("_node",)

    def __init__(self, node: Node) -> None:
        self._node = node

    @property
    def id(self) -> str:
        return self._node.id

    @property
    def text(self) -> str:
        return self._node.text

    @property
    def status(self) -> str:
        """`active`, `revised`, `refuted` or `stale`."""
        return self._node.status

    @property
    def fields(self) -> Mapping[str, Any]:
        """A copy of the arguments that it was sent with, by their names in the tool's schema."""
        return deepcopy(self._node.fields)

    @property
    def passages(self) -> tuple[str, ...]:
        """The texts that make claims: the thought, its `reasoning` and each `evidence`."""
        fields = self._node.fields
        if reasoning := fields.get("reasoning"):
            return fields["thought"], reasoning, *fields.get("evidence", ())
        return fields["thought"], *fields.get("evidence", ())


class View:
    """A session, read-only. It is valid only during the call that it was given to."""

    __slots__ = ("_ledger",)

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def thoughts(self) -> list[Thought]:
        """The present chain's thoughts, oldest first, fallen ones included."""
        return [Thought(node) for node in self._ledger.chain_thoughts()]

    def thought(self, name: str | int) -> Thought | None:
        """The thought with this id or thought number, if the window has one."""
        node = self._ledger.nodes.get(self._ledger.resolve(str(name)) or "")
        return Thought(node) if node and node.is_thought else None

    def support(self, name: str | int) -> list[Thought]:
        """That thought and every thought that it depends on, oldest first."""
        found = self.thought(name)
        nodes = self._ledger.support(found._node) if found else []
        return [Thought(node) for node in nodes if node.is_thought]

    def open_items(self) -> dict[str, str]:
        """The text of each open item of the present chain, the goal and the plan, by id."""
        return {item.id: item.text for item in self._ledger.open_items()}


def ledger_of(view: View) -> Ledger:
    """The whole ledger, for built-in tools and checks. They must not change it."""
    return view._ledger


def node_of(thought: Thought) -> Node:
    return thought._node
