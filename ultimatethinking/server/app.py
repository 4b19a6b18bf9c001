"""The SDK's server with our tools on it, for any transport."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import mcp_types as types
import orjson
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.shared.exceptions import MCPError

from ultimatethinking.config import VERSION
from ultimatethinking.errors import Refusal
from ultimatethinking.ledger.model import Json
from ultimatethinking.prose.text import well_formed
from ultimatethinking.server.prompts import offers_prompts, prompt_listing, render_prompt
from ultimatethinking.sessions.registry import Registry

# Codex repeats these in every tool and shows only the first 250 characters.
INSTRUCTIONS = (
    "For multi-step problems, think in sequential_thinking. Link thoughts with references, "
    "write sums out, and fix each error finding. No finding is not proof. After a restart or "
    "compaction, call summarize_session."
)

# Newer protocol versions require these, and the SDK drops them for older ones.
_COMPLETE = {"resultType": "complete"}
_UNCACHED = {"ttlMs": 0, "cacheScope": "private"}

Incoming = ServerRequestContext[Any, Any]  # what the SDK knows about one request
# Runs a tool by name and returns its reply as JSON, or raises Refusal.
Caller = Callable[[Incoming, str, object], Awaitable[bytes]]


def build_server(registry: Registry, call: Caller) -> Server[Any]:
    async def list_tools(incoming: Incoming, params: types.PaginatedRequestParams) -> Json:
        _refuse_cursor(params)
        return {"tools": registry.listing(), **_COMPLETE, **_UNCACHED}

    async def call_tool(incoming: Incoming, params: types.CallToolRequestParams) -> Json:
        try:
            reply = await call(incoming, params.name, params.arguments)
        except Refusal as refusal:
            return refusal_result(refusal) | _COMPLETE
        return tool_result(registry, params.name, reply) | _COMPLETE

    async def list_prompts(incoming: Incoming, params: types.PaginatedRequestParams) -> Json:
        _refuse_cursor(params)
        return {"prompts": prompt_listing(registry), **_COMPLETE, **_UNCACHED}

    async def get_prompt(incoming: Incoming, params: types.GetPromptRequestParams) -> Json:
        return render_prompt(registry, params) | _COMPLETE

    server: Server[Any] = Server(
        "ultimatethinking",
        version=VERSION,
        instructions=INSTRUCTIONS if "sequential_thinking" in registry.tools else None,
    )
    # The SDK's tracing costs time on every call, even when it is off. The list that has it is
    # a provisional API, so if it changes we do without the saving.
    with suppress(Exception):
        server.middleware.clear()
    # Plain dicts, since the SDK validates each result for the client's protocol version anyway.
    server.add_request_handler("tools/list", types.PaginatedRequestParams, list_tools)
    server.add_request_handler("tools/call", types.CallToolRequestParams, call_tool)
    if offers_prompts(registry):
        server.add_request_handler("prompts/list", types.PaginatedRequestParams, list_prompts)
        server.add_request_handler("prompts/get", types.GetPromptRequestParams, get_prompt)
    return server


def _refuse_cursor(params: types.PaginatedRequestParams) -> None:
    if params.cursor:
        problem = "cursor is not one that this server gave: its lists have one page, so omit it."
        raise MCPError(types.INVALID_PARAMS, problem)


def tool_result(registry: Registry, name: str, reply: bytes) -> Json:
    result: Json = {"content": [{"type": "text", "text": reply.decode()}], "isError": False}
    if registry.tools[name].output_schema:
        result["structuredContent"] = orjson.loads(reply)
    return result


def refusal_result(refusal: Refusal) -> Json:
    return {"content": [{"type": "text", "text": well_formed(str(refusal))}], "isError": True}
