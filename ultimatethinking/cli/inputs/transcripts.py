"""Finds tool calls, and their replies, in what Claude Code and Codex write down.

Neither client promises a format, so an entry that is not recognised is passed over.
"""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from ultimatethinking.ledger.model import Json

# mcp__server__tool, and in older Codex releases server__tool, server.tool or this delimiter.
_QUALIFIED = re.compile(r"(?:mcp__)?(?:(.*)(?:__OAI_CODEX_MCP__|__|[./]))?(.*)", re.DOTALL)


@dataclass(slots=True)
class Call:
    line: int
    tool: str
    arguments: object
    server: str = ""
    reply: Json = field(default_factory=dict)
    failed: bool = False


def is_transcript_entry(value: object) -> bool:
    return isinstance(value, dict) and any(
        key in value for key in ("type", "record_type", "msg", "instructions")
    )


class Transcript:
    """Clients write a call more than once, as it starts and ends. Its id makes it one call."""

    def __init__(self) -> None:
        self.calls: list[Call] = []
        self.folder: str | None = None  # where the client was started
        self._by_id: dict[str, Call] = {}

    def add(self, entry: Json, line: int) -> None:
        body = _object(entry.get("payload") or entry.get("msg")) or entry
        if not self.folder and isinstance(body.get("cwd"), str):
            self.folder = body["cwd"]
        self._add_claude(entry, line)
        self._add_codex(_object(body.get("item")) or body, line)

    def _add_claude(self, entry: Json, line: int) -> None:
        if entry.get("type") == "progress":  # a subagent's message, relayed
            entry = _object(_object(entry.get("data")).get("message"))
        content = _object(entry.get("message")).get("content")
        for block in map(_object, content if isinstance(content, list) else ()):
            if block.get("type") == "tool_use":
                self._start(block.get("id"), line, block.get("name"), block.get("input"))
            elif block.get("type") == "tool_result":
                self._finish(block.get("tool_use_id"), block)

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
        self.calls.append(Call(line, parts[2], arguments, server))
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
