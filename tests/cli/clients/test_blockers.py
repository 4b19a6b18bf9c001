import pytest

from tests.cli.clients.blocking import FROM_DOCUMENTATION, HOOKS, NAME, OF_THE_USER, PROJECT, Case

pytestmark = pytest.mark.usefixtures("no_rehearsal", "unstarted")

EVERYTHING = ("--skill", "--hook", "--watch")


@pytest.mark.parametrize("case", OF_THE_USER + FROM_DOCUMENTATION, ids=str)
def test_doctor_and_install_name_the_setting_and_its_file(machine, case):
    machine.ok("install", case.client, *EVERYTHING)
    case.apply(machine.root)
    report = machine.run("doctor", case.client)
    rows = [line.split() for line in report.out.splitlines()]
    assert tuple(row[1] for row in rows if row[0] == "failed") == case.fails
    assert not [row for row in rows if row[0] == "ok" and row[1] in case.fails]
    assert report.status == (1 if case.fails else 0)

    said = machine.ok("install", case.client)
    assert ("Blocked: " in said) == bool(case.fails)
    for out in (report.out, said) if case.fails else ():
        assert f"` in {machine.root / case.file} " in out
        assert ("administrator" in out) == case.file.startswith("system")


def test_hooks_that_are_off_matter_only_once_we_have_one(machine):
    machine.write(machine.home / ".claude/settings.json", {"disableAllHooks": True})
    assert "Blocked" not in machine.ok("install", "claude-code")
    assert machine.failures() == {}
    assert "Blocked: `disableAllHooks`" in machine.ok("install", "--hook", "--dry-run")


def test_a_file_of_hooks_that_cannot_be_read_fails_only_the_hook_check(machine):
    machine.write(machine.home / ".codex/hooks.json", "{oops")
    machine.ok("install", "codex")
    assert list(machine.failures()) == ["hook"]


def test_a_later_file_overrides_an_earlier_one(machine):
    machine.write(machine.home / ".claude/settings.json", {"disableAllHooks": True})
    machine.write(machine.project / ".claude/settings.json", {"disableAllHooks": False})
    machine.ok("install", "claude-code", "--hook")
    assert machine.failures() == {}


def test_a_switch_saved_for_the_repository_holds_in_its_subfolders(machine, monkeypatch):
    machine.ok("install", "claude-code")
    off = ("projects", PROJECT, "disabledMcpServers")
    Case("claude-code", "home/.claude.json", off, [NAME], ()).apply(machine.root)
    for name in (".git/HEAD", ".git/objects/pack", "src/app.py"):
        machine.write(machine.project / name, "")
    monkeypatch.chdir(machine.project / "src")
    assert "disabledMcpServers" in machine.failures()["config"]


@pytest.mark.parametrize(
    ("client", "file", "keys", "value"),
    [
        ("claude-code", ".claude/settings.json", ("disabledMcpjsonServers",), [NAME]),
        ("codex", ".codex/config.toml", ("projects", PROJECT, "trust_level"), "untrusted"),
    ],
)
def test_a_projects_entry_that_the_user_has_declined_fails(machine, client, file, keys, value):
    machine.ok("install", client, "--scope", "project")
    Case(client, f"home/{file}", keys, value, ()).apply(machine.root)
    assert keys[-1] in machine.failures()["config"]


def test_gemini_can_switch_off_one_hook_by_its_command(machine):
    machine.ok("install", "gemini", *EVERYTHING)
    commands = machine.hook_commands("gemini", "AfterTool")
    keys = ("hooksConfig", "disabled")
    Case("gemini", "home/.gemini/settings.json", keys, commands, ()).apply(machine.root)
    assert list(machine.failures()) == ["watch"]


def test_a_hook_that_codex_does_not_trust_yet_is_a_warning(machine):
    machine.ok("install", "codex", "--watch")
    watch = machine.diagnosis()["watch"]
    assert (watch["status"], "/hooks" in watch["fix"]) == ("warning", True)
    trust = ("hooks", "state", f"{HOOKS}:post_tool_use:0:0", "trusted_hash")
    Case("codex", "home/.codex/config.toml", trust, "sha256:0", ()).apply(machine.root)
    assert machine.diagnosis()["watch"]["status"] == "ok"


def test_a_list_of_tools_is_judged_by_the_entrys_own_toolsets(machine):
    machine.ok("install", "gemini", "--toolsets", "reference")
    keys = ("mcpServers", NAME, "includeTools")
    Case("gemini", "home/.gemini/settings.json", keys, ["sequentialthinking"], ()).apply(
        machine.root
    )
    assert machine.failures() == {}


@pytest.mark.parametrize("value", [7, "text", [7, None, [], {"a": []}], {"a": 1}], ids=str)
def test_a_setting_of_the_wrong_shape_is_no_crash(machine, value):
    machine.ok("install", "claude-code", *EVERYTHING)
    machine.ok("install", "gemini", *EVERYTHING)
    for case in OF_THE_USER + FROM_DOCUMENTATION:
        if case.file.endswith(".json") and case.client in ("claude-code", "gemini"):
            case._replace(value=value).apply(machine.root)
    assert {"hook", "watch", "skill"} <= machine.diagnosis().keys()
