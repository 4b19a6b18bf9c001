"""Ledgers that are kept although they are not in use, since replaying a log again is slow."""

from typing import Generic, TypeVar

from ultimatethinking.store.base import SessionKey
from ultimatethinking.store.log import Follower

F = TypeVar("F", bound=Follower)

_EMPTY_WEIGHT = 5  # A ledger with nothing in it takes about as much memory as this many thoughts.


class Shelf(Generic[F]):
    """It is bounded by the thoughts on it, so it takes a few long sessions or many short ones."""

    def __init__(self, most_thoughts: int) -> None:
        self._room = most_thoughts
        self._followers: dict[SessionKey, tuple[F, int]] = {}  # least recently used first

    def __contains__(self, key: SessionKey) -> bool:
        return key in self._followers

    def take(self, key: SessionKey) -> F | None:
        follower, weight = self._followers.pop(key, (None, 0))
        self._room += weight
        return follower

    def put(self, follower: F) -> None:
        """The oldest make room for it. It stays itself, however large it is."""
        self.take(follower.key)
        weight = _EMPTY_WEIGHT + len(follower.ledger.nodes)
        self._followers[follower.key] = follower, weight
        self._room -= weight
        while self._room < 0 and len(self._followers) > 1:
            self.take(next(iter(self._followers)))
