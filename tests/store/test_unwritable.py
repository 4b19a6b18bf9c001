"""A store on a disk that takes no writes can still be listed, searched and exported."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.harness import COMMAND

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits and modes")

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1" / "ledger.db"


def on_full_disk(store):
    return ["sh", "-c", 'ulimit -f 0; exec "$@"', "sh"]


def on_read_only_disk(store):
    for path in (*store.rglob("*"), store):
        path.chmod(0o500 if path.is_dir() else 0o400)
    # File modes bind root only once it has given up this power.
    return ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


def ask(prefix, store, *words):
    command = [*prefix, *COMMAND, *words, "--dir", store]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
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
