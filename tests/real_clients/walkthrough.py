"""A scripted model that takes several steps in one conversation, in the shell and in our tools."""

import json
from dataclasses import dataclass, field

from tests.real_clients.mock_model import (
    SERVER,
    anthropic_events,
    google_events,
    openai_events,
    text_of,
)

SHELL = "shell"


@dataclass
class Walkthrough:
    steps: list  # each is (SHELL, a command), or (one of our tools, its arguments)
    requests: list = field(default_factory=list)
    results: list = field(default_factory=list)  # what the model was given for each step so far

    def next_step(self, results):
        self.results = results or self.results
        return self.steps[len(results)] if len(results) < len(self.steps) else (None, None)


def anthropic(walk, body):
    parts = [p for message in body["messages"] for p in message["content"] if isinstance(p, dict)]
    results = [text_of(p["content"]) for p in parts if p.get("tool_use_id", "").startswith("step")]
    tool, arguments = walk.next_step(results)
    offered = {each["name"] for each in body.get("tools", [])}
    name, call = f"mcp__{SERVER}__{tool}", None
    if tool == SHELL:
        name, arguments = "Bash", {"command": arguments}
    if name in offered:
        call = f"step_{len(results)}", name, arguments
    elif tool and "ToolSearch" in offered:
        call = f"search_{len(walk.requests)}", "ToolSearch", {"query": f"select:{name}"}
    return anthropic_events(call, body, len(walk.requests))


def openai(walk, body):
    results = [text_of(entry["output"]) for entry in body["input"] if "output" in entry]
    tool, arguments = walk.next_step(results)
    name = f"mcp__{SERVER}__{tool}"
    if tool == SHELL:
        name, arguments = "exec_command", {"cmd": arguments}
    code = f"text(await tools.{name}({json.dumps(arguments)}))"
    call = {"call_id": f"step_{len(results)}", "input": code}
    return openai_events(call if tool else None, len(walk.requests))


def google(walk, body):
    parts = [part for content in body["contents"] for part in content["parts"]]
    replies = [part["functionResponse"]["response"] for part in parts if "functionResponse" in part]
    tool, arguments = walk.next_step([reply.get("output", json.dumps(reply)) for reply in replies])
    name = f"mcp_{SERVER}_{tool}"
    if tool == SHELL:
        name, arguments = "run_shell_command", {"command": arguments}
    return google_events({"name": name, "args": arguments} if tool and "tools" in body else None)


ROUTES = {"/messages": anthropic, "/responses": openai, ":streamGenerateContent": google}
