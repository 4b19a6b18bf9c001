"""The tables, and the migrations that make them."""

from ultimatethinking.errors import StoreError
from ultimatethinking.store.postgres.connections import BULK_ANSWER_SECONDS, Connection
from ultimatethinking.store.postgres.derived import rebuild_derived

# The statements that bring the schema to each version. Never edit a released one.
# Tables go in the first schema of the role's search path. Each bytea is UTF-8 text.
MIGRATIONS: dict[int, tuple[str, ...]] = {
    1: (
        """CREATE TABLE thinking_sessions (
            session uuid PRIMARY KEY, workspace_digest uuid NOT NULL,
            workspace bytea NOT NULL, id bytea NOT NULL,
            serial bigint NOT NULL, version bigint NOT NULL, written timestamptz NOT NULL,
            title bytea, origin bytea, created_at bytea NOT NULL, updated_at bytea NOT NULL,
            thoughts bigint NOT NULL, last_number bigint, unfinished boolean NOT NULL)""",
        """CREATE INDEX thinking_sessions_by_recency
            ON thinking_sessions (workspace_digest, updated_at, written)""",
        """CREATE TABLE thinking_entries (
            session uuid NOT NULL, version bigint NOT NULL, serial bigint NOT NULL,
            events bytea NOT NULL, PRIMARY KEY (session, version))""",
        """CREATE TABLE thinking_checkpoints (
            session uuid PRIMARY KEY, version bigint NOT NULL, events bytea NOT NULL)""",
        """CREATE TABLE thinking_thoughts (
            session uuid NOT NULL, number bigint NOT NULL, status text NOT NULL,
            flagged boolean NOT NULL, category bytea, tags bytea NOT NULL, text bytea NOT NULL,
            folded bytea NOT NULL, trigrams smallint[] NOT NULL, PRIMARY KEY (session, number))""",
        """CREATE INDEX thinking_thoughts_by_category
            ON thinking_thoughts (substr(category, 1, 32)) WHERE category IS NOT NULL""",
        # One unlucky write merges the pending list, and every search scans it: keep it short.
        """CREATE INDEX thinking_thoughts_by_trigrams
            ON thinking_thoughts USING gin (trigrams) WITH (gin_pending_list_limit = 512)""",
    ),
    2: (
        # See store/recency.py. Version 1 ordered sessions by their time, so they start from that.
        "ALTER TABLE thinking_sessions ADD COLUMN recency bigint NOT NULL DEFAULT 0",
        """UPDATE thinking_sessions SET recency =
            1e6 * extract(epoch FROM convert_from(updated_at, 'UTF8')::timestamptz)
            WHERE updated_at <> ''::bytea""",
        "DROP INDEX thinking_sessions_by_recency",
        """CREATE INDEX thinking_sessions_by_recency
            ON thinking_sessions (workspace_digest, recency, written)""",
        "CREATE INDEX thinking_sessions_highest_recency ON thinking_sessions (recency)",
        """CREATE TABLE thinking_places (
            workspace_digest uuid PRIMARY KEY, checkout bytea NOT NULL, project bytea NOT NULL)""",
        # The recall index: see cards.py. `terms` is null while a card waits to be indexed.
        """CREATE TABLE thinking_cards (
            row bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, session uuid NOT NULL,
            workspace_digest uuid NOT NULL, id text NOT NULL, chain bigint,
            at text COLLATE "C" NOT NULL, role text, pinned boolean NOT NULL,
            imported boolean NOT NULL, state bytea NOT NULL, text bytea NOT NULL, paths bigint[],
            terms bytea, term_hashes bigint[], UNIQUE (session, id))""",
        """CREATE INDEX thinking_cards_by_role
            ON thinking_cards (workspace_digest, role, at) WHERE role IS NOT NULL""",
        """CREATE INDEX thinking_cards_of_goals
            ON thinking_cards (workspace_digest) WHERE chain IS NULL""",
        "CREATE INDEX thinking_cards_pinned ON thinking_cards (workspace_digest) WHERE pinned",
        """CREATE INDEX thinking_cards_waiting
            ON thinking_cards (workspace_digest) WHERE terms IS NULL""",
        """CREATE INDEX thinking_cards_by_path ON thinking_cards USING gin (paths)
            WITH (fastupdate = off) WHERE paths IS NOT NULL""",
        """CREATE INDEX thinking_cards_by_term ON thinking_cards USING gin (term_hashes)
            WITH (gin_pending_list_limit = 64) WHERE term_hashes IS NOT NULL""",
        """CREATE TABLE thinking_term_counts (
            workspace_digest uuid NOT NULL, term bigint NOT NULL, cards bigint NOT NULL,
            PRIMARY KEY (workspace_digest, term))""",
        """CREATE TABLE thinking_dead_end_stamps (
            workspace_digest uuid PRIMARY KEY, stamp double precision NOT NULL)""",
    ),
}

VERSION_QUERY = "SELECT coalesce(max(version), 0) FROM thinking_migrations"
_MIGRATION_LOCK = int.from_bytes(b"thinking")


def migrate(connection: Connection) -> None:
    """Bring the schema up to date, all or nothing. Of replicas that start together, one does."""
    if _version(connection) == max(MIGRATIONS):
        return
    connection.patience = BULK_ANSWER_SECONDS
    connection.execute("BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = 0")
    connection.execute("SELECT pg_advisory_xact_lock(%s)", [_MIGRATION_LOCK])
    connection.execute(
        """CREATE TABLE IF NOT EXISTS thinking_migrations (
            version integer PRIMARY KEY, applied timestamptz NOT NULL DEFAULT now())"""
    )
    missing = range(_version(connection) + 1, max(MIGRATIONS) + 1)
    for version in missing:
        for statement in MIGRATIONS[version]:
            connection.execute(statement)
        connection.execute("INSERT INTO thinking_migrations VALUES (%s)", [version])
    if missing:
        rebuild_derived(connection)
    connection.execute("COMMIT")


def refuse_newer(version: int) -> None:
    if version > max(MIGRATIONS):
        raise StoreError(
            f"The PostgreSQL database has schema version {version}, and this release reads up to "
            f"{max(MIGRATIONS)}. It was left untouched: upgrade ultimatethinking to use it."
        )


def _version(connection: Connection) -> int:
    [(table,)] = connection.execute("SELECT to_regclass('thinking_migrations')::oid")
    version: int = connection.execute(VERSION_QUERY).fetchall()[0][0] if table else 0
    refuse_newer(version)
    return version
