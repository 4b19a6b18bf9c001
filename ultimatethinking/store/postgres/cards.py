"""Cards in PostgreSQL, with hashes of their terms under a GIN index.

A term is hashed together with its workspace, so a query reads only its own project's part of the
index. The database's own text search is not used: it cannot split identifiers or CJK.
"""

import hashlib
from collections.abc import Collection, Iterable, Sequence
from typing import Any
from uuid import UUID

from ultimatethinking.prose.terms import terms
from ultimatethinking.store.base import SessionKey
from ultimatethinking.store.cards.model import (
    BATCH,
    BATCH_BYTES,
    WAITING_BYTES,
    CardChanges,
    Selection,
    StoredCard,
    count_terms,
    pack_state,
    unpack_card,
)
from ultimatethinking.store.postgres.connections import BULK_ANSWER_SECONDS, Connection
from ultimatethinking.store.postgres.encoding import (
    decode,
    encode,
    session_digest,
    workspace_digest,
)

SAVE = """
    INSERT INTO thinking_cards
    (session, workspace_digest, id, chain, at, text, role, pinned, imported, state, paths)
    VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s::bigint[]) ON CONFLICT (session, id)
    DO UPDATE SET (role, pinned, state, paths) =
    (excluded.role, excluded.pinned, excluded.state, excluded.paths)"""
_RECOUNT = """
    INSERT INTO thinking_term_counts SELECT %s, * FROM unnest(%s::bigint[], %s::bigint[])
    ON CONFLICT (workspace_digest, term)
    DO UPDATE SET cards = thinking_term_counts.cards + excluded.cards"""
# The waiting cards of some workspaces that start within so many bytes, from one end of the queue.
_FIRST_BYTES = """row = ANY(ARRAY(
    SELECT row FROM (
        SELECT row,
            sum(octet_length(text)) OVER (ORDER BY row {order}) - octet_length(text) AS ahead
        FROM thinking_cards WHERE workspace_digest = ANY(%s) AND terms IS NULL
    ) AS queue WHERE ahead < {most}))"""
# Whoever changes a workspace's term counts takes this lock, so that two never deadlock on them.
_COUNTS_LOCK = int.from_bytes(b"card")


def card_values(key: SessionKey, changes: CardChanges) -> list[tuple[object, ...]]:
    """The values of SAVE for each card."""
    session, workspace = session_digest(key), workspace_digest(key.workspace)
    return [
        (
            *(session, workspace, card.id, card.chain, card.at, encode(card.text)),
            *(card.role and card.role.value, card.pinned, card.imported, pack_state(card)),
            _array(_hash(workspace, path) for path in card.paths) if card.anchors else None,
        )
        for card in changes.cards
    ]


def update(
    db: Connection, key: SessionKey, changes: CardChanges, version: int, *, whole: bool, saved: bool
) -> None:
    """`version` is the session's: one whose chain is long is indexed at every so many writes.

    `whole` says that these are all of a session's cards, which do not wait for later batches.
    `saved` says that the caller has run SAVE for them.
    """
    workspace = workspace_digest(key.workspace)
    if changes.replaces_goal:
        _remove(db, "session = ANY(%s) AND chain IS NULL", [session_digest(key)])
    if changes.cards and not saved:
        with db.cursor() as cursor:
            cursor.executemany(SAVE, card_values(key, changes))
    if changes.adds_dead_end:
        _stamp(db, workspace)
    size = sum(len(encode(card.text)) for card in changes.cards)
    is_due = changes.starts_chain or len(changes.cards) >= BATCH or version % BATCH == 0
    if is_due or _fills_a_batch(db, workspace, size):
        _index_waiting(db, workspace, BATCH_BYTES + size if whole else BATCH_BYTES)


def remove(db: Connection, sessions: list[UUID]) -> None:
    for workspace in _remove(db, "session = ANY(%s)", sessions):
        _stamp(db, workspace)


def dead_end_stamp(db: Connection, workspaces: Collection[str]) -> object:
    return db.execute(
        "SELECT stamp FROM thinking_dead_end_stamps WHERE workspace_digest = ANY(%s) ORDER BY 1",
        [[workspace_digest(name) for name in workspaces]],
    ).fetchall()


class Reader:
    def __init__(self, db: Connection, workspaces: Collection[str] | None) -> None:
        self._db = db
        if workspaces is None:
            rows = db.execute("SELECT DISTINCT workspace_digest FROM thinking_sessions")
            self._workspaces: list[UUID] = [digest for (digest,) in rows.fetchall()]
        else:
            self._workspaces = sorted({workspace_digest(name) for name in workspaces})

    def select(self, selection: Selection) -> list[StoredCard]:
        wanted = self._conditions(selection)
        rows = self._db.execute(
            "SELECT row, workspace, s.id, terms, "
            "c.id, chain, at, text, role, pinned, imported, state "
            "FROM thinking_cards AS c JOIN thinking_sessions AS s USING (session) "
            f"WHERE {' AND '.join(wanted)} ORDER BY at DESC, row DESC LIMIT %s",
            [*(value for value in wanted.values() if value is not None), selection.most],
            prepare=False,
            binary=True,
        ).fetchall()
        return [_stored_card(row) for row in rows]

    def counts(self, wanted: Collection[str]) -> dict[str, int]:
        by_hash = {_hash(None, term): term for term in wanted}
        rows = self._db.execute(
            "SELECT term, sum(cards)::bigint FROM thinking_term_counts "
            "WHERE workspace_digest = ANY(%s) AND term = ANY(%s::bigint[]) GROUP BY term",
            [self._workspaces, _array(by_hash)],
            binary=True,
        )
        return {by_hash[term]: count for term, count in rows.fetchall()}

    def rows_with(self, wanted: Sequence[str], most: int) -> list[int]:
        arrays = [_array(_hash(w, term) for term in wanted) for w in self._workspaces]
        has_all = " OR ".join(["term_hashes @> %s::bigint[]"] * len(arrays)) or "false"
        rows = self._db.execute(
            # Without the + 0, the planner may walk the whole table backwards for a rare term.
            f"SELECT row FROM thinking_cards WHERE ({has_all}) AND workspace_digest = ANY(%s) "
            "ORDER BY row + 0 DESC LIMIT %s",
            [*arrays, self._workspaces, most],
            binary=True,
        )
        return [row for (row,) in rows.fetchall()]

    def _conditions(self, selection: Selection) -> dict[str, object]:
        """Each condition with its value, or with None if it takes none."""
        wanted: dict[str, object] = {"c.workspace_digest = ANY(%s)": self._workspaces}
        if len(self._workspaces) == 1:  # only so can the index give the newest first
            wanted = {"c.workspace_digest = %s": self._workspaces[0]}
        if selection.rows is not None:
            wanted["row = ANY(%s::bigint[])"] = _array(selection.rows)
        if selection.session:
            wanted["session = %s"] = session_digest(SessionKey(*selection.session))
        if selection.ids is not None:
            wanted["c.id = ANY(%s)"] = list(selection.ids)
        if selection.roles is not None:
            wanted["role = ANY(%s)"] = [role.value for role in selection.roles]
        if selection.chain is not None:
            wanted["chain = %s"] = selection.chain
        if selection.of_goal:
            wanted["chain IS NULL"] = None
        if selection.pinned:
            wanted["pinned AND NOT imported"] = None
        if (path := selection.path) is not None:
            wanted["paths && %s::bigint[]"] = _array(_hash(w, path) for w in self._workspaces)
        if selection.waiting:
            # Whoever asks for waiting cards reads their terms, so a long queue is cut short.
            wanted[_FIRST_BYTES.format(order="DESC", most=WAITING_BYTES)] = self._workspaces
        return wanted


def _stored_card(row: Sequence[Any]) -> StoredCard:
    number, workspace, session_id, card_terms, card_id, chain, at, text, *rest = row
    card = unpack_card(card_id, chain, at, decode(text), *rest)
    indexed = None if card_terms is None else decode(card_terms)
    return StoredCard(number, decode(workspace), decode(session_id), card, indexed)


def _fills_a_batch(db: Connection, workspace: UUID, added_bytes: int) -> bool:
    """Small cards fill one by their number first, so they are spared the query."""
    if added_bytes * BATCH <= BATCH_BYTES:
        return False
    waiting = db.execute(
        "SELECT sum(octet_length(text)) >= %s FROM thinking_cards "
        "WHERE workspace_digest = %s AND terms IS NULL",
        [BATCH_BYTES, workspace],
    )
    return bool(waiting.fetchall()[0][0])


def _index_waiting(db: Connection, workspace: UUID, most_bytes: int) -> None:
    """Index one batch, oldest first. It waits for no other writer, and leaves the rest waiting."""
    lock = db.execute("SELECT pg_try_advisory_xact_lock(%s, %s)", _counts_lock(workspace))
    if not lock.fetchall()[0][0]:
        return
    rows = db.execute(
        "SELECT row, text FROM thinking_cards "
        f"WHERE {_FIRST_BYTES.format(order='ASC', most=most_bytes)} FOR UPDATE SKIP LOCKED",
        [[workspace]],
        binary=True,
    ).fetchall()
    if len(rows) > BATCH or most_bytes > BATCH_BYTES:
        db.patience = BULK_ANSWER_SECONDS
    cards = {row: terms(decode(text)) for row, text in rows}
    hashes = {term: _hash(workspace, term) for term in set().union(*cards.values())}
    db.execute(
        "UPDATE thinking_cards SET terms = new.terms, term_hashes = new.hashes::bigint[] "
        "FROM unnest(%s::bigint[], %s::bytea[], %s::text[]) AS new (number, terms, hashes) "
        "WHERE row = new.number",
        [
            _array(cards),
            [encode(" ".join(card_terms)) for card_terms in cards.values()],
            [_array({hashes[term] for term in card_terms}) for card_terms in cards.values()],
        ],
        prepare=False,
    )
    _recount(db, workspace, cards.values(), +1)


def _remove(db: Connection, condition: str, sessions: list[UUID]) -> list[UUID]:
    """Returns the workspaces that lost cards."""
    rows = db.execute(
        f"SELECT DISTINCT workspace_digest FROM thinking_cards WHERE {condition} ORDER BY 1",
        [sessions],
    )
    workspaces = [workspace for (workspace,) in rows.fetchall()]
    for workspace in workspaces:
        db.execute("SELECT pg_advisory_xact_lock(%s, %s)", _counts_lock(workspace))
        removed = db.execute(
            f"DELETE FROM thinking_cards WHERE {condition} AND workspace_digest = %s "
            "RETURNING terms",
            [sessions, workspace],
            binary=True,
        ).fetchall()
        _recount(db, workspace, [decode(t).split() for (t,) in removed if t is not None], -1)
    return workspaces


def _recount(db: Connection, workspace: UUID, term_lists: Iterable[list[str]], sign: int) -> None:
    counts = count_terms(term_lists)
    if not counts:
        return
    hashes = _array(_hash(None, term) for term in counts)
    db.execute(_RECOUNT, [workspace, hashes, _array(sign * count for count in counts.values())])
    if sign < 0:
        db.execute(
            "DELETE FROM thinking_term_counts "
            "WHERE workspace_digest = %s AND term = ANY(%s::bigint[]) AND cards <= 0",
            [workspace, hashes],
        )


def _stamp(db: Connection, workspace: UUID) -> None:
    db.execute(
        "INSERT INTO thinking_dead_end_stamps VALUES (%s, random()) "
        "ON CONFLICT (workspace_digest) DO UPDATE SET stamp = excluded.stamp",
        [workspace],
    )


def _counts_lock(workspace: UUID) -> list[int]:
    return [_COUNTS_LOCK, int.from_bytes(workspace.bytes[:4], signed=True)]


def _hash(workspace: UUID | None, text: str) -> int:
    """The formula is part of the schema."""
    salted = (workspace.bytes if workspace else b"") + encode(text)
    return int.from_bytes(hashlib.blake2b(salted, digest_size=8).digest(), signed=True)


def _array(numbers: Iterable[int]) -> str:
    return "{" + ",".join(map(str, numbers)) + "}"
