"""The viewer's search of every session: the `search` command's, and the goals and plans too."""

from dataclasses import replace
from typing import NamedTuple

from ultimatethinking.ledger.kinds import Kind
from ultimatethinking.ledger.model import Json
from ultimatethinking.prose.text import fold_case
from ultimatethinking.store.base import SessionKey, Store
from ultimatethinking.store.cards.model import Selection
from ultimatethinking.store.search import Query


class _Match(NamedTuple):
    session: SessionKey
    id: str
    status: str
    text: str


def find_matches(
    store: Store, scope: str | None, text: str, besides: SessionKey | None, limit: int
) -> Json:
    """The first matches, latest session first. The page itself searches the session `besides`."""
    query = Query(scope, keyword=text)
    thought_total, thoughts = _in_thoughts(store, query, besides, limit)
    goals = [match for match in _in_goals(store, scope, text) if match.session != besides]
    titles = {summary.key: summary.title for summary in store.sessions(scope)}
    ranks = {session: rank for rank, session in enumerate(titles)}
    # A session that has no rank was deleted a moment ago.
    found = sorted([*goals, *thoughts], key=lambda match: ranks.get(match.session, len(ranks)))
    matches = [
        {
            "workspace": match.session.workspace,
            "sessionId": match.session.id,
            "title": titles.get(match.session),
            "id": match.id,
            "status": match.status,
            "excerpt": query.excerpt(match.text),
        }
        for match in found[:limit]
    ]
    return {"total": thought_total + len(goals), "matches": matches}


def _in_thoughts(
    store: Store, query: Query, besides: SessionKey | None, limit: int
) -> tuple[int, list[_Match]]:
    """How many thoughts match, and at least the first `limit` of them."""
    left_out = 0
    if besides and query.workspace in (None, besides.workspace):
        own = replace(query, workspace=besides.workspace, session_id=besides.id)
        left_out, _ = store.search(own, 0, 0)
    total, hits = store.search(query, 0, limit + left_out)
    matches = [
        _Match(session, f"{Kind.THOUGHT}{hit.number}", hit.status, hit.text)
        for hit in hits
        if (session := SessionKey(hit.workspace, hit.session_id)) != besides
    ]
    return total - left_out, matches


def _in_goals(store: Store, scope: str | None, text: str) -> list[_Match]:
    """A session has only a few of these, so they are all read."""
    wanted = fold_case(text)
    with store.cards(None if scope is None else [scope]) as reader:
        cards = reader.select(Selection(of_goal=True))
    matching = [stored for stored in cards if wanted and wanted in fold_case(stored.card.text)]
    return [
        _Match(SessionKey(workspace, session_id), card.id, card.status, card.text)
        for _, workspace, session_id, card, *_ in sorted(matching, key=lambda stored: stored.row)
    ]
