"""A stdio transport for the SDK's server that answers one request at a time, in order.

The SDK's own goes through worker threads, which costs several times as much a call. It also
drops replies at the end of input, hangs on SIGINT and says nothing to malformed JSON.
"""

import asyncio
from typing import Any, Self

import anyio
import mcp_types as types
from mcp.server.lowlevel import Server
from mcp.shared.message import SessionMessage

from ultimatethinking.ledger.model import Json
from ultimatethinking.server.pipes import Pipes
from ultimatethinking.server.roots import Roots
from ultimatethinking.server.shortcut import Shortcut
from ultimatethinking.server.wire import Wire

_VERSION_KEY = "io.modelcontextprotocol/protocolVersion"


def serve_stdio(server: Server[Any], pipes: Pipes, shortcut: Shortcut, roots: Roots | None) -> None:
    async def serve() -> None:
        transport = _Transport(pipes, shortcut, roots)
        await server.run(transport, transport, server.create_initialization_options())
        if transport.late_handshake:
            await server.run(transport, transport, server.create_initialization_options())

    asyncio.run(serve())


class _Transport:
    """Both of the SDK's streams.

    A client that tires of waiting for `server/discover` sends `initialize` after it. The SDK has
    by then settled on the newer protocol, and would refuse. So its input ends there, and the
    handshake is kept in `late_handshake` as the first message of a second run.
    """

    def __init__(self, pipes: Pipes, shortcut: Shortcut, roots: Roots | None) -> None:
        self._wire, self._shortcut, self._roots = Wire(pipes), shortcut, roots
        self._in_hand: types.JSONRPCRequest | None = None
        self.late_handshake: types.JSONRPCRequest | None = None
        self._idle = asyncio.Event()
        self._idle.set()
        self._probed = self._went_on = False

    async def receive(self) -> SessionMessage:
        # With no request in hand the loop has nothing else to do, so a blocking read is safe.
        await self._idle.wait()
        if handshake := self.late_handshake:
            self.late_handshake = None
            return self._hand_over(handshake)
        while message := self._wire.read():
            if self._roots and (response := self._roots.intercept(message, self._wire)):
                self._wire.respond(response)
            elif not isinstance(message, types.JSONRPCRequest):
                # A cancellation can only be for a request already answered. Passed on, it could
                # meet a later request with the same id, and the SDK would never answer that.
                if message.method != "notifications/cancelled":
                    return SessionMessage(message)
            elif response := self._shortcut.answer(message):
                self._wire.respond(response)
            elif self._gives_up_probing(message):
                self.late_handshake = message
                break
            else:
                return self._hand_over(message)
        raise anyio.EndOfStream

    async def send(self, item: SessionMessage, /) -> None:
        message = item.message
        sent = message.model_dump(mode="json", by_alias=True, exclude_unset=True)
        if not isinstance(message, types.JSONRPCResponse | types.JSONRPCError):
            self._wire.write(sent)
            return
        self._wire.respond(sent)
        if isinstance(message, types.JSONRPCResponse) and (request := self._in_hand):
            self._shortcut.learn(request, message.result)
            self._wire.version = _agreed_version(request, message.result) or self._wire.version
        self._idle.set()

    def _hand_over(self, request: types.JSONRPCRequest) -> SessionMessage:
        self._in_hand = request
        self._idle.clear()
        return SessionMessage(request)

    def _gives_up_probing(self, request: types.JSONRPCRequest) -> bool:
        if request.method == "server/discover":
            self._probed = True
            return False
        if request.method == "ping":  # which a client may send before it has chosen a protocol
            return False
        only_probed, self._went_on = self._probed and not self._went_on, True
        return only_probed and request.method == "initialize"

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> SessionMessage:
        try:
            return await self.receive()
        except anyio.EndOfStream:
            raise StopAsyncIteration from None

    async def aclose(self) -> None:
        """The pipes close with the process."""

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.aclose()


def _agreed_version(request: types.JSONRPCRequest, result: Json) -> str | None:
    """The protocol version that a successful exchange shows to be in use, if it shows one."""
    if request.method == "initialize":
        return str(result["protocolVersion"])
    version: str | None = ((request.params or {}).get("_meta") or {}).get(_VERSION_KEY)
    return version
