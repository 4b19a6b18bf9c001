import pytest

from ultimatethinking.cli.clients.profiles import PROFILES

pytestmark = pytest.mark.usefixtures("no_rehearsal")

THEIR_HOOK = {"matcher": "startup", "hooks": [{"type": "command", "command": "date"}]}
PEER = {"command": "npx", "args": ["server-sequential-thinking"]}


def change(path, old, new):
    assert old.encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


@pytest.mark.parametrize("client", PROFILES)
def test_files_that_install_created_go(machine, client):
    machine.ok("install", client)
    machine.ok("install", client, "--hook", "--allow", "--dir", "elsewhere")
    machine.ok("install", client, "--toolsets", "core")
    machine.ok("uninstall", client)
    assert machine.files() == {}
    assert "Nothing changed" in machine.ok("uninstall", client)


@pytest.mark.parametrize(
    "original",
    [
        "{}",
        "{\n}\n",
        "// nothing yet",
        '{ "mcpServers": { }, "hooks": { "SessionStart": [ /* none */ ] } }',
        '{\n  "hooks": {"SessionStart": [{"hooks": []}]}  \n\n}',
    ],
)
def test_empty_containers_come_back_as_they_were(machine, original):
    path = machine.write(machine.config("gemini"), original)
    machine.ok("install", "gemini", "--hook")
    machine.ok("install", "gemini", "--allow")
    machine.ok("uninstall", "gemini")
    assert machine.files() == {path: original.encode()}


@pytest.mark.parametrize(
    ("client", "original", "old", "new"),
    [
        ("gemini", '{\n  "theme": "dark" // mine\n}\n', "dark", "light"),
        ("gemini", '{\n  "theme": "dark" // mine\n}\n', "mine", "still mine"),
        ("codex", 'model = "dark" # mine\n', "dark", "light"),
        ("codex", 'model = "dark" # mine\n', "mine", "still mine"),
    ],
)
def test_an_edit_made_since_is_kept(machine, client, original, old, new):
    path = machine.write(machine.config(client), original)
    machine.ok("install", client, "--hook", "--allow")
    change(path, old, new)
    machine.ok("uninstall", client)
    assert machine.files() == {path: original.replace(old, new).encode()}


def test_other_hooks_stay_and_one_deleted_since_stays_deleted(machine):
    script = {"hooks": [{"type": "command", "command": "ultimatethinking brief | tee log"}]}
    path = machine.write(
        machine.config("gemini"), {"hooks": {"SessionStart": [THEIR_HOOK, script]}}
    )
    machine.ok("install", "gemini", "--hook")
    settings = machine.read(path)
    del settings["hooks"]["SessionStart"][0]
    machine.write(path, settings)
    machine.ok("uninstall", "gemini")
    assert machine.read(path) == {"hooks": {"SessionStart": [script]}}


def test_two_entries_each_keep_their_own_hook(machine):
    machine.ok("install", "gemini", "--hook", "--dir", "first")
    first = machine.hook_commands("gemini")
    machine.ok("install", "gemini", "--hook", "--name", "same", "--dir", "first")
    machine.ok("install", "gemini", "--hook", "--name", "apart", "--dir", "second")
    assert len(machine.hook_commands("gemini")) == 2
    machine.ok("uninstall", "gemini", "--name", "same")
    machine.ok("uninstall", "gemini", "--name", "apart")
    assert machine.hook_commands("gemini") == first


@pytest.mark.parametrize("rules", [["mcp__thinking"], ["Read"]])
def test_a_server_that_install_replaced_comes_back_with_its_rules(machine, rules):
    machine.write(machine.config("claude-code"), {"mcpServers": {"thinking": PEER, "z": PEER}})
    machine.write(machine.home / ".claude/settings.json", {"permissions": {"allow": rules}})
    before = machine.files()
    out = machine.ok("install", "claude-code", "--name", "thinking", "--allow")
    assert "server thinking replaced" in out
    assert machine.entry("claude-code", "thinking")["args"] == []
    machine.ok("uninstall", "claude-code", "--name", "thinking")
    assert machine.files() == before


def test_a_replaced_toml_table_comes_back_in_place(machine):
    original = (
        "[mcp_servers.thinking]\n# theirs\ncommand = 'npx'\nargs = ['peer']\n\n[tui]\nx = 1\n"
    )
    path = machine.write(machine.config("codex"), original)
    machine.ok("install", "codex", "--name", "thinking", "--toolsets", "reference")
    machine.ok("uninstall", "codex", "--name", "thinking")
    assert machine.files() == {path: original.encode()}


def test_another_server_is_not_removed(machine):
    machine.write(machine.config("kimi"), {"mcpServers": {"thinking": PEER}})
    outcome = machine.run("uninstall", "kimi", "--name", "thinking")
    assert outcome.status == 2
    assert machine.entry("kimi", "thinking") == PEER


def test_a_dry_run_writes_nothing(machine):
    machine.ok("install", "codex", "--hook")
    before = machine.files()
    assert "session-start hook removed" in machine.ok("uninstall", "codex", "--dry-run")
    assert machine.files() == before


@pytest.mark.parametrize("earlier", [{}, {"thinking": {"command": "older"}}])
def test_a_replaced_server_comes_back_though_it_is_newer_than_the_backup(machine, earlier):
    servers = machine.write(machine.config("claude-code"), {"mcpServers": earlier})
    rules = machine.write(machine.home / ".claude/settings.json", {})
    machine.ok("install", "claude-code", "--allow", "--hook")
    listed, allowed = machine.read(servers), machine.read(rules)
    listed["mcpServers"]["thinking"] = PEER
    allowed["permissions"]["allow"].append("mcp__thinking")
    machine.write(servers, listed)
    machine.write(rules, allowed)
    machine.ok("install", "claude-code", "--name", "thinking")
    machine.ok("uninstall", "claude-code", "--name", "thinking")
    assert (machine.read(servers), machine.read(rules)) == (listed, allowed)


@pytest.mark.parametrize(
    ("client", "original"),
    [
        ("codex", "[mcp_servers.ultimatethinking]\nurl = 'u'\nbearer_token_env_var = 'T'\n"),
        ("gemini", '{"mcpServers": {"ultimatethinking": {"url": "u", "headers": {"A": "b"}}}}'),
    ],
)
def test_a_team_servers_entry_is_replaced_whole_and_comes_back(machine, client, original):
    path = machine.write(machine.config(client), original)
    assert "server ultimatethinking replaced" in machine.ok("install", client)
    assert machine.entry(client).keys() <= {"command", "args", "env", "required"}
    machine.ok("install", client, "--toolsets", "core")
    machine.ok("uninstall", client)
    assert machine.files() == {path: original.encode()}
