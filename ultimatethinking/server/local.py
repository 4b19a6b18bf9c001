"""The server for one client on this machine."""

import os
from collections.abc import Callable, Mapping

from ultimatethinking.config import CLIENT_PROJECT, Settings, is_catch_all
from ultimatethinking.errors import Refusal
from ultimatethinking.ledger.model import Json
from ultimatethinking.server.app import Incoming, build_server, refusal_result, tool_result
from ultimatethinking.server.pipes import Pipes
from ultimatethinking.server.roots import Roots
from ultimatethinking.server.shortcut import Shortcut
from ultimatethinking.server.stdio import serve_stdio
from ultimatethinking.sessions.manager import ServerSessionManager
from ultimatethinking.sessions.registry import Registry
from ultimatethinking.store.factory import open_store

_LONGEST_CALLER = 200


def serve_local(
    settings: Settings, pipes: Pipes, on_thought: Callable[[Json], None] | None
) -> None:
    registry = Registry(settings)
    store = open_store(settings)
    with ServerSessionManager(settings, store, registry, on_thought=on_thought) as manager:

        async def call(incoming: Incoming, name: str, arguments: object) -> bytes:
            return manager.reply(name, arguments, caller=_caller(incoming.meta))

        def run_tool(params: Json) -> Json:
            name, caller = params["name"], _caller(params.get("_meta"))
            try:
                reply = manager.reply(name, params.get("arguments"), caller=caller)
                return tool_result(registry, name, reply)
            except Refusal as refusal:
                return refusal_result(refusal)

        roots = Roots(manager.move_to) if _client_may_know_better(settings) else None
        serve_stdio(build_server(registry, call), pipes, Shortcut(run_tool), roots)


def _client_may_know_better(settings: Settings) -> bool:
    """Whether the workspace is `/` or home by default, and the client has not yet said."""
    by_default = bool(settings.start_folder) and not os.environ.get(CLIENT_PROJECT)
    return by_default and is_catch_all(settings.workspace)


def _caller(meta: Mapping[str, object] | None) -> str | None:
    """Codex's subagents share their parent's server, and each sends a `threadId` of its own."""
    thread = meta.get("threadId") if meta else None
    return thread[:_LONGEST_CALLER] if isinstance(thread, str) and thread else None
