"""A scripted model on loopback. It speaks each client's API, and asks for one tool call."""

import contextlib
import json
import re
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any

Json = dict[str, Any]
SERVER = "ultimatethinking"
CALL = "call_under_test"


@dataclass
class Script:
    """What the mock model is to ask for, and what it has seen so far."""

    tool: str
    arguments: Json
    requests: list[Json] = field(default_factory=list)
    tools: list[Json] = field(default_factory=list)
    sought: set[str] = field(default_factory=set)
    result: str | None = None
    failed: bool = False

    @property
    def tool_names(self) -> set[str]:
        return {re.sub(rf"^mcp_+{SERVER}_+", "", tool["name"]) for tool in self.tools}

    @property
    def opening(self) -> str:
        """All that the model was sent before its first answer."""
        return json.dumps(self.requests[0]["body"], ensure_ascii=False)


def text_of(content: Any) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(part.get("text", json.dumps(part)) for part in content)


def anthropic(script: Script, body: Json) -> list[Json]:
    prefix = f"mcp__{SERVER}__"
    offered = {tool["name"]: tool for tool in body.get("tools", [])}
    script.tools = [t for n, t in offered.items() if n.startswith(prefix)] or script.tools
    for message in body["messages"]:
        for part in message["content"]:
            if isinstance(part, dict) and part.get("tool_use_id") == CALL:
                script.result, script.failed = text_of(part["content"]), part.get("is_error", False)
    name, call = prefix + script.tool, None
    # Every announced tool is looked up, so that the client sends every schema. On a busy machine
    # they are announced only after the first turn.
    names = {name, *re.findall(rf"{prefix}[\w-]+", json.dumps(body))}
    if "ToolSearch" in offered and (unsought := names - script.sought):
        script.sought |= unsought
        query = {"query": f"select:{','.join(sorted(unsought))}"}
        call = f"search_{len(script.requests)}", "ToolSearch", query
    elif script.result is None and name in offered:
        call = CALL, name, script.arguments
    return anthropic_events(call, body, len(script.requests))


def anthropic_events(call: tuple[str, str, Json] | None, body: Json, turn: int) -> list[Json]:
    """An answer that makes the call, given as its id, tool and arguments, or says "done"."""
    block: Json = {"type": "text", "text": ""}
    delta = {"type": "text_delta", "text": "done"}
    if call:
        block = {"type": "tool_use", "id": call[0], "name": call[1], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[2])}
    usage = {"input_tokens": 1, "output_tokens": 1}
    start = {"id": f"msg_{turn}", "role": "assistant", "model": body["model"]}
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    return [
        {"type": "message_start", "message": {**start, "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]


def openai(script: Script, body: Json) -> list[Json]:
    """Codex's default model reaches MCP tools only by writing JavaScript for `exec`."""
    prefix = f"mcp__{SERVER}__"
    outputs = {entry["call_id"]: entry["output"] for entry in body["input"] if "output" in entry}
    call = None
    if CALL in outputs:
        script.result = text_of(outputs[CALL])
        script.failed = '"isError":true' in script.result or "Script failed" in script.result
    elif "search" in outputs:
        lines = text_of(outputs["search"]).splitlines()
        script.tools = [json.loads(line) for line in lines if line.startswith('{"name"')]
        name = prefix + re.sub(r"\W", "_", script.tool)
        code = f"text(await tools.{name}({json.dumps(script.arguments)}))"
        call = {"call_id": CALL, "input": code}
    else:
        code = f'ALL_TOOLS.filter(t => t.name.startsWith("{prefix}")).forEach(t => text(t))'
        call = {"call_id": "search", "input": '// @exec: {"max_output_tokens": 99000}\n' + code}
    return openai_events(call, len(script.requests))


def openai_events(call: Json | None, turn: int) -> list[Json]:
    if call:
        item: Json = {"type": "custom_tool_call", "name": "exec", **call}
    else:
        done = [{"type": "output_text", "text": "done"}]
        item = {"type": "message", "role": "assistant", "content": done}
    response = {"id": f"resp_{turn}"}
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": response},
    ]


def google(script: Script, body: Json) -> list[Json]:
    prefix = f"mcp_{SERVER}_"
    offered = [d for tool in body.get("tools", []) for d in tool.get("functionDeclarations", [])]
    script.tools = [d for d in offered if d["name"].startswith(prefix)] or script.tools
    for content in body["contents"]:
        for part in content["parts"]:
            if "functionResponse" in part:
                reply = part["functionResponse"]["response"]
                script.failed = "error" in reply
                script.result = reply.get("output", reply.get("error", json.dumps(reply)))
    name = prefix + script.tool
    is_due = script.result is None and any(d["name"] == name for d in offered)
    return google_events({"name": name, "args": script.arguments} if is_due else None)


def google_events(call: Json | None) -> list[Json]:
    answer = {"functionCall": call} if call else {"text": "done"}
    content = {"role": "model", "parts": [answer]}
    return [{"candidates": [{"content": content, "finishReason": "STOP"}]}]


ROUTES = {"/messages": anthropic, "/responses": openai, ":streamGenerateContent": google}


@contextlib.contextmanager
def mock_model(script: Any, routes: Json = ROUTES) -> Iterator[str]:
    """Serve all three model APIs on loopback and yield the base URL."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            path = self.path.partition("?")[0]
            route = next((f for end, f in routes.items() if path.endswith(end)), None)
            if route is None:
                return self.send_error(404)
            script.requests.append({"path": self.path, "body": body})
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for event in route(script, body):
                label = f"event: {event['type']}\n" if "type" in event else ""
                self.wfile.write(f"{label}data: {json.dumps(event)}\n\n".encode())
            return None

        def log_message(self, format: str, *args: Any) -> None:
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as httpd:
        threading.Thread(target=httpd.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{httpd.server_port}"
        finally:
            httpd.shutdown()
