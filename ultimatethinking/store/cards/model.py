"""Cards, and what every store answers about them."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple, Protocol

import orjson

from ultimatethinking.ledger.model import Json
from ultimatethinking.prose.terms import terms

GOAL_ID = "goal"
# Every card counts as having this term, so its count is the number of cards.
ANY_TERM = ""
# Cards wait until this many have gathered, or a chain starts, before their terms are indexed.
# Indexing each as it came would slow every thought.
BATCH = 128
# How much text a store reads as terms under one lock. Even with no word twice, it takes well under
# the time for which another writer waits.
BATCH_BYTES = 320_000
# How much of the text that waits a query reads. Long cards can leave nearly one batch waiting, and
# short ones then add nearly another.
WAITING_BYTES = 2 * BATCH_BYTES


class Role(StrEnum):
    """Why a card is worth recalling. Most cards are ordinary steps, and have no role."""

    CONCLUSION = "conclusion"  # a conclusion or a decision that stands
    DEAD_END = "dead end"  # a refuted thought or assumption
    OPEN_QUESTION = "open question"


class Card(NamedTuple):
    id: str  # within its session, such as t3, or GOAL_ID
    chain: int | None  # None for the goal, its items and the plan's
    at: str
    text: str  # its own words, then any further prose, joined by search.SEPARATOR
    status: str
    role: Role | None = None
    pinned: bool = False
    imported: bool = False  # a store keeps the value that the card first came with
    flagged: bool = False
    by: str | None = None  # the id of the thought that refuted or revised it
    anchors: tuple[Json, ...] = ()
    commands: tuple[str, ...] = ()  # the runs that it cites

    @property
    def paths(self) -> set[str]:
        return {anchor["path"] for anchor in self.anchors}


class CardChanges(NamedTuple):
    """What one commit does to its session's cards."""

    cards: Sequence[Card] = ()  # new, or in a new state; the text of a card never changes
    replaces_goal: bool = False  # first remove the cards of the goal and the plan
    starts_chain: bool = False

    @property
    def adds_dead_end(self) -> bool:
        return any(card.role is Role.DEAD_END for card in self.cards)


class StoredCard(NamedTuple):
    row: int  # the store's number for it; a later card has a higher one
    workspace: str
    session_id: str
    card: Card
    indexed_terms: str | None  # None while it waits to be indexed
    long_name: str | None = None  # set by recall, if its reader takes the id for another session

    @property
    def full_id(self) -> str:
        return f"{self.long_name or self.session_id}/{self.card.id}"

    def terms(self) -> list[str]:
        return terms(self.card.text) if self.indexed_terms is None else self.indexed_terms.split()


class Selection(NamedTuple):
    """Cards that meet every condition given."""

    rows: Collection[int] | None = None
    session: tuple[str, str] | None = None  # its workspace and id
    ids: Collection[str] | None = None
    roles: Collection[Role] | None = None
    chain: int | None = None
    of_goal: bool = False  # only the goals, their items and the steps of plans
    pinned: bool = False
    path: str | None = None  # a file that the card is anchored to
    waiting: bool = False  # only those whose terms are not indexed yet
    most: int | None = None

    @property
    def wants_notable(self) -> bool:
        """Whether only a card with a role, a pin or an anchor can meet it."""
        return bool(self.roles or self.pinned or self.path)

    def admits(self, stored: StoredCard) -> bool:
        """By every condition but `rows`, `waiting` and `most`."""
        card = stored.card
        return (
            (self.roles is None or card.role in self.roles)
            and (not self.pinned or (card.pinned and not card.imported))
            and (self.path is None or self.path in card.paths)
            and self.session in (None, (stored.workspace, stored.session_id))
            and (self.ids is None or card.id in self.ids)
            and (not self.of_goal or card.chain is None)
            and self.chain in (None, card.chain)
        )


class CardReader(Protocol):
    """The cards of some workspaces. No answer depends on the text of any other workspace."""

    def select(self, selection: Selection) -> list[StoredCard]:
        """Newest first."""

    def counts(self, wanted: Collection[str]) -> dict[str, int]:
        """How many indexed cards have each term. A term that none has is left out."""

    def rows_with(self, wanted: Sequence[str], most: int) -> list[int]:
        """The indexed cards that have all of these terms, latest first."""


def newest_first(cards: Iterable[StoredCard]) -> list[StoredCard]:
    return sorted(cards, key=lambda stored: (stored.card.at, stored.row), reverse=True)


def pack_state(card: Card) -> bytes:
    """The fields that no query looks at, for one column of a database."""
    return orjson.dumps([card.status, card.flagged, card.by, card.anchors, card.commands])


def unpack_card(
    card_id: str,
    chain: int | None,
    at: str,
    text: str,
    role: str | None,
    pinned: int,
    imported: int,
    state: bytes,
) -> Card:
    status, flagged, by, anchors, commands = orjson.loads(state)
    head = card_id, chain, at, text, status, Role(role) if role else None
    return Card(*head, bool(pinned), bool(imported), flagged, by, tuple(anchors), tuple(commands))


def count_terms(term_lists: Iterable[Iterable[str]]) -> Counter[str]:
    """How many of these cards have each term, ANY_TERM included."""
    counts: Counter[str] = Counter()
    for card_terms in term_lists:
        counts.update({ANY_TERM, *card_terms})
    return counts
