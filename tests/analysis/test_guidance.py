import pytest

from tests.harness import Agent


def test_each_move_gives_way_to_the_next(agent):
    def move():
        reply = agent.call("reasoning_guidance")
        return reply["move"], reply.get("about", [])

    assert move() == ("start", [])
    agent.call("set_session_goal", title="Fix it", criteria=["Fixed"])
    agent.call(
        "plan_decomposition", problem="Fix it", steps=[{"title": "Patch", "dependsOn": [2]}, "Read"]
    )
    agent.think("A side issue.", assumptions=["Light"], disconfirmingEvidence=["Try it"])
    agent.think("The main line.", assumptions=["Heavy"], counterArguments=["Too slow"])
    agent.think("It builds on that.", references=["t2"])
    agent.think("A guess.")
    agent.think("It builds on the guess.", references=["t4"])
    agent.think("The guess is wrong.", refutes=["t4"])
    error = agent.think("So 12 * 12 = 154.")["findings"][0]["id"]
    assert move() == ("fix-error", ["t7", error])
    agent.revise(7, "So 12 * 12 = 144.")
    assert move() == ("revisit-stale", ["t5", "t4"])
    agent.think("That holds anyway.", resolves=["t5"])
    agent.think("I need to work out why the import fails.")
    agent.think("I need to work out why the import fails.")
    assert move() == ("break-loop", ["t11", "t10"])
    agent.think("Open the build log.")

    for expected in (
        ("answer-objection", ["o1"]),
        ("test-assumption", ["a2"]),
        ("test-assumption", ["a1"]),
        ("test-assumption", ["d1"]),
        ("next-step", ["p2"]),
        ("next-step", ["p1"]),
        ("next-step", ["c1"]),
    ):
        assert move() == expected
        agent.think(f"Settled {expected[1][0]}.", resolves=expected[1])
    assert move()[0] == "conclude"
    conclusion = agent.think("It is fixed.", category="conclusion")["id"]
    assert move() == ("add-evidence", [conclusion])
    agent.think("The import works.", evidence=["it starts"], resolves=[conclusion])
    assert move() == ("stop", [conclusion])
    assert "gaps (no-reasoning" in agent.call("reasoning_guidance")["why"]


def test_a_later_conclusion_moves_on_from_stale_thoughts(agent):
    agent.think("A guess.")
    agent.think("It builds on the guess.", references=["t1"])
    agent.think("The guess is wrong.", refutes=["t1"])
    agent.think("Something else it is.", category="conclusion", evidence=["the trace"])
    assert agent.call("reasoning_guidance")["move"] == "stop"


def test_an_untested_hypothesis_is_to_be_tested_the_surest_first(new_server):
    agent = Agent(new_server())
    agent.think("It is the cache.", category="hypothesis", confidence=30, evidence=["it is slow"])
    reply = agent.call("reasoning_guidance")
    assert (reply["move"], reply["about"]) == ("test-hypothesis", ["t1"])
    agent.think("It is the disk.", category="hypothesis", confidence=60)
    assert agent.call("reasoning_guidance")["about"] == ["t2", "t1"]
    agent.think("Flushing cured it.", evidence=["a rerun"], references=["t1"])
    assert agent.call("reasoning_guidance")["move"] == "conclude"


def test_a_likely_hypothesis_with_evidence_may_be_concluded(agent):
    agent.think("It is the cache.", category="hypothesis", evidence=["hit rate 3%"])
    assert agent.call("reasoning_guidance")["move"] == "conclude"


def test_a_guess_with_no_category_is_tested_first(agent):
    agent.think("Maybe it is the cache.", confidence=30)
    reply = agent.call("reasoning_guidance")
    assert (reply["move"], reply["about"]) == ("test-hypothesis", ["t1"])
    agent.think("Flushing cured it.", evidence=["a rerun"])
    assert agent.call("reasoning_guidance")["move"] == "conclude"


@pytest.mark.parametrize(
    ("guess", "plan"),
    [({}, {}), ({"category": "hypothesis"}, {"category": "verification", "references": ["t1"]})],
)
def test_a_plan_to_test_a_guess_is_no_test(agent, guess, plan):
    agent.think("Maybe the cache is stale.", confidence=30, **guess)
    agent.think("I will turn the cache off next.", **plan)
    reply = agent.call("reasoning_guidance")
    assert (reply["move"], reply["about"]) == ("test-hypothesis", ["t1"])
