"""A damaged database: what is derived is rebuilt, and every readable entry is kept."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.cli.support import run
from tests.harness import Agent
from ultimatethinking import Refusal, SessionManager, errors
from ultimatethinking.store.sqlite.pages import rows_on_pages

PAGE = 4096
THOUGHTS, WINDOW = 300, 20


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    """A store with a session far longer than its window, and that session's export."""
    directory = tmp_path_factory.mktemp("sound")
    with SessionManager(directory, workspace="team", max_history_size=WINDOW) as manager:
        agent = Agent(manager)
        agent.call("create_thinking_session", sessionId="s", goalTitle="Goal", criteria=["Done"])
        for n in range(1, THOUGHTS + 1):
            links = {"references": [n - 1]} if n > 1 else {}
            links |= {"refutes": [n - 7]} if n % 40 == 0 else {}
            agent.think(f"Step {n} of the zebra.", assumptions=[f"Given {n // 3}"], **links)
        agent.think("Another zebra.", 1, sessionId="other", tags=["pinned"])
    return directory, run("export", "s", "--dir", directory).json


@pytest.fixture
def store(sound, tmp_path):
    return shutil.copytree(sound[0], tmp_path / "store")


def pages(store, table, kind="leaf"):
    with closing(sqlite3.connect(store / "ledger.db")) as db:
        try:
            query = "SELECT pageno FROM dbstat WHERE name = ? AND pagetype = ? ORDER BY path"
            return [number for (number,) in db.execute(query, (table, kind))]
        except sqlite3.OperationalError:
            pytest.skip("this SQLite cannot say which pages a table has")


def spoil(store, page):
    with (store / "ledger.db").open("r+b") as file:
        file.seek((page - 1) * PAGE)
        file.write(b"\xff" * PAGE)


def garble(store, table, old, new):
    """Change bytes on a table's pages in a way that SQLite does not notice."""
    data = bytearray((store / "ledger.db").read_bytes())
    for page in pages(store, table):
        span = slice((page - 1) * PAGE, page * PAGE)
        data[span] = data[span].replace(old, new)
    (store / "ledger.db").write_bytes(data)


def exported(store):
    first = run("export", "s", "--dir", store)
    assert first.status == 0 or "set aside" in first.err
    return run("export", "s", "--dir", store).json


@pytest.mark.parametrize(
    "table",
    [
        *("trigrams_data", "trigrams_config", "thoughts"),
        *("sqlite_autoindex_entries_1", "sqlite_autoindex_sessions_1"),
    ],
)
def test_a_damaged_index_is_rebuilt_and_the_command_carries_on(sound, store, table):
    for page in pages(store, table):
        spoil(store, page)
    assert len(run("search", "zebra", "--dir", store, "--json").json) == 301
    assert run("export", "s", "--dir", store).json == sound[1]
    assert not list(store.glob("*.damaged*"))
    with closing(sqlite3.connect(store / "ledger.db")) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


@pytest.mark.parametrize(
    ("table", "old", "new"),
    [
        ("thoughts", b"Step 300", b"\xfftep 300"),
        ("cards", b'["active"', b'{"active"'),
        ("sqlite_autoindex_sessions_1", b"teams", b"teamz"),
    ],
)
def test_so_is_one_whose_damage_sqlite_overlooks(sound, store, table, old, new):
    garble(store, table, old, new)
    assert len(run("search", "zebra", "--dir", store, "--json").json) == 301
    assert run("search", "--words", "zebra", "--dir", store, "--json").json
    assert run("export", "s", "--dir", store).json == sound[1]
    assert not list(store.glob("*.damaged*"))


def test_a_tool_call_carries_on_too(new_agent, store):
    spoil(store, pages(store, "thoughts")[-1])
    agent = new_agent(store, workspace="team")
    assert agent.think("More.", THOUGHTS + 1, sessionId="s")["id"] == f"t{THOUGHTS + 1}"


@pytest.mark.parametrize("with_mirror", [True, False])
@pytest.mark.parametrize("place", [0, 5, -2])
def test_a_damaged_log_loses_only_its_unreadable_entries(
    new_agent, sound, store, place, with_mirror
):
    page = pages(store, "entries")[place]
    on_page = (store / "ledger.db").read_bytes()[(page - 1) * PAGE : page * PAGE]
    spoil(store, page)
    for mirror in [] if with_mirror else store.glob("*.json"):
        mirror.unlink()
    whole = [entry["thought"] for entry in sound[1]["thoughts"]]
    mirrored = whole[-WINDOW:] if with_mirror else []
    salvaged = exported(store)
    assert [entry["thought"] for entry in salvaged["thoughts"]] == [
        text for text in whole if text.encode() not in on_page or text in mirrored
    ]
    if with_mirror:
        assert salvaged["thoughts"][-WINDOW:] == sound[1]["thoughts"][-WINDOW:]
    agent = new_agent(store, workspace="team")
    assert agent.think("More.", THOUGHTS + 1, sessionId="s")["id"] == f"t{THOUGHTS + 1}"


def test_a_garbled_entry_is_the_only_one_lost(new_agent, sound, store):
    garble(store, "entries", b'"Step 100 ', b"\0Step 100 ")
    agent = new_agent(store, workspace="team")
    with pytest.raises(Refusal, match="damaged and is set aside"):
        agent.call("summarize_session", sessionId="s")
    assert agent.think("More.", THOUGHTS + 1, sessionId="s")["id"] == f"t{THOUGHTS + 1}"
    assert len(exported(store)["thoughts"]) == THOUGHTS


def test_rows_are_read_from_long_chains_of_pages_and_from_the_journal(tmp_path):
    rows = [(-size, "é", b"x" * size) for size in (1, 4000, 4060, 9000, 70_000)]
    with closing(sqlite3.connect(tmp_path / "open.db", isolation_level=None)) as db:
        db.executescript("PRAGMA journal_mode = WAL; CREATE TABLE t (a, b, c)")
        db.executemany("INSERT INTO t VALUES (?, ?, ?)", rows)
        for ending in ("", "-wal"):
            shutil.copy(tmp_path / f"open.db{ending}", tmp_path / f"copy.db{ending}")
    assert sorted(rows_on_pages(tmp_path / "copy.db")) == list(enumerate(rows, 1))


@pytest.mark.parametrize("table", ["sqlite_schema", "entries"])
def test_damage_at_the_top_of_a_table_loses_nothing(sound, store, table):
    spoil(store, pages(store, table, "internal")[0])
    assert exported(store) == sound[1]


def test_lost_names_of_sessions_are_read_from_their_index(sound, store):
    spoil(store, pages(store, "sessions")[0])
    assert exported(store)["thoughts"] == sound[1]["thoughts"]


def test_a_file_that_was_cut_short_keeps_its_start(store):
    with (store / "ledger.db").open("r+b") as file:
        file.truncate(pages(store, "entries")[10] * PAGE)
    thoughts = exported(store)["thoughts"]
    assert (thoughts[0]["id"], thoughts[-1]["id"]) == ("t1", f"t{THOUGHTS}")


def test_a_sqlite_without_fts5_is_named(new_agent, tmp_path, monkeypatch):
    def lacking(db, version):
        raise sqlite3.OperationalError("no such module: fts5")

    monkeypatch.setattr("ultimatethinking.store.sqlite.database.migrate", lacking)
    with pytest.raises(Refusal, match="built without FTS5"):
        new_agent(tmp_path / "new").think("One")


# It takes all the address space but for 30 MB, of which the quick JSON parser would want 48.
SHORT_OF_MEMORY = """
import resource, sys
from ultimatethinking import Refusal, SessionManager

manager = SessionManager(sys.argv[1], workspace="team")
manager.call("summarize_session", {"sessionId": "other"})
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
for spare in (2, 30):
    resource.setrlimit(resource.RLIMIT_AS, (used + spare * 2**20, -1))
    try:
        print(manager.call("summarize_session", {"sessionId": "large"})["sessionId"])
    except Refusal as refusal:
        print(refusal)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limit on memory")
def test_a_lack_of_memory_is_not_blamed_on_the_store(new_agent, store):
    notes = [f"{n} " + "x" * 49_000 for n in range(80)]
    new_agent(store, workspace="team").think("Large.", sessionId="large", nextSteps=notes)
    said = subprocess.check_output([sys.executable, "-c", SHORT_OF_MEMORY, store], text=True)
    assert said.splitlines() == [errors.SHORT_OF_MEMORY, "large"]
