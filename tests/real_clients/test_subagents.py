"""A Codex agent and its subagent share one server, and neither sends a `sessionId`."""

import json

from tests.harness import thought
from tests.real_clients import mock_model


def think(text, number, **fields):
    arguments = json.dumps(thought(text, number, **fields))
    code = f"text(await tools.mcp__{mock_model.SERVER}__sequential_thinking({arguments}))"
    return {"type": "custom_tool_call", "name": "exec", "input": code}


def collaborate(name, **arguments):
    call = {"type": "function_call", "namespace": "collaboration", "name": name}
    return call | {"arguments": json.dumps(arguments)}


def test_a_parent_and_its_subagent_land_in_different_sessions(new_box, monkeypatch):
    steps = {
        "/root": [
            think("It is the cache.", 1),
            collaborate("spawn_agent", task_name="helper", message="Look.", fork_turns="none"),
            collaborate("wait_agent", timeout_ms=60_000),
            think("It is the index.", 2, isRevision=True, revisesThought=1),
        ],
        "/root/helper": [think("It is the pool.", 1)],
    }

    def model(script, body):
        agent = json.loads(body["client_metadata"]["x-codex-turn-metadata"])["agent_name"]
        turn = len(script.requests)
        done = [{"type": "output_text", "text": "done"}]
        item = {"type": "message", "role": "assistant", "content": done}
        if steps[agent]:
            item = steps[agent].pop(0) | {"call_id": f"call_{turn}"}
        return [
            {"type": "response.created", "response": {"id": f"resp_{turn}"}},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": f"resp_{turn}"}},
        ]

    monkeypatch.setitem(mock_model.ROUTES, "/responses", model)
    box = new_box("codex")
    box.ours("install", "codex", "--allow")
    box.converse("sequential_thinking", {})

    sessions = [
        json.loads(box.ours("export", listed["sessionId"]))["thoughts"]
        for listed in json.loads(box.ours("sessions", "--json"))
    ]
    assert [[(t["thought"], t["status"]) for t in thoughts] for thoughts in sessions] == [
        [("It is the cache.", "revised"), ("It is the index.", "active")],
        [("It is the pool.", "active")],
    ]
