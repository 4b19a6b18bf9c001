"""What a release stored opens, whole, in every later one. Never regenerate these fixtures."""

import json
import re
import shutil
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from tests.harness import Agent, ids, run_command
from ultimatethinking import SessionManager
from ultimatethinking.store.sqlite import backlog, database

FORMAT_1 = Path(__file__).parent / "fixtures" / "format-1"
FORMAT_2 = FORMAT_1.with_name("format-2")


@pytest.fixture(params=["export", "mirror", "sqlite", "postgres"])
def stored(request, fixtures, tmp_path):
    """The variables of a store that has the fixture's session."""
    env = {"ULTIMATE_THINKING_WORKSPACE": "fixture", "ULTIMATE_THINKING_DIR": str(tmp_path)}
    if request.param == "export":
        assert run_command("import", fixtures / "export.json", env=env).returncode == 0
    elif request.param == "postgres":
        url = env["ULTIMATE_THINKING_DATABASE_URL"] = request.getfixturevalue("database_url")
        import psycopg

        with psycopg.connect(url) as db:
            db.execute((fixtures / "postgres.sql").read_bytes())
    else:
        shutil.copy(
            fixtures / ("ledger.db" if request.param == "sqlite" else "export.json"), tmp_path
        )
    return env


def content(text):
    """An export, less the times, which differ between the fixtures, and the version."""
    return json.loads(re.sub(r"\d{4}-\d\d-\d\dT[\d:.]+Z", "", text)) | {"formatVersion": None}


@pytest.mark.parametrize("fixtures", [FORMAT_1], ids=["1"])
def test_format_1_opens_whole_and_carries_on(stored, new_server):
    expected = content((FORMAT_1 / "export.json").read_text(encoding="utf-8"))
    assert content(run_command("export", "story", env=stored).stdout) == expected

    agent = Agent(new_server(env=stored))
    assert agent.call("create_thinking_session", resume="story")["nextThoughtNumber"] == 12
    assert ids(agent.call("search_thoughts", keyword="= 215")["matches"]) == ["t1"]
    assert "t7" in ids(agent.call("search_thoughts", query="tracing")["matches"])
    reply = agent.think("The traces were from another service.", 12, refutes=["t7"])
    assert (reply["id"], "t8" in reply["stale"], "c1" in reply["reopened"]) == ("t12", True, True)


@pytest.mark.parametrize("fixtures", [FORMAT_2], ids=["2"])
def test_format_2_opens_whole_and_is_recalled(stored, new_server):
    expected = content((FORMAT_2 / "export.json").read_text(encoding="utf-8"))
    assert content(run_command("export", "story", env=stored).stdout) == expected

    agent = Agent(new_server(env=stored))
    (question,) = agent.call("search_thoughts", query="TTL")["matches"]
    assert (question["id"], question["status"]) == ("q1", "resolved")
    reply = agent.think("An exhausted connection pool, I bet.", sessionId="new")
    assert "Only 3 connections were busy" in reply["findings"][0]["message"]


def test_a_kill_during_the_migration_leaves_format_1_whole(tmp_path):
    shutil.copy(FORMAT_1 / "ledger.db", tmp_path)
    die_at_the_end = (
        "import os, sys\n"
        "from ultimatethinking.cli.main import main\n"
        "from ultimatethinking.store.sqlite import backlog\n"
        "work = backlog.work_off_some\n"
        "backlog.work_off_some = lambda db: (work(db), os._exit(9))\n"
        "main()"
    )
    words = ["export", "story", "--dir", tmp_path]
    assert subprocess.run([sys.executable, "-c", die_at_the_end, *words]).returncode == 9
    with closing(sqlite3.connect(tmp_path / "ledger.db")) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (1,)
    expected = content((FORMAT_1 / "export.json").read_text(encoding="utf-8"))
    assert content(run_command(*words).stdout) == expected


@pytest.fixture
def many_sessions(tmp_path, monkeypatch):
    """Searches a format 1 store of eight sessions, which is migrated one session at a time."""
    shutil.copy(FORMAT_1 / "ledger.db", tmp_path)
    with closing(sqlite3.connect(tmp_path / "ledger.db")) as db, db:
        story = db.execute("SELECT * FROM sessions WHERE id = 'story'").fetchone()
        for number in range(100, 107):
            row = (number, story[1], f"copy{number}", *story[3:])
            db.execute(f"INSERT INTO sessions VALUES ({', '.join('?' * len(row))})", row)
            db.execute(
                "INSERT INTO entries SELECT ?, version, events FROM entries WHERE session = ?",
                (number, story[0]),
            )
    monkeypatch.setattr(backlog, "_STEP_SECONDS", 0)

    def sessions_found():
        with SessionManager(directory=tmp_path, workspace="fixture") as manager:
            reply = manager.call("search_thoughts", {"query": "tracing", "limit": 100})
        return {match["sessionId"] for match in reply["matches"]}

    return sessions_found


def test_an_interrupted_migration_keeps_its_progress(many_sessions, monkeypatch):
    work, sizes = backlog.work_off_some, []

    def stop_at_the_fourth(db):
        sizes.append(backlog.size(db))
        if len(sizes) == 4:
            raise KeyboardInterrupt
        work(db)

    monkeypatch.setattr(backlog, "work_off_some", stop_at_the_fourth)
    with pytest.raises(KeyboardInterrupt):
        many_sessions()
    assert len(many_sessions()) == 8
    assert sizes[4] == sizes[3] == sizes[0] - 3


def test_a_migration_that_outlasts_the_wait_for_a_lock_fails_no_one(many_sessions, monkeypatch):
    work = backlog.work_off_some
    monkeypatch.setattr(backlog, "work_off_some", lambda db: (time.sleep(0.15), work(db)))
    monkeypatch.setattr(database, "LOCK_WAIT_SECONDS", 1.0)
    with ThreadPoolExecutor() as pool:
        searches = [pool.submit(many_sessions) for _ in range(2)]
    assert [len(search.result()) for search in searches] == [8, 8]
