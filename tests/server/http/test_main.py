import socket
import subprocess
import sys

import pytest

from tests.harness import run_command
from tests.team.replica import wait_until
from ultimatethinking import Refusal
from ultimatethinking.server.http.access import Hosts, Tokens


@pytest.mark.parametrize(
    ("flags", "variables", "named"),
    [
        (["--host", "0.0.0.0"], {}, "ULTIMATE_THINKING_TOKENS"),
        (["--host", "::"], {"TOKENS": " "}, "ULTIMATE_THINKING_TOKENS"),
        (["--host", ""], {}, "ULTIMATE_THINKING_TOKENS"),
        (["--port", "70000"], {}, "--port"),
        ([], {"TOKENS": "hunter2"}, "Entry 1"),
        (["--workspace", "a"], {"TOKENS": "red:hunter2"}, "--workspace"),
    ],
)
def test_it_refuses_to_start(flags, variables, named):
    env = {f"ULTIMATE_THINKING_{name}": value for name, value in variables.items()}
    done = run_command("serve", "--http", "--port", "0", *flags, env=env, timeout=60)
    assert done.returncode == 2
    assert named in done.stderr
    assert "hunter2" not in done.stdout + done.stderr and "Traceback" not in done.stderr


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run_command("serve", "--http", "--port", taken.getsockname()[1])
    assert done.returncode == 2 and "Cannot listen" in done.stderr


def test_host_and_port_need_http():
    done = run_command("serve", "--port", "8000", input="")
    assert done.returncode == 2 and "--http" in done.stderr


@pytest.mark.parametrize(
    "listing",
    [",", "hunter2", ":hunter2", "hunter2:", "a:b c:hunter2", "a:hunter2é", "a:hunter2,b:hunter2"],
)
def test_a_bad_list_of_tokens_is_refused_unquoted(listing):
    with pytest.raises(Refusal, match="ULTIMATE_THINKING_TOKENS") as caught:
        Tokens(listing)
    assert "hunter2" not in str(caught.value)


def test_a_server_answers_to_the_address_that_was_called():
    hosts = Hosts("", bound="0.0.0.0")
    assert hosts.allows_host("192.0.2.7:8000", local_address="192.0.2.7")
    assert not hosts.allows_host("192.0.2.8:8000", local_address="192.0.2.7")
    for listing in ("*", "https://think.example"):
        with pytest.raises(Refusal, match="ALLOWED_HOSTS"):
            Hosts(listing, bound="0.0.0.0")


@pytest.mark.parametrize("flags", [[], ["--workspace", "team"]])
def test_replicas_share_a_workspace_wherever_they_run(new_replica, tmp_path, workspace, flags):
    (workspace / "team").mkdir()
    first = new_replica("--dir", tmp_path / "store", *flags, cwd=workspace)
    second = new_replica("--dir", tmp_path / "store", *flags, cwd=tmp_path)
    first.agent(session="s").think("Seen from both")
    assert len(second.agent(session="s").history()) == 1


def test_sigterm_finishes_the_call_in_flight(postgres, database_url, new_replica):
    import psycopg

    replica = new_replica(database=database_url)
    client = replica.client()
    with psycopg.connect(database_url) as blocker:
        blocker.execute("LOCK thinking_entries")
        client.start_call("create_thinking_session", {"sessionId": "late"})
        wait_until(lambda: postgres.sql("SELECT pid FROM pg_locks WHERE NOT granted"))
        replica.process.terminate()
        with pytest.raises(subprocess.TimeoutExpired):
            replica.process.wait(0.5)
    assert client.receive().json["result"]["content"][0]["text"].startswith('{"sessionId":"late"')
    assert replica.process.wait(60) == 0
    assert postgres.sql("SELECT id FROM thinking_sessions", database_url) == [(b"late",)]


def test_serving_stdio_loads_none_of_this():
    program = (
        "import sys, ultimatethinking.cli.commands.serve, ultimatethinking.server.local as local"
    )
    loaded = subprocess.check_output([sys.executable, "-c", f"{program}; print(*sys.modules)"])
    assert b"server.local" in loaded
    assert b"psycopg" not in loaded and b"ultimatethinking.server.http" not in loaded
