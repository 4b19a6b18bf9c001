import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.store.commits import KEY, append, entries, found, row
from ultimatethinking.errors import StoreError
from ultimatethinking.store.base import SessionKey
from ultimatethinking.store.search import Query


@pytest.fixture
def migrations(postgres):
    from ultimatethinking.store.postgres.schema import MIGRATIONS

    return MIGRATIONS


def versions(postgres, url):
    return [v for (v,) in postgres.sql("SELECT version FROM thinking_migrations ORDER BY 1", url)]


def test_replicas_that_start_together_migrate_once(postgres, store_at, migrations):
    for _ in range(3):
        url, together = postgres.new_database(), threading.Barrier(8)

        def start(store, together=together):
            together.wait()
            append(store)
            store.close()

        with ThreadPoolExecutor(8) as threads:
            list(threads.map(start, [store_at(url) for _ in range(8)]))
        assert len(entries(store_at(url))) == 8
        assert versions(postgres, url) == sorted(migrations)


def test_a_migration_is_all_or_nothing(postgres, database_url, store_at, migrations, monkeypatch):
    append(store_at(database_url), b"1")
    before, step = sorted(migrations), "ALTER TABLE thinking_sessions ADD note text"
    monkeypatch.setitem(migrations, before[-1] + 1, (step, "SELECT 1 / 0"))
    with pytest.raises(StoreError, match="nothing changed"):
        store_at(database_url).read(KEY)
    assert versions(postgres, database_url) == before
    monkeypatch.setitem(migrations, before[-1] + 1, (step,))
    assert entries(store_at(database_url)) == [b"1"]
    assert versions(postgres, database_url) == sorted(migrations)


def test_an_older_backup_is_migrated_under_a_running_store(postgres, database_url, store_at):
    store = store_at(database_url)
    append(store, b"1")
    names = ("sessions", "entries", "checkpoints", "thoughts", "places")
    names += ("cards", "term_counts", "dead_end_stamps")
    tables = ", ".join(f"thinking_{name}" for name in names)
    postgres.sql(f"DROP TABLE {tables}; DELETE FROM thinking_migrations", database_url)
    append(store, b"2")
    assert entries(store) == [b"2"]


def test_a_newer_schema_is_refused_by_name(postgres, database_url, store_at):
    running = store_at(database_url)
    append(running)
    postgres.sql("INSERT INTO thinking_migrations VALUES (99)", database_url)
    for store in (running, store_at(database_url)):
        for use in (append, entries):
            with pytest.raises(StoreError, match=r"schema version 99.*upgrade"):
                use(store)
    assert postgres.sql("SELECT count(*) FROM thinking_entries", database_url) == [(1,)]


def test_a_schema_is_all_that_the_role_needs(postgres, store_at):
    url = postgres.new_database("TEMPLATE template0 ENCODING 'LATIN1'")
    postgres.sql("REVOKE CREATE ON SCHEMA public FROM PUBLIC", url)
    store = store_at(url)
    with pytest.raises(StoreError, match="Give the role a schema"):
        append(store)
    postgres.sql("CREATE SCHEMA AUTHORIZATION thinker", url)
    may_add_extensions = "SELECT has_database_privilege('thinker', current_database(), 'CREATE')"
    assert postgres.sql(may_add_extensions, url) == [(False,)]
    append(store, added=[row(1, "连接池 is full")])
    assert found(store, keyword="连接池") == [1]


def test_a_commit_is_durable_whatever_the_databases_default(postgres, database_url, store_at):
    name = database_url.rpartition("/")[2]
    postgres.sql(f"ALTER DATABASE {name} SET synchronous_commit = off")
    with store_at(database_url)._database.transaction([KEY]) as db:
        assert db.execute("SHOW synchronous_commit").fetchall() == [("on",)]


def test_search_uses_its_indexes_at_100000_thoughts(postgres, database_url, store_at):
    from ultimatethinking.store.postgres.index import search_statement

    store, chance = store_at(database_url), random.Random(1)
    words = ["pool", "cache", "lock", "queue", "retry", "disk"]
    for session in range(100):
        rows = [row(n, f"{chance.choice(words)} {n}", "analysis") for n in range(1, 1001)]
        append(store, key=SessionKey(KEY.workspace, f"s{session}"), added=rows)
    append(store, added=[row(7, "Zebra 连接池 a->b", "question", ["rare"])])
    postgres.sql("ANALYZE", database_url)
    for filters, index in [
        ({"keyword": "zebra"}, "by_trigrams"),
        ({"keyword": "连接"}, "by_trigrams"),
        ({"keyword": "a->b"}, "by_trigrams"),
        ({"tag": "rare"}, "by_trigrams"),
        ({"category": "question"}, "by_category"),
        ({"category": "question", "keyword": "zebra"}, "by_trigrams"),
        ({"keyword": "z", "session_id": KEY.id}, "pkey"),
    ]:
        assert found(store, **filters) == [7]
        statement, values = search_statement(Query(KEY.workspace, **filters), 0, 50)
        with store._database.transaction() as db:
            plan = "\n".join(line for (line,) in db.execute(f"EXPLAIN {statement}", values))
        assert f"thinking_thoughts_{index}" in plan, plan
        assert "Seq Scan on thinking_thoughts" not in plan, plan
