"""Several agents on one connection."""

import json

import pytest

from tests.harness import thought
from ultimatethinking import Refusal
from ultimatethinking.ledger import fold
from ultimatethinking.sessions import cache


def take_turns(agent, subagents, rounds, start=1):
    return [
        agent.think(f"Step {number} of {name}.", number, sessionId=f"sub{name}")
        for number in range(start, start + rounds)
        for name in range(subagents)
    ]


def test_200_subagents_lose_nothing_with_no_store(agent):
    take_turns(agent, 200, 3)
    for name in range(200):
        texts = [entry["thought"] for entry in agent.history(sessionId=f"sub{name}")]
        assert texts == [f"Step {number} of {name}." for number in (1, 2, 3)]


def test_a_session_whose_ledger_left_memory_is_replayed_from_its_log(new_agent):
    agent = new_agent(max_sessions=1, max_history_size=3)
    assert [reply["id"] for reply in take_turns(agent, 4, 3)[-4:]] == ["t3"] * 4


@pytest.mark.parametrize("on_disk", [False, True])
def test_one_session_over_the_limit_does_not_replay_logs(new_agent, tmp_path, monkeypatch, on_disk):
    monkeypatch.setattr("ultimatethinking.store.mirror.Mirror.mark_changed", lambda *_: None)
    agent = new_agent(tmp_path / "store" if on_disk else None)
    take_turns(agent, 11, 10)
    folded, real = [], fold.apply
    monkeypatch.setattr(fold, "apply", lambda *given: folded.append(given[1].TYPE) or real(*given))
    take_turns(agent, 11, 1, start=11)
    assert folded.count("thought") == 11


def test_past_the_limit_in_bytes_a_call_to_a_dropped_session_says_so(new_agent, monkeypatch):
    monkeypatch.setattr(cache, "MOST_CLOSED_LOG_BYTES", 25_000)
    agent = new_agent(max_sessions=2)
    agent.think("The main task.")
    for name in "abcd":
        agent.think(name * 10_000, 1, sessionId=name)
    with pytest.raises(Refusal, match=r"dropped.*ULTIMATE_THINKING_DIR"):
        agent.history(sessionId="a")
    assert [len(agent.history(sessionId=name)) for name in ("b", "c", "d", None)] == [1] * 4
    reply = agent.think("Going on.", 2, sessionId="a")
    assert (reply["id"], "dropped" in reply["note"]) == ("t1", True)
    assert "note" not in agent.think("And on.", 3, sessionId="a")


def test_each_codex_thread_has_its_own_current_session(new_server):
    server = new_server()

    def call(thread, tool, arguments):
        params = {"name": tool, "arguments": arguments, "_meta": {"threadId": thread}}
        return json.loads(server.request("tools/call", params)["result"]["content"][0]["text"])

    def think(thread, text, number, **fields):
        return call(thread, "sequential_thinking", thought(text, number, **fields))

    # The SDK answers the first call, and the shortcut all the others.
    parent, child = think("a", "It is the cache.", 1), think("b", "It is the pool.", 1)
    assert parent["sessionId"] != child["sessionId"]
    assert "unfinished" not in child
    revision = think("a", "It is the index.", 2, isRevision=True, revisesThought=1)
    assert (revision["sessionId"], "findings" in revision) == (parent["sessionId"], False)
    for thread, status in (("a", "revised"), ("b", "active")):
        assert call(thread, "get_thought_history", {})["thoughts"][0]["status"] == status
    assert think("c", "This would follow the parent's.", 3)["sessionId"] != parent["sessionId"]
    think("d", "In a session of its own.", 1, sessionId="named")
    assert think("e", "This would follow that.", 2)["sessionId"] != "named"
    assert (
        think({"not": "text"}, "No thread.", 1)["sessionId"] == think(None, "On.", 2)["sessionId"]
    )


@pytest.mark.parametrize(
    "filler", ["null", "None", "undefined", "0" * 8 + "-0000" * 3 + "-" + "0" * 12]
)
def test_a_filler_names_no_session(agent, filler):
    current = agent.think("One.", sessionId=filler)["sessionId"]
    assert current != filler
    assert agent.think("Two.")["sessionId"] == current
    assert len(agent.history(sessionId=filler)) == 2
    assert agent.call("create_thinking_session", sessionId=filler)["sessionId"] not in (
        current,
        filler,
    )


def test_a_stored_session_keeps_an_id_that_looks_like_a_filler(new_agent):
    agent = new_agent(toolsets=["core", "tool-planner"])
    numbers = {"thought_number": 1, "total_thoughts": 2, "next_thought_needed": True}
    agent.call("sequentialthinking_tools", thought="Plan.", session_id="null", **numbers)
    reply = agent.think("Two.", 2, sessionId="null")
    assert (reply["sessionId"], reply["id"]) == ("null", "t2")


def test_the_latest_session_is_the_last_written_after_the_clock_went_back(
    new_agent, tmp_path, monkeypatch
):
    def task(name):
        agent = new_agent(tmp_path / "store")
        for _ in range(2):
            agent.think(f"On {name}.", sessionId=name)
        agent.backend.close()

    task("older")
    monkeypatch.setattr("time.time_ns", lambda: 10**18)
    then = "2001-09-09T01:46:40.000Z"
    monkeypatch.setattr("ultimatethinking.sessions.transaction.stored_time", lambda _: then)
    task("newer")
    assert new_agent(tmp_path / "store").think("Third.", 3)["sessionId"] == "newer"
