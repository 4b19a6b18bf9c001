import codecs
import json
import os
import shlex
import stat
import sys

import pytest

from tests.cli.clients.machine import EXECUTABLE
from ultimatethinking.cli.clients.profiles import PROFILES

pytestmark = pytest.mark.usefixtures("no_rehearsal")
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs file modes, links or a script")

EVERYTHING = ("--allow", "--skill", "--hook", "--watch")
JSON = """{
    // my servers
    "mcpServers": {
        "other": { "command": "npx", "env": { "KEY": "s3cret" } } /* keep */
    },
    "ratio": 1.50, "name": "Zoë \\u00e9"
}
"""
TOML = """# my settings
model   = 'm' # aligned

[mcp_servers.other]
command = "npx"
env = { KEY = "s3cret" }

# on tui
[tui]
ratio = 1.50
"""
SAVED_AS = {
    "plain": lambda text: text.encode(),
    "bom and crlf": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "empty": lambda text: b"",
}


def sample(client):
    return TOML if client == "codex" else JSON


@pytest.mark.parametrize(
    ("client", "extra"),
    [
        ("claude-code", {"type": "stdio"}),
        ("codex", {"required": True}),
        ("gemini", {}),
        ("claude-desktop", {}),
        ("kimi", {}),
        ("kimi-code", {}),
    ],
)
def test_a_plain_install_adds_the_entry_and_no_permission(machine, client, extra):
    machine.ok("install", client)
    env = {"ULTIMATE_THINKING_DIR": str(machine.home / ".ultimatethinking")}
    assert machine.entry(client) == {"command": EXECUTABLE, "args": [], "env": env, **extra}
    assert list(machine.files()) == [machine.config(client)]


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("client", PROFILES)
def test_a_config_is_kept_and_then_restored_to_the_byte(machine, client, saved_as):
    original = SAVED_AS[saved_as](sample(client))
    path = machine.write(machine.config(client), original)
    data = machine.read(path)

    assert "s3cret" not in machine.ok("install", client, *EVERYTHING)
    installed = machine.files()
    remaining = iter(installed[path])
    assert all(byte in remaining for byte in original), "a byte of the original is gone"
    if saved_as == "bom and crlf":
        assert installed[path].count(b"\n") == installed[path].count(b"\r\n")
    key = PROFILES[client].servers_key
    assert machine.read(path)[key].get("other") == data.get(key, {}).get("other")
    assert installed[path.with_name(f"{path.name}.ultimatethinking.bak")] == original

    assert "Nothing changed" in machine.ok("install", client, *EVERYTHING)
    assert machine.files() == installed

    machine.ok("uninstall", client)
    assert machine.files() == {path: original}


@posix_only
@pytest.mark.parametrize("client", ["gemini", "codex"])
def test_a_link_stays_a_link_and_modes_are_kept(machine, client):
    target = machine.write(machine.root / "dotfiles" / "config", sample(client))
    target.chmod(0o640)
    link = machine.config(client)
    link.parent.mkdir()
    link.symlink_to(target)
    machine.ok("install", client)
    assert link.is_symlink()
    assert EXECUTABLE in target.read_text(encoding="utf-8")
    assert {stat.S_IMODE(path.stat().st_mode) for path in machine.files()} == {0o640}
    machine.ok("uninstall", client)
    assert link.is_symlink()
    assert target.read_text(encoding="utf-8") == sample(client)


@pytest.mark.parametrize(
    ("client", "name", "content", "message"),
    [
        ("gemini", ".gemini/settings.json", '{\n"a": 1\n"b": 2}', "settings.json, line 3"),
        ("codex", ".codex/config.toml", "a = 1\n[oops\n", "config.toml, line 2"),
        ("codex", ".codex/hooks.json", "\n\n{oops}", "hooks.json, line 3"),
        ("claude-code", ".claude/settings.json", b'{\n"a": "\xe9"}', "line 2: not valid UTF-8"),
        ("claude-code", ".claude/settings.json", '{"permissions": {"allow": "*"}}', "be a list"),
        ("kimi", ".kimi/mcp.json", '{"mcpServers": []}', "mcpServers must be"),
    ],
)
def test_one_unreadable_file_leaves_all_untouched(machine, client, name, content, message):
    machine.write(machine.home / name, content)
    before = machine.files()
    outcome = machine.run("install", client, "--allow", "--hook")
    assert (outcome.status, machine.files()) == (2, before)
    assert message in outcome.err


@pytest.mark.usefixtures("unstarted")
@pytest.mark.parametrize(
    "original",
    [
        '[mcp_servers.other]\ncommand = "npx"\nenv = {\n  KEY = "x", # mine\n}\n',
        'mcp_servers = { other = { command = "npx", }, }\n',
        'mcp_servers = {\n  other = { command = "npx" }, # mine\n}\n',
    ],
)
def test_codex_may_have_toml_1_1(machine, original):
    path = machine.write(machine.config("codex"), original)
    machine.ok("install", "codex")
    machine.ok("install", "codex", "--allow", "--toolsets", "core")
    assert machine.failures() == {}
    machine.ok("uninstall", "codex")
    assert machine.files() == {path: original.encode()}


def test_allow_adds_each_clients_own_rule(machine):
    settings = machine.home / ".claude/settings.json"
    machine.write(settings, {"permissions": {"allow": ["Read"], "deny": ["Bash"]}})
    for client in ("claude-code", "codex", "gemini"):
        machine.ok("install", client, "--allow", "--name", "think")
    assert machine.read(settings)["permissions"] == {
        "allow": ["Read", "mcp__think"],
        "deny": ["Bash"],
    }
    assert machine.entry("codex", "think")["default_tools_approval_mode"] == "approve"
    assert machine.entry("gemini", "think")["trust"] is True


def test_what_a_client_lacks_is_said(machine):
    out = machine.ok("install", "kimi", *EVERYTHING)
    assert "No hook was added" in out
    assert "No skill was added" in out
    assert "No commands will be watched" in out
    assert "No allow rule was added" in out


def test_codex_is_not_told_to_trust_the_hook_but_the_user_is_told_how(machine):
    assert "/hooks" in machine.ok("install", "codex", "--hook")
    assert list(machine.read(machine.config("codex"))) == ["mcp_servers"]


@posix_only
@pytest.mark.parametrize("client", ["claude-code", "codex", "gemini"])
def test_the_hook_follows_the_entrys_directory(machine, client):
    machine.ok("install", client, "--hook")
    machine.ok("install", client, "--dir", "it's $HOME; #1")
    directory = str(machine.project / "it's $HOME; #1")
    machine.ok("install", client, "--allow")
    assert machine.entry(client)["env"] == {"ULTIMATE_THINKING_DIR": directory}
    [command] = machine.hook_commands(client)
    assert shlex.split(command) == [EXECUTABLE, "brief", "--hook", "--dir", directory]

    machine.ok("install", client, "--no-persist")
    assert machine.entry(client)["env"] == {}
    assert machine.hook_commands(client) == []


def test_an_entry_written_by_hand_keeps_its_own_settings(machine):
    entry = {
        "command": "uvx",
        "args": ["--from", ".", "ultimatethinking", "--dir", "/old", "--max-branches", "5"],
        "env": {"ULTIMATE_THINKING_WORKSPACE": "team"},
        "timeout": 9,
    }
    machine.write(machine.config("gemini"), {"mcpServers": {"ultimatethinking": entry}})
    machine.ok("install", "gemini", "--dir", machine.root, "--toolsets", "core", "--hook")
    assert machine.entry("gemini") == {
        "command": EXECUTABLE,
        "args": ["--max-branches", "5"],
        "env": {
            "ULTIMATE_THINKING_WORKSPACE": "team",
            "ULTIMATE_THINKING_DIR": str(machine.root),
            "ULTIMATE_THINKING_TOOLSETS": "core",
        },
        "timeout": 9,
    }
    assert machine.hook_commands("gemini")[0].endswith("--workspace team")


@pytest.mark.parametrize(
    ("client", "names"),
    [
        ("claude-code", {".mcp.json", ".claude/settings.json"}),
        ("codex", {".codex/config.toml", ".codex/hooks.json"}),
        ("gemini", {".gemini/settings.json"}),
    ],
)
def test_project_scope_writes_only_in_the_project(machine, client, names):
    machine.ok("install", client, "--scope", "project", "--hook", "--allow")
    assert set(machine.files()) == {machine.project / name for name in names}
    machine.ok("uninstall", client, "--scope", "project")
    assert machine.files() == {}


def test_a_clients_own_variable_moves_its_files(machine, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(machine.root / "codex"))
    machine.ok("install", "codex", "--hook")
    assert set(machine.files()) == {
        machine.root / "codex" / n for n in ("config.toml", "hooks.json")
    }


def test_a_dry_run_writes_nothing(machine):
    out = machine.ok("install", "codex", "--dry-run", "--hook")
    assert f"Would change {machine.config('codex')}" in out
    assert list(machine.home.iterdir()) == []


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (["kimi", "--scope", "project"], "--scope"),
        (["codex", "--name", "a b"], "--name"),
        (["codex", "--hook", "--no-persist"], "--no-persist"),
        (["codex", "--watch", "--no-persist"], "--no-persist"),
    ],
)
def test_a_wrong_call_names_its_flag(machine, words, named):
    outcome = machine.run("install", *words)
    assert (outcome.status, machine.files()) == (2, {})
    assert named in outcome.err


@posix_only
class TestWithClaudeOnThePath:
    @pytest.fixture
    def calls(self, machine):
        log = machine.root / "calls"
        script = (
            f"#!{sys.executable}\nimport json, sys\njson.dump(sys.argv[1:], open('{log}', 'w'))"
        )
        machine.write(machine.bin / "claude", script).chmod(0o755)
        return log

    def test_its_command_adds_the_entry(self, machine, calls):
        machine.write(machine.config("claude-code"), '{\n  "a": "é"\n}')
        machine.ok("install", "claude-code", "--dir", "/d")
        assert json.loads(calls.read_text()) == [
            *("mcp", "add", "--scope", "user", "ultimatethinking"),
            *("--env", "ULTIMATE_THINKING_DIR=/d", "--", EXECUTABLE),
        ]

    def test_a_file_that_it_would_lay_out_afresh_is_edited_by_us(self, machine, calls):
        machine.write(machine.config("claude-code"), '{\r\n  "a": 1\r\n}')
        machine.ok("install", "claude-code")
        assert machine.entry("claude-code")["command"] == EXECUTABLE
        assert not calls.exists()

    def test_it_is_not_run_unless_it_is_named(self, machine, calls):
        machine.ok("install")
        assert machine.entry("claude-code")["command"] == EXECUTABLE
        assert not calls.exists()

    def test_its_refusal_stands(self, machine):
        machine.write(machine.bin / "claude", "#!/bin/sh\necho policy >&2; exit 1").chmod(0o755)
        outcome = machine.run("install", "claude-code", "--allow")
        assert outcome.status == 2
        assert "mcp add failed: policy" in outcome.err
        assert list(machine.home.iterdir()) == []
