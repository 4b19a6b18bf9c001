"""Whether the policy engine of Gemini CLI is certain to deny our thinking tool.

It ranks the rules of its policy files together with those that some settings stand for, and the
highest one that matches a call decides. This follows its source as of version 0.72.
"""

import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ultimatethinking.cli.clients.blockers.layers import Blocker, Layers, Setting
from ultimatethinking.cli.clients.entries import Entry, folder

_PRIORITIES = range(1000)
_DECISIONS = ("allow", "deny", "ask_user")
_CONDITIONS = ("argsPattern", "commandPrefix", "commandRegex", "subagent", "toolAnnotations")
_WORKING_MODES = ("default", "autoEdit", "yolo")  # all but the read-only mode for planning
# The priorities that Gemini CLI gives to its settings, among the user's own rules.
_TOOL_LISTS = {"confirmationRequired": 350, "allowed": 300, "core": 250}
_OUTSIDE_CORE_TOOLS, _TRUSTED_SERVER, _ALLOWED_SERVER = 240, 200, 100


@dataclass(frozen=True)
class _Rule:
    """A rule that is certain to deny the tool, or else one that may let it through."""

    rank: int
    denial: Blocker | None = None


def blockers(entry: Entry, settings: Layers, user: Path, system: Path) -> Iterator[Blocker]:
    """`user` and `system` are the two folders of Gemini CLI's settings."""
    if not entry.thinking_tool:
        return
    rules = list(_of_settings(entry, settings))
    for policies in _policy_files(settings, user / "policies", system / "policies").every("rule"):
        rules += _of_file(entry, policies)
    # A tie is settled by the order of a folder's listing, so a denial is not sure to win one.
    top = max(rules, key=lambda rule: (rule.rank, not rule.denial), default=None)
    if top and top.denial:
        yield top.denial


def _of_settings(entry: Entry, settings: Layers) -> Iterator[_Rule]:
    for key, priority in _TOOL_LISTS.items():
        if settings.listing("tools", key, matches=lambda name: _may_name(name, entry)):
            yield _Rule(priority)
    for setting in settings.every("tools", "core")[-1:]:
        if isinstance(setting.value, list):
            effect, fix = "denies every tool that it leaves out", f'Add "mcp_{entry.name}_*" to it.'
            yield _Rule(_OUTSIDE_CORE_TOOLS, setting.blocks(("server",), effect, fix))
    if entry.keys.get("trust"):
        yield _Rule(_TRUSTED_SERVER)
    allowed = settings.listing("mcp", "allowed", matches=[entry.name, "*"].__contains__)
    if allowed or settings.in_force("mcp", "autoAllowInHeadless", values=(True,)):
        yield _Rule(_ALLOWED_SERVER)


def _of_file(entry: Entry, policies: Setting) -> Iterator[_Rule]:
    if not all(map(_is_valid, policies.members)):  # Gemini CLI then drops the whole file.
        return
    for rule in policies.members:
        rank = rule["priority"] + (len(_PRIORITIES) if policies.administered else 0)
        names = _tool_names(rule)
        if rule["decision"] != "deny":
            if any(_may_name(name, entry) for name in names):
                yield _Rule(rank)
        elif _always_applies(rule) and any(name in _sure_names(entry) for name in names):
            effect = f"denies {entry.thinking_tool}, with priority {rule['priority']}"
            fix = "Remove that rule, or allow the server in one of higher priority."
            yield _Rule(rank, policies.blocks(("server",), effect, fix))


def _is_valid(rule: Any) -> bool:
    return (
        isinstance(rule, dict)
        and isinstance(rule.get("toolName"), str | list)
        and isinstance(rule.get("modes", []), list)
        and rule.get("decision") in _DECISIONS
        and rule.get("priority") in _PRIORITIES
    )


def _always_applies(rule: dict[str, Any]) -> bool:
    modes = rule.get("modes") or _WORKING_MODES
    conditional = "interactive" in rule or any(key in rule for key in _CONDITIONS)
    return not conditional and all(mode in modes for mode in _WORKING_MODES)


def _tool_names(rule: dict[str, Any]) -> list[Any]:
    """The rule's tools, with its server joined to each as Gemini CLI does it."""
    names = rule["toolName"] if isinstance(rule["toolName"], list) else [rule["toolName"]]
    server = rule.get("mcpName")
    return [f"mcp_{server}_{name}".replace("*_*", "*") if server else name for name in names]


def _sure_names(entry: Entry) -> tuple[str, ...]:
    return "*", "mcp_*", f"mcp_{entry.name}_*", f"mcp_{entry.name}_{entry.thinking_tool}"


def _may_name(name: Any, entry: Entry) -> bool:
    """Also the tool's bare name and its name on any server, which not every version matches."""
    return name in (*_sure_names(entry), entry.thinking_tool, f"mcp_*_{entry.thinking_tool}")


def _policy_files(settings: Layers, user: Path, system: Path) -> Layers:
    def named_by(key: str) -> list[Path]:
        places = [folder(str(place)) for each in settings.every(key) for place in each.members]
        return [file for place in places for file in _files_at(place)]

    moved = any(setting.members for setting in settings.every("policyPaths"))
    own = named_by("policyPaths") if moved else _files_at(user)
    if not (administered := _files_at(system)):
        administered = named_by("adminPolicyPaths")
    elif not _is_secure(system):
        administered = []
    return Layers(*own) + Layers(*administered, administered=True)


def _files_at(place: Path) -> list[Path]:
    """In a folder, Gemini CLI passes over a symbolic link."""
    with suppress(OSError, ValueError):
        if place.is_file():
            return [place] if place.suffix == ".toml" else []
        return sorted(file for file in place.glob("*.toml") if not file.is_symlink())
    return []


def _is_secure(system: Path) -> bool:
    """Gemini CLI ignores the administrator's folder if anyone else could write to it."""
    status = system.stat()
    writable = status.st_uid != 0 or status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
    return os.name == "nt" or not writable  # On Windows it goes by an ACL, which we do not read.
