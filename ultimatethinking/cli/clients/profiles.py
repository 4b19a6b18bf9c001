"""How the clients differ, as data."""

import os
import shutil
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

Scope = Literal["user", "project"]
SCOPES: tuple[Scope, ...] = ("user", "project")


@dataclass(frozen=True)
class Location:
    """A file under the user's home, and its counterpart in a project."""

    folder: str
    name: str
    moved_by: str | None = None  # the client's variable that stands in for ~/folder
    in_project: str | None = None

    @property
    def user_path(self) -> Path:
        moved = os.environ.get(self.moved_by) if self.moved_by else None
        return (Path(moved).absolute() if moved else Path.home() / self.folder) / self.name

    def path(self, scope: Scope) -> Path | None:
        if scope == "user":
            return self.user_path
        return Path.cwd() / self.in_project if self.in_project else None


class WindowsDesktopLocation(Location):
    """Windows gives Claude Desktop's MSIX build a private copy of %APPDATA%.

    That build reads its private file if there is one, and else the one in the real %APPDATA%.
    """

    @property
    def user_path(self) -> Path:
        classic = super().user_path
        packages = Location("AppData/Local", "Packages", "LOCALAPPDATA").user_path
        private = [
            package / "LocalCache/Roaming" / self.name
            for package in sorted(packages.glob("Claude_*"))
        ]
        existing = (path for path in (*private, classic) if path.is_file())
        return next(existing, private[0] if private else classic)


@dataclass(frozen=True)
class Trigger:
    """One of a client's events, and which of our commands a hook runs on it."""

    title: str
    event: str
    runs: Literal["brief", "observe"]
    matcher: str | None = None  # the client's name for its shell tool
    timeout: int | None = None  # in the client's own unit

    @property
    def option(self) -> Literal["hook", "watch"]:
        """The option of `install` that adds this hook, less its dashes."""
        return "hook" if self.runs == "brief" else "watch"


@dataclass(frozen=True)
class Profile:
    name: str
    title: str
    servers: Location
    program: str | None = None  # its command, if no other client has one of that name
    servers_key: str = "mcpServers"
    entry_keys: Mapping[str, Any] = field(
        default_factory=dict
    )  # needed besides command, args and env
    adds_servers: bool = False  # whether `install` goes through its program's `mcp add`
    folders_key: str | None = None  # the key in the user's file for servers of one folder only
    skills: Location | None = None

    hooks: Location | None = None
    triggers: tuple[Trigger, ...] = ()
    hooks_take_args: bool = False  # whether a hook can list its words, so that no shell reads them
    hook_advice: str | None = None
    # To run tools unasked, a client needs keys in the entry, or a rule in the `permissions.allow`
    # list of a file.
    allow_keys: Mapping[str, Any] = field(default_factory=dict)
    allow_rules: Location | None = None
    project_advice: str | None = None

    # How it reads its files and starts a server.
    cannot_read: tuple[str, ...] = ()
    inherits_environment: bool = False
    variable_pattern: str | None = None  # a reference to a variable, which it expands in an entry
    waits_only_with: str | None = None  # without this key, it goes ahead without a slow server
    merges_entries: bool = False  # whether a project's entry adds to the user's of the same name
    enabled_key: str | None = None  # the entry's key that switches it off when false
    tool_list_keys: tuple[str, str] | None = None  # the entry's lists of tools to show, and to hide

    @property
    def options(self) -> list[str]:
        """The options of `install` that this client supports, less their dashes."""
        return [
            *(["allow"] if self.allow_keys or self.allow_rules else []),
            *(["skill"] if self.skills else []),
            *dict.fromkeys(trigger.option for trigger in self.triggers),
        ]

    def is_on_this_machine(self) -> bool:
        """Whether its program is on the path, or it has made its settings or their folder."""
        settings = self.servers.user_path
        folder = (self.hooks or self.servers).user_path.parent
        on_path = self.program and shutil.which(self.program)
        # Not through pathlib, which raises in a folder that is closed to us.
        return bool(on_path) or os.path.exists(settings) or os.path.isdir(folder)  # noqa: PTH110, PTH112


def desktop_location(platform: str) -> Location:
    name = "Claude/claude_desktop_config.json"
    if platform == "win32":
        return WindowsDesktopLocation("AppData/Roaming", name, "APPDATA")
    if platform == "darwin":
        return Location("Library/Application Support", name)
    return Location(".config", name, "XDG_CONFIG_HOME")


def _in_folder(folder: str, moved_by: str, name: str) -> Location:
    """A file of a client whose folder has the same name in the user's home and in a project."""
    return Location(folder, name, moved_by, f"{folder}/{name}")


def _gemini_file(name: str) -> Location:
    """Gemini CLI's variable stands in for the home, and not for its own folder."""
    return Location("", f".gemini/{name}", "GEMINI_CLI_HOME", f".gemini/{name}")


# Our commands give up sooner by themselves. This only keeps a stalled disk from stalling a turn.
_HOOK_SECONDS = 30
_SESSION_START = Trigger("session-start", "SessionStart", "brief")
_PROMPT = Trigger("prompt", "UserPromptSubmit", "brief", timeout=_HOOK_SECONDS)
_AFTER_SHELL = Trigger("after-shell", "PostToolUse", "observe", "Bash", _HOOK_SECONDS)
# For a command that exits non-zero, Claude Code sends this event and not the one above.
_FAILED_SHELL = Trigger("failed-shell", "PostToolUseFailure", "observe", "Bash", _HOOK_SECONDS)
_GEMINI_TRIGGERS = (  # Gemini CLI counts a timeout in milliseconds.
    _SESSION_START,
    Trigger("prompt", "BeforeAgent", "brief", timeout=_HOOK_SECONDS * 1000),
    Trigger("after-shell", "AfterTool", "observe", "run_shell_command", _HOOK_SECONDS * 1000),
)

_CLAUDE_SETTINGS = _in_folder(".claude", "CLAUDE_CONFIG_DIR", "settings.json")

PROFILES = {
    profile.name: profile
    for profile in (
        Profile(
            "claude-code",
            "Claude Code",
            Location("", ".claude.json", "CLAUDE_CONFIG_DIR", ".mcp.json"),
            program="claude",
            entry_keys={"type": "stdio"},
            adds_servers=True,
            folders_key="projects",
            skills=_in_folder(".claude", "CLAUDE_CONFIG_DIR", "skills"),
            hooks=_CLAUDE_SETTINGS,
            triggers=(_SESSION_START, _PROMPT, _AFTER_SHELL, _FAILED_SHELL),
            hooks_take_args=True,
            allow_rules=_CLAUDE_SETTINGS,
            project_advice="Claude Code will ask you to trust the project and approve its server.",
            cannot_read=("comments",),
            inherits_environment=True,
            variable_pattern=r"\$\{(?P<name>\w+)(?::-(?P<default>[^}]*))?\}",
        ),
        Profile(
            "codex",
            "Codex",
            _in_folder(".codex", "CODEX_HOME", "config.toml"),
            program="codex",
            servers_key="mcp_servers",
            entry_keys={"required": True},
            skills=_in_folder(".codex", "CODEX_HOME", "skills"),
            hooks=_in_folder(".codex", "CODEX_HOME", "hooks.json"),
            triggers=(_SESSION_START, _PROMPT, _AFTER_SHELL),
            hook_advice="Codex runs a hook only once you trust it: start codex and type /hooks.",
            allow_keys={"default_tools_approval_mode": "approve"},
            project_advice="Codex reads a project's settings only once you trust the project.",
            waits_only_with="required",
            merges_entries=True,
            enabled_key="enabled",
            tool_list_keys=("enabled_tools", "disabled_tools"),
        ),
        Profile(
            "gemini",
            "Gemini CLI",
            _gemini_file("settings.json"),
            program="gemini",
            skills=_gemini_file("skills"),
            hooks=_gemini_file("settings.json"),
            triggers=_GEMINI_TRIGGERS,
            allow_keys={"trust": True},
            project_advice="Gemini CLI reads a project's settings only once you trust the folder.",
            cannot_read=("a byte order mark",),
            inherits_environment=True,
            variable_pattern=r"\$(\{)?(?P<name>\w+)(?(1)(?::-(?P<default>[^}]*))?\})",
            tool_list_keys=("includeTools", "excludeTools"),
        ),
        Profile("claude-desktop", "Claude Desktop", desktop_location(sys.platform)),
        # Kimi CLI has a session-start hook, but discards what the hook prints. Its command is
        # `kimi`, as is Kimi Code's, so each is recognised by its folder alone.
        Profile(
            "kimi",
            "Kimi CLI",
            Location(".kimi", "mcp.json", "KIMI_SHARE_DIR"),
            cannot_read=("comments", "a byte order mark"),
        ),
        Profile(
            "kimi-code",
            "Kimi Code",
            _in_folder(".kimi-code", "KIMI_CODE_HOME", "mcp.json"),
            skills=_in_folder(".kimi-code", "KIMI_CODE_HOME", "skills"),
            project_advice="Kimi Code reads a project's servers only once you trust the folder.",
            cannot_read=("comments", "a byte order mark"),
            inherits_environment=True,
            enabled_key="enabled",
            tool_list_keys=("enabledTools", "disabledTools"),
        ),
    )
}
