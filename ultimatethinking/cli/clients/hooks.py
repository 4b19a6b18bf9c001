"""The session-start hook, which has one shape in every client."""

import os
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ultimatethinking.cli.clients.command_line import own_arguments, take_flag
from ultimatethinking.cli.clients.document import Document, Keys
from ultimatethinking.cli.clients.entries import Entry, folder
from ultimatethinking.config import home_directory

EVENT: Keys = ("hooks", "SessionStart")


@dataclass(frozen=True)
class Hook:
    keys: Keys
    words: list[str]

    @property
    def names_directory(self) -> bool:
        return bool(take_flag(self.words, "--dir")[0])

    @property
    def directory(self) -> Path:
        given = take_flag(self.words, "--dir")[0]
        return folder(given) if given else home_directory()


def hook_command(program: Sequence[str], entry: Entry) -> str:
    """A hook does not get the entry's variables, so its flags say where the sessions are."""
    words = [*program, "brief", "--hook", "--dir", str(entry.directory)]
    if workspace := entry.setting("workspace"):
        words += ["--workspace", workspace]
    if os.name != "nt":
        return shlex.join(words)
    # Forward slashes and double quotes mean the same to cmd, PowerShell and Git Bash.
    words = [word.replace("\\", "/") for word in words]
    return " ".join(word if re.fullmatch(r"[\w./:-]+", word) else f'"{word}"' for word in words)


def add_hook(document: Document, command: str) -> None:
    group = {"hooks": [{"type": "command", "command": command}]}
    document.set((*EVENT, len(document.container(EVENT, list))), group)


def hooks_in(document: Document) -> list[Hook]:
    """Those that run our brief and nothing else. A longer script is its author's to change."""
    found = []
    groups = document.get(EVENT)
    for group in range(len(groups) if isinstance(groups, list) else 0):
        hooks = document.get((*EVENT, group, "hooks"))
        for index in range(len(hooks) if isinstance(hooks, list) else 0):
            keys = (*EVENT, group, "hooks", index)
            words = _simple_command(document.get((*keys, "command")))
            if (own_arguments(words) or [])[:1] == ["brief"]:
                found.append(Hook(keys, words))
    return found


def _simple_command(command: object) -> list[str]:
    if not isinstance(command, str):
        return []
    lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    try:
        words = list(lexer)
    except ValueError:
        return []
    if any(word and not word.strip("|&;") for word in words):
        return []
    # We quote with ', inside which a shell expands nothing. By hand, people write "$HOME/...".
    return words if "'" in command else [os.path.expandvars(word) for word in words]
