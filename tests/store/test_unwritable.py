"""A store on a disk that takes no writes can still be listed, searched and exported."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from tests.harness import COMMAND
from tests.store.test_damage import pages, sound, spoil, store  # noqa: F401
from ultimatethinking.store.sqlite import repair

# ruff: noqa: F811

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits and modes")

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1" / "ledger.db"


def on_full_disk(store):
    return ["sh", "-c", 'ulimit -f 0; exec "$@"', "sh"]


def on_read_only_disk(store):
    for path in (*store.rglob("*"), store):
        path.chmod(0o500 if path.is_dir() else 0o400)
    # File modes bind root only once it has given up this power.
    return ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


def attempt(prefix, store, *words):
    command = [*prefix, *COMMAND, *words, "--dir", store]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def ask(prefix, store, *words):
    result = attempt(prefix, store, *words)
    assert (result.returncode, result.stderr) == (0, "")
    return json.loads(result.stdout)


@pytest.mark.parametrize("disk", [on_full_disk, on_read_only_disk])
def test_a_copy_made_while_a_server_ran_is_read_with_its_journal(new_agent, tmp_path, disk):
    agent = new_agent(tmp_path / "live")
    for text in ("One zebra.", "Two zebras."):
        agent.think(text, sessionId="s")
    backup = tmp_path / "backup"
    backup.mkdir()
    for name in ("ledger.db", "ledger.db-wal"):
        shutil.copy(tmp_path / "live" / name, backup)
    prefix = disk(backup)
    assert len(ask(prefix, backup, "search", "zebra", "--json")) == 2
    assert len(ask(prefix, backup, "export", "s")["thoughts"]) == 2


@pytest.mark.parametrize("disk", [on_full_disk, on_read_only_disk])
def test_an_older_format_is_read_and_left_as_it_is(tmp_path, disk):
    backup = tmp_path / "backup"
    backup.mkdir()
    shutil.copy(FORMAT_1, backup)
    assert ask(disk(backup), backup, "sessions", "--json")
    assert (backup / "ledger.db").read_bytes() == FORMAT_1.read_bytes()


@pytest.mark.parametrize("disk", [on_full_disk, on_read_only_disk])
@pytest.mark.parametrize("table", ["trigrams_data", "thoughts"])
def test_a_damaged_index_is_rebuilt_in_memory(store, disk, table):
    for page in pages(store, table):
        spoil(store, page)
    before = (store / "ledger.db").read_bytes()
    result = attempt(disk(store), store, "search", "zebra", "--json")
    assert result.returncode == 0, result.stderr
    assert len(json.loads(result.stdout)) == 301
    assert (store / "ledger.db").read_bytes() == before


def test_so_it_is_when_the_disk_fills_during_the_repair(new_agent, store, monkeypatch):
    def no_room(*_):
        error = sqlite3.OperationalError("database or disk is full")
        error.sqlite_errorcode = sqlite3.SQLITE_FULL
        raise error

    for page in pages(store, "trigrams_data"):
        spoil(store, page)
    agent = new_agent(store, workspace="team")
    with monkeypatch.context() as patch:
        patch.setattr(repair, "rebuild_in_place", no_room)
        assert "Another zebra" in str(
            agent.call("search_thoughts", keyword="zebra", sessionId="other")
        )
    agent.think("A later zebra.", 2, sessionId="other")
    assert "later zebra" in str(agent.call("search_thoughts", keyword="zebra", sessionId="other"))
    assert not list(store.glob("*.damaged*"))


@pytest.mark.parametrize("disk", [on_full_disk, on_read_only_disk])
def test_with_a_damaged_log_the_advice_keeps_the_file(store, disk):
    spoil(store, pages(store, "entries")[5])
    result = attempt(disk(store), store, "export", "s")
    assert result.returncode == 2
    assert "use a copy of it on another disk" in result.stderr
