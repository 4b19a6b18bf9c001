"""A card as it is shown: with the reason that it fell, and whether its code has changed."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ultimatethinking.ledger.model import Json
from ultimatethinking.prose.injection import find_order
from ultimatethinking.prose.text import shorten
from ultimatethinking.recall.excerpts import excerpt
from ultimatethinking.store.cards.model import Card, StoredCard
from ultimatethinking.store.search import SEPARATOR

RELATED_BYTES = 700
_TEXT_LENGTHS = (240, 180, 140, 110, 90)  # tried in turn, before one recollection is left out
_COMMAND_LENGTH = 80


@dataclass(frozen=True, slots=True)
class Recollection:
    stored: StoredCard
    changed: bool = False  # code that it names, or that what felled it names, has changed since
    by: str | None = None  # the whole id of the thought that refuted or revised it
    reason: str | None = None  # that thought's text, unless it is gone or flagged
    why: str | None = None  # why it is offered
    shared: Mapping[str, float] = field(default_factory=dict)  # the terms that it was found by

    @property
    def id(self) -> str:
        """`SESSION/t3`."""
        return self.stored.full_id

    @property
    def card(self) -> Card:
        return self.stored.card

    @property
    def date(self) -> str:
        return self.card.at[:10]

    def text(self, length: int) -> str:
        """One line of it: its start, or the part by which it was found."""
        return excerpt(self.card.text, self.shared, length)

    def as_reply(self, length: int) -> Json:
        reply = {
            "id": self.id,
            "text": self.text(length),
            "status": self.card.status,
            "why": self.why,
            "by": self.by,
            "reason": self.reason and excerpt(self.reason, {}, length),
            "commands": [shorten(c, _COMMAND_LENGTH) for c in self.card.commands[:1]],
            "date": self.date,
            "changed": self.changed,
        }
        return {key: value for key, value in reply.items() if value}


def is_flagged(stored: StoredCard) -> bool:
    """It looks at the text afresh, because an imported file can have lost its flags."""
    card = stored.card
    return card.flagged or bool(
        find_order([stored.session_id, card.by or "", *card.text.split(SEPARATOR)])
    )


def within_bytes(found: Sequence[Recollection], most_bytes: int = RELATED_BYTES) -> list[Json]:
    """As many of them as fit, in order, with their texts as long as then fits."""
    for count in range(len(found), 0, -1):
        for length in _TEXT_LENGTHS if count > 1 else (*_TEXT_LENGTHS, 60, 30):
            replies = [each.as_reply(length) for each in found[:count]]
            if len(json.dumps({"related": replies}, ensure_ascii=False).encode()) <= most_bytes:
                # A sentence that was harmless in its place can read as an order alone.
                return [r for r in replies if not find_order([r["text"], r.get("reason", "")])]
    return []
