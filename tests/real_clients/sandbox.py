"""A scratch home and project for one real client, with a dummy key."""

import json
import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

from tests.real_clients.mock_model import ROUTES, Script, mock_model

EXECUTABLE = shutil.which("ultimatethinking", path=sysconfig.get_path("scripts"))
PROMPT = "Call the tool once."
CLIENTS = ("claude-code", "codex", "gemini")


class Sandbox:
    def __init__(self, client, root, clients_bin):
        self.client, self.root, self._bin = client, root, clients_bin
        self.home, self.project = root / "home", root / "project"
        for folder in (self.home, self.project, root / "tmp"):
            folder.mkdir(exist_ok=True)
        node = Path(shutil.which("node")).parent
        self.env = {
            "HOME": str(self.home),
            "TMPDIR": str(root / "tmp"),
            "PATH": os.pathsep.join([str(clients_bin), str(node), os.defpath]),
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        self.log = ""  # all that the client said in the last conversation
        # Its user has logged in and trusts the project, which is not for `install` to decide.
        if client == "claude-code":
            trusted = {"projects": {str(self.project): {"hasTrustDialogAccepted": True}}}
            self.write(".claude.json", json.dumps(trusted, indent=2))
        elif client == "gemini":
            auth = {"auth": {"selectedType": "gemini-api-key"}}
            settings = {"security": auth, "privacy": {"usageStatisticsEnabled": False}}
            self.write(".gemini/settings.json", json.dumps(settings, indent=2))
            self.write(".gemini/trustedFolders.json", json.dumps({str(root): "TRUST_FOLDER"}))
        elif client == "codex":
            trust = f'[projects."{self.project}"]\ntrust_level = "trusted"\n'
            self.write(".codex/config.toml", trust)

    def write(self, name, text):
        path = self.home / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")

    def run(self, *words, env=None):
        done = subprocess.run(
            ["timeout", "--kill-after=5", "120", *map(str, words)],
            cwd=self.project,
            env=self.env | (env or {}),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        assert done.returncode == 0, done.stdout[-3000:]
        return done.stdout

    def ours(self, *words):
        return self.run(EXECUTABLE, *words)

    def converse(self, tool, arguments, flags=()):
        """One new conversation, in which the model calls `tool` once."""
        return self.play(Script(tool, arguments), ROUTES, flags)

    def play(self, script, routes, flags):
        """One new conversation, in which `routes` answer for the model from `script`."""
        start = {"claude-code": self._claude, "codex": self._codex, "gemini": self._gemini}
        with mock_model(script, routes) as url:
            self.log = start[self.client](url, flags)
        (self.root / "requests.json").write_text(json.dumps(script.requests, indent=1))
        (self.root / "client.log").write_text(self.log, encoding="utf-8")
        return script

    def _claude(self, url, flags):
        env = {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "dummy"}
        debug = self.root / "debug.log"
        debug.write_text("")
        said = self.run(self._bin / "claude", "-p", PROMPT, "--debug-file", debug, *flags, env=env)
        return said + debug.read_text(encoding="utf-8")

    def _codex(self, url, flags):
        provider = f'{{name = "mock", base_url = "{url}/v1", env_key = "MOCK_API_KEY"}}'
        model = ["-c", 'model_provider="mock"', "-c", f"model_providers.mock={provider}"]
        offline = ["--disable", "plugins", "--skip-git-repo-check"]
        words = [self._bin / "codex", "exec", *offline, *model, *flags, PROMPT]
        return self.run(*words, env={"MOCK_API_KEY": "dummy", "RUST_LOG": "warn"})

    def _gemini(self, url, flags):
        env = {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": "dummy"}
        # Naming a model skips the request that would choose one.
        words = [self._bin / "gemini", "--debug", "--model", "pro", *flags, "-p", PROMPT]
        return self.run(*words, env=env)
