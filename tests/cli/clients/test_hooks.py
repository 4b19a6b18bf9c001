"""The hooks that `install` writes, on this system and for Windows."""

import json
import shutil
import subprocess
import sys

import pytest

from tests.cli.clients.machine import EXECUTABLE
from ultimatethinking.cli.clients import shell
from ultimatethinking.cli.clients.hooks import add_hook, command_keys, hooks_in
from ultimatethinking.cli.clients.json_document import JsonDocument
from ultimatethinking.cli.clients.profiles import PROFILES
from ultimatethinking.project.runs.store import Run, RunStore

pytestmark = pytest.mark.usefixtures("no_rehearsal", "unstarted")

BRIEF, OBSERVE = ("brief", "--hook"), ("observe",)
EXPECTED = {  # for each event: the matcher, the timeout and what it runs
    "claude-code": {
        "SessionStart": (None, None, BRIEF),
        "UserPromptSubmit": (None, 30, BRIEF),
        "PostToolUse": ("Bash", 30, OBSERVE),
        "PostToolUseFailure": ("Bash", 30, OBSERVE),
    },
    "codex": {
        "SessionStart": (None, None, BRIEF),
        "UserPromptSubmit": (None, 30, BRIEF),
        "PostToolUse": ("Bash", 30, OBSERVE),
    },
    "gemini": {
        "SessionStart": (None, None, BRIEF),
        "BeforeAgent": (None, 30_000, BRIEF),
        "AfterTool": ("run_shell_command", 30_000, OBSERVE),
    },
}
ODD_WORDS = ["it's", "Zoë’s", "$HOME", "a;b", "a & b", "`x`", "(x86)", "#1", "@a", "a,b", "%TEMP%"]


def store_a_run(directory):
    runs = RunStore(directory)
    runs.add(Run("/project", "/project", "pytest", 4e9, True, 0, True, None), "1 passed", None)
    return runs


@pytest.mark.parametrize("client", EXPECTED)
def test_each_client_gets_its_own_events_and_unit_of_time(machine, client):
    machine.ok("install", client, "--hook", "--watch", "--dir", "kept")
    written = {}
    for event, [group] in machine.hooks(client).items():
        [hook] = group["hooks"]
        program, *runs, flag, directory = machine.words_of(hook)
        assert (program, flag) == (machine.spelled(EXECUTABLE), "--dir")
        assert directory == machine.spelled(machine.project / "kept")
        written[event] = (group.get("matcher"), hook.get("timeout"), tuple(runs))
    assert written == EXPECTED[client]


def test_each_option_adds_its_own_hooks_and_all_follow_the_entry(machine):
    machine.ok("install", "gemini", "--watch")
    assert list(machine.hooks("gemini")) == ["AfterTool"]
    machine.ok("install", "gemini", "--hook")
    machine.ok("install", "gemini", "--dir", "moved")
    assert json.dumps(machine.hooks("gemini")).count("moved") == 3
    machine.ok("install", "gemini", "--no-persist")
    assert machine.hooks("gemini") == {}


@pytest.mark.parametrize("upgraded", [False, True])
def test_a_set_up_with_only_a_session_start_hook_upgrades_and_uninstalls(machine, upgraded):
    """Version 0.1.0 wrote no other hook."""
    original = b'{\n  "theme": "dark" // mine\n}\n'
    path = machine.write(machine.config("gemini"), original)
    machine.write(path.with_name("settings.json.ultimatethinking.bak"), original)
    directory = machine.home.as_posix()
    command = f'"{machine.spelled(EXECUTABLE)}" brief --hook --dir "{directory}"'
    entry = {"command": EXECUTABLE, "args": [], "env": {"ULTIMATE_THINKING_DIR": directory}}
    earlier = JsonDocument(original.decode(), "")
    earlier.set(("mcpServers", "ultimatethinking"), entry)
    earlier.set(("hooks", "SessionStart", 0), {"hooks": [{"type": "command", "command": command}]})
    machine.write(path, earlier.text)
    if upgraded:
        machine.ok("install", "gemini")
        assert "no prompt hook" in machine.diagnosis()["hook"]["message"]
        machine.ok("install", "gemini", "--hook", "--watch")
        assert [len(groups) for groups in machine.hooks("gemini").values()] == [1, 1, 1]
    machine.ok("uninstall")
    assert machine.files() == {path: original}


def test_the_users_own_hooks_on_the_same_events_stay_first_and_stay(machine):
    theirs = [{"matcher": "Bash", "hooks": [{"type": "command", "command": "audit"}]}]
    path = machine.home / ".codex/hooks.json"
    machine.write(path, {"hooks": {"PostToolUse": theirs, "UserPromptSubmit": theirs}})
    before = machine.files()
    machine.ok("install", "codex", "--hook", "--watch")
    assert machine.hook_commands("codex", "PostToolUse")[0] == "audit"
    machine.ok("uninstall", "codex")
    assert machine.files() == before


def test_the_runs_go_with_the_last_hook_that_writes_them(machine):
    for client in ("codex", "gemini"):
        machine.ok("install", client, "--watch")
    runs = store_a_run(machine.home / ".ultimatethinking")
    assert "stay, for the hook of Gemini CLI" in machine.ok("uninstall", "codex")
    assert "Would erase the runs" in machine.ok("uninstall", "--dry-run")
    assert runs.count() == 1
    assert "Erased the runs" in machine.ok("uninstall", "gemini")
    assert machine.files() == {}


@pytest.mark.parametrize("flags", [["--dir", "moved"], ["--no-persist"]])
def test_runs_are_not_left_in_a_directory_that_the_hook_has_left(machine, flags):
    machine.ok("install", "codex", "--watch")
    runs = store_a_run(machine.home / ".ultimatethinking")
    machine.ok("install", "codex", "--watch", "--allow")
    assert runs.count() == 1
    machine.ok("install", "codex", *flags)
    assert runs.count() == 0


def test_recall_that_is_off_for_the_server_is_off_for_the_prompt_hook(machine):
    machine.ok("install", "gemini", "--hook")
    settings = machine.read(machine.config("gemini"))
    settings["mcpServers"]["ultimatethinking"]["env"]["ULTIMATE_THINKING_RECALL"] = "off"
    machine.write(machine.config("gemini"), settings)
    assert machine.diagnosis()["hook"]["status"] == "warning"
    machine.ok("install", "gemini")
    assert machine.hook_commands("gemini", "BeforeAgent")[0].endswith("--recall off")
    assert machine.diagnosis()["hook"]["status"] == "ok"


def test_doctor_fails_a_watch_that_misses_failed_commands(machine):
    machine.ok("install", "claude-code", "--watch")
    assert machine.diagnosis()["watch"]["status"] == "ok"
    hooks = machine.hooks("claude-code")
    del hooks["PostToolUseFailure"]
    machine.write(machine.home / ".claude/settings.json", {"hooks": hooks})
    assert "no failed-shell hook" in machine.failures()["watch"]


@pytest.mark.parametrize(("event", "check"), [("BeforeAgent", "hook"), ("AfterTool", "watch")])
def test_doctor_fails_any_one_hook_that_uses_another_directory(machine, event, check):
    machine.ok("install", "gemini", "--hook", "--watch", "--dir", "first")
    settings = machine.read(machine.config("gemini"))
    [hook] = settings["hooks"][event][0]["hooks"]
    hook["command"] = hook["command"].replace("first", "second")
    machine.write(machine.config("gemini"), settings)
    assert list(machine.failures()) == [check]


@pytest.mark.parametrize(
    ("client", "program", "keys"),
    [
        ("codex", r"C:\bin\ours.exe", {"command": "C:/bin/ours.exe observe"}),
        ("claude-code", r"C:\bin\ours.exe", {"command": "C:/bin/ours.exe observe"}),
        ("codex", r"C:\Jo O'Neil\ours.exe", {"command": "& 'C:/Jo O''Neil/ours.exe' observe"}),
        ("gemini", r"C:\My $bin\ours.exe", {"command": "& 'C:/My $bin/ours.exe' observe"}),
        ("claude-code", r"C:\A B\ours.exe", {"command": "C:/A B/ours.exe", "args": ["observe"]}),
    ],
)
def test_on_windows_a_path_is_quoted_for_the_shell_that_reads_it(client, program, keys):
    assert command_keys([program, "observe"], PROFILES[client], windows=True) == keys


@pytest.mark.parametrize("client", EXPECTED)
def test_a_hook_written_for_windows_is_recognised(client):
    profile, document = PROFILES[client], JsonDocument("{}", "")
    words = ["C:/Program Files/ultimatethinking.exe", "brief", *ODD_WORDS]
    add_hook(document, profile.triggers[0], command_keys(words, profile, windows=True))
    assert [hook.words for hook in hooks_in(document, profile.triggers)] == [words]


@pytest.mark.parametrize("rest", ["| tee log", "; exit 0", "&& date", "'unclosed"])
def test_a_powershell_script_is_not_taken_for_our_hook(rest):
    assert shell.words_of(f"& 'C:/A B/ultimatethinking.exe' brief {rest}") == []


@pytest.mark.skipif(sys.platform == "win32" or not shutil.which("pwsh"), reason="needs PowerShell")
def test_powershell_runs_it_from_a_path_with_a_space(tmp_path):
    program = tmp_path / "Program Files (x86)" / "it's python"
    program.parent.mkdir()
    program.symlink_to(sys.executable)
    echo = "import json, sys; print(json.dumps([sys.stdin.read(), *sys.argv[1:]]))"
    keys = command_keys([str(program), "-c", echo, *ODD_WORDS], PROFILES["codex"], windows=True)
    pwsh = ["pwsh", "-NoProfile", "-Command", keys["command"]]
    done = subprocess.run(pwsh, input=b"payload", capture_output=True, check=True)
    assert json.loads(done.stdout) == ["payload", *ODD_WORDS]
