"""An entry as its client would start it: the same words, environment and folder."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ultimatethinking.cli.clients.command_line import own_arguments, take_flag
from ultimatethinking.cli.clients.entries import Entry, variable
from ultimatethinking.cli.clients.profiles import Profile

# The variables that a server gets from a client that withholds the rest of its environment.
_BASIC_VARIABLES = frozenset(
    {"HOME", "LANG", "LOGNAME", "PATH", "SHELL", "TERM", "TMPDIR", "USER"}
    | {"APPDATA", "HOMEDRIVE", "HOMEPATH", "LOCALAPPDATA", "PATHEXT", "SYSTEMDRIVE"}
    | {"SYSTEMROOT", "TEMP", "USERNAME", "USERPROFILE"}
)


@dataclass(frozen=True)
class Launch:
    words: list[str]
    env: dict[str, str]
    cwd: str

    def setting(self, name: str) -> str | None:
        flag = take_flag(own_arguments(self.words) or self.words, f"--{name}")[0]
        return flag or self.env.get(variable(name)) or None

    @property
    def database_url(self) -> str | None:
        """None if there is a `--dir` flag, because the server then ignores the URL."""
        return None if take_flag(self.words, "--dir")[0] else self.setting("database-url")

    @property
    def directory(self) -> Path | None:
        given = self.setting("dir")
        if not given or self.database_url:
            return None
        return Path(self.cwd, os.path.expanduser(given))  # noqa: PTH111 - pathlib may raise

    def in_memory(self) -> "Launch":
        """The same launch without a directory or database, so that a trial thought is not kept."""
        words, env = self.words, dict(self.env)
        for name in ("dir", "database-url"):
            words = take_flag(words, f"--{name}")[1]
            env.pop(variable(name), None)
        return Launch(words, env, self.cwd)


def launch_of(entry: Entry, profile: Profile) -> Launch:
    def substitute(match: re.Match[str]) -> str:
        fallback = match[0] if match["default"] is None else match["default"]
        return os.environ.get(match["name"]) or fallback

    def expand(text: Any) -> str:
        pattern = profile.variable_pattern
        return re.sub(pattern, substitute, str(text)) if pattern else str(text)

    forwarded = entry.keys.get("env_vars")  # Codex's list of further variables to pass on
    passed = [*_BASIC_VARIABLES, *(forwarded if isinstance(forwarded, list) else ())]
    env = {k: v for k, v in os.environ.items() if profile.inherits_environment or k in passed}
    env |= {name: expand(value) for name, value in entry.env.items()}
    cwd = Path.cwd() / expand(entry.keys.get("cwd") or "")
    return Launch([expand(word) for word in entry.words], env, str(cwd))
