"""The tables, and the migrations that make them."""

import sqlite3

from ultimatethinking.config import FORMAT_VERSION
from ultimatethinking.store.sqlite import backlog

# The statements that bring the schema to each format version. Never edit a released one.
MIGRATIONS: dict[int, tuple[str, ...]] = {
    1: (
        """CREATE TABLE sessions (
            session INTEGER PRIMARY KEY, workspace TEXT NOT NULL, id TEXT NOT NULL,
            serial INTEGER NOT NULL, version INTEGER NOT NULL, written_ns INTEGER NOT NULL,
            title TEXT, origin TEXT, created_at TEXT NOT NULL, updated_at TEXT NOT NULL,
            thoughts INTEGER NOT NULL, last_number INTEGER, unfinished INTEGER NOT NULL,
            UNIQUE (workspace, id))""",
        """CREATE TABLE entries (
            session INTEGER NOT NULL, version INTEGER NOT NULL, events BLOB NOT NULL,
            PRIMARY KEY (session, version))""",
        """CREATE TABLE checkpoints (
            session INTEGER PRIMARY KEY, version INTEGER NOT NULL, events BLOB NOT NULL)""",
        """CREATE TABLE thoughts (
            row INTEGER PRIMARY KEY, session INTEGER NOT NULL, number INTEGER NOT NULL,
            status TEXT NOT NULL, flagged INTEGER NOT NULL, category TEXT, tags TEXT NOT NULL,
            text TEXT NOT NULL, folded TEXT NOT NULL, UNIQUE (session, number))""",
        "CREATE INDEX thoughts_by_category ON thoughts (category) WHERE category IS NOT NULL",
        "CREATE INDEX thoughts_by_tags ON thoughts (tags) WHERE tags != ''",
        """CREATE VIRTUAL TABLE trigrams USING fts5 (
            folded, content='', detail=none, columnsize=0, tokenize='trigram case_sensitive 1')""",
        "CREATE TABLE indexed (through INTEGER NOT NULL)",
        "INSERT INTO indexed VALUES (0)",
    ),
    2: (
        # See store/recency.py. Format 1 ordered sessions by their time, so they start from that.
        "ALTER TABLE sessions ADD COLUMN recency INTEGER NOT NULL DEFAULT 0",
        """UPDATE sessions SET recency =
            1000 * ifnull(round((julianday(updated_at) - julianday('1970-01-01')) * 864e5), 0)""",
        "CREATE INDEX sessions_by_recency ON sessions (recency)",
        """CREATE TABLE places (
            workspace TEXT PRIMARY KEY, checkout TEXT NOT NULL, project TEXT NOT NULL)""",
        # The recall index: see cards.py.
        """CREATE TABLE cards (
            row INTEGER PRIMARY KEY, session INTEGER NOT NULL, scope TEXT NOT NULL,
            id TEXT NOT NULL, chain INTEGER, at TEXT NOT NULL, role TEXT, pinned INTEGER NOT NULL,
            imported INTEGER NOT NULL, state BLOB NOT NULL, text TEXT NOT NULL, terms TEXT,
            UNIQUE (session, id))""",
        "CREATE INDEX cards_by_role ON cards (scope, role, at) WHERE role IS NOT NULL",
        "CREATE INDEX cards_by_chain ON cards (session, chain) WHERE role IS NOT NULL",
        "CREATE INDEX cards_of_goals ON cards (scope) WHERE chain IS NULL",
        "CREATE INDEX cards_pinned ON cards (scope, at) WHERE pinned",
        """CREATE TABLE card_paths (
            scope TEXT NOT NULL, path TEXT NOT NULL, row INTEGER NOT NULL,
            PRIMARY KEY (scope, path, row)) WITHOUT ROWID""",
        "CREATE INDEX card_paths_by_row ON card_paths (row)",
        """CREATE VIRTUAL TABLE card_terms USING fts5 (
            terms, content='', detail=none, columnsize=0, tokenize="ascii tokenchars '.'")""",
        """CREATE TABLE term_counts (
            term TEXT NOT NULL, scope TEXT NOT NULL, cards INTEGER NOT NULL,
            PRIMARY KEY (term, scope)) WITHOUT ROWID""",
        """CREATE TABLE cards_indexed (
            through INTEGER NOT NULL, steps_through INTEGER NOT NULL,
            dead_end_stamp INTEGER NOT NULL)""",
        "INSERT INTO cards_indexed VALUES (0, 0, 0)",
        # These are set only for a plain step: see steps.py.
        "ALTER TABLE thoughts ADD COLUMN chain INTEGER",
        "ALTER TABLE thoughts ADD COLUMN at TEXT",
    ),
}


def migrate(db: sqlite3.Connection, version: int) -> None:
    """Bring the tables of that version up to date. Stored sessions are left in the `backlog`.

    Call it in a write transaction, so that a process killed half-way leaves the old format whole.
    """
    if version == FORMAT_VERSION:
        return
    for target in range(version + 1, FORMAT_VERSION + 1):
        for statement in MIGRATIONS[target]:
            db.execute(statement)
    if version:
        backlog.start(db)
    db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
