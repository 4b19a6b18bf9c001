"""`call TOOL JSON`: one tool call, for scripts and for agents that only have a shell.

Each call is a new process, so it finds its session as a server does after a restart.
"""

from __future__ import annotations

import argparse
import sys
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from typing import TYPE_CHECKING, Any

import orjson

from ultimatethinking.cli import options, stored
from ultimatethinking.cli.inputs.decoding import STDIN, read_text
from ultimatethinking.cli.inputs.json_file import JsonFile
from ultimatethinking.config import MAX_MESSAGE_BYTES, PREFIX, Settings, home_directory
from ultimatethinking.errors import Refusal
from ultimatethinking.ledger.model import Json
from ultimatethinking.render.terminal import json_text, note
from ultimatethinking.store.base import Store
from ultimatethinking.store.factory import open_store
from ultimatethinking.store.scope import Scope

if TYPE_CHECKING:
    from ultimatethinking.tools.base import BuiltinTool

# An agent edits files between two calls, and those edits are its own.
_IDLE_AFTER = timedelta(minutes=30)

EXAMPLE = (
    """call sequential_thinking '{"thought": "900 * 0.35 = 215", "thoughtNumber": 1, """
    """"totalThoughts": 3, "nextThoughtNeeded": true, "sessionId": "pool"}'"""
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tool", metavar="TOOL", nargs="?", help="the tool's name")
    parser.add_argument(
        "arguments", metavar="JSON", nargs="?", default="{}", help="its arguments, or - for stdin"
    )
    parser.add_argument(
        "--list", action="store_true", help="print the definition of TOOL, or of every tool"
    )
    options.add_store_options(parser)
    options.add_workspace_option(parser)
    options.add_tool_options(parser)


def run(args: argparse.Namespace) -> int:
    from ultimatethinking.sessions.manager import ServerSessionManager
    from ultimatethinking.sessions.registry import Registry

    settings = replace(options.stored_settings(args), idle_after=_IDLE_AFTER)
    registry = Registry(settings)
    if args.list:
        wanted = [registry.tool(args.tool).name] if args.tool else registry.tools
        for definition in registry.listing():
            if definition["name"] in wanted:
                sys.stdout.write(json_text(definition, indent=False))
        return 0
    if not args.tool:
        raise Refusal(f"TOOL is required: pass one of {', '.join(registry.tools)}.")
    tool, arguments = registry.tool(args.tool), _arguments(args.arguments)
    with stored.reading(settings) if tool.read_only else closing(open_store(settings)) as store:
        awaiting = _awaiting_thoughts(store, settings, tool)
        reply = ServerSessionManager(settings, store, registry).reply(
            tool.name, arguments, awaiting
        )
        answer = orjson.loads(reply)
        advice = _advice(store, tool, answer)
    sys.stdout.write(json_text(answer, indent=False))
    if advice:
        note(advice)
    return 0


def _arguments(given: str) -> object:
    text = read_text(STDIN) if given == STDIN else given
    if len(text.encode(errors="replace")) > MAX_MESSAGE_BYTES:
        raise Refusal(f"JSON is over the limit of {MAX_MESSAGE_BYTES:,} bytes: send less.")
    try:
        first, *rest = JsonFile("JSON", text).values()
    except Refusal as fault:
        if given == STDIN:
            raise
        raise Refusal(
            f"{fault} If the shell took its quotes, pass - and send it on stdin."
        ) from None
    if rest:
        raise Refusal("JSON holds more than one value: pass one object for each call.")
    return first.value


def _awaiting_thoughts(store: Store, settings: Settings, tool: BuiltinTool[Any]) -> str | None:
    """The latest session if it has no thoughts yet, so that thought 1 joins the goal set for it."""
    from ultimatethinking.tools.session import ClearSession, CreateThinkingSession

    if tool.read_only or tool.stand_in or isinstance(tool, ClearSession | CreateThinkingSession):
        return None
    for latest in Scope(store, settings).latest()[:1]:
        if not latest.thoughts and store.hold(latest.key, alone=True):
            return latest.key.id
    return None


def _advice(store: Store, tool: BuiltinTool[Any], reply: Json) -> str | None:
    """Where a call did not do what it would have done on a connection that stays open."""
    if not tool.uses_session:
        return None
    if not store.persistent:
        return (
            "Nothing is kept from one call to the next, as there is no store: "
            f"pass --dir {home_directory()}, or set {PREFIX}DIR."
        )
    if tool.destructive and not tool.stand_in and not reply.get("sessionId"):
        return 'Nothing was cleared: pass {"sessionId": "..."} to say which session.'
    return None
