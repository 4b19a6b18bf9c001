import pytest

from tests.analysis.sessions import by_code, sound_story
from tests.harness import codes, ids
from ultimatethinking import Refusal


def reflect(agent, **arguments):
    return agent.call("reflect_and_critique", **arguments)


def test_a_sound_session_draws_only_what_is_true_of_it(agent):
    sound_story(agent)
    reply = reflect(agent)
    assert by_code(reply["biasSignals"]) == {"one-hypothesis": ["t1"]}
    assert not {"assumptions", "unsupported", "findings"} & reply.keys()


def test_assumptions_of_the_support_are_ranked_by_load(agent):
    agent.think("Elsewhere.", assumptions=["Unrelated"])
    agent.think("A side premise.", assumptions=["Light"])
    agent.think("The base.", assumptions=["Heavy"])
    agent.think("On the base.", references=["t3"])
    agent.think("The answer.", category="conclusion", references=["t2", "t4"])
    reply = reflect(agent)
    assert [(each["id"], each["load"]) for each in reply["assumptions"]] == [("a3", 3), ("a2", 2)]
    assert ids(reply["unsupported"]) == ["t5", "t4", "t3", "t2"]


def test_the_weakest_link_is_one_that_every_path_crosses(agent):
    agent.think("Measured.", evidence=["a trace"], confidence=20)
    agent.think("Inferred.", references=["t1"], confidence=60)
    agent.think("One route.", references=["t2"], confidence=5)
    agent.think("Another route.", references=["t2"])
    agent.think("The answer.", category="conclusion", references=["t3", "t4"])
    weakest = reflect(agent)["weakestLink"]
    assert (weakest["id"], weakest["why"]) == ("t2", "no evidence of its own, confidence 60")
    agent.think("That route is closed.", refutes=["t4"])
    reply = reflect(agent)
    assert (reply["status"], reply["weakestLink"]["id"]) == ("stale", "t4")


def test_with_no_bottleneck_the_weakest_premise_is_named(agent):
    agent.think("Measured.", evidence=["a trace"])
    agent.think("Guessed.")
    agent.think("The answer.", category="conclusion", references=["t1", "t2"])
    assert reflect(agent)["weakestLink"]["id"] == "t2"


@pytest.mark.parametrize(
    ("between", "later", "rise"),
    [
        ({}, {"references": ["t1"]}, ["t1", "t3"]),
        ({"references": ["t1"]}, {"references": ["t2"]}, ["t1", "t3"]),
        ({}, {"category": "conclusion"}, ["t1", "t3"]),
        ({"evidence": ["The log"]}, {"references": ["t1"]}, ["t1", "t3"]),
        ({"evidence": ["a profile"]}, {"references": ["t1"]}, None),
        ({}, {"references": ["t1"], "evidence": ["a profile"]}, None),
        ({}, {"category": "hypothesis"}, None),
        ({}, {"references": ["t1"], "confidence": 50}, None),
    ],
)
def test_confidence_that_rises_on_no_new_evidence(agent, between, later, rise):
    agent.think("It is the cache.", category="hypothesis", confidence=50, evidence=["the log"])
    agent.think("Meanwhile.", **between)
    agent.think("Surely so.", **{"confidence": 80, **later})
    assert by_code(reflect(agent)["biasSignals"]).get("rising-confidence") == rise


def test_a_warning_whose_cause_was_repaired_is_not_shown(agent):
    agent.call("set_session_goal", title="Fix it", criteria=["Fixed"])
    agent.think("It is the cache.", category="conclusion", confidence=95, nextThoughtNeeded=False)
    assert set(codes(reflect(agent))) == {"unsupported-conclusion", "overconfident", "open-items"}
    agent.call("adversarial_review", objections=["It may be the disk"])
    agent.think("Flushing cured it.", evidence=["a rerun"], resolves=["t1", "o1", "c1"])
    assert codes(reflect(agent)) == []


def test_the_target_is_an_id_or_a_number_and_never_guessed(agent):
    agent.think("It is the cache.", category="hypothesis", assumptions=["It is on"])
    agent.think("Open the logs.")
    assert (reflect(agent)["target"], reflect(agent, target=2)["target"]) == ("t1", "t2")
    assert reflect(agent, target="r1")["weakestLink"]["id"] == "t1"
    for name in ("t9", "a1", "the cache"):
        with pytest.raises(Refusal, match=f"target '{name}'.*such as t2"):
            reflect(agent, target=name)


@pytest.mark.parametrize(
    ("first", "second", "weakest"),
    [
        ({}, {}, "t1"),
        ({}, {"assumptions": ["It is on"]}, "t2"),
        ({"assumptions": ["It is on"]}, {"confidence": 49}, "t2"),
        ({"confidence": 51}, {}, "t2"),
        ({"confidence": 5, "evidence": ["a trace"]}, {"confidence": 80}, "t2"),
        ({"confidence": 5}, {"evidence": ["12 * 12 = 154"]}, "t2"),
    ],
)
def test_what_decides_the_weakest_link(agent, first, second, weakest):
    agent.think("One premise.", **first)
    agent.think("Another one.", **second)
    agent.think("The answer.", category="conclusion", references=["t1", "t2"])
    assert reflect(agent)["weakestLink"]["id"] == weakest


def test_questions_and_actions_need_no_evidence_and_a_list_stops_at_ten(agent):
    agent.think("Is it the cache?", category="question")
    agent.think("Flush it.", category="action", assumptions=[f"Premise {n}" for n in range(12)])
    agent.think("The answer.", category="conclusion", references=["t1", "t2"])
    reply = reflect(agent)
    assert ids(reply["unsupported"]) == ["t3"]
    assert (len(reply["assumptions"]), reply["omitted"]) == (10, {"assumptions": 2})
