"""A client's settings as it reads them: from several files, each overriding those before it."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from ultimatethinking.cli.clients.config_file import ConfigFile
from ultimatethinking.errors import Refusal
from ultimatethinking.project.checkout import find_checkout

# What a setting can block. "hook" and "watch" are the hooks that those options of `install` add.
Part = Literal["server", "skill", "hook", "watch"]
ALL_HOOKS: tuple[Part, ...] = ("hook", "watch")


@dataclass(frozen=True)
class Blocker:
    parts: tuple[Part, ...]
    message: str
    fix: str
    awaits_user: bool = False  # True if nothing is wrong but that the user has yet to approve it


@dataclass(frozen=True)
class Setting:
    """The value that one file gives to one key."""

    path: Path
    name: str
    value: Any
    administered: bool = False

    @property
    def members(self) -> list[Any]:
        return self.value if isinstance(self.value, list) else []

    def blocks(self, parts: tuple[Part, ...], effect: str, fix: str = "Remove it.") -> Blocker:
        if self.administered:
            fix = "Ask your administrator, who keeps that file."
        return Blocker(parts, f"`{self.name}` in {self.path} {effect}.", fix)


class Layers:
    def __init__(self, *paths: Path | None, administered: bool = False) -> None:
        self._files: list[tuple[ConfigFile, bool]] = []
        for path in dict.fromkeys(paths):
            with suppress(Refusal):  # A file that cannot be read sets nothing.
                if path:
                    self._files.append((ConfigFile(path), administered))

    def __add__(self, overriding: "Layers") -> "Layers":
        both = Layers()
        both._files = self._files + overriding._files
        return both

    def every(self, *keys: str) -> list[Setting]:
        return [
            Setting(file.path, ".".join(keys), value, administered)
            for file, administered in self._files
            if (value := file.document.get(keys)) is not None
        ]

    def in_force(self, *keys: str, values: tuple[object, ...]) -> list[Setting]:
        """The setting that overrides the others, if it has one of these values."""
        return [setting for setting in self.every(*keys)[-1:] if setting.value in values]

    def listing(self, *keys: str, matches: Callable[[Any], bool]) -> list[Setting]:
        """For a list that the client gathers from all its files: those with a matching member."""
        return [setting for setting in self.every(*keys) if any(map(matches, setting.members))]


def system_folder(*, linux: str, macos: str, windows: str) -> Path:
    """Where an administrator keeps a client's settings on this system."""
    if sys.platform == "win32":
        return Path(os.path.expandvars(windows))
    return Path(macos if sys.platform == "darwin" else linux)


def project_folder() -> Path:
    """Claude Code and Codex file a project under the top of its repository's main checkout."""
    checkout = find_checkout(Path.cwd())
    return checkout.project if checkout else Path.cwd()
