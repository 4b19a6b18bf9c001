"""Tells whether two documents with one id are the same session."""

from enum import Enum, auto

from ultimatethinking.ledger.export.document import node_from, restore, to_document
from ultimatethinking.ledger.kinds import kind_of, number_of
from ultimatethinking.ledger.model import Json
from ultimatethinking.ledger.state import Ledger


class Kinship(Enum):
    CONTAINED = auto()  # the same session, as it stands or as it stood earlier
    AHEAD = auto()  # the same session, with something that the other lacks
    DIFFERENT = auto()


def normalized(document: Json) -> Json:
    """A valid document as an export would give it, without what a reply or a mirror adds."""
    ledger = Ledger(keep_evicted=True)
    restore(ledger, document)
    return to_document(ledger, document["sessionId"])


def kinship(document: Json, other: Json) -> Kinship:
    """What the document is to the other."""
    ours, theirs = _written(document), _written(other)
    at_same_time = document["updatedAt"] == other["updatedAt"]
    if (
        document["createdAt"] != other["createdAt"]
        or any(theirs.get(node_id, written) != written for node_id, written in ours.items())
        or (at_same_time and _goal_title(document) != _goal_title(other))
    ):
        return Kinship.DIFFERENT
    counters = other["ledger"].get("counters", {})
    # An id that the other has counted and lacks was cleared, unless it is truncated.
    lacking = any(
        other.get("truncated") or number_of(node_id) > counters.get(kind_of(node_id), 0)
        for node_id in ours.keys() - theirs.keys()
    )
    is_later = document["updatedAt"] > other["updatedAt"]
    return Kinship.AHEAD if lacking or is_later else Kinship.CONTAINED


def _written(document: Json) -> dict[str, tuple[str, Json]]:
    """What never changes about each thought and record."""
    nodes = map(node_from, (*document["thoughts"], *document["records"]))
    return {node.id: (node.created_at, node.fields) for node in nodes}


def _goal_title(document: Json) -> str | None:
    return document["goal"]["title"] if document["goal"] else None
