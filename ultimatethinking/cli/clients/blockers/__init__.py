"""Finds the settings with which a client keeps our server, hooks or skill from its model."""

from collections.abc import Iterator

from ultimatethinking.cli.clients.blockers import claude_code, codex, gemini
from ultimatethinking.cli.clients.blockers.layers import Blocker
from ultimatethinking.cli.clients.entries import Entry
from ultimatethinking.cli.clients.installation import Installation

_IN_OTHER_SETTINGS = {
    "claude-code": claude_code.blockers,
    "codex": codex.blockers,
    "gemini": gemini.blockers,
}


def blockers_of(installation: Installation, entry: Entry) -> list[Blocker]:
    """Those that block something that is installed: hooks that are off matter only to a hook."""
    entry = installation.as_read(entry)
    found = list(_in_entry(installation, entry))
    if find_more := _IN_OTHER_SETTINGS.get(installation.profile.name):
        found += find_more(installation, entry)
    installed = {"server", *installation.options_in_effect(entry)}
    return [blocker for blocker in found if installed.intersection(blocker.parts)]


def _in_entry(installation: Installation, entry: Entry) -> Iterator[Blocker]:
    profile = installation.profile

    def blocked_by(key: str, effect: str, fix: str) -> Blocker:
        inherited = key.partition(" ")[0] in entry.inherited
        path = profile.servers.user_path if inherited else installation.servers.path
        return Blocker(("server",), f"`{key}` in {path} {effect}.", fix)

    if (key := profile.enabled_key) and entry.keys.get(key) is False:
        yield blocked_by(f"{key} = false", "switches the server off", "Remove it from the entry.")
    if not (profile.tool_list_keys and (tool := entry.thinking_tool)):
        return
    only_key, except_key = profile.tool_list_keys
    only, excepted = entry.keys.get(only_key), entry.keys.get(except_key)
    if isinstance(only, list) and tool not in only:
        yield blocked_by(only_key, f"leaves out {tool}", "Add it to that list.")
    if isinstance(excepted, list) and tool in excepted:
        yield blocked_by(except_key, f"hides {tool}", "Take it off that list.")
