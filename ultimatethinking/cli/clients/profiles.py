"""How the clients differ, as data."""

import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

Scope = Literal["user", "project"]


@dataclass(frozen=True)
class Location:
    """A file under the user's home, and its counterpart in a project."""

    folder: str
    name: str
    moved_by: str | None = None  # the client's variable that stands in for ~/folder
    in_project: str | None = None

    def path(self, scope: Scope) -> Path | None:
        if scope == "project":
            return Path.cwd() / self.in_project if self.in_project else None
        moved = os.environ.get(self.moved_by) if self.moved_by else None
        return (Path(moved).absolute() if moved else Path.home() / self.folder) / self.name


@dataclass(frozen=True)
class Profile:
    name: str
    title: str
    servers: Location
    servers_key: str = "mcpServers"
    entry_keys: Mapping[str, Any] = field(default_factory=dict)  # beside command, args and env
    add_command: str | None = None  # a program whose `mcp add` registers a server
    folders_key: str | None = None  # where the user's file keeps servers for one folder only

    # The session-start hook, where what it prints reaches the model.
    hooks: Location | None = None
    hook_advice: str | None = None
    # Running tools unasked takes keys in the entry, or a rule in `permissions.allow` of a file.
    allow_keys: Mapping[str, Any] = field(default_factory=dict)
    allow_rules: Location | None = None
    project_advice: str | None = None

    # How it reads its files and starts a server.
    cannot_read: tuple[str, ...] = ()
    inherits_environment: bool = False
    variable_pattern: str | None = None  # what it expands in an entry's texts
    waits_only_with: str | None = None  # without this key, it goes ahead without a slow server


def _desktop_location() -> Location:
    folder, variable = {
        "darwin": ("Library/Application Support", None),
        "win32": ("AppData/Roaming", "APPDATA"),
    }.get(sys.platform, (".config", "XDG_CONFIG_HOME"))
    return Location(folder, "Claude/claude_desktop_config.json", variable)


_CLAUDE_SETTINGS = Location(
    ".claude", "settings.json", "CLAUDE_CONFIG_DIR", ".claude/settings.json"
)
_GEMINI_SETTINGS = Location("", ".gemini/settings.json", "GEMINI_CLI_HOME", ".gemini/settings.json")

PROFILES = {
    profile.name: profile
    for profile in (
        Profile(
            "claude-code",
            "Claude Code",
            Location("", ".claude.json", "CLAUDE_CONFIG_DIR", ".mcp.json"),
            entry_keys={"type": "stdio"},
            add_command="claude",
            folders_key="projects",
            hooks=_CLAUDE_SETTINGS,
            allow_rules=_CLAUDE_SETTINGS,
            project_advice="Claude Code will ask you to trust the project and approve its server.",
            cannot_read=("comments",),
            inherits_environment=True,
            variable_pattern=r"\$\{(?P<name>\w+)(?::-(?P<default>[^}]*))?\}",
        ),
        Profile(
            "codex",
            "Codex",
            Location(".codex", "config.toml", "CODEX_HOME", ".codex/config.toml"),
            servers_key="mcp_servers",
            entry_keys={"required": True},
            hooks=Location(".codex", "hooks.json", "CODEX_HOME", ".codex/hooks.json"),
            hook_advice="Codex runs a hook only once you trust it: start codex and type /hooks.",
            allow_keys={"default_tools_approval_mode": "approve"},
            project_advice="Codex reads a project's settings only once you trust the project.",
            waits_only_with="required",
        ),
        Profile(
            "gemini",
            "Gemini CLI",
            _GEMINI_SETTINGS,
            hooks=_GEMINI_SETTINGS,
            allow_keys={"trust": True},
            project_advice="Gemini CLI reads a project's settings only once you trust the folder.",
            cannot_read=("a byte order mark",),
            inherits_environment=True,
            variable_pattern=r"\$(\{)?(?P<name>\w+)(?(1)(?::-(?P<default>[^}]*))?\})",
        ),
        Profile("claude-desktop", "Claude Desktop", _desktop_location()),
        # It has a session-start hook, but discards what the hook prints.
        Profile(
            "kimi",
            "Kimi CLI",
            Location(".kimi", "mcp.json", "KIMI_SHARE_DIR"),
            cannot_read=("comments", "a byte order mark"),
        ),
    )
}
