"""A server that a client starts in `/` or the home folder, whatever the project."""

import json
from pathlib import Path

import mcp_types as types
import pytest

from tests.harness import Agent, RawServer, ask, codes, connect, thought

CITING = thought("See.", evidence=["a.py:9"])


@pytest.fixture
def projects(tmp_path, monkeypatch):
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)
    monkeypatch.setenv("ULTIMATE_THINKING_DIR", str(tmp_path / "store"))
    folders = [tmp_path / "project a", tmp_path / "projekt ü"]
    for folder in folders:
        folder.mkdir()
        (folder / "a.py").write_text("x = 1\n")
    return folders


def with_roots(new_server):
    server = new_server(cwd=Path.home(), handshake=False)
    server.request("initialize", RawServer.INITIALIZE | {"capabilities": {"roots": {}}})
    return server


def call(server, tool, arguments):
    return server.encode("tools/call", {"name": tool, "arguments": arguments})


def reply_of(response):
    return json.loads(response["result"]["content"][0]["text"])


def answer(server, *uris):
    request = server.receive()
    assert request["method"] == "roots/list"
    result = {"roots": [{"uri": uri} for uri in uris]}
    server.send(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}).encode())
    server.send(b"\n")


@pytest.mark.parametrize("folder", ["~", "/"])
def test_told_nothing_the_first_reply_says_so(new_agent, monkeypatch, folder):
    monkeypatch.chdir(Path(folder).expanduser())
    agent = new_agent(workspace=None)
    note = agent.think("One.")["note"]
    assert "citations are unchecked" in note
    assert "ULTIMATE_THINKING_WORKSPACE" in note
    assert "note" not in agent.think("Two.")
    assert "note" not in new_agent(workspace=folder).think("It was asked for.")


def test_claude_codes_variable_names_the_project(projects, new_server, new_agent, tmp_path):
    new_agent(tmp_path / "store", workspace=Path.home()).think("Stored at home.", sessionId="old")
    env = {"CLAUDE_PROJECT_DIR": str(projects[0])}
    agent = Agent(new_server(cwd=Path.home(), env=env))
    assert agent.call("summarize_session")["sessionId"] is None
    reply = agent.call("sequential_thinking", **CITING)
    assert (codes(reply), "note" in reply) == (["broken-citation"], False)
    assert agent.history(sessionId="old")[0]["thought"] == "Stored at home."
    assert new_agent(tmp_path / "store", workspace=projects[0]).history()[0]["thought"] == "See."


@pytest.mark.anyio
@pytest.mark.filterwarnings("ignore:.*roots capability is deprecated")
@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_the_clients_roots_name_the_project(projects, new_agent, tmp_path, mode):
    new_agent(tmp_path / "store", workspace=Path.home()).think("Another project's.")

    async def roots(_):
        return types.ListRootsResult(roots=[types.Root(uri=projects[1].as_uri())])

    async with connect(cwd=Path.home(), mode=mode, list_roots_callback=roots) as client:
        reply = await ask(client, "sequential_thinking", **CITING)
        assert (codes(reply), "note" in reply) == (["broken-citation"], False)
        assert len((await ask(client, "get_session_info"))["recentSessions"]) == 1
    assert new_agent(tmp_path / "store", workspace=projects[1]).history()[0]["thought"] == "See."


def test_calls_wait_in_order_for_the_roots_and_follow_a_change(projects, new_server):
    server = with_roots(new_server)
    first = call(server, "sequential_thinking", CITING)
    server.send(first + call(server, "summarize_session", {}))
    answer(server, "untitled:1", Path.home().as_uri(), "file:///not/there", projects[0].as_uri())
    assert codes(reply_of(server.receive())) == ["broken-citation"]
    assert reply_of(server.receive())["thoughtCount"] == 1

    server.send(b'{"jsonrpc":"2.0","method":"notifications/roots/list_changed"}\n')
    server.send(call(server, "summarize_session", {}))
    answer(server, projects[1].as_uri())
    assert reply_of(server.receive())["sessionId"] is None


def test_a_client_that_never_answers_is_still_served(projects, new_server):
    server = with_roots(new_server)
    server.send(call(server, "sequential_thinking", CITING))
    assert server.receive()["method"] == "roots/list"
    assert "citations are unchecked" in reply_of(server.receive())["note"]
    assert server.call("summarize_session")["thoughtCount"] == 1
