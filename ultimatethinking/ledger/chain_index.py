"""Lets a check look back over a chain at a cost that does not grow with the chain."""

from collections import deque
from collections.abc import Callable, Hashable, Mapping
from itertools import islice
from typing import Generic, TypeVar

from ultimatethinking.ledger.model import Chain, Node

T = TypeVar("T")


class ChainIndex(Generic[T]):
    """Values by key, each owned by a thought, and gone when that thought leaves the window.

    Its content follows from the window alone, so a process that has just loaded a session gets
    the same answers as one that saw every thought arrive.
    """

    def __init__(self) -> None:
        self._values: dict[Hashable, dict[str, T]] = {}  # by owner, oldest first
        self._keys: dict[str, list[Hashable]] = {}  # by owner
        self._seen: deque[Node] = deque()

    def __bool__(self) -> bool:
        return bool(self._values)

    def __contains__(self, key: Hashable) -> bool:
        return key in self._values

    def newest(self, key: Hashable, most: int) -> list[T]:
        values = self._values.get(key)
        return list(islice(reversed(values.values()), most)) if values else []

    def add(self, owner: Node, values: Mapping[Hashable, T]) -> None:
        for key, value in values.items():
            self._values.setdefault(key, {})[owner.id] = value
        self._keys.setdefault(owner.id, []).extend(values)

    def add_newest(self, node: Node, values: Mapping[Hashable, T]) -> None:
        """File the chain's newest thought now, to save working out its values a second time."""
        self._seen.append(node)
        self.add(node, values)

    def catch_up(self, chain: Chain, file: "Filer[T]") -> None:
        seen = self._seen
        while seen and seen[0].id not in chain.thoughts:
            self._drop(seen.popleft().id)
        known = seen[-1].order if seen else -1
        unseen = []
        for node in reversed(chain.thoughts.values()):
            if node.order <= known:
                break
            unseen.append(node)
        # All but the newest, which is being checked and so has no findings yet.
        for node in unseen[:0:-1]:
            seen.append(node)
            file(self, chain, node)

    def _drop(self, owner: str) -> None:
        for key in set(self._keys.pop(owner, ())):
            values = self._values[key]
            del values[owner]
            if not values:
                del self._values[key]


Filer = Callable[[ChainIndex[T], Chain, Node], None]


def index_of(chain: Chain, code: str, file: Filer[T]) -> ChainIndex[T]:
    """That check's index, once `file` has had each thought before the chain's newest."""
    index: ChainIndex[T] | None = chain.derived.pop(code, None)
    if index is None:
        index = ChainIndex()
    index.catch_up(chain, file)
    chain.derived[code] = index  # only now, so that a failure leaves no half-filled index
    return index
