"""The search index: a row for each thought, and trigrams of the rows up to a mark.

Trigrams are added a batch at a time, since one at a time would cost more than the rest of a
call. A search scans the few rows past the mark, and those too long to index under the write lock.
"""

import sqlite3
from collections.abc import Mapping, Sequence

from ultimatethinking.store.cards.model import Card
from ultimatethinking.store.search import Hit, IndexRow, Query, Workspaces, names_of

LATEST_FIRST = "recency DESC, written_ns DESC"  # the order of sessions
_BATCH = 256
_BATCH_LENGTH = 500_000  # characters, on average: long rows come in smaller batches
_LONGEST_INDEXED = 100_000
# The one trigram of a longer row. No folded text has it, since it is in capitals.
_TOO_LONG = "BIG"
_MOST_TRIGRAMS = 12
_MARK = "(SELECT through FROM indexed)"


def update(
    db: sqlite3.Connection,
    session: int,
    added: Sequence[IndexRow],
    statuses: Mapping[int, str],
    step: Card | None = None,
) -> int:
    """Returns the number of the last row added. `step` is its card, if it is a plain step."""
    batch_is_full, last_row = False, 0
    kept = (step.chain, step.at) if step else (None, None)
    for row in added:
        inserted = db.execute(
            "INSERT INTO thoughts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (session, *row, *kept),
        )
        last_row = inserted.lastrowid or 0
        batch_is_full |= last_row % _BATCH == 0
        batch_is_full |= last_row % (1 + _BATCH_LENGTH // (1 + len(row.folded))) == 0
    if statuses:
        db.executemany(
            "UPDATE thoughts SET status = ? WHERE session = ? AND number = ?",
            [(status, session, number) for number, status in statuses.items()],
        )
    if batch_is_full:
        db.execute(
            "INSERT INTO trigrams (rowid, folded) "
            f"SELECT row, iif(length(folded) > ?, ?, folded) FROM thoughts WHERE row > {_MARK}",
            (_LONGEST_INDEXED, _TOO_LONG),
        )
        db.execute("UPDATE indexed SET through = (SELECT max(row) FROM thoughts)")
    return last_row


def empty(db: sqlite3.Connection) -> None:
    db.execute("INSERT INTO trigrams (trigrams) VALUES ('delete-all')")
    db.execute("DELETE FROM thoughts")
    db.execute("UPDATE indexed SET through = 0")


def remove(db: sqlite3.Connection, sessions: Sequence[int]) -> None:
    # A delete must repeat what was indexed. The index is asked, as format 1 indexed any length.
    (too_long,) = db.execute(
        "SELECT json_group_array(rowid) FROM trigrams WHERE trigrams MATCH ?", (_TOO_LONG,)
    ).fetchone()
    had_trigrams = 0
    for session in sessions:
        had_trigrams += db.execute(
            "INSERT INTO trigrams (trigrams, rowid, folded) "
            "SELECT 'delete', row, iif(row IN (SELECT value FROM json_each(?)), ?, folded) "
            f"FROM thoughts WHERE session = ? AND row <= {_MARK} ORDER BY row",
            (too_long, _TOO_LONG, session),
        ).rowcount
        db.execute("DELETE FROM thoughts WHERE session = ?", (session,))
    if had_trigrams:
        # A delete only adds a marker. Merging is what removes the trigrams from the file.
        db.execute("INSERT INTO trigrams (trigrams) VALUES ('optimize')")
    # Row numbers at the end are used again, and those rows will not have been indexed.
    db.execute(
        "UPDATE indexed SET through = min(through, (SELECT ifnull(max(row), 0) FROM thoughts))"
    )


def search(db: sqlite3.Connection, query: Query, offset: int, limit: int) -> tuple[int, list[Hit]]:
    source, values = matching(query)
    total = db.execute(f"SELECT count(*) {source}", values).fetchone()[0]
    page = db.execute(
        f"SELECT workspace, id, row {source} "
        f"ORDER BY {LATEST_FIRST}, number LIMIT :limit OFFSET :offset",
        {**values, "limit": limit, "offset": offset},
    ).fetchall()
    hits = []
    for workspace, session_id, row in page:
        number, status, flagged, text = db.execute(
            "SELECT number, status, flagged, text FROM thoughts WHERE row = ?", (row,)
        ).fetchone()
        hits.append(Hit(workspace, session_id, number, status, bool(flagged), text))
    return total, hits


def matching(query: Query) -> tuple[str, dict[str, str | None]]:
    """The FROM and WHERE of a search, and their values."""
    keyword = query.folded_keyword
    sessions, values = within(query.workspace, query.session_id)
    values |= {
        "category": query.category,
        "tag": query.folded_tag,
        "keyword": keyword,
    }
    conditions = []
    if query.category:
        conditions.append("category = :category")
    if query.tag:
        conditions.append("tags != '' AND instr(tags, :tag)")
    if keyword and len(keyword) >= 3:
        values["trigrams"] = f"({_trigram_query(keyword)}) OR {_TOO_LONG}"
        conditions.append(
            "row IN (SELECT rowid FROM trigrams WHERE trigrams MATCH :trigrams "
            f"UNION ALL SELECT row FROM thoughts WHERE row > {_MARK}) AND instr(folded, :keyword)"
        )
    elif keyword:
        conditions.append("instr(folded, :keyword)")  # too short to have a trigram
    if query.session_id:  # one session's own rows are the narrower index
        scope = f"(SELECT session FROM sessions WHERE {sessions})"
        conditions = [f"session IN {scope} AND {condition}" for condition in conditions]
    rows = (" INTERSECT " if query.match_all else " UNION ").join(
        f"SELECT row FROM thoughts WHERE {condition}" for condition in conditions or ["0"]
    )
    return (
        f"FROM thoughts CROSS JOIN sessions USING (session) WHERE row IN ({rows}) AND {sessions}"
    ), values


def within(
    workspaces: Workspaces, session_id: str | None = None
) -> tuple[str, dict[str, str | None]]:
    """A condition on the table of sessions, and its values."""
    values: dict[str, str | None] = {}
    condition = "1"
    if workspaces is not None:
        values = {f"workspace{n}": name for n, name in enumerate(names_of(workspaces))}
        condition = f"workspace IN ({', '.join(f':{name}' for name in values)})"
    if session_id is None:
        return condition, values
    return f"{condition} AND id = :session", values | {"session": session_id}


def _trigram_query(keyword: str) -> str:
    """Some of the keyword's trigrams, spread over it. They narrow the search; `instr` decides."""
    starts = range(0, len(keyword) - 2, 1 + len(keyword) // _MOST_TRIGRAMS)
    return " AND ".join('"' + keyword[i : i + 3].replace('"', '""') + '"' for i in starts)
