import os
import sys

import pytest

from tests.cli.clients.machine import EXECUTABLE

pytestmark = pytest.mark.usefixtures("no_rehearsal")

LAZY_CHECK = """
from ultimatethinking import Check

class Lazy(Check):
    code, level, description = "lazy", "warning", "It loads its library on first use."

    def run(self, view, thought):
        import lost_library
"""


def register(machine, entry, client="gemini", scope="user"):
    machine.write(machine.config(client, scope), {"mcpServers": {"ultimatethinking": entry}})


@pytest.mark.parametrize("toolsets", ["", "analysis", "reference"])
def test_a_sound_entry_is_started_and_called_and_nothing_is_stored(machine, toolsets):
    machine.ok("install", "gemini", "--hook", "--toolsets", toolsets)
    before = machine.files()
    checks = machine.diagnosis()
    assert list(checks) == ["command", "start", "call", "store", "hook"]
    assert "listed after" in checks.pop("start")["message"]
    assert {check["status"] for check in checks.values()} == {"ok"}
    assert machine.files() == before


def test_with_no_entry_it_says_how_to_add_one(machine):
    machine.write(machine.config("kimi"), {"mcpServers": {"other": {"command": "npx"}}})
    outcome = machine.run("doctor", "kimi")
    assert outcome.status == 1
    assert "ultimatethinking install kimi" in outcome.out


@pytest.mark.parametrize(
    ("command", "fault"),
    [
        ("/gone/bin/ultimatethinking", "does not exist"),
        ("ultimatethinkin", "is not on the PATH"),
        ("~/bin/ultimatethinking", "starts with ~"),
        (__file__, "is not an executable file"),
    ],
)
def test_a_wrong_command_is_named_with_its_fix(machine, command, fault):
    register(machine, {"command": command})
    outcome = machine.run("doctor")
    assert outcome.status == 1
    assert f"{command} {fault}" in outcome.out
    assert "ultimatethinking install gemini" in outcome.out


@pytest.mark.usefixtures("unstarted")
def test_a_directory_that_cannot_be_made_is_named(machine):
    directory = machine.write(machine.root / "file", "") / "sessions"
    machine.ok("install", "gemini", "--dir", directory)
    assert f"{directory} is not writable" in machine.failures()["store"]


@pytest.mark.skipif(os.name == "nt" or os.geteuid() == 0, reason="modes do not bind this user")
@pytest.mark.usefixtures("unstarted")
def test_a_read_only_directory_is_named(machine):
    (machine.root / "locked").mkdir(mode=0o500)
    machine.ok("install", "gemini", "--dir", machine.root / "locked")
    assert f"{machine.root / 'locked'} is not writable" in machine.failures()["store"]


@pytest.mark.usefixtures("unstarted")
def test_a_damaged_database_is_named(machine):
    machine.write(machine.home / ".ultimatethinking/ledger.db", "not a database " * 100)
    machine.ok("install", "gemini")
    assert "damaged" in machine.failures()["store"]


def test_a_server_that_exits_is_quoted(machine):
    register(machine, {"command": EXECUTABLE, "env": {"ULTIMATE_THINKING_MAX_BRANCHES": "lots"}})
    assert "ULTIMATE_THINKING_MAX_BRANCHES" in machine.failures()["start"]


@pytest.mark.usefixtures("unstarted")
def test_a_hook_that_reads_another_directory_is_named(machine):
    machine.ok("install", "codex", "--hook", "--dir", "first")
    config = machine.config("codex")
    machine.write(config, config.read_text().replace('first"', 'second"'))
    message = machine.failures()["hook"]
    assert str(machine.project / "first") in message
    assert str(machine.project / "second") in message


@pytest.mark.usefixtures("unstarted")
@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{\n"a" 1}', "line 2"),
        ('\ufeff{"mcpServers": {"ultimatethinking": {}}}', "byte order mark"),
    ],
)
def test_a_config_that_the_client_cannot_read_is_named(machine, content, message):
    machine.write(machine.config("gemini"), content)
    assert message in machine.failures()["config"]


@pytest.mark.usefixtures("unstarted")
def test_codex_is_warned_of_without_required(machine):
    entry = f"[mcp_servers.ultimatethinking]\ncommand = '{EXECUTABLE}'\n"
    machine.write(machine.config("codex"), entry)
    assert "required = true" in machine.diagnosis()["config"]["message"]


@pytest.mark.usefixtures("unstarted")
def test_an_entry_gets_the_environment_that_its_client_gives(machine, monkeypatch):
    monkeypatch.setenv("ULTIMATE_THINKING_DIR", str(machine.root / "inherited"))
    monkeypatch.setenv("TOOL", EXECUTABLE)
    register(machine, {"command": "${TOOL}"}, "claude-code")
    register(machine, {"command": "${TOOL}"}, "claude-desktop")
    assert "inherited" in machine.diagnosis("claude-code")["store"]["message"]
    assert machine.failures("claude-code") == {}
    assert "in memory" in machine.diagnosis("claude-desktop")["store"]["message"]
    assert list(machine.failures("claude-desktop")) == ["command"]


def test_claude_codes_entry_for_this_folder_alone_is_found(machine):
    servers = {"mcpServers": {"think": {"command": "/gone/ultimatethinking"}}}
    machine.write(
        machine.config("claude-code"), {"projects": {machine.project.as_posix(): servers}}
    )
    assert "mcp remove -s local think" in machine.diagnosis()["command"]["fix"]


def test_a_projects_own_program_is_started_only_when_trusted(machine):
    entry = {"command": sys.executable, "args": ["-c", "open('ran', 'w').close()"]}
    register(machine, entry, scope="project")
    assert "--trust-project" in machine.diagnosis()["start"]["fix"]
    assert not (machine.project / "ran").exists()
    assert "exited with status 0" in machine.failures("--trust-project")["start"]
    assert (machine.project / "ran").exists()


@pytest.mark.parametrize(
    ("keys", "started"),
    [
        ({"args": ["prune", "--older-than", "0", "--yes"]}, False),
        ({"args": ["--ht", "--port", "0"]}, False),
        ({"env": {"ULTIMATE_THINKING_DATABASE_URL": "mistyped"}}, False),
        ({"args": ["serve", "--toolsets", "core"]}, True),
    ],
)
@pytest.mark.usefixtures("unstarted")
def test_a_projects_entry_is_started_unasked_only_to_serve_stdio(machine, keys, started):
    register(machine, {"command": EXECUTABLE, **keys}, scope="project")
    checks = machine.diagnosis()
    assert ("Not started" not in checks.get("start", {}).get("message", "")) == started
    assert ("store" in checks) == started


@pytest.mark.skipif(os.name == "nt", reason="a POSIX shell's variable")
@pytest.mark.usefixtures("unstarted")
def test_a_hook_written_by_hand_may_spell_the_directory_its_own_way(machine):
    hook = {"type": "command", "command": f'{EXECUTABLE} brief --hook --dir "$HOME/thoughts"'}
    entry = {"command": EXECUTABLE, "env": {"ULTIMATE_THINKING_DIR": "~/thoughts"}}
    settings = {"mcpServers": {"think": entry}, "hooks": {"SessionStart": [{"hooks": [hook]}]}}
    machine.write(machine.config("gemini"), settings)
    assert machine.diagnosis()["hook"]["status"] == "ok"


def test_a_check_that_cannot_load_fails_whether_at_the_start_or_on_first_use(machine):
    site = machine.root / "site"
    machine.write(site / "lazy.py", LAZY_CHECK)
    machine.write(site / "two-1.dist-info/METADATA", "Name: two\nVersion: 1\n")
    entry_points = "[ultimatethinking.checks]\nlost = lost_module:Check\nlazy = lazy:Lazy\n"
    machine.write(site / "two-1.dist-info/entry_points.txt", entry_points)
    register(machine, {"command": EXECUTABLE, "env": {"PYTHONPATH": str(site)}})
    outcome = machine.run("doctor")
    assert outcome.status == 1
    assert "failed  checks   The plug-in lost_module:Check was skipped" in outcome.out
    assert "failed  checks   The check lazy failed" in outcome.out
