import json

import pytest

from tests.cli.support import record, run
from tests.harness import codes, run_command, thought


def call(tool, arguments=None):
    return run("call", tool, json.dumps(arguments or {}))


def think(text, number, **fields):
    return call("sequential_thinking", thought(text, number, **fields))


def test_a_chain_is_carried_on_across_processes(store):
    def process(tool, arguments):
        done = run_command("call", tool, json.dumps(arguments))
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout)

    first = process("sequential_thinking", thought("3 * 4 = 13", 1))
    second = process("sequential_thinking", thought("缓存", 2, references=["t1"]))
    assert codes(first) == ["arithmetic"]
    assert (second["id"], second["sessionId"]) == ("t2", first["sessionId"])
    assert process("summarize_session", {})["lastThought"]["text"] == "缓存"


def test_thought_one_joins_the_session_that_was_created_for_it(store):
    created = call("create_thinking_session", {"goalTitle": "Goal", "criteria": ["Done"]}).json
    first = think("It is done", 1, resolves=["c1"]).json
    assert (first["sessionId"], first["goalProgress"]) == (created["sessionId"], 100)
    assert think("A new problem", 1).json["sessionId"] != created["sessionId"]


def test_a_session_that_a_server_is_using_is_not_taken_over(store, new_server):
    held = new_server().call("create_thinking_session", {"goalTitle": "Theirs"})["sessionId"]
    assert think("Mine", 1).json["sessionId"] != held


def test_a_thought_that_follows_nothing_says_that_it_started_a_session(store):
    think("One", 1)
    out_of_step = think("Five", 5)
    assert "began a new session" in out_of_step.json["note"]
    assert out_of_step.err == ""
    assert "note" not in think("Five", 5, sessionId="chosen").json


def test_clearing_needs_the_session_to_be_named(store):
    record(store, "s", ["One"])
    unnamed = call("clear_session")
    assert unnamed.json["clearedThoughts"] == 0
    assert "sessionId" in unnamed.err
    assert call("clear_session", {"sessionId": "s"}).json["clearedThoughts"] == 1


def test_with_no_store_it_works_and_says_that_nothing_is_kept(store, monkeypatch):
    monkeypatch.delenv("ULTIMATE_THINKING_DIR")
    result = think("3 * 4 = 13", 1)
    assert (result.status, codes(result.json)) == (0, ["arithmetic"])
    assert "Nothing is kept" in result.err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_arguments_can_come_on_stdin(store, encoding):
    sent = json.dumps(thought('It\'s "缓存"', 1), ensure_ascii=False).encode(encoding)
    assert run("call", "sequential_thinking", "-", stdin=sent).status == 0
    assert call("get_thought_history").json["thoughts"][0]["thought"] == 'It\'s "缓存"'


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ([], "sequential_thinking"),
        (["think"], "There is no tool 'think'"),
        (["sequential_thinking", "{thought: x}"], "send it on stdin"),
        (["sequential_thinking", "[1]"], "must be an object"),
        (["sequential_thinking", "{} {}"], "more than one value"),
        (["sequential_thinking", '{"thought": "x"}'], "thoughtNumber is required"),
        (["summarize_session", '{"sessionId": "x"}'], "is not a session"),
    ],
)
def test_a_wrong_call_is_explained_and_stores_nothing(store, words, named):
    result = run("call", *words)
    assert (result.status, result.out) == (2, "")
    assert named in result.err
    assert run("sessions", "--json").json == []


def test_list_gives_the_definitions_of_the_chosen_tools(store):
    lines = run("call", "--list", "--toolsets", "core").out.splitlines()
    names = [json.loads(line)["name"] for line in lines]
    assert names == ["sequential_thinking", "summarize_session", "search_thoughts"]
    assert "keyword" in run("call", "search_thoughts", "--list").json["inputSchema"]["properties"]
