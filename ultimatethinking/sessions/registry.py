"""The tools and checks that a server offers: the built-in ones, then those of other packages."""

import logging
import re
from collections.abc import Callable, Iterable
from importlib.metadata import EntryPoint, entry_points
from typing import Any, TypeVar

from ultimatethinking.checks.catalog import CHECKS
from ultimatethinking.config import DEFAULT_TOOLSETS, PREFIX, Settings
from ultimatethinking.errors import Refusal
from ultimatethinking.ledger.model import Json
from ultimatethinking.plugin import Check, Tool
from ultimatethinking.prose.text import shorten, well_formed
from ultimatethinking.sessions.check_runner import CheckRunner
from ultimatethinking.tools.arguments.parse import call_shape
from ultimatethinking.tools.base import BuiltinTool, adapt
from ultimatethinking.tools.catalog import TOOLS

logger = logging.getLogger(__name__)

T = TypeVar("T")

_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")  # what every client takes


class Registry:
    def __init__(self, settings: Settings) -> None:
        tools = {tool.name: tool() for tool in TOOLS}
        checks = {check.code: check() for check in CHECKS}
        built_in_toolsets = {tool.toolset for tool in tools.values()}
        installed = entry_points()  # once, since it reads every installed package's metadata
        _add_plugins(installed.select(group="ultimatethinking.tools"), tools, _load_tool)
        _add_plugins(installed.select(group="ultimatethinking.checks"), checks, _load_check)

        toolsets = {tool.toolset for tool in tools.values()}
        if unknown := sorted(set(settings.toolsets or ()) - toolsets):
            raise Refusal(
                f"--toolsets ({PREFIX}TOOLSETS) has no {', '.join(unknown)}: "
                f"choose from {', '.join(sorted(toolsets))}."
            )
        for code in sorted(settings.disabled_checks - checks.keys()):
            logger.warning("%sDISABLED_CHECKS names %s, which is not a check.", PREFIX, code)
        chosen = settings.toolsets or (*DEFAULT_TOOLSETS, *(toolsets - built_in_toolsets))
        self.tools = {name: tool for name, tool in tools.items() if tool.toolset in chosen}
        self.checks = CheckRunner(
            [check for code, check in checks.items() if code not in settings.disabled_checks]
        )

    def tool(self, name: str) -> BuiltinTool[Any]:
        if name not in self.tools:
            raise Refusal(
                f"There is no tool {well_formed(shorten(name, 64))!r}: "
                f"call one of {', '.join(self.tools)}."
            )
        return self.tools[name]

    def listing(self) -> list[Json]:
        return [_describe(tool) for tool in self.tools.values()]


def takes_session_id(tool: BuiltinTool[Any]) -> bool:
    return tool.uses_session and not tool.stand_in


def _describe(tool: BuiltinTool[Any]) -> Json:
    # Codex runs a tool unasked if it is read-only, or neither destructive nor open-world.
    writes = {"destructiveHint": tool.destructive, "openWorldHint": False}
    model: type = tool.Input
    described = {
        "name": tool.name,
        "description": tool.description,
        "inputSchema": call_shape(model, takes_session_id(tool)).schema(),
        "annotations": {"readOnlyHint": True} if tool.read_only else writes,
    }
    if tool.output_schema:
        described["outputSchema"] = tool.output_schema
    if tool.always_load:
        described["_meta"] = {"anthropic/alwaysLoad": True}
    return described


def _add_plugins(
    offered: Iterable[EntryPoint], known: dict[str, T], load: Callable[[Any], tuple[str, T]]
) -> None:
    for entry_point in sorted(offered, key=lambda entry_point: entry_point.value):
        try:
            name, plugin = load(entry_point.load())
            if not _NAME.fullmatch(name):
                raise ValueError(f"the name {name!r} is not 1 to 64 letters, digits, _ and -")
            if name in known:
                raise ValueError(f"the name {name} is in use")
            known[name] = plugin
        except (Exception, SystemExit) as error:
            logger.error("The plug-in %s was skipped: %r", entry_point.value, error)


def _load_tool(loaded: Any) -> tuple[str, BuiltinTool[Any]]:
    if not (isinstance(loaded, type) and issubclass(loaded, Tool)):
        raise TypeError("it is not a subclass of ultimatethinking.Tool")
    tool = adapt(loaded())
    if not isinstance(_describe(tool)["description"], str):  # or it would break the whole listing
        raise TypeError("its description is not text")
    return tool.name, tool


def _load_check(loaded: Any) -> tuple[str, Check]:
    if not (isinstance(loaded, type) and issubclass(loaded, Check)):
        raise TypeError("it is not a subclass of ultimatethinking.Check")
    if loaded.level not in ("error", "warning"):
        raise ValueError('its level is not "error" or "warning"')
    return loaded.code, loaded()
