import subprocess
import sys
import traceback
from contextlib import suppress

import pytest

from tests.harness import Agent
from tests.store.commits import KEY, append, commit, entries
from tests.team.cluster import PASSWORD, PGBOUNCER
from tests.team.replica import wait_until
from ultimatethinking.errors import StoreError

DISCONNECT = """SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid()"""


def test_it_fails_while_the_database_is_away_and_works_once_it_is_back(own_postgres, store_at):
    url = own_postgres.new_database()
    store, unaware = store_at(url), store_at(url)
    append(store, b"1")
    append(unaware, b"2")
    own_postgres.stop()
    for _ in range(30):  # more than the pool holds: a failure must not cost it a place
        with pytest.raises(StoreError, match=r"nothing listens.*nothing changed"):
            append(store, b"lost")
    own_postgres.start()
    append(store, b"3")
    append(unaware, b"4")
    assert entries(store) == [b"1", b"2", b"3", b"4"]


def test_it_gives_up_on_a_frozen_database(own_postgres, store_at, monkeypatch):
    store = store_at(own_postgres.new_database() + "?connect_timeout=2")
    monkeypatch.setattr("ultimatethinking.store.postgres.connections.ANSWER_SECONDS", 0.5)
    append(store, b"1")
    with own_postgres.frozen():
        for _ in range(20):
            with pytest.raises(StoreError, match="does not answer"):
                append(store, b"lost")

    def works():
        with suppress(StoreError):
            return entries(store) == [b"1"]

    wait_until(works)


def test_a_connection_lost_before_the_commit_changed_nothing(postgres, database_url, store_at):
    store = store_at(database_url)
    with pytest.raises(StoreError, match="nothing changed"), store.writing(KEY) as writer:
        postgres.sql(DISCONNECT, database_url)
        writer.append(commit())
    assert store.read(KEY) is None


def test_a_commit_without_an_answer_is_not_said_to_have_failed(postgres, database_url, store_at):
    store = store_at(database_url)
    with pytest.raises(StoreError, match="may or may not") as caught, store.writing(KEY) as writer:
        writer.append(commit())
        postgres.sql(DISCONNECT, database_url)
    assert "nothing changed" not in str(caught.value)
    assert repr(KEY.id) in str(caught.value)


def test_a_swallowed_failure_does_not_pass_for_a_commit(database_url, store_at):
    store = store_at(database_url)
    with pytest.raises(StoreError, match="nothing changed"), store.writing(KEY) as writer:
        writer.append(commit())
        with suppress(StoreError):
            store.sessions(None, limit=-1)
    assert store.read(KEY) is None


def test_a_writer_does_not_wait_for_ever(database_url, store_at, monkeypatch):
    monkeypatch.setattr("ultimatethinking.store.postgres.connections.LOCK_WAIT_SECONDS", 0.1)
    stuck, waiting = store_at(database_url), store_at(database_url)
    with stuck.writing(KEY):
        append(waiting, key=KEY._replace(id="another"))
        with pytest.raises(StoreError, match="keeps it locked"):
            append(waiting)
    assert append(waiting).version == 1


def test_a_hold_is_taken_again_after_its_connection_is_lost(postgres, database_url, store_at):
    holder, rival = store_at(database_url), store_at(database_url)
    other = KEY._replace(id="another")
    assert holder.hold(KEY) and holder.hold(other)
    postgres.sql(DISCONNECT, database_url)
    assert holder.hold(KEY)
    assert not rival.hold(KEY, alone=True)
    assert not rival.hold(other, alone=True)


def test_a_stdio_session_is_resumed_only_once_its_process_is_dead(
    postgres, database_url, new_server
):
    env = {"ULTIMATE_THINKING_DATABASE_URL": database_url}
    first, second, third = (new_server(env=env) for _ in range(3))
    started = Agent(first).think("One")["sessionId"]
    beside = Agent(second).think("Two", 2)["sessionId"]
    assert beside != started
    first.kill()
    second.kill()
    wait_until(lambda: not postgres.sql("SELECT pid FROM pg_locks WHERE locktype = 'advisory'"))
    resumed = Agent(third).think("Three", 3)
    assert (resumed["sessionId"], resumed["id"]) == (beside, "t2")


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("postgresql://thinker:hunter2@{address}/postgres", "user name or password"),
        (f"postgresql://thinker:{PASSWORD}@{{address}}/hunter2", "does not exist"),
        ("postgresql://thinker:a@hunter2@{address}/postgres", "%40"),
        ("postgresql://thinker:hunter2/a@{address}/postgres", "%2F"),
        ("postgresql://thinker:12/hunter2@{address}/postgres", "%2F"),
        ("postgresql://thinker:hunter2%zz@{address}/postgres", "%25"),
        ("postgresql://thinker:hunter2\udcff@{address}/postgres", "must have the form"),
        ("postgresql://thinker:hunter2@[::1/postgres", "must have the form"),
        ("postgresql://thinker@{address}/postgres?hunter2", "must have the form"),
        ("postgresql://thinker@{address}/postgres?sslmode=hunter2", "TLS"),
        ("postgresql://thinker@{address}/postgres?connect_timeout=hunter2", "DATABASE_URL"),
        ("postgres:/thinker:hunter2@{address}/postgres", "must have the form"),
        ("mysql://thinker:hunter2@{address}/postgres", "must have the form"),
    ],
)
def test_no_part_of_a_bad_url_is_repeated(postgres, store_at, caplog, template, cause):
    url = template.format(address=f"127.0.0.1:{postgres.port}")
    with caplog.at_level("WARNING"), pytest.raises(StoreError, match=cause) as caught:
        store_at(url).read(KEY)
    said = "".join(traceback.format_exception(caught.value)) + caplog.text
    assert "hunter2" not in said and PASSWORD not in said


@pytest.mark.parametrize("flags", [[], ["--http", "--port", "0"]])
def test_a_missing_driver_is_named(flags, monkeypatch):
    monkeypatch.setenv("ULTIMATE_THINKING_DATABASE_URL", "postgresql://a:hunter2@[/never-used")
    program = "import sys; sys.modules['psycopg'] = None; import ultimatethinking.cli.main as cli"
    done = subprocess.run(
        [sys.executable, "-c", f"{program}; sys.exit(cli.main())", "serve", *flags],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert done.returncode == 2
    assert "ultimatethinking[postgres]" in done.stderr and "hunter2" not in done.stderr


@pytest.mark.skipif(not PGBOUNCER, reason="PgBouncer is not installed")
def test_a_pooler_in_transaction_mode_is_named(postgres, database_url, store_at):
    with postgres.behind_pgbouncer(database_url) as url:
        stores = [store_at(url), store_at(url)]
        try:
            for store in stores * 10:
                append(store, b"1")
        except StoreError as error:
            assert "PgBouncer in transaction mode" in str(error)
        else:
            pytest.skip("this PgBouncer keeps track of prepared statements")


def test_once_a_pooler_has_been_seen_it_explains_strange_failures():
    errors = pytest.importorskip("psycopg.errors")
    from ultimatethinking.store.postgres.failures import Diagnosis

    diagnosis = Diagnosis()

    def said(kind):
        return str(diagnosis.failed(kind(), connected=True))

    assert "DatatypeMismatch" in said(errors.DatatypeMismatch)
    assert "PgBouncer" in said(errors.ProtocolViolation)
    assert "PgBouncer" in said(errors.DatatypeMismatch)
    assert "disk is full" in said(errors.DiskFull)
