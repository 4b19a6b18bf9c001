import pytest

from tests.analysis.sessions import by_code
from tests.harness import codes
from ultimatethinking import Refusal

SOUND = {"category": "conclusion", "reasoning": "Misses cost time.", "evidence": ["hit rate 3%"]}


def verify(agent, **arguments):
    return agent.call("verify_conclusion", **arguments)


@pytest.mark.parametrize(
    ("change", "verdict", "gaps"),
    [
        ({}, "supported", {}),
        ({"openQuestions": ["Since when?"], "confidence": 84}, "supported", {}),
        ({"evidence": None}, "unsupported", {"no-evidence": ["t1"]}),
        ({"reasoning": "Since 12 * 12 = 154."}, "unsupported", {"error": ["t1", "f1"]}),
        ({"reasoning": None}, "gaps", {"no-reasoning": ["t1"]}),
        ({"assumptions": ["It is on"]}, "gaps", {"untested-assumption": ["a1"]}),
        ({"counterArguments": ["Or disk"]}, "gaps", {"open-objection": ["o1"]}),
        ({"disconfirmingEvidence": ["Turn it off"]}, "gaps", {"open-test": ["d1"]}),
        ({"confidence": 85}, "supported", {}),
        (
            {"confidence": 85, "evidence": ["read the cache's code"]},
            "gaps",
            {"overconfident": ["t1"]},
        ),
    ],
)
def test_each_gap_alone(agent, change, verdict, gaps):
    agent.think("It is the cache.", **SOUND | change)
    reply = verify(agent)
    assert (reply["verdict"], by_code(reply.get("gaps", []))) == (verdict, gaps)


def test_an_unmet_criterion_is_a_gap(agent):
    agent.call("set_session_goal", title="Fix it", criteria=["Fixed"])
    agent.think("It is the cache.", **SOUND)
    assert by_code(verify(agent)["gaps"]) == {"unmet-criterion": ["c1"]}


def test_later_thoughts_repair_what_a_warning_reported(agent):
    reply = agent.think("It is the cache.", **SOUND | {"evidence": None, "confidence": 95})
    assert set(codes(reply)) == {"unsupported-conclusion", "overconfident"}
    agent.call("adversarial_review", objections=["It may be the disk"])
    agent.think("Flushing cured it.", evidence=["a rerun"], resolves=["t1", "o1"])
    reply = verify(agent)
    assert (reply["verdict"], codes(reply)) == ("supported", [])


def test_an_error_in_the_test_that_gives_the_evidence_is_a_gap(agent):
    agent.think("It is the cache.", category="hypothesis", reasoning="Misses cost time.")
    agent.think("Measured.", evidence=["900 * 0.35 = 215"], references=["t1"])
    assert by_code(verify(agent)["gaps"]) == {"error-in-evidence": ["t2", "f1"]}


def test_a_conclusion_is_recorded_and_checked_once_and_the_chain_goes_on(agent):
    agent.think("Hit rate is low.", evidence=["the dashboard"])
    given = {"conclusion": "We need 12 * 12 = 154.", "reasoning": "Squares.", "references": [1]}
    for _ in range(2):
        reply = verify(agent, **given)
        assert (reply["target"], reply["nextThoughtNumber"]) == ("t2", 3)
        assert by_code(reply["gaps"]) == {"error": ["t2", "f1"]}
    agent.think("We need 144.", 3, isRevision=True, revisesThought=2)
    assert agent.statuses() == {"t1": "active", "t2": "revised", "t3": "active"}


def test_a_conclusion_can_be_the_first_thought(agent):
    reply = verify(agent, conclusion="It is the cache.", reasoning="Misses.", evidence="hit rate")
    assert (reply["target"], reply["verdict"]) == ("t1", "supported")


def test_cited_files_are_read_again(agent, workspace):
    (workspace / "pool.py").write_text("max_size = 20\n")
    agent.think("The pool is small.", category="conclusion", reasoning="Requests queue.")
    agent.think("It is 20.", evidence=['pool.py:1 "max_size = 20"'], references=["t1"])
    assert codes(verify(agent)) == []
    (workspace / "pool.py").write_text("max_size = 400\n")
    assert [codes(verify(agent)) for _ in range(2)] == [["changed-citation"]] * 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"target": "t1", "conclusion": "So."}, "target or conclusion, not both"),
        ({"evidence": ["a log"]}, "conclusion is required with evidence"),
    ],
)
def test_arguments_that_would_be_lost_are_refused(agent, arguments, message):
    agent.think("It is the cache.")
    with pytest.raises(Refusal, match=message):
        verify(agent, **arguments)


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("It is slow because every read misses the cache.", "supported"),
        ("Every read misses the cache, so the disk is the limit.", "supported"),
        ("Jeder Zugriff verfehlt den Cache. " * 10, "supported"),
        ("So it is the cache. It has been slow since May.", "gaps"),
    ],
)
def test_reasons_in_the_prose_are_reasoning(agent, text, verdict):
    agent.think(text, evidence=["hit rate 3%"], nextThoughtNeeded=False)
    assert verify(agent)["verdict"] == verdict
