"""Which session a call is about."""

import pytest

from ultimatethinking import Refusal


@pytest.fixture
def store(tmp_path):
    return tmp_path / "store"


@pytest.fixture
def left_behind(new_agent, store):
    """The id of a two-thought session whose process has ended."""
    agent = new_agent(store)
    agent.call("set_session_goal", title="Goal", criteria=["One"])
    agent.think("First")
    session_id = agent.think("Second")["sessionId"]
    agent.backend.close()
    return session_id


def test_naming_a_session_does_not_change_the_current_one(agent):
    current = agent.think("Mine")["sessionId"]
    assert agent.think("Theirs", number=1, sessionId="helper")["id"] == "t1"
    assert agent.call("create_thinking_session", sessionId="other")["current"] is False
    assert agent.think("Mine again", number=2)["sessionId"] == current
    assert [entry["thought"] for entry in agent.history(sessionId="helper")] == ["Theirs"]


def test_reading_an_unknown_session_lists_recent_ones(agent):
    agent.think("One", sessionId="known")
    with pytest.raises(Refusal, match=r"sessionId 'nope'.*known"):
        agent.call("summarize_session", sessionId="nope")
    with pytest.raises(Refusal, match="128"):
        agent.think("One", sessionId="x" * 129)


def test_after_a_restart_a_read_shows_the_latest_without_adopting_it(new_agent, store, left_behind):
    agent = new_agent(store)
    summary = agent.call("summarize_session")
    assert (summary["sessionId"], summary["current"]) == (left_behind, False)
    assert agent.call("clear_session")["clearedThoughts"] == 0
    assert agent.think("Unrelated")["sessionId"] != left_behind


@pytest.mark.parametrize(("number", "resumes"), [(3, True), (2, False), (4, False), (1, False)])
def test_only_the_following_number_resumes(new_agent, store, left_behind, number, resumes):
    assert (new_agent(store).think("Next", number)["sessionId"] == left_behind) is resumes


def test_a_tool_that_needs_earlier_thoughts_resumes(new_agent, store, left_behind):
    agent = new_agent(store)
    assert agent.call("update_goal_progress", criteriaId="c1")["sessionId"] == left_behind
    assert "current" not in agent.call("summarize_session")


def test_a_refused_call_neither_resumes_nor_holds(new_agent, store, left_behind):
    agent = new_agent(store)
    with pytest.raises(Refusal):
        agent.call("update_goal_progress", criteriaId="c9")
    assert agent.call("summarize_session")["current"] is False
    assert new_agent(store).think("Next", 3)["sessionId"] == left_behind


def test_a_held_session_is_resumed_only_by_name(new_agent, store, left_behind):
    new_agent(store).think("Third", 3)
    assert new_agent(store).think("Fourth", 4)["sessionId"] != left_behind
    agent = new_agent(store)
    assert agent.call("create_thinking_session", resume=left_behind)["nextThoughtNumber"] == 4
    assert agent.think("Fourth", 4)["sessionId"] == left_behind


def test_workspaces_do_not_see_each_other(new_agent, store, left_behind, tmp_path):
    agent = new_agent(store, workspace=tmp_path)
    assert agent.call("summarize_session")["thoughtCount"] == 0
    assert agent.call("search_thoughts", keyword="First", allSessions=True)["total"] == 0
    with pytest.raises(Refusal, match="resume"):
        agent.call("create_thinking_session", resume="latest")


@pytest.mark.parametrize("on_disk", [False, True])
def test_a_session_that_was_closed_opens_again(new_agent, store, on_disk):
    agent = new_agent(store if on_disk else None, max_sessions=2)
    agent.think("Current")
    for name in ("a", "b"):
        agent.think("Named", number=1, sessionId=name)
    assert len(agent.history()) == 1
    assert len(agent.history(sessionId="a")) == 1


def test_a_clear_by_one_process_reaches_another(new_agent, store):
    one, other = new_agent(store), new_agent(store)
    one.think("Old", sessionId="s")
    other.call("clear_session", sessionId="s")
    reply = one.think("New", sessionId="s")
    assert (reply["id"], reply["thoughtHistoryLength"]) == ("t2", 1)


def test_a_call_that_could_not_resume_says_so(new_agent, store, left_behind):
    assert "new session" in new_agent(store).think("Out of step", 7)["note"]
    assert "note" not in new_agent(store).think("A fresh start", 1)


def test_a_session_written_by_name_never_becomes_current_by_itself(agent):
    agent.think("A helper's thought", sessionId="helper")
    assert agent.call("completeness_check")["current"] is False
    assert agent.think("The main problem", number=1)["sessionId"] != "helper"


def test_a_planners_session_is_not_resumed(new_agent, store):
    planner = new_agent(store, toolsets=["tool-planner"])
    numbers = {"thought_number": 1, "total_thoughts": 2, "next_thought_needed": True}
    planner.call("sequentialthinking_tools", thought="Plan", **numbers)
    planner.backend.close()
    assert new_agent(store).think("Second", 2)["sessionId"] != "default"
