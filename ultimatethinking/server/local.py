"""The server for one client on this machine."""

from collections.abc import Callable
from contextlib import closing

from ultimatethinking.config import Settings
from ultimatethinking.errors import Refusal
from ultimatethinking.ledger.model import Json
from ultimatethinking.server.app import Context, build_server, refusal_result, tool_result
from ultimatethinking.server.pipes import Pipes
from ultimatethinking.server.shortcut import Shortcut
from ultimatethinking.server.stdio import serve_stdio
from ultimatethinking.sessions.dispatcher import Dispatcher
from ultimatethinking.sessions.registry import Registry
from ultimatethinking.store.factory import open_store


def serve_local(
    settings: Settings, pipes: Pipes, on_thought: Callable[[Json], None] | None
) -> None:
    registry = Registry(settings)
    with closing(open_store(settings)) as store:
        dispatcher = Dispatcher(settings, store, registry, on_thought=on_thought)

        async def call(context: Context, name: str, arguments: object) -> bytes:
            return dispatcher.call(name, arguments)

        def run_tool(name: str, arguments: object) -> Json:
            try:
                return tool_result(registry, name, dispatcher.call(name, arguments))
            except Refusal as refusal:
                return refusal_result(refusal)

        serve_stdio(build_server(registry, call), pipes, Shortcut(run_tool))
