"""Keeps a reply within its size. Tools list the most important first, so lists lose their ends."""

from collections.abc import Iterator, Mapping
from typing import Any

import orjson

from ultimatethinking.ledger.model import AS_SENT, Json

_ALWAYS_SENT = ("branches", "thoughts")
_NEVER_CUT = ("sessionId", "session_id", "nextCursor", "omitted")
_SHORTEST_TEXT = 60
_SCALARS = frozenset((str, int, float, bool, type(None)))


def size_of(value: object) -> int:
    return len(orjson.dumps(value))


def without_empty_lists(value: Any) -> Any:
    """A copy in which no object has an empty list, but for those that clients count on."""
    if isinstance(value, list | tuple):
        return [entry if type(entry) in _SCALARS else without_empty_lists(entry) for entry in value]
    if isinstance(value, dict | Mapping):
        return {
            key: entry if type(entry) in _SCALARS or key == AS_SENT else without_empty_lists(entry)
            for key, entry in value.items()
            if entry or not isinstance(entry, list | tuple) or key in _ALWAYS_SENT
        }
    return value


def fit(reply: Json, limit: int) -> Json:
    """Cut the largest list or text until the reply fits. `omitted` counts what each list lost."""
    if size_of(reply) <= limit:
        return reply
    reply = dict(orjson.loads(orjson.dumps(reply)))  # cut a copy: the lists may be the ledger's
    while (excess := size_of(reply) - limit) > 0:
        parts = list(_parts(reply, "", fewest=1)) or list(_parts(reply, "", fewest=0))
        if not parts:
            break
        size, parent, key, name = max(parts, key=lambda part: part[0])
        value = parent[key]
        # At most half at a time, so that the loss is shared among the large parts.
        kept = min(len(value) - 1, int(len(value) * max(0.5, 1 - excess / size)))
        if isinstance(value, str):
            parent[key] = value[: kept - 1] + "…"
        else:
            parent[key] = value[:kept]
            omitted = reply.setdefault("omitted", {})
            omitted[name] = omitted.get(name, 0) + len(value) - kept
    return reply


def _parts(parent: Any, path: str, fewest: int) -> Iterator[tuple[int, Any, Any, str]]:
    """Each list and text that can still be cut: its size, its parent, its key and its name."""
    for key, value in parent.items() if isinstance(parent, dict) else enumerate(parent):
        name = path if isinstance(key, int) else f"{path}.{key}".removeprefix(".")
        if key in _NEVER_CUT:
            continue
        shortest = _SHORTEST_TEXT if isinstance(value, str) else fewest
        if isinstance(value, str | list) and len(value) > shortest:
            yield size_of(value), parent, key, name
        elif isinstance(value, list | dict):
            yield from _parts(value, name, fewest)
