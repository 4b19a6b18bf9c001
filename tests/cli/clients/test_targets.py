"""`install` and `uninstall` with no client named."""

import pytest

from ultimatethinking.cli.clients.profiles import desktop_location

pytestmark = pytest.mark.usefixtures("no_rehearsal")


@pytest.fixture
def three_clients(machine):
    """One is known by its settings, one by its folder and one by its program."""
    machine.write(machine.config("claude-code"), '{ "theme": "dark" }')
    (machine.home / ".kimi-code").mkdir()
    for name in ("codex", "codex.cmd"):
        machine.write(machine.bin / name, "").chmod(0o755)


@pytest.mark.usefixtures("three_clients")
def test_each_client_that_is_found_is_set_up_and_then_restored(machine):
    before = machine.files()
    out = machine.ok("install")
    assert out.startswith("Found Claude Code, Codex, Kimi Code.\n")
    assert machine.files().keys() - before.keys() == {
        machine.config("codex"),
        machine.config("kimi-code"),
        machine.home / ".claude.json.ultimatethinking.bak",
    }
    machine.ok("install", "--allow", "--skill", "--hook", "--watch")
    machine.ok("uninstall")
    assert machine.files() == before
    assert "Nothing changed" in machine.ok("uninstall")


@pytest.mark.usefixtures("three_clients")
def test_it_lists_the_options_that_are_not_yet_in_effect(machine):
    def options_left(*words):
        lines = machine.ok("install", *words).splitlines()
        return {line.split()[0]: line for line in lines if line.startswith("  --")}

    assert list(options_left()) == ["--allow", "--skill", "--hook", "--watch"]
    assert list(options_left("--no-persist")) == ["--allow", "--skill"]
    assert list(options_left("--skill", "--watch")) == ["--allow", "--hook"]
    assert options_left("codex", "--allow", "--hook") == {}
    assert options_left()["--allow"].endswith("(Claude Code)")


@pytest.mark.usefixtures("three_clients")
@pytest.mark.parametrize("command", ["install", "uninstall"])
def test_one_clients_broken_settings_do_not_stop_the_others(machine, command):
    if command == "uninstall":
        machine.ok("install")
    machine.write(machine.config("claude-code"), "{oops")
    outcome = machine.run(command)
    assert outcome.status == 2
    assert "Claude Code: " in outcome.err
    assert machine.config("codex").exists() == (command == "install")


@pytest.mark.usefixtures("three_clients")
def test_the_server_is_tried_once_for_all_of_them(machine, monkeypatch):
    trials = []
    rehearse = "ultimatethinking.cli.commands.install.rehearse"
    monkeypatch.setattr(rehearse, lambda *args, **flags: trials.append(args))
    machine.ok("install")
    assert len(trials) == 1


def test_project_scope_passes_over_a_client_that_has_none(machine):
    for folder in (".kimi", ".kimi-code"):
        (machine.home / folder).mkdir()
    machine.ok("install", "--scope", "project")
    assert list(machine.files()) == [machine.project / ".kimi-code/mcp.json"]


def test_with_no_client_it_says_how_to_name_one(machine):
    outcome = machine.run("install")
    assert (outcome.status, machine.files()) == (2, {})
    assert "ultimatethinking install claude-code|codex" in outcome.err


def test_kimi_codes_variable_moves_its_files_and_not_kimi_clis(machine, monkeypatch):
    monkeypatch.setenv("KIMI_CODE_HOME", str(machine.root / "moved"))
    for client in ("kimi", "kimi-code"):
        machine.ok("install", client)
    assert set(machine.files()) == {
        machine.root / "moved/mcp.json",
        machine.home / ".kimi/mcp.json",
    }


def test_claude_desktops_file_is_the_one_that_its_windows_build_reads(machine):
    location, name = desktop_location("win32"), "Claude/claude_desktop_config.json"
    classic = machine.home / "AppData/Roaming" / name
    package = machine.home / "AppData/Local/Packages/Claude_pzs8sxrjxfjjc"
    private = package / "LocalCache/Roaming" / name
    assert location.user_path == classic
    package.mkdir(parents=True)
    assert location.user_path == private
    machine.write(classic, "{}")
    assert location.user_path == classic
    machine.write(private, "{}")
    assert location.user_path == private
