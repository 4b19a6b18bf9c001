"""The settings of Gemini CLI that block us."""

import os
from collections.abc import Iterator
from pathlib import Path

from ultimatethinking.cli.clients.blockers import gemini_policies, layers
from ultimatethinking.cli.clients.blockers.layers import ALL_HOOKS, Blocker, Layers
from ultimatethinking.cli.clients.command_line import DEFAULT_NAME
from ultimatethinking.cli.clients.entries import Entry
from ultimatethinking.cli.clients.installation import Installation

_TAKE_OFF = "Take it off that list."


def blockers(installation: Installation, entry: Entry) -> Iterator[Blocker]:
    folder = layers.system_folder(
        linux="/etc/gemini-cli",
        macos="/Library/Application Support/GeminiCli",
        windows="%ProgramData%/gemini-cli",
    )
    system = _moved_by("GEMINI_CLI_SYSTEM_SETTINGS_PATH", folder / "settings.json")
    defaults = _moved_by(
        "GEMINI_CLI_SYSTEM_DEFAULTS_PATH", system.with_name("system-defaults.json")
    )
    location = installation.profile.servers
    settings = Layers(defaults, location.user_path, location.path("project"))
    settings += Layers(system, administered=True)

    yield from _of_server(entry, settings, location.user_path.parent)
    yield from gemini_policies.blockers(entry, settings, location.user_path.parent, folder)
    if not settings.in_force("security", "folderTrust", "enabled", values=(False,)):
        yield from _of_folder(location.user_path.parent)

    for setting in settings.in_force("hooksConfig", "enabled", values=(False,)):
        yield setting.blocks(ALL_HOOKS, "switches every hook off")
    for command, option in {(h.command, h.trigger.option) for h in installation.hooks_of(entry)}:
        for setting in settings.listing("hooksConfig", "disabled", matches=[command].__contains__):
            yield setting.blocks((option,), "lists the hook", _TAKE_OFF)
    for setting in settings.in_force("skills", "enabled", values=(False,)):
        yield setting.blocks(("skill",), "switches every skill off")
    for setting in settings.listing("skills", "disabled", matches=[DEFAULT_NAME].__contains__):
        yield setting.blocks(("skill",), "lists the skill", _TAKE_OFF)


def _of_server(entry: Entry, settings: Layers, folder: Path) -> Iterator[Blocker]:
    name = entry.name
    # A server must be on the list of every file that has one.
    for setting in settings.every("mcp", "allowed"):
        if setting.members and name not in setting.members:
            yield setting.blocks(("server",), "leaves the server out", f'Add "{name}" to it.')
    for setting in settings.listing("mcp", "excluded", matches=[name].__contains__):
        yield setting.blocks(("server",), "lists the server", _TAKE_OFF)
    switches = Layers(folder / "mcp-server-enablement.json")
    for setting in switches.in_force(name.lower(), "enabled", values=(False,)):
        fix = f"Run `gemini mcp enable {name}`."
        yield setting.blocks(("server",), "switches the server off", fix)
    if tool := entry.thinking_tool:
        spellings = [tool, f"mcp_{name}_{tool}"]
        for setting in settings.listing("tools", "exclude", matches=spellings.__contains__):
            yield setting.blocks(("server",), f"hides {tool}", _TAKE_OFF)


def _of_folder(folder: Path) -> Iterator[Blocker]:
    """In a folder that the user distrusts, Gemini CLI starts no server, not even the user's own."""
    if os.environ.get("GEMINI_CLI_TRUST_WORKSPACE") == "true":
        return
    choices = Layers(_moved_by("GEMINI_CLI_TRUSTED_FOLDERS_PATH", folder / "trustedFolders.json"))
    made = [
        setting
        for path in (Path.cwd(), *Path.cwd().parents)
        for setting in choices.every(str(path))
    ]
    if made and made[0].value == "DO_NOT_TRUST":  # The choice for the nearest folder counts.
        fix = "Start gemini here, type /permissions and trust the folder."
        yield made[0].blocks(("server",), "is not trusted, so no server starts here", fix)


def _moved_by(variable: str, usual: Path) -> Path:
    return Path(os.environ.get(variable) or usual)
