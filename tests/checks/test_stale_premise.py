"""A conclusion that rests on what fell before the window."""

import pytest

from tests.analysis.sessions import by_code
from tests.harness import Agent

SOUND = {"category": "conclusion", "reasoning": "It fits.", "evidence": ["the trace"]}


def push_out_a_refuted_guess(agent):
    agent.think("It is the cache.", category="hypothesis")
    agent.think("The cache is off.", refutes=["t1"])
    for text in ("Read the logs.", "Look at the pool.", "Ask about deploys."):
        agent.think(text)


def verdicts(agent):
    return [agent.call(tool)["verdict"] for tool in ("verify_conclusion", "completeness_check")]


def test_the_store_knows_that_it_was_refuted(new_server, tmp_path):
    settings = {"ULTIMATE_THINKING_DIR": str(tmp_path / "store"), "MAX_HISTORY_SIZE": "3"}
    agent = Agent(new_server(env=settings))
    push_out_a_refuted_guess(agent)
    reply = agent.think("Warm the cache.", references=["t1"], **SOUND)
    assert by_code(reply["findings"])["stale-premise"] == ["t6", "t1"]
    assert verdicts(agent) == ["unsupported", "incomplete"]
    agent.revise(6, "Leave the cache alone.", **SOUND)
    assert verdicts(agent) == ["supported", "complete"]


@pytest.mark.parametrize(
    ("premise", "verdict"),
    [
        ({"references": [1]}, "unsupported"),
        ({"references": ["t2", "t99", "x"]}, "supported"),
        ({"references": ["t1"], "category": "verification"}, "supported"),
    ],
)
def test_through_a_premise(new_agent, tmp_path, premise, verdict):
    agent = new_agent(tmp_path / "store", max_history_size=3)
    push_out_a_refuted_guess(agent)
    agent.think("It would be cold at start.", **premise)
    agent.think("Warm the cache.", references=["t6"], **SOUND)
    assert verdicts(agent)[0] == verdict


def test_any_thought_that_is_verified_is_judged_so(new_agent, tmp_path):
    agent = new_agent(tmp_path / "store", max_history_size=3)
    push_out_a_refuted_guess(agent)
    agent.think("Warm the cache.", references=["t1"], reasoning="It fits.")
    for _ in range(2):
        gaps = agent.call("verify_conclusion")["gaps"]
        assert [gap["about"][0] for gap in gaps if gap["code"] == "error"] == ["t6"]


@pytest.mark.parametrize(
    ("tool", "verdict"),
    [("verify_conclusion", "unsupported"), ("completeness_check", "incomplete")],
)
def test_a_conclusion_that_was_stored_unchecked(new_agent, tmp_path, tool, verdict):
    store = tmp_path / "store"
    writer = new_agent(store, max_history_size=3, disabled_checks=["stale-premise"])
    push_out_a_refuted_guess(writer)
    session = writer.think("Warm the cache.", references=["t1"], **SOUND)["sessionId"]
    assert new_agent(store).call(tool, sessionId=session)["verdict"] == verdict
