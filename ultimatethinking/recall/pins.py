"""Pins, in the form in which summaries and briefs show them."""

from ultimatethinking.ledger.model import Json
from ultimatethinking.recall.project import Recall

# So that a pin never passes for the user's own instruction.
PIN_LABEL = "an agent's note"
_PIN_LENGTH = 300
_ALL_PINS_LENGTH = 1200
_SHORTEST_PIN = 60


def pinned(recall: Recall) -> list[Json]:
    """The project's pins, newest first. None where the project is unknown: they may be any's."""
    pins = recall.pins() if recall.project_is_known else []
    length = max(_SHORTEST_PIN, min(_PIN_LENGTH, _ALL_PINS_LENGTH // max(len(pins), 1)))
    return [
        {"id": pin.id, "text": pin.text(length), "source": PIN_LABEL}
        | ({"status": pin.card.status} if pin.card.status != "active" else {})
        | ({"changed": True} if pin.changed else {})
        for pin in pins
    ]
