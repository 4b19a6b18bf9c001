"""The viewer's search of every session. It is literal, like the `search` command's."""

from dataclasses import replace

from ultimatethinking.ledger.model import Json
from ultimatethinking.store.base import SessionKey, Store
from ultimatethinking.store.search import Query


def find_matches(
    store: Store, scope: str | None, text: str, besides: SessionKey | None, limit: int
) -> Json:
    """The first matches, latest session first. The page itself searches the session `besides`."""
    query = Query(scope, keyword=text)
    left_out = 0
    if besides and scope in (None, besides.workspace):
        own = replace(query, workspace=besides.workspace, session_id=besides.id)
        left_out, _ = store.search(own, 0, 0)
    total, hits = store.search(query, 0, limit + left_out)
    titles = {summary.key: summary.title for summary in store.sessions(scope)}
    matches = [
        {
            "workspace": hit.workspace,
            "sessionId": hit.session_id,
            "title": titles.get(key),
            "id": f"t{hit.number}",
            "status": hit.status,
            "excerpt": query.excerpt(hit.text),
        }
        for hit in hits
        if (key := SessionKey(hit.workspace, hit.session_id)) != besides
    ]
    return {"total": total - left_out, "matches": matches[:limit]}
