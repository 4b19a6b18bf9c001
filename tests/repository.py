"""A real git repository for a test to edit and commit in."""

import os
import shutil
import subprocess

import pytest

_AUTHOR = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")


class Repository:
    def __init__(self, root, files=None):
        """Given `files`, a mapping of path to text, it starts with a commit of them."""
        if not shutil.which("git"):
            pytest.skip("needs git")
        self.root = root
        root.mkdir(parents=True, exist_ok=True)
        self.git("init", "-q", "-b", "main", "--template=")
        if files:
            for path, text in files.items():
                self.write(path, text)
            self.commit()

    def git(self, *words):
        environment = {k: v for k, v in os.environ.items() if not k.startswith("GIT_")}
        environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        return subprocess.run(
            ["git", *_AUTHOR, *words],
            cwd=self.root,
            env=environment,
            check=True,
            capture_output=True,
            text=True,
        ).stdout.strip()

    def write(self, path, text):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode())
        return file

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "Change")
        return self.git("rev-parse", "HEAD")
