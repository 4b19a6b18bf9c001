"""Finds tool calls, and their replies, in what Claude Code, Codex and Gemini CLI write down.

No client promises a format, so an entry that is not recognised is passed over.
"""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from ultimatethinking.ledger.model import Json

# mcp__server__tool, and in older Codex releases server__tool, server.tool or this delimiter.
_QUALIFIED = re.compile(r"(?:mcp__)?(?:(.*)(?:__OAI_CODEX_MCP__|__|[./]))?(.*)", re.DOTALL)
# Gemini CLI joins the two names with one underscore, so only a known tool's name can be split off.
_GEMINI_PREFIX = "mcp_"
_GEMINI_KEYS = ("projectHash", "$set", "$patch", "$rewindTo")
_GEMINI_WRAPPING = re.compile(r"\A\s*<untrusted_context>|</untrusted_context>\s*\Z")


@dataclass(slots=True)
class Call:
    line: int
    tool: str
    arguments: object
    server: str = ""
    reply: Json = field(default_factory=dict)
    failed: bool = False
    time: str | None = None  # as the client wrote it


def is_transcript_entry(value: object) -> bool:
    return isinstance(value, dict) and any(
        key in value for key in ("type", "record_type", "msg", "instructions", *_GEMINI_KEYS)
    )


class Transcript:
    """Clients write a call more than once, as it starts and ends. Its id makes it one call."""

    def __init__(self, tools: Collection[str]) -> None:
        """`tools` are the names that the reader cares about."""
        self._tools = sorted(tools, key=len, reverse=True)
        self._time: str | None = None
        self.calls: list[Call] = []
        self.folder: str | None = None  # where the client was started
        self.folder_hash: str | None = None  # Gemini CLI gives only this, the path's SHA-256
        self._by_id: dict[str, Call] = {}

    def add(self, entry: Json, line: int) -> None:
        body = _object(entry.get("payload") or entry.get("msg")) or entry
        if not self.folder and isinstance(body.get("cwd"), str):
            self.folder = body["cwd"]
        if isinstance(entry.get("projectHash"), str):
            self.folder_hash = entry["projectHash"]
        if isinstance(entry.get("timestamp"), str):
            self._time = entry["timestamp"]
        self._add_claude(entry, line)
        for message in (entry, *_objects(_object(entry.get("$set")).get("messages"))):
            self._add_gemini(message, line)
        self._add_codex(_object(body.get("item")) or body, line)

    def _add_claude(self, entry: Json, line: int) -> None:
        if entry.get("type") == "progress":  # a subagent's message, relayed
            entry = _object(_object(entry.get("data")).get("message"))
        content = _object(entry.get("message")).get("content")
        for block in _objects(content):
            if block.get("type") == "tool_use":
                self._start(block.get("id"), line, block.get("name"), block.get("input"))
            elif block.get("type") == "tool_result":
                self._finish(block.get("tool_use_id"), block)

    def _add_gemini(self, message: Json, line: int) -> None:
        for call in _objects(message.get("toolCalls")):
            name = str(call.get("name"))
            tool = next((tool for tool in self._tools if name.endswith(f"_{tool}")), None)
            if tool and name.startswith(_GEMINI_PREFIX):
                name = f"mcp__{name[len(_GEMINI_PREFIX) : -len(tool)].strip('_')}__{tool}"
            self._start(call.get("id"), line, name, call.get("args"))
            part = next(iter(_objects(call.get("result"))), {})
            response = _object(_object(part.get("functionResponse")).get("response"))
            output = _GEMINI_WRAPPING.sub("", str(response.get("output", "")))
            failed = call.get("status") in ("error", "cancelled") or "error" in response
            self._finish(call.get("id"), output, failed=failed)

    def _add_codex(self, item: Json, line: int) -> None:
        kind, call_id = item.get("type"), item.get("call_id") or item.get("id")
        if kind == "function_call":
            name = f"{str(item.get('namespace') or '').rstrip('_')}__{item.get('name')}"
            self._start(call_id, line, name.removeprefix("__"), _decoded(item.get("arguments")))
        elif kind == "function_call_output":
            self._finish(call_id, item.get("output"))
        # When the model calls tools from a script, only these say what was called.
        elif kind in ("McpToolCall", "mcp_tool_call", "mcp_tool_call_begin", "mcp_tool_call_end"):
            called = _object(item.get("invocation")) or item
            if "tool" in called:
                name = f"mcp__{called.get('server')}__{called['tool']}"
                self._start(call_id, line, name, _decoded(called.get("arguments")))
            self._finish(call_id, item.get("result"), failed=item.get("status") == "failed")

    def _start(self, call_id: object, line: int, name: object, arguments: object) -> None:
        known = self._by_id.get(str(call_id))
        parts = _QUALIFIED.fullmatch(str(name))
        # Codex numbers the items of each run from the start, so an id alone proves nothing.
        if not parts or (known and known.arguments == arguments):
            return
        # Codex writes a server's name with underscores in some entries and not in others.
        server = re.sub(r"\W", "_", parts[1] or "")
        self.calls.append(Call(line, parts[2], arguments, server, time=self._time))
        if call_id:
            self._by_id[str(call_id)] = self.calls[-1]

    def _finish(self, call_id: object, result: object, *, failed: bool = False) -> None:
        if call := self._by_id.get(str(call_id)):
            reply, is_error = _reply_in(result)
            call.reply = call.reply or reply
            call.failed |= failed or is_error


def _reply_in(result: object) -> tuple[Json, bool]:
    """The tool's own JSON from within a client's wrappings, and whether it is an error."""
    for _ in range(8):
        result = _decoded(result)
        if isinstance(result, list) and result:
            result = result[0]
        elif not isinstance(result, dict):
            break
        elif result.get("is_error") or result.get("isError") or "Err" in result:
            return {}, True
        elif wrapper := next((key for key in ("Ok", "content", "text") if key in result), None):
            result = result[wrapper]
        else:
            return result, False
    return {}, False


def _decoded(value: object) -> object:
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        try:
            return json.loads(value)
        except (ValueError, RecursionError):
            return value
    return value


def _object(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def _objects(value: Any) -> list[Json]:
    return [_object(entry) for entry in value] if isinstance(value, list) else []
