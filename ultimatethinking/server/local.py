"""The server for one client on this machine."""

from collections.abc import Callable

from ultimatethinking.config import Settings
from ultimatethinking.errors import Refusal
from ultimatethinking.ledger.model import Json
from ultimatethinking.server.app import Incoming, build_server, refusal_result, tool_result
from ultimatethinking.server.pipes import Pipes
from ultimatethinking.server.shortcut import Shortcut
from ultimatethinking.server.stdio import serve_stdio
from ultimatethinking.sessions.manager import ServerSessionManager
from ultimatethinking.sessions.registry import Registry
from ultimatethinking.store.factory import open_store


def serve_local(
    settings: Settings, pipes: Pipes, on_thought: Callable[[Json], None] | None
) -> None:
    registry = Registry(settings)
    store = open_store(settings)
    with ServerSessionManager(settings, store, registry, on_thought=on_thought) as manager:

        async def call(incoming: Incoming, name: str, arguments: object) -> bytes:
            return manager.reply(name, arguments)

        def run_tool(name: str, arguments: object) -> Json:
            try:
                return tool_result(registry, name, manager.reply(name, arguments))
            except Refusal as refusal:
                return refusal_result(refusal)

        serve_stdio(build_server(registry, call), pipes, Shortcut(run_tool))
