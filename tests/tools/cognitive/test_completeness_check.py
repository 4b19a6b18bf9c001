import pytest

from tests.analysis.sessions import by_code, sound_story

SOUND = {"category": "conclusion", "reasoning": "It fits.", "evidence": ["the trace"]}


def check(agent):
    return agent.call("completeness_check")


def test_ticking_every_box_without_a_conclusion_earns_nothing(agent):
    agent.call("set_session_goal", title="Fix it", criteria=["Fixed"])
    agent.think("All done.", category="action", nextThoughtNeeded=False)
    assert agent.call("update_goal_progress", markAllComplete=True)["goal"]["completed"]
    reply = check(agent)
    assert (reply["verdict"], list(by_code(reply["blocking"]))) == ("incomplete", ["no-conclusion"])
    assert by_code(reply["advisory"]) == {"unbacked-criterion": ["c1"]}


def test_what_blocks_and_what_only_advises(agent):
    agent.call("set_session_goal", title="Fix it", criteria=["Fixed"])
    agent.call("plan_decomposition", problem="Fix it", steps=["Patch"])
    agent.think(
        "So 12 * 12 = 154.",
        assumptions=["It is on"],
        counterArguments=["Or disk"],
        disconfirmingEvidence=["Turn it off"],
        openQuestions=["Since when?"],
    )
    agent.think("It is the cache.", **SOUND)
    reply = check(agent)
    assert by_code(reply["blocking"]) == {
        "error": ["t1", "f1"],
        "open-objection": ["o1"],
        "unmet-criterion": ["c1"],
        "open-step": ["p1"],
    }
    advisory = {"untested-assumption": ["a1"], "open-test": ["d1"], "open-question": ["q1"]}
    assert by_code(reply["advisory"]) == advisory
    agent.think("All settled.", resolves=["f1", "o1", "c1", "p1"])
    reply = check(agent)
    assert (reply["verdict"], by_code(reply["advisory"])) == ("complete", advisory)


def test_a_stale_conclusion_blocks_until_a_later_one_stands(agent):
    agent.think("It is slow.", category="conclusion")
    agent.think("It is the cache.", assumptions=["It is on"], **SOUND)
    agent.think("It is off.", refutes=["a1"])
    assert by_code(check(agent)["blocking"]) == {"stale-conclusion": ["t2", "a1", "t3"]}
    agent.think("It is the disk.", **SOUND)
    assert check(agent)["verdict"] == "complete"


def test_the_quality_bar_is_null_where_nothing_is_on_record(agent):
    agent.think("It is the cache.", category="conclusion")
    bar = check(agent)["qualityBar"]
    assert (bar.pop("reasoningAndEvidence"), bar.pop("noBlockingGaps")) == (False, False)
    assert list(bar.values()) == [None] * 5


def test_a_sound_session_meets_the_whole_bar(agent):
    sound_story(agent)
    agent.think("Peak needs 900 req/s * 0.35 s = 315 connections.")
    assert list(check(agent)["qualityBar"].values()) == [True] * 7


@pytest.mark.parametrize(
    ("text", "checked"),
    [
        ("12 * 12 = 144", True),
        ("3 hours = 180 minutes", True),
        ("12 * 12 = 154", False),
        ("3 hours = 200 minutes", False),
        ("Set retries = 3 and `x = 2 * 3 = 7`.", None),
        ("It takes about 40 ms.", None),
        ("Solve 3x + 5 = 20.", None),
    ],
)
def test_magnitudes_are_checked_only_when_written_out(agent, text, checked):
    agent.think(text)
    assert check(agent)["qualityBar"]["magnitudesChecked"] is checked


def test_a_check_that_is_off_has_checked_nothing(new_agent):
    agent = new_agent(disabled_checks=["arithmetic"])
    agent.think("12 * 12 = 154")
    assert check(agent)["qualityBar"]["magnitudesChecked"] is None
