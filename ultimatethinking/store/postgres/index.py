"""The search index: a row for each thought, with hashes of its trigrams under a GIN index.

The trigrams are made here and not by pg_trgm, which a role may be unable to install, and which
leaves out punctuation and whatever the database's locale does not count as a letter.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any
from uuid import UUID
from zlib import crc32

from ultimatethinking.store.base import SessionKey
from ultimatethinking.store.postgres.connections import Connection
from ultimatethinking.store.postgres.encoding import (
    decode,
    encode,
    session_digest,
    workspace_digest,
)
from ultimatethinking.store.search import Hit, IndexRow, Query, Workspaces, names_of

_MOST_TRIGRAMS = 12
LATEST_FIRST = "recency DESC, written DESC"  # the order of sessions
INSERT_ROW = "INSERT INTO thinking_thoughts VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s)"


def row_values(session: UUID, row: IndexRow) -> tuple[object, ...]:
    category = None if row.category is None else encode(row.category)
    tags, text, folded = encode(row.tags), encode(row.text), encode(row.folded)
    trigrams = _trigrams(tags + folded, range(len(tags) + len(folded) - 2))
    return session, row.number, row.status, row.flagged, category, tags, text, folded, trigrams


def add(db: Connection, session: UUID, rows: Sequence[IndexRow]) -> None:
    with db.cursor() as cursor, cursor.copy("COPY thinking_thoughts FROM STDIN") as copy:
        for row in rows:
            copy.write_row(row_values(session, row))


def set_statuses(db: Connection, session: UUID, statuses: Mapping[int, str]) -> None:
    for status in set(statuses.values()):
        db.execute(
            "UPDATE thinking_thoughts SET status = %s WHERE session = %s AND number = ANY(%s)",
            [status, session, [number for number in statuses if statuses[number] == status]],
        )


def search(db: Connection, query: Query, offset: int, limit: int) -> tuple[int, list[Hit]]:
    statement, values = search_statement(query, offset, limit)
    # Not prepared: the best plan depends on how common the keyword is.
    rows = db.execute(statement, values, prepare=False, binary=True).fetchall()
    hits = [
        Hit(decode(workspace), decode(session_id), number, status, flagged, decode(text))
        for _, workspace, session_id, number, status, flagged, text in rows
        if number is not None
    ]
    return rows[0][0], hits


def search_statement(query: Query, offset: int, limit: int) -> tuple[str, dict[str, Any]]:
    """Each row has the total and one hit. With no hits there is one row, with the total alone."""
    condition, values = _condition(query)
    order = f"{LATEST_FIRST}, session, number"
    statement = f"""
        WITH matches AS (
            SELECT session, number, recency, written
            FROM thinking_thoughts JOIN thinking_sessions USING (session) WHERE {condition}
        ), page AS (
            SELECT * FROM matches ORDER BY {order} LIMIT %(limit)s OFFSET %(offset)s
        ), hits AS (
            SELECT page.*, workspace, id, status, flagged, text FROM page
            JOIN thinking_thoughts USING (session, number) JOIN thinking_sessions USING (session)
        )
        SELECT total, workspace, id, number, status, flagged, text
        FROM (SELECT count(*) AS total FROM matches) AS counted LEFT JOIN hits ON true
        ORDER BY {order}"""
    return statement, values | {"limit": limit, "offset": offset}


def _condition(query: Query) -> tuple[str, dict[str, Any]]:
    values: dict[str, Any] = {}
    filters = []
    if query.category:
        values["category"] = encode(query.category)
        indexed = "substr(category, 1, 32) = substr(%(category)s, 1, 32)"
        filters.append(f"{indexed} AND category = %(category)s")
    for column, wanted in (("tags", query.folded_tag), ("folded", query.folded_keyword)):
        if not wanted:
            continue
        text = values[column] = encode(wanted)
        filters.append(f"position(%({column})s IN {column}) > 0")
        # Some of its trigrams, spread over it, narrow the search. One session is narrower still.
        if len(text) >= 3 and not query.session_id:
            starts = range(0, len(text) - 2, 1 + len(text) // _MOST_TRIGRAMS)
            values[f"{column}_trigrams"] = _trigrams(text, starts)
            filters[-1] += f" AND trigrams @> %({column}_trigrams)s::smallint[]"
    joint = " AND " if query.match_all else " OR "
    sessions, named = within(query.workspace, query.session_id)
    return f"({joint.join(filters) or 'false'}) AND {sessions}", values | named


def within(workspaces: Workspaces, session_id: str | None = None) -> tuple[str, dict[str, Any]]:
    """A condition on the table of sessions, and its values."""
    if workspaces is None:
        return ("true", {}) if session_id is None else ("id = %(id)s", {"id": encode(session_id)})
    names = names_of(workspaces)
    if session_id is None:
        column, digests = "workspace_digest", [workspace_digest(name) for name in names]
    else:
        column, digests = "session", [session_digest(SessionKey(n, session_id)) for n in names]
    if len(digests) == 1:  # only an equality lets the index give the order too
        return f"{column} = %(within)s", {"within": digests[0]}
    return f"{column} = ANY(%(within)s)", {"within": digests}


def _trigrams(text: bytes, starts: Iterable[int]) -> str:
    """An array of 15-bit hashes. The formula is part of the schema."""
    hashes = {crc32(text[start : start + 3]) & 0x7FFF for start in starts}
    return "{" + ",".join(map(str, hashes)) + "}"
