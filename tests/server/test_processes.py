"""Real server processes: restarts, signals, sharing a store, and stderr."""

import json
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.harness import Agent, ids, run_command, thought
from ultimatethinking import Refusal

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


@pytest.fixture
def on_disk(tmp_path):
    return {"ULTIMATE_THINKING_DIR": str(tmp_path / "store")}


def test_a_kill_loses_nothing_and_a_new_process_carries_on(new_server, on_disk):
    first = new_server(env=on_disk)
    agent = Agent(first)
    session_id = [agent.think(f"Step {n}") for n in range(3)][-1]["sessionId"]
    first.kill()
    agent = Agent(new_server(env=on_disk))
    summary = agent.call("summarize_session")
    assert (summary["sessionId"], summary["thoughtCount"]) == (session_id, 3)
    reply = agent.think("Carry on", summary["nextThoughtNumber"])
    assert (reply["sessionId"], reply["id"]) == (session_id, "t4")


def test_without_a_directory_nothing_is_written(new_server, workspace):
    home = os.environ["HOME"]
    server = new_server(env={"TMPDIR": home})
    agent = Agent(server)
    agent.think("Copying takes 2 GB / 100 MB/s = 200 s.")
    agent.call("export_session")
    server.finish()
    assert os.listdir(home) == os.listdir(workspace) == []  # noqa: PTH208


def test_two_live_processes_never_share_a_session_by_accident(new_server, on_disk):
    one, other = Agent(new_server(env=on_disk)), Agent(new_server(env=on_disk))
    mine = one.think("One's first")["sessionId"]
    assert other.think("The other's second", 2)["sessionId"] != mine
    one.think("One's second")
    assert [entry["thought"] for entry in one.history()] == ["One's first", "One's second"]


def test_four_processes_on_one_session_lose_nothing_and_share_no_id(new_server, on_disk):
    def write(writer):
        agent = Agent(new_server(env=on_disk))
        texts = [f"Writer {writer}, step {n}" for n in range(50)]
        return [(agent.think(text, sessionId="shared")["id"], text) for text in texts]

    with ThreadPoolExecutor(4) as pool:
        acknowledged = [pair for pairs in pool.map(write, range(4)) for pair in pairs]
    history = Agent(new_server(env=on_disk)).history(sessionId="shared")
    assert ids(history) == [f"t{n}" for n in range(1, 201)]
    assert {(entry["id"], entry["thought"]) for entry in history} == set(acknowledged)


@posix
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, None])
def test_it_ends_cleanly_and_writes_the_mirror(new_server, on_disk, tmp_path, number):
    server = new_server(env=on_disk)
    Agent(server).think("Last words")
    if number:
        server.process.send_signal(number)
        server.process.wait(30)
    assert "Traceback" not in server.finish()
    assert server.process.returncode == 0
    (mirror,) = (tmp_path / "store").glob("*.json")
    assert json.loads(mirror.read_bytes())["thoughts"][0]["thought"] == "Last words"


@posix
def test_a_failed_write_is_an_error_and_changes_nothing(new_server, on_disk):
    import resource

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    agent = Agent(new_server(env=on_disk, preexec_fn=limit_file_size))
    agent.think("Premise")
    agent.think("Follows", references=[1])
    with pytest.raises(Refusal, match="disk may be full"):
        agent.revise(1, "x" * 50_000, evidence=[letter * 50_000 for letter in "abcdefgh"])
    assert agent.statuses() == {"t1": "active", "t2": "active"}
    assert agent.think("Smaller")["id"] == "t3"


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_short_of_memory_a_large_thought_is_refused_and_the_server_lives(new_server, on_disk):
    import resource

    server = new_server(env=on_disk)
    agent, pid = Agent(server), server.process.pid
    agent.think("Small")
    for spare in (22, 26, 52, 60):
        used = int(Path(f"/proc/{pid}/statm").read_text().split()[0]) * resource.getpagesize()
        resource.prlimit(pid, resource.RLIMIT_AS, (used + spare * 2**20, -1))
        with pytest.raises(Refusal, match="short of memory"):
            agent.think("Large", 2, evidence=[f"w{n} " * 11_000 for n in range(10, 99)])
    assert agent.think("Small again", 2)["id"] == "t2"


def test_starting_imports_no_library_that_only_some_calls_need(new_server):
    server = new_server(env={"PYTHONPROFILEIMPORTTIME": "1"}, handshake=False)
    imported = {line.rpartition("|")[2].strip() for line in server.finish().splitlines()}
    assert "mcp.server.runner" in imported
    assert not imported & {"mcp.client", "networkx", "rich", "pint", "jinja2", "psycopg"}


def test_banners_never_block_when_nobody_reads_stderr(new_server):
    server = new_server()
    for n in range(1, 2001):
        text = server.call_text("sequential_thinking", thought(f"Step {n} of many", n))
    assert json.loads(text)["id"] == "t2000"
    assert len(text.encode()) <= 150
    server.process.stdin.close()
    assert server.process.wait(30) == 0


def test_a_banner_shows_markup_and_escape_codes_as_text(new_server):
    server = new_server(env={"LC_ALL": "C", "PYTHONIOENCODING": "ascii"})
    agent = Agent(server)
    agent.think("[red]a[/blue] \x1b[2J :smile:", category="insight", confidence=70)
    agent.revise(1, "Better", references=["t9"])
    agent.think("Aside", branchFromThought=1, branchId="[b]x")
    printed = server.finish()
    for expected in ("💭 Thought 1/1", "insight", "70%", "🔄 Revision", "unknown-reference"):
        assert expected in printed
    assert "🌿 Branch 3/3 ([b]x)" in printed
    assert "[red]a[/blue] \\x1b[2J :smile:" in printed
    assert "\x1b" not in printed


@pytest.mark.parametrize("value", ["TRUE", "1"])
def test_thought_logging_can_be_turned_off(new_server, value):
    server = new_server(env={"DISABLE_THOUGHT_LOGGING": value})
    Agent(server).think("Confidential")
    server.request("tools/call", {"name": 7, "arguments": thought("Confidential")})
    assert "Confidential" not in server.finish()


@pytest.mark.parametrize(
    ("flags", "named"), [(["--toolsets", "cor"], "core"), (["--max-sessions", "0"], "MAX_SESSIONS")]
)
def test_a_bad_setting_stops_it_with_the_fix(flags, named):
    result = run_command(*flags, input="")
    assert (result.returncode, result.stdout) == (2, "")
    assert named in result.stderr
