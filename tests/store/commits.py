"""Small commits, for testing a store without a ledger."""

from ultimatethinking.prose.text import fold_case
from ultimatethinking.store.base import Commit, SessionKey, SessionSummary
from ultimatethinking.store.search import SEPARATOR, IndexRow, Query

KEY = SessionKey("/project", "one")
NOON = "2026-01-01T12:00:00.000Z"


def summary(key=KEY, at=NOON, title="Title"):
    return SessionSummary(key, title, "core", NOON, at, 3, 2, True)


def row(number, text, category=None, tags=(), flagged=False):
    listed = "".join(f"{SEPARATOR}{fold_case(tag)}{SEPARATOR}" for tag in tags)
    return IndexRow(number, "active", flagged, category, listed, text, fold_case(text))


def commit(entry=b"[]", key=KEY, at=NOON, **parts):
    return Commit(entry, summary(key, at), **parts)


def append(store, entry=b"[]", key=KEY, at=NOON, **parts):
    with store.writing(key) as writer:
        return writer.append(commit(entry, key, at, **parts))


def entries(store, key=KEY, since=None):
    return list(store.read(key, since).entries)


def found(store, workspace=KEY.workspace, **filters):
    total, hits = store.search(Query(workspace, **filters), 0, 1000)
    assert total == len(hits)
    return [hit.number for hit in hits]
