"""Answers tool calls without the SDK's dispatch, once the SDK has answered one like them.

That dispatch costs more than recording and checking a thought. What it decides, though, is the
same for every call with the same protocol envelope: that the connection is in order, and which
keys surround a result in the client's version. So the SDK decides once, and that is reused.
Anything unusual still goes to the SDK.
"""

from collections.abc import Callable

import mcp_types as types

from ultimatethinking.ledger.model import Json

_ENVELOPE_PREFIX = "io.modelcontextprotocol/"
_PLAIN_PARAMS = frozenset(("name", "arguments", "_meta"))
_OF_ONE_CALL = ("content", "structuredContent", "isError")


class Shortcut:
    def __init__(self, run_tool: Callable[[Json], Json]) -> None:
        """`run_tool` takes the `params` of a tool call, and gives its result."""
        self._run_tool = run_tool
        self._envelope: Json | None = None
        self._surround: Json = {}

    def answer(self, request: types.JSONRPCRequest) -> Json | None:
        """The response, or None if this request is one for the SDK."""
        if self._envelope is None or _envelope(request) != self._envelope or not request.params:
            return None
        result = self._run_tool(request.params)
        return {"jsonrpc": "2.0", "id": request.id, "result": result | self._surround}

    def learn(self, request: types.JSONRPCRequest, result: Json) -> None:
        """Take note of a request that the SDK has answered with a result."""
        self._envelope = _envelope(request)
        self._surround = {key: value for key, value in result.items() if key not in _OF_ONE_CALL}


def _envelope(request: types.JSONRPCRequest) -> Json | None:
    """The protocol's own part of `_meta`. None unless this is a plain, well-formed tool call."""
    params = request.params or {}
    meta = params.get("_meta", {})
    if (
        request.method == "tools/call"
        and params.keys() <= _PLAIN_PARAMS
        and isinstance(params.get("name"), str)
        and isinstance(params.get("arguments"), dict | None)
        and isinstance(meta, dict)
        and type(meta.get("progressToken", "")) in (str, int)
    ):
        return {key: value for key, value in meta.items() if key.startswith(_ENVELOPE_PREFIX)}
    return None
