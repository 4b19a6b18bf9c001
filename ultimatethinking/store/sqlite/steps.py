"""Keeps the card of a plain step in its row of `thoughts`, until a batch of them is made at once.

Most thoughts are plain steps. A row in `cards` for each would add two pages to every commit.
"""

import sqlite3

from ultimatethinking.ledger.kinds import Kind
from ultimatethinking.store.base import Commit
from ultimatethinking.store.cards.model import Card, StoredCard

_AFTER_EVERY_CARD = 1 << 62  # where the numbers start that stand in for rows of `cards`


def plain_step(commit: Commit) -> Card | None:
    """The commit's only card, if its thought's row, with a chain and a time, can stand for it."""
    cards, replaces_goal, starts_chain = commit.cards
    if len(cards) != 1 or len(commit.added) != 1 or replaces_goal or starts_chain:
        return None
    (card,), (row,) = cards, commit.added
    return card if card == _card(row.number, card.chain, card.at, row.text) else None


def waiting(db: sqlite3.Connection) -> list[tuple[int, StoredCard]]:
    """The steps that have no row in `cards` yet, oldest first, each after its session's number."""
    rows = db.execute(
        "SELECT session, row, workspace, id, number, chain, at, text "
        "FROM thoughts CROSS JOIN sessions USING (session) "
        "WHERE row > (SELECT steps_through FROM cards_indexed) AND at IS NOT NULL ORDER BY row"
    )
    return [
        (session, StoredCard(_AFTER_EVERY_CARD + row, workspace, name, _card(*step), None))
        for session, row, workspace, name, *step in rows
    ]


def mark_all_made(db: sqlite3.Connection) -> None:
    db.execute(
        "UPDATE cards_indexed SET steps_through = (SELECT ifnull(max(row), 0) FROM thoughts)"
    )


def _card(number: int, chain: int | None, at: str, text: str) -> Card:
    return Card(f"{Kind.THOUGHT}{number}", chain, at, text, "active")
