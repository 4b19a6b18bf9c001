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


def exported(store):
    first = run("export", "s", "--dir", store)
    assert first.status == 0 or "set aside" in first.err
    return run("export", "s", "--dir", store).json


@pytest.mark.parametrize(
    "table", ["trigrams_data", "trigrams_config", "thoughts", "sqlite_autoindex_entries_1"]
)
def test_a_damaged_index_is_rebuilt_and_the_command_carries_on(sound, store, table):
    for page in pages(store, table):
        spoil(store, page)
    assert len(run("search", "zebra", "--dir", store, "--json").json) == 301
    assert run("export", "s", "--dir", store).json == sound[1]
    assert not list(store.glob("*.damaged*"))
    with closing(sqlite3.connect(store / "ledger.db")) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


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
