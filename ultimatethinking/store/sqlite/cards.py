"""Cards in SQLite, with their terms in a full-text index.

Each term is indexed behind its workspace's *scope*, a short digest of the workspace's name. So a
query reads only its own project's part of the index, however much else the store has.
"""

import hashlib
import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing
from functools import cached_property, lru_cache
from operator import itemgetter
from typing import TypeVar

from ultimatethinking.prose.terms import terms
from ultimatethinking.store.cards.model import (
    BATCH,
    BATCH_BYTES,
    WAITING_BYTES,
    Card,
    CardChanges,
    Selection,
    StoredCard,
    count_terms,
    newest_first,
    pack_state,
    unpack_card,
)
from ultimatethinking.store.sqlite import steps
from ultimatethinking.store.sqlite.damage import Damage

T = TypeVar("T")

DEAD_END_STAMP = "SELECT dead_end_stamp FROM cards_indexed"
_MARK = "(SELECT through FROM cards_indexed)"  # later rows wait for their terms to be indexed
_SAVE = """
    INSERT INTO cards (session, scope, id, chain, at, text, role, pinned, imported, state)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (session, id)
    DO UPDATE SET role = excluded.role, pinned = excluded.pinned, state = excluded.state"""
_ROW = "SELECT row FROM cards WHERE session = ? AND id = ?"
_WAITING_BYTES = f"""
    SELECT (SELECT total(length(CAST(text AS BLOB))) FROM cards WHERE row > {_MARK}) + (
        SELECT total(length(CAST(text AS BLOB))) FROM thoughts
        WHERE row > (SELECT steps_through FROM cards_indexed) AND at IS NOT NULL)"""


def update(
    db: sqlite3.Connection, session: int, workspace: str, changes: CardChanges, *, whole: bool
) -> None:
    """`whole` says that these are all of a session's cards, which do not wait for later batches."""
    scope = _scope(workspace)
    if changes.starts_chain:
        index_waiting(db)
    elif changes.cards:
        _make_waiting_steps(db)  # one of them may be among the changes
    if changes.replaces_goal:
        _remove(db, "session = ? AND chain IS NULL", session)
    for card in changes.cards:
        db.execute(_SAVE, _values(session, scope, card))
        if card.anchors:
            (row,) = db.execute(_ROW, (session, card.id)).fetchone()
            paths = [(scope, path, row) for path in card.paths]
            db.executemany("INSERT OR IGNORE INTO card_paths VALUES (?, ?, ?)", paths)
    if changes.adds_dead_end:
        _stamp(db)
    size = sum(len(card.text.encode()) for card in changes.cards)
    many = db.execute(f"SELECT 1 FROM cards WHERE row >= {_MARK} + {BATCH} LIMIT 1").fetchall()
    if many or fills_a_batch(db, size):
        index_waiting(db, BATCH_BYTES + size if whole else BATCH_BYTES)


def fills_a_batch(db: sqlite3.Connection, added_bytes: int) -> bool:
    """Small cards fill one by their number first, so they are spared the query."""
    if added_bytes * BATCH <= BATCH_BYTES:
        return False
    return bool(db.execute(_WAITING_BYTES).fetchall()[0][0] >= BATCH_BYTES)


def index_waiting(db: sqlite3.Connection, most_bytes: int = BATCH_BYTES) -> None:
    """Index one batch, oldest first. The rest go on waiting, so that other writers get a turn."""
    _make_waiting_steps(db)
    query = f"SELECT row, scope, text FROM cards WHERE row > {_MARK} ORDER BY row"
    with closing(db.execute(query)) as waiting:
        rows = list(_first_bytes(waiting, most_bytes, itemgetter(2)))
    if not rows:
        return
    cards = [(row, scope, " ".join(terms(text))) for row, scope, text in rows]
    db.executemany("UPDATE cards SET terms = ?2 WHERE row = ?1", [card[::2] for card in cards])
    db.executemany("INSERT INTO card_terms (rowid, terms) VALUES (?, ?)", _scoped(cards))
    _recount(db, cards, +1)
    db.execute("UPDATE cards_indexed SET through = ?", rows[-1][:1])


def remove(db: sqlite3.Connection, sessions: Sequence[int]) -> None:
    """Call it once their rows of `thoughts` are gone."""
    _make_waiting_steps(db)  # It moves the mark back, as the numbers of those rows are used again.
    left_traces = False
    for session in sessions:
        # An earlier goal of the session may have been indexed, though the present one is not.
        goal = db.execute("SELECT 1 FROM cards WHERE session = ? AND chain IS NULL", (session,))
        left_traces |= bool(goal.fetchall())
        left_traces |= _remove(db, "session = ?", session)
    _stamp(db)
    if left_traces:
        # A delete only adds a marker. Merging is what removes the terms from the file.
        db.execute("INSERT INTO card_terms (card_terms) VALUES ('optimize')")


def empty(db: sqlite3.Connection) -> None:
    db.execute("INSERT INTO card_terms (card_terms) VALUES ('delete-all')")
    for table in ("cards", "card_paths", "term_counts"):
        db.execute(f"DELETE FROM {table}")
    db.execute("UPDATE cards_indexed SET through = 0, steps_through = 0")
    _stamp(db)


class Reader:
    def __init__(self, db: sqlite3.Connection, workspaces: Collection[str] | None) -> None:
        self._db = db
        if workspaces is None:
            workspaces = [name for (name,) in db.execute("SELECT DISTINCT workspace FROM sessions")]
        self._scopes = sorted({_scope(name) for name in workspaces})
        self._in_scope = f"scope IN ({', '.join(map(repr, self._scopes))})"  # they are hex digits

    def select(self, selection: Selection) -> list[StoredCard]:
        conditions, values = _conditions(selection, self._in_scope)
        # In the order of rows SQLite need not sort, and so reads no more than is taken.
        order = "row DESC" if selection.waiting else "at DESC, row DESC"
        rows = self._db.execute(
            "SELECT row, workspace, sessions.id, terms, "
            "cards.id, chain, at, text, role, pinned, imported, state "
            f"FROM cards CROSS JOIN sessions USING (session) WHERE {' AND '.join(conditions)} "
            f"ORDER BY {order} LIMIT ?",
            [*values, -1 if selection.most is None else selection.most],
        )
        try:
            # Whoever asks for waiting cards reads their terms, so a long queue is cut short.
            taken = _first_bytes(rows, WAITING_BYTES, itemgetter(7)) if selection.waiting else rows
            found = [StoredCard(r[0], r[1], r[2], unpack_card(*r[4:]), r[3]) for r in taken]
        except (ValueError, TypeError, AttributeError) as error:
            raise Damage from error
        finally:
            rows.close()
        if selection.wants_notable or selection.rows is not None:
            return found
        found += (s for s in self._waiting_steps if selection.admits(s))
        return newest_first(found)[: selection.most]

    @cached_property
    def _waiting_steps(self) -> list[StoredCard]:
        return [s for _, s in steps.waiting(self._db) if _scope(s.workspace) in self._scopes]

    def counts(self, wanted: Collection[str]) -> dict[str, int]:
        return dict(
            self._db.execute(
                "SELECT term, sum(cards) FROM term_counts "
                f"WHERE term IN (SELECT value FROM json_each(?)) AND +{self._in_scope} "
                "GROUP BY term",
                [json.dumps(list(wanted))],
            )
        )

    def rows_with(self, wanted: Sequence[str], most: int) -> list[int]:
        scopes = self._db.execute(
            f"SELECT scope FROM term_counts WHERE term = ? AND +{self._in_scope}", wanted[:1]
        )
        query = " OR ".join(" ".join(f'"{scope}{term}"' for term in wanted) for (scope,) in scopes)
        if not query:
            return []
        rows = self._db.execute(
            "SELECT rowid FROM card_terms WHERE card_terms MATCH ? ORDER BY rowid DESC LIMIT ?",
            (query, most),
        )
        return [row for (row,) in rows]


def _first_bytes(rows: Iterable[T], most: int, text_of: Callable[[T], str]) -> Iterator[T]:
    """The rows that start within the first `most` bytes of their texts."""
    for row in rows:
        yield row
        most -= len(text_of(row).encode())
        if most <= 0:
            return


def _values(session: int, scope: str, card: Card) -> tuple[object, ...]:
    columns = card.id, card.chain, card.at, card.text, card.role, card.pinned, card.imported
    return session, scope, *columns, pack_state(card)


def _make_waiting_steps(db: sqlite3.Connection) -> None:
    waiting = steps.waiting(db)
    db.executemany(_SAVE, [_values(n, _scope(s.workspace), s.card) for n, s in waiting])
    steps.mark_all_made(db)


def _conditions(selection: Selection, in_scope: str) -> tuple[list[str], list[object]]:
    """A `+` before a column keeps SQLite from using its index, where another is far narrower."""
    conditions: list[str] = []
    values: list[object] = []

    def require(condition: str, *given: object) -> None:
        conditions.append(condition)
        values.extend(given)

    def among(column: str, allowed: Iterable[object]) -> None:
        require(f"{column} IN (SELECT value FROM json_each(?))", json.dumps(list(allowed)))

    if selection.rows is not None:
        among("row", selection.rows)
    if selection.session:
        found = "(SELECT session FROM sessions WHERE workspace = ? AND id = ?)"
        require(f"session = {found}", *selection.session)
    if selection.path is not None:
        anchored = f"SELECT row FROM card_paths WHERE {in_scope} AND path = ?"
        require(f"row IN ({anchored})", selection.path)
    if selection.waiting:
        # The upper bound tells SQLite that this range is the narrowest way in.
        require(f"row BETWEEN {_MARK} + 1 AND (SELECT max(row) FROM cards)")
    require(f"+{in_scope}" if conditions else in_scope)
    if selection.ids is not None:
        among("cards.id", selection.ids)
    if selection.roles is not None:
        require(f"role IN ({', '.join('?' * len(selection.roles))})", *selection.roles)
        require("role IS NOT NULL")
    if selection.chain is not None:
        require("chain = ?", selection.chain)
    if selection.of_goal:
        require("chain IS NULL")
    if selection.pinned:
        require("pinned AND NOT imported")
    return conditions, values


def _remove(db: sqlite3.Connection, condition: str, session: int) -> bool:
    """Whether any of the removed cards had its terms indexed."""
    cards = db.execute(f"SELECT row, scope, terms FROM cards WHERE {condition}", (session,))
    removed = sorted(cards)
    if not removed:
        return False
    indexed = [card for card in removed if card[2] is not None]
    db.executemany(
        "INSERT INTO card_terms (card_terms, rowid, terms) VALUES ('delete', ?, ?)",
        _scoped(indexed),
    )
    _recount(db, indexed, -1)
    for table in ("card_paths", "cards"):
        db.executemany(f"DELETE FROM {table} WHERE row = ?", [card[:1] for card in removed])
    # Row numbers at the end are used again, and those rows will not have been indexed.
    db.execute(
        "UPDATE cards_indexed SET through = min(through, (SELECT ifnull(max(row), 0) FROM cards))"
    )
    return bool(indexed)


def _scoped(cards: Iterable[tuple[int, str, str]]) -> list[tuple[int, str]]:
    """What the full-text index is given for each card: its row, and its terms behind its scope."""
    return [(row, scope + text.replace(" ", f" {scope}")) for row, scope, text in cards]


def _recount(db: sqlite3.Connection, cards: Iterable[tuple[int, str, str]], sign: int) -> None:
    by_scope = defaultdict(list)
    for _, scope, text in cards:
        by_scope[scope].append(text.split())
    for scope, term_lists in by_scope.items():
        counts = count_terms(term_lists)
        db.executemany(
            "INSERT INTO term_counts VALUES (?, ?, ?) "
            "ON CONFLICT (term, scope) DO UPDATE SET cards = cards + excluded.cards",
            [(term, scope, sign * count) for term, count in sorted(counts.items())],
        )
        if sign < 0:
            db.executemany(
                "DELETE FROM term_counts WHERE term = ? AND scope = ? AND cards <= 0",
                [(term, scope) for term in counts],
            )


def _stamp(db: sqlite3.Connection) -> None:
    db.execute("UPDATE cards_indexed SET dead_end_stamp = random()")


@lru_cache(maxsize=256)
def _scope(workspace: str) -> str:
    return hashlib.blake2b(workspace.encode("utf-8", "surrogatepass"), digest_size=8).hexdigest()
