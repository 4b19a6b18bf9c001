import pytest

from tests.harness import ids
from ultimatethinking import Refusal


def test_progress_counts_criteria_and_milestones(agent):
    milestones = [{"title": "Half-way", "thoughtNumber": 2}]
    agent.call("create_thinking_session", goalTitle="G", criteria=["A", "B"], milestones=milestones)
    assert "goalProgress" not in agent.think("One")
    assert agent.think("Two")["goalProgress"] == 33
    assert agent.think("Three", resolves=["c1"])["goalProgress"] == 67
    goal = agent.call("update_goal_progress", criteriaId="c2")["goal"]
    assert (goal["progress"], goal["completed"]) == (100, True)


def test_with_nothing_to_tick_progress_is_held_at_99_until_the_chain_ends(agent):
    agent.call("create_thinking_session", goalTitle="G", estimatedThoughts=2)
    assert [agent.think(text)["goalProgress"] for text in ("One", "Two")] == [50, 99]
    assert agent.think("Three", nextThoughtNeeded=False)["goalProgress"] == 100


def test_completed_sets_where_its_absence_toggles(agent):
    agent.call("set_session_goal", title="G", criteria=["A"])

    def state(**arguments):
        return agent.call("update_goal_progress", **arguments)["goal"]["completed"]

    assert [state(criteriaId="c1"), state(criteriaId="c1")] == [True, False]
    assert [state(criteriaId="c1", completed=True) for _ in range(2)] == [True, True]
    assert state(markAllComplete=True, completed=False) is False


def test_an_update_keeps_unchanged_criteria_and_never_reuses_an_id(agent):
    agent.call("set_session_goal", title="G", description="D", criteria=["A", "B"])
    agent.call("update_goal_progress", criteriaId="c1")
    goal = agent.call("set_session_goal", title="H", criteria=["C", "A"])["goal"]
    assert [(c["id"], c["completed"]) for c in goal["criteria"]] == [("c3", False), ("c1", True)]
    assert goal["description"] == "D"


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ({}, "exactly one"),
        ({"criteriaId": "c1", "milestoneId": "m1"}, "exactly one"),
        ({"criteriaId": "c9"}, "criteriaId.*c1"),
        ({"milestoneId": "m1"}, "milestoneId.*set_session_goal"),
    ],
)
def test_a_bad_tick_is_refused(agent, arguments, named):
    agent.call("set_session_goal", title="G", criteria=["A"])
    with pytest.raises(Refusal, match=named):
        agent.call("update_goal_progress", **arguments)


def test_clearing_keeps_the_goal_unmet_and_the_ids_counting(agent):
    agent.call("set_session_goal", title="G", criteria=["A"])
    agent.think("One", resolves=["c1"], assumptions=["X"])
    assert agent.call("clear_session")["clearedThoughts"] == 1
    assert agent.call("get_session_info")["goal"]["progress"] == 0
    reply = agent.think("Again", number=1, assumptions=["X"])
    assert (reply["id"], ids(reply["opened"]), reply["thoughtHistoryLength"]) == ("t2", ["a2"], 1)


def test_closing_the_chain_finishes_a_goal_that_has_nothing_to_tick(agent):
    agent.call("create_thinking_session", estimatedThoughts=10)
    agent.call("set_session_goal", title="Find the leak")
    agent.think("It is in the cache.")
    assert agent.think("Evict by age.", nextThoughtNeeded=False)["goalProgress"] == 100
    assert agent.think("One more thing.")["goalProgress"] == 30
    agent.think("Done.", nextThoughtNeeded=False)
    assert agent.call("set_session_goal", title="Speed it up")["goal"]["progress"] == 40
