"""Our hooks in a client's settings. All clients write a hook in the same shape."""

import os
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ultimatethinking.cli.clients import shell
from ultimatethinking.cli.clients.command_line import own_arguments, take_flag
from ultimatethinking.cli.clients.document import Document, Keys
from ultimatethinking.cli.clients.entries import Entry, folder
from ultimatethinking.cli.clients.profiles import Profile, Trigger
from ultimatethinking.config import home_directory


@dataclass(frozen=True)
class Hook:
    trigger: Trigger
    keys: Keys
    command: str  # as it is written in the settings
    words: list[str]

    @property
    def names_directory(self) -> bool:
        return bool(take_flag(self.words, "--dir")[0])

    @property
    def directory(self) -> Path:
        given = take_flag(self.words, "--dir")[0]
        return folder(given) if given else home_directory()


def hook_words(program: Sequence[str], trigger: Trigger, entry: Entry) -> list[str]:
    """A hook does not get the entry's variables, so its flags repeat those that it needs."""
    store = ["--dir", str(entry.directory)]
    if trigger.runs == "observe":
        return [*program, "observe", *store]
    words = [*program, "brief", "--hook", *store]
    for setting in ("workspace", "recall"):
        if value := entry.setting(setting):
            words += [f"--{setting}", value]
    return words


def command_keys(
    words: Sequence[str], profile: Profile, *, windows: bool = os.name == "nt"
) -> dict[str, Any]:
    """The keys of a hook that make this client run these words."""
    if not windows:
        return {"command": shlex.join(words)}
    # Git Bash would take a backslash for an escape, and Windows accepts forward slashes.
    words = [word.replace("\\", "/") for word in words]
    if not shell.needs_quotes(words):
        return {"command": " ".join(words)}
    if profile.hooks_take_args:
        return {"command": words[0], "args": words[1:]}
    return {"command": shell.for_powershell(words)}


def add_hook(document: Document, trigger: Trigger, command: dict[str, Any]) -> None:
    """It goes last, because Codex remembers by position which hooks the user trusts."""
    timeout = {"timeout": trigger.timeout} if trigger.timeout else {}
    matcher = {"matcher": trigger.matcher} if trigger.matcher else {}
    group = {**matcher, "hooks": [{"type": "command", **command, **timeout}]}
    event = ("hooks", trigger.event)
    document.set((*event, len(document.container(event, list))), group)


def change_hook(document: Document, hook: Hook, command: dict[str, Any]) -> None:
    """Only the command changes. A timeout or a matcher that the user has set stays."""
    for key, value in command.items():
        document.set((*hook.keys, key), value)
    if "args" not in command:
        document.delete((*hook.keys, "args"))


def hooks_in(document: Document, triggers: Sequence[Trigger]) -> list[Hook]:
    """The hooks that run our command and nothing else. A longer script is not ours to change."""
    found = []
    for trigger in triggers:
        for group in _positions(document, ("hooks", trigger.event)):
            for keys in _positions(document, (*group, "hooks")):
                command, args = document.get((*keys, "command")), document.get((*keys, "args"))
                if not isinstance(command, str):
                    continue
                if isinstance(args, list):
                    words = [command, *map(str, args)]
                else:
                    words = shell.words_of(command)
                if (own_arguments(words) or [])[:1] == [trigger.runs]:
                    found.append(Hook(trigger, keys, command, words))
    return found


def _positions(document: Document, keys: Keys) -> list[Keys]:
    """The keys of each member of the list at `keys`, or none if no list is there."""
    members = document.get(keys)
    return [(*keys, index) for index in range(len(members))] if isinstance(members, list) else []
