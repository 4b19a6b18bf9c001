"""A user's machine in a scratch folder: a home, a project, and no client on the path."""

import json
import os
import shutil
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path

import pytest

from ultimatethinking.cli.clients.blockers import layers
from ultimatethinking.cli.clients.config_file import ConfigFile
from ultimatethinking.cli.clients.profiles import PROFILES
from ultimatethinking.cli.clients.shell import words_of
from ultimatethinking.cli.main import main

EXECUTABLE = shutil.which("ultimatethinking", path=sysconfig.get_path("scripts"))


@dataclass
class Outcome:
    status: int
    out: str
    err: str


class Machine:
    def __init__(self, root, capsys):
        self.root, self._capsys = root, capsys
        self.home, self.project, self.bin = root / "home", root / "project", root / "bin"
        self.system = root / "system"  # where an administrator keeps settings

    def run(self, *words):
        status = main([str(word) for word in words])
        return Outcome(status, *self._capsys.readouterr())

    def ok(self, *words):
        outcome = self.run(*words)
        assert outcome.status == 0, outcome
        return outcome.out

    def config(self, client, scope="user"):
        return PROFILES[client].servers.path(scope)

    def write(self, path, content):
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, str | bytes):
            content = json.dumps(content, indent=2) + "\n"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def read(self, path):
        return ConfigFile(path).document.data

    def entry(self, client, name="ultimatethinking", scope="user"):
        return self.read(self.config(client, scope))[PROFILES[client].servers_key][name]

    def hooks(self, client):
        return self.read(PROFILES[client].hooks.user_path).get("hooks", {})

    def hook_commands(self, client, event="SessionStart"):
        groups = self.hooks(client).get(event, [])
        return [hook["command"] for group in groups for hook in group["hooks"]]

    def words_of(self, hook):
        return [hook["command"], *hook["args"]] if "args" in hook else words_of(hook["command"])

    def spelled(self, path):
        """As a hook's command spells it."""
        return Path(path).as_posix()

    def diagnosis(self, *words):
        """The last result of each of doctor's checks."""
        outcome = self.run("doctor", "--json", *words)
        report = json.loads(outcome.out)
        assert outcome.status == (0 if report["ok"] else 1)
        return {check["check"]: check for entry in report["entries"] for check in entry["checks"]}

    def failures(self, *words):
        checks = self.diagnosis(*words).items()
        return {name: check["message"] for name, check in checks if check["status"] == "failed"}

    def files(self):
        return {path: path.read_bytes() for path in self.root.rglob("*") if path.is_file()}


@pytest.fixture
def machine(tmp_path_factory, monkeypatch, capsys):
    machine = Machine(Path(os.path.realpath(tmp_path_factory.mktemp("machine"))), capsys)
    for folder in (machine.home, machine.project, machine.bin):
        folder.mkdir()
    for profile in PROFILES.values():
        monkeypatch.delenv(profile.servers.moved_by or "UNSET", raising=False)
    for name in [name for name in os.environ if name.startswith("GEMINI_CLI_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("APPDATA", str(machine.home / "AppData/Roaming"))
    monkeypatch.setenv("LOCALAPPDATA", str(machine.home / "AppData/Local"))
    monkeypatch.setattr(layers, "system_folder", lambda **places: machine.system)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(machine.home))
    monkeypatch.setenv("PATH", str(machine.bin))
    monkeypatch.setattr(sys, "argv", [EXECUTABLE])
    monkeypatch.chdir(machine.project)
    return machine


@pytest.fixture
def no_rehearsal(monkeypatch):
    """A trial start takes a second, so only the tests about it make one."""
    monkeypatch.setattr(
        "ultimatethinking.cli.commands.install.rehearse", lambda *args, **flags: None
    )


@pytest.fixture
def unstarted(monkeypatch):
    """For the checks of doctor that do not depend on the server's start, which takes a second."""
    monkeypatch.setattr("ultimatethinking.cli.clients.diagnosis.check_server", lambda *args: [])
