"""Search results, as the tool and the command give them."""

from collections.abc import Sequence

from ultimatethinking.analysis.entries import ENTRY_LENGTH, mark
from ultimatethinking.ledger.model import Json
from ultimatethinking.recall.project import Recall
from ultimatethinking.recall.recollection import Recollection, is_flagged
from ultimatethinking.store.search import Hit, Query


def literal_matches(recall: Recall, query: Query, hits: Sequence[Hit]) -> list[Json]:
    cards = recall.cards_of(hits)
    changed = {
        (stored.workspace, stored.session_id, stored.card.id)
        for stored, has_changed in zip(cards, recall.changed(cards), strict=True)
        if has_changed
    }
    return [
        {
            "id": f"t{hit.number}",
            "sessionId": hit.session_id,
            "workspace": hit.workspace,
            "status": hit.status,
            "excerpt": query.excerpt(hit.text),
        }
        | _changed((hit.workspace, hit.session_id, f"t{hit.number}") in changed)
        | mark(hit.flagged)
        for hit in hits
    ]


def ranked_matches(recall: Recall, found: Sequence[Recollection]) -> list[Json]:
    changed = recall.changed([each.stored for each in found])
    return [
        {
            "id": each.card.id,
            "sessionId": each.stored.session_id,
            "workspace": each.stored.workspace,
            "status": each.card.status,
            "excerpt": each.text(ENTRY_LENGTH),
        }
        | ({"by": each.card.by} if each.card.by else {})
        | _changed(has_changed)
        | mark(is_flagged(each.stored))
        for each, has_changed in zip(found, changed, strict=True)
    ]


def _changed(has_changed: bool) -> Json:
    return {"changed": True} if has_changed else {}
