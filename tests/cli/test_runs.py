"""`observe` and `runs`."""

import json
import os
import sqlite3
import subprocess
from contextlib import closing

import pytest

from tests.cli.support import run, snapshot
from tests.harness import COMMAND, run_command
from tests.hook_payloads import claude, gemini
from tests.repository import Repository

TOKEN = "ghp_" + "Zq9x" * 9


def observe(store, sent, *flags, **options):
    sent = sent if isinstance(sent, bytes) else json.dumps(sent).encode()
    done = run_command("observe", "--dir", store, *flags, input=sent, encoding=None, **options)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_runs_are_kept_for_their_checkout_listed_and_erased(store, workspace, tmp_path):
    Repository(workspace, {"src/a.py": ""})
    (other := tmp_path / "other").mkdir()
    observe(store, claude("make \x1b[2J\x07", "\x1b[31mboom\x1b[0m", 2, cwd=workspace / "src"))
    observe(store, claude("serve", cwd=other, backgroundTaskId="b1"))
    [kept] = run("runs", "--workspace", workspace, "--json").json
    assert kept.pop("at").endswith("Z")
    assert kept == {
        "command": "make \x07",
        "checkout": str(workspace),
        "exit": 2,
        "output": "boom",
        "whole": True,
    }
    _, newest, oldest = run("runs").out.splitlines()
    assert "no outcome" in newest and oldest.endswith("make \\x07")
    assert run("runs", "--clear").out == "Erased 2 runs.\n"
    assert not snapshot(store) and "install --watch" in run("runs").err


def test_a_subfolder_outside_git_belongs_to_claudes_project(store, workspace):
    (workspace / "src").mkdir()
    observe(store, claude("ls", cwd=workspace / "src"), env={"CLAUDE_PROJECT_DIR": str(workspace)})
    assert run("runs", "--json").json[0]["checkout"] == str(workspace)


@pytest.mark.parametrize("sent", [b"", b"\xff\x00}", b'{"a":' * 50_000 + b"1}"], ids=len)
def test_garbage_is_dropped_in_silence(store, sent):
    observe(store, sent)
    assert not store.exists()


def test_a_bad_flag_never_fails_a_hook(store):
    observe(store, b"{}", "--no-such-flag")
    assert run("brief", "--hook", "--no-such-flag")[:2] == (0, "")
    assert run("install", "--hook", "--no-such-flag").status == 2


def test_of_ten_megabytes_the_ends_are_kept_and_no_credential(store, workspace):
    # Tokens stand so close that every cut goes through one.
    output = "first\n" + f"{TOKEN} " * 250_000 + "\nlast"
    observe(store, gemini(f"GITHUB_TOKEN={TOKEN} DB_PASSWORD=hunter2 env", output, cwd=workspace))
    [kept] = run("runs", "--json").json
    assert kept["output"].startswith("first\n") and kept["output"].endswith("\nlast")
    [stored] = snapshot(store).values()
    assert not kept["whole"] and len(stored) < 40_000
    assert b"Zq9x" not in stored and b"hunter2" not in stored


def test_a_locked_database_does_not_hold_a_run_up(store, workspace):
    store.mkdir()
    with closing(sqlite3.connect(store / "ledger.db", isolation_level=None)) as database:
        database.execute("BEGIN EXCLUSIVE")
        observe(store, claude("ls", cwd=workspace))
    assert len(run("runs", "--json").json) == 1


def test_a_full_disk_leaves_nothing_behind(store, workspace):
    resource = pytest.importorskip("resource")
    observe(
        store,
        claude("ls", cwd=workspace),
        env={"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10)),
    )
    assert snapshot(store) == {} and (store / "runs").is_dir()


def test_it_ends_though_stdin_stays_open_and_imports_little(store, workspace):
    words = [*COMMAND, "observe", "--dir", store]
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(words, env=environment, **pipes) as hook:
        hook.stdin.write(json.dumps(claude("ls", cwd=workspace)).encode())
        hook.stdin.flush()
        imported = hook.stderr.read().decode()
    assert len(run("runs", "--json").json) == 1 and "runs.store" in imported
    assert "pydantic" not in imported and "ultimatethinking.ledger" not in imported
