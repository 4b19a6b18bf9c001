"""One command sets up all three clients, and `doctor` is right about what each will then do."""

import json
import re
import shlex

import pytest

from tests.cli.clients.blocking import OF_THE_USER
from tests.real_clients.sandbox import CLIENTS, EXECUTABLE
from tests.real_clients.test_hook import CLUE, TRUST
from tests.real_clients.test_tools import SLIP, assert_round_trip
from ultimatethinking.cli.clients.config_file import ConfigFile

# Nobody is there to approve a call, so without `install --allow` the client's own flag does.
APPROVE = {
    "claude-code": ["--allowedTools", "mcp__ultimatethinking"],
    "gemini": ["--approval-mode", "yolo"],
}


def files(box):
    return {path: path.read_bytes() for path in box.home.rglob("*") if path.is_file()}


def leave_unfinished_session(box):
    thought = json.dumps(SLIP | {"thought": CLUE})
    box.ours("call", "sequential_thinking", thought, "--dir", box.home / ".ultimatethinking")


def lists_skill(script):
    """Claude Code and Codex list skills as "- NAME:", and Gemini CLI in XML."""
    return bool(re.search(r"\\n- ultimatethinking:|<name>ultimatethinking</name>", script.opening))


def test_a_bare_install_gives_each_client_the_skill_and_the_tools(new_box):
    boxes = [new_box(client) for client in CLIENTS]
    first = boxes[0]
    before = files(first)
    said = first.ours("install", "--skill", "--hook", "--watch")
    assert said.startswith("Found Claude Code, Codex, Gemini CLI.\n")
    first.ours("doctor")
    first.ours("uninstall")
    assert files(first) == before

    first.ours("install", "--skill", "--hook", "--watch")
    for box in boxes:
        flags = APPROVE.get(box.client, []) + TRUST.get(box.client, [])
        script = box.converse("sequential_thinking", SLIP, flags)
        assert lists_skill(script), box.client
        assert_round_trip(box, script)
    first.ours("uninstall")
    after = files(first)
    assert not [path for path in after if "ultimatethinking" in path.parts or path.suffix == ".bak"]
    # Claude Code saves its own state in this file at every start, and that must stay.
    state = first.home / ".claude.json"
    assert "mcpServers" not in json.loads(after[state])
    assert all(after[path] == content for path, content in before.items() if path != state)


def test_a_projects_skill_is_listed(box):
    box.ours("install", box.client, "--allow", "--skill", "--scope", "project")
    assert lists_skill(box.converse("sequential_thinking", SLIP))


@pytest.mark.parametrize("case", OF_THE_USER, ids=str)
def test_the_client_loses_just_what_doctor_fails(new_box, case):
    box = new_box(case.client)
    box.ours("install", box.client, "--allow", "--skill", "--hook")
    leave_unfinished_session(box)
    case.apply(box.root)
    script = box.converse("sequential_thinking", SLIP, TRUST.get(box.client, []))
    works = {
        "config": script.result is not None and not script.failed,
        "hook": CLUE in script.opening,
        "skill": lists_skill(script),
    }
    assert works == {check: check not in case.fails for check in works}


def test_codex_takes_toml_1_1_before_and_after_our_edit(new_box):
    box = new_box("codex")
    box.write(
        ".codex/config.toml",
        "mcp_servers = {\n  off = { url = 'http://127.0.0.1:9', enabled = false, }, # mine\n}\n",
    )
    box.ours("install", "codex", "--allow")
    assert_round_trip(box, box.converse("sequential_thinking", SLIP))


def test_claude_code_runs_a_hook_in_the_form_that_it_gets_on_windows(new_box):
    box = new_box("claude-code")
    box.ours("install", box.client, "--allow", "--hook")
    leave_unfinished_session(box)
    program = box.root / "Program Files" / "ultimatethinking"
    program.parent.mkdir()
    program.symlink_to(EXECUTABLE)
    hook = {"type": "command", "command": str(program), "args": ["brief", "--hook"]}
    settings = ConfigFile(box.home / ".claude/settings.json")
    settings.document.set(("hooks",), {"SessionStart": [{"hooks": [hook]}]})
    settings.save()
    assert CLUE in box.converse("sequential_thinking", SLIP).opening


def test_codex_connects_to_a_server_that_starts_12_seconds_late(new_box):
    """By then Codex has given up on `server/discover`, and has sent `initialize` after it."""
    box = new_box("codex")
    box.ours("install", "codex", "--allow")
    late = box.root / "late"
    late.write_text(f"#!/bin/sh\nsleep 12\nexec {shlex.quote(EXECUTABLE)}\n")
    late.chmod(0o755)
    config = ConfigFile(box.home / ".codex/config.toml")
    config.document.set(("mcp_servers", "ultimatethinking", "command"), str(late))
    config.save()
    assert_round_trip(box, box.converse("sequential_thinking", SLIP))
