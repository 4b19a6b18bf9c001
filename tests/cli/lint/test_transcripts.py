"""`lint` on transcripts. The entries have the shapes that the clients write, less unused keys."""

import hashlib
import json
from pathlib import Path

import pytest

from tests.cli.lint.test_lint import found, write
from tests.cli.support import run
from tests.harness import thought

SLIP = thought("3 * 4 = 13")
TOOLS = ["sequential_thinking", "sequentialthinking", "sequentialthinking_tools"]


def content(reply):
    return [{"type": "text", "text": json.dumps(reply)}]


def claude(call_id, tool, arguments, reply=None, server="thinking", failed=False):
    use = {"type": "tool_use", "id": call_id, "name": f"mcp__{server}__{tool}", "input": arguments}
    result = {"type": "tool_result", "tool_use_id": call_id, "content": content(reply or {})}
    return [
        {"type": "assistant", "sessionId": "uuid", "message": {"content": [use]}},
        {"type": "user", "message": {"content": [result | {"is_error": failed}]}},
    ]


def claude_subagent(*call, **options):
    return [{"type": "progress", "data": {"message": entry}} for entry in claude(*call, **options)]


def codex_script(call_id, tool, arguments, reply=None, failed=False):
    item = {"type": "McpToolCall", "id": call_id, "server": "a-b", "tool": tool}
    item |= {"arguments": arguments, "result": {"content": content(reply or {})}}
    item["status"] = "failed" if failed else "completed"
    script = {"type": "custom_tool_call", "name": "exec", "input": f"await tools.{tool}(x)"}
    return [
        {"type": "event_msg", "payload": {"type": "item_completed", "item": item}},
        {"type": "response_item", "payload": script},
    ]


def codex_exec(call_id, tool, arguments, reply=None, failed=False):
    item = codex_script(call_id, tool, arguments, reply, failed)[0]["payload"]["item"]
    item["type"] = "mcp_tool_call"
    return [
        {"type": "item.started", "item": item | {"status": "in_progress", "result": None}},
        {"type": "item.completed", "item": item},
    ]


def codex_function(name, **extra):
    def entries(call_id, tool, arguments, reply=None, failed=False):
        call = {"type": "function_call", "name": name.format(tool), "call_id": call_id, **extra}
        end = {"type": "mcp_tool_call_end", "call_id": call_id}
        end["invocation"] = {"server": "a-b", "tool": tool, "arguments": arguments}
        end["result"] = {"Ok": {"content": content(reply or {}), "isError": failed}}
        return [
            {"type": "response_item", "payload": call | {"arguments": json.dumps(arguments)}},
            {"type": "event_msg", "payload": end},
        ]

    return entries


def gemini(call_id, tool, arguments, reply=None, failed=False):
    output = f"<untrusted_context>\n{json.dumps(reply or {})}\n</untrusted_context>"
    call = {"id": call_id, "name": f"mcp_a_b_{tool}", "args": arguments}
    ended = {
        "status": "error" if failed else "success",
        "result": [{"functionResponse": {"response": {"error" if failed else "output": output}}}],
    }
    return [
        {"id": "m", "type": "gemini", "toolCalls": [call | {"status": "executing"}]},
        {"id": "m", "type": "gemini", "toolCalls": [call | ended]},
    ]


CLIENTS = [
    gemini,
    claude,
    claude_subagent,
    codex_script,
    codex_exec,
    codex_function("{}", namespace="mcp__a_b"),
    codex_function("{}", namespace="mcp__a_b__"),
    codex_function("mcp__a_b__{}"),
    codex_function("a-b__{}"),
    codex_function("a-b.{}"),
]


def transcript(client, *calls):
    entries = [{"type": "summary"}, {"type": "user", "message": {"content": "2 + 2 = 5"}}]
    for number, call in enumerate(calls):
        entries += client(f"call_{number}", *call)
    return write(entries)


@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize("client", CLIENTS)
def test_each_call_to_a_thinking_tool_is_checked_once(store, client, tool):
    file = transcript(client, ("think", SLIP), (tool, SLIP), (tool, thought("2 + 2 = 4", 2)))
    assert found(file) == [(5, "arithmetic")]


@pytest.mark.parametrize("client", CLIENTS)
def test_a_call_that_failed_recorded_nothing(store, client):
    entries = client("1", TOOLS[0], thought("2 + 2 = 5", "x"), failed=True)
    result = run("lint", write(entries + client("2", TOOLS[0], SLIP)))
    assert result == (1, "f.jsonl:3: arithmetic 3 * 4 is 12, not 13.\n", "")


@pytest.mark.parametrize("client", CLIENTS)
def test_ids_from_other_tools_and_from_replies_are_known(store, client):
    reply = {"sessionId": "k3x9"}
    file = transcript(
        client,
        ("create_thinking_session", {"goalTitle": "Goal", "criteria": ["Done"]}, reply),
        (TOOLS[0], thought("One"), reply | {"id": "t1"}),
        (TOOLS[0], thought("Two", 2, sessionId="k3x9", references=["t1"], resolves=["c1"]), reply),
        (TOOLS[0], thought("Three", 3, resolves=["c2"]), reply),
    )
    assert found(file) == [(9, "unknown-reference")]


def test_a_session_resumed_from_before_the_transcript_keeps_its_ids(store):
    def step(number, **fields):
        reply = {"sessionId": "old", "id": f"t{number}"}
        return TOOLS[0], thought(f"Step {number}", number, **fields), reply

    steps = step(8, references=["t1"]), step(9, refutes=["t8"]), step(10, references=["t8"])
    (finding,) = run("lint", "--json", transcript(claude, *steps)).json
    assert (finding["line"], finding["code"]) == (7, "stale-premise")
    assert "t8, which t9 refuted" in finding["message"]


def test_a_models_bad_call_is_mentioned_and_is_no_fault_of_the_file(store):
    result = run("lint", transcript(claude, (TOOLS[1], thought("")), (TOOLS[1], thought("Fine"))))
    assert result.status == 0
    assert result.err.startswith("f.jsonl:3: a call was not checked: thought is required")


def test_two_servers_do_not_share_thoughts(store):
    first = claude("1", TOOLS[0], thought("One"), server="plugin_a_one")
    second = claude("2", TOOLS[0], thought("Two", 2, references=["t1"]), server="two")
    assert found(write(first + second)) == [(3, "unknown-reference")]


def test_citations_are_looked_up_where_the_transcript_was_recorded(store, tmp_path, workspace):
    for folder, lines in ((workspace, 1), (tmp_path / "theirs", 5)):
        (folder / "src").mkdir(parents=True)
        (folder / "src" / "a.py").write_text("x = 1\n" * lines)
    calls = claude("1", TOOLS[0], thought("Seen", evidence=["src/a.py:4"]))
    calls += claude("2", TOOLS[0], thought("Seen too", 2, evidence=["src/a.py:9"]))
    write([{"type": "user", "cwd": str(tmp_path / "theirs")}, *calls])
    assert found("f.jsonl") == [(4, "broken-citation")]
    write([{"type": "user", "cwd": str(tmp_path / "gone")}, *calls])
    assert found("f.jsonl") == []
    assert found("f.jsonl", "--workspace", ".") == [(2, "broken-citation"), (4, "broken-citation")]


@pytest.mark.parametrize("as_one_object", [False, True])
def test_gemini_in_both_forms_with_the_folder_that_it_notes(store, tmp_path, as_one_object):
    project = tmp_path / "theirs"
    (project / "src").mkdir(parents=True)
    (project / "src" / "a.py").write_text("x = 1\n")
    Path("chats").mkdir()
    Path(".project_root").write_text(str(project))
    head = {"sessionId": "s", "projectHash": hashlib.sha256(bytes(project)).hexdigest()}
    _, message = gemini("1", TOOLS[1], thought("Seen", evidence=["src/a.py:4"]))
    if as_one_object:
        whole = json.dumps(head | {"messages": ["FIRST"]}, indent=2)
        Path("chats/s.json").write_text(whole.replace('"FIRST"', json.dumps(message)))
    else:
        write([head, {"$set": {"summary": "x"}}, {}, {}, message], "chats/s.jsonl")
    assert found("chats") == [(5, "broken-citation")]


@pytest.mark.parametrize(
    "damage",
    [
        b'{"type": "user", "message": {"content": "cut sho',
        b'{"type": "user", "mess{"type": "user", "message": {}}',
        b'{"type": "user", "message": "caf\xc3',
        b'{"type": "user", "cost": NaN}',
        b'{"type": "user", "message":',
        b"\0" * 50,
        b"[" * 100_000,
        json.dumps(claude("9", TOOLS[0], thought("x" * 50_001))[0]).encode(),
    ],
    ids=lambda damage: str(damage[:30]),
)
@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_line_that_cannot_be_read_is_named_and_skipped(store, damage, place):
    for call, status in ((SLIP, 1), (thought("Fine"), 0)):
        lines = [json.dumps(entry).encode() for entry in claude("1", TOOLS[0], call)]
        lines.insert(place, damage)
        Path("f.jsonl").write_bytes(b"\n".join(lines))
        result = run("lint", "f.jsonl")
        assert (result.status, result.out.count("arithmetic")) == (status, status)
        assert [line.split()[0] for line in result.err.splitlines()] == [f"f.jsonl:{place + 1}:"]


def test_a_folder_is_searched_with_its_subagents(store):
    Path("logs/one/subagents").mkdir(parents=True)
    write(claude("1", TOOLS[0], SLIP), "logs/one.jsonl")
    write(claude("2", TOOLS[1], SLIP), "logs/one/subagents/agent-a.jsonl")
    write([{"agentType": "Explore"}], "logs/one/subagents/agent-a.meta.json")
    write([SLIP], "logs/notes.txt")
    result = run("lint", "logs", "--json")
    assert [Path(finding["file"]).name for finding in result.json] == ["one.jsonl", "agent-a.jsonl"]
    assert (result.status, result.err) == (1, "")
