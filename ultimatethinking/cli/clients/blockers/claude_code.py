"""The settings of Claude Code that block us."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from ultimatethinking.cli.clients.blockers import layers
from ultimatethinking.cli.clients.blockers.layers import ALL_HOOKS, Blocker, Layers, Part
from ultimatethinking.cli.clients.command_line import DEFAULT_NAME
from ultimatethinking.cli.clients.entries import Entry
from ultimatethinking.cli.clients.installation import Installation
from ultimatethinking.cli.clients.launch import launch_of

_PLUGIN_SURFACES: dict[str, tuple[Part, ...]] = {
    "mcp": ("server",),
    "hooks": ALL_HOOKS,
    "skills": ("skill",),
}


def blockers(installation: Installation, entry: Entry) -> Iterator[Blocker]:
    folder = layers.system_folder(
        linux="/etc/claude-code",
        macos="/Library/Application Support/ClaudeCode",
        windows="%ProgramFiles%/ClaudeCode",
    )
    fragments = sorted(folder.glob("managed-settings.d/*.json"))
    managed = Layers(folder / "managed-settings.json", *fragments, administered=True)
    own = installation.profile.hooks
    assert own is not None
    local = Path.cwd() / ".claude/settings.local.json"
    settings = Layers(own.user_path, own.path("project"), local) + managed

    yield from _of_administrator(folder, managed)
    yield from _of_server_lists(installation, entry, settings, managed)
    yield from _of_switches(installation, entry, settings)

    def denies_tool(rule: Any) -> bool:
        server = f"mcp__{entry.name}"
        return rule == server or fnmatchcase(f"{server}__{entry.thinking_tool or ''}", str(rule))

    for setting in settings.listing("permissions", "deny", matches=denies_tool):
        yield setting.blocks(("server",), "denies the server's tools", "Remove that rule.")
    for setting in settings.in_force("disableAllHooks", values=(True,)):
        yield setting.blocks(ALL_HOOKS, "switches every hook off")
    hidden = ("off", "user-invocable-only")
    for setting in settings.in_force("skillOverrides", DEFAULT_NAME, values=hidden):
        yield setting.blocks(("skill",), "hides the skill from the model")
    skill_rules = ("Skill", f"Skill({DEFAULT_NAME})")
    for setting in settings.listing("permissions", "deny", matches=skill_rules.__contains__):
        yield setting.blocks(("skill",), "denies the skill", "Remove that rule.")


def _of_administrator(folder: Path, managed: Layers) -> Iterator[Blocker]:
    for setting in Layers(folder / "managed-mcp.json", administered=True).every("mcpServers"):
        yield setting.blocks(("server",), "takes the place of every server of yours")
    for setting in managed.in_force("allowManagedHooksOnly", values=(True,)):
        yield setting.blocks(ALL_HOOKS, "switches your own hooks off")
    for setting in managed.every("strictPluginOnlyCustomization"):
        for surface, parts in _PLUGIN_SURFACES.items():
            if setting.value is True or surface in setting.members:
                yield setting.blocks(parts, f'allows "{surface}" from plug-ins only')


def _of_server_lists(
    installation: Installation, entry: Entry, settings: Layers, managed: Layers
) -> Iterator[Blocker]:
    """Each member of these lists gives a server by its name, its whole command or its URL."""
    by_name = {"serverName": entry.name}
    by_command = {"serverCommand": launch_of(entry, installation.profile).words}
    for setting in settings.listing("deniedMcpServers", matches=[by_name, by_command].__contains__):
        yield setting.blocks(("server",), "lists the server", "Take it off that list.")

    managed_only = managed.in_force("allowManagedMcpServersOnly", values=(True,))
    lists = (managed if managed_only else settings).every("allowedMcpServers")
    allowed = [member for each in lists for member in each.members if isinstance(member, dict)]
    # Once any member gives a command, a name is not enough for a local server.
    needed = by_command if any("serverCommand" in member for member in allowed) else by_name
    if lists and needed not in allowed and not entry.is_remote:
        fix = f"Add the server's {next(iter(needed))} to that list."
        yield lists[-1].blocks(("server",), "leaves the server out", fix)


def _of_switches(installation: Installation, entry: Entry, settings: Layers) -> Iterator[Blocker]:
    """What Claude Code saves when the user disables a server, or declines a project's."""
    state = Layers(installation.profile.servers.user_path)
    project = ("projects", layers.project_folder().as_posix())

    def is_ours(name: Any) -> bool:
        return bool(name == entry.name)

    for setting in state.listing(*project, "disabledMcpServers", matches=is_ours):
        fix = "Start claude here, type /mcp and enable it."
        yield setting.blocks(("server",), "switches the server off in this project", fix)
    if installation.scope == "project":
        declined = state.listing(*project, "disabledMcpjsonServers", matches=is_ours)
        for setting in declined + settings.listing("disabledMcpjsonServers", matches=is_ours):
            yield setting.blocks(("server",), "rejects the server", "Take it off that list.")
