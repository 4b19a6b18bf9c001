"""A user's machine in a scratch folder: a home, a project, and no client on the path."""

import json
import os
import shutil
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path

import pytest

from ultimatethinking.cli.clients.config_file import ConfigFile
from ultimatethinking.cli.clients.profiles import PROFILES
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

    def hook_commands(self, client):
        groups = self.read(PROFILES[client].hooks.path("user")).get("hooks", {})
        return [hook["command"] for g in groups.get("SessionStart", []) for hook in g["hooks"]]

    def files(self):
        return {path: path.read_bytes() for path in self.root.rglob("*") if path.is_file()}


@pytest.fixture(name="machine")
def machine_fixture(tmp_path_factory, monkeypatch, capsys):
    machine = Machine(Path(os.path.realpath(tmp_path_factory.mktemp("machine"))), capsys)
    for folder in (machine.home, machine.project, machine.bin):
        folder.mkdir()
    for profile in PROFILES.values():
        monkeypatch.delenv(profile.servers.moved_by or "UNSET", raising=False)
    for name in [name for name in os.environ if name.startswith("ULTIMATE_THINKING_")]:
        monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(machine.home))
    monkeypatch.setenv("PATH", str(machine.bin))
    monkeypatch.setattr(sys, "argv", [EXECUTABLE])
    monkeypatch.chdir(machine.project)
    return machine


@pytest.fixture(name="no_rehearsal")
def no_rehearsal_fixture(monkeypatch):
    """A trial start takes a second, so only the tests about it make one."""
    monkeypatch.setattr(
        "ultimatethinking.cli.commands.install.rehearse", lambda *args, **flags: None
    )
