"""The closing tools judge one conclusion, and agree on it."""

import random

import pytest

from tests.analysis.sessions import by_code, random_thought, sound_story
from tests.harness import Agent, codes, ids

END = {"nextThoughtNeeded": False}
SOUND = {"reasoning": "Misses cost time.", "evidence": ["the dashboard"]}
FAILING = "pytest: 7 failed, 113 passed, exit code 1"


def listed(check):
    return check.get("blocking", []) + check.get("advisory", [])


@pytest.mark.parametrize("seed", range(60))
def test_complete_never_stands_beside_unsupported_and_no_gap_is_left_out(new_agent, seed):
    rng = random.Random(seed)
    agent = new_agent(max_history_size=rng.choice((1000, 1000, 5)))
    agent.call("set_session_goal", title="Find it", criteria=["Found"] * (seed % 4 == 0))
    number = 0
    for _ in range(10):
        number = 1 if rng.random() < 0.1 else number + 1
        sent = random_thought(rng, number) | {"nextThoughtNeeded": rng.random() < 0.6}
        if seed % 2:
            sent.pop("category", None)
        if rng.random() < 0.1:
            sent |= {"thought": f"All tests pass on {number}.", "evidence": [FAILING]}
        agent.call("sequential_thinking", **sent)
        verification, check = agent.call("verify_conclusion"), agent.call("completeness_check")
        assert (check["verdict"], verification["verdict"]) != ("complete", "unsupported")
        if agent.call("reasoning_guidance")["move"] == "stop":
            assert check["verdict"] == "complete"
        missing = [e["message"] for e in listed(check) if e["code"] == "no-conclusion"]
        if missing and not missing[0].startswith("No conclusion stands"):
            continue  # There never was one, so the target is a hypothesis or the last thought.
        for gap in verification.get("gaps", []):
            if gap["code"] == "fallen":
                assert gap["about"][0] in [entry.get("about", [0])[0] for entry in listed(check)]
            else:
                assert gap in listed(check)


def test_a_closing_thought_with_no_category_is_the_conclusion_in_every_tool(new_server):
    agent = Agent(new_server())
    agent.think("It may be the disk.", category="hypothesis")
    assert codes(agent.think("It is the cache.", confidence=90, reasoning="It fits.", **END)) == []
    agent.think("The dashboard agrees.", evidence=["hit rate 3%"], resolves=["t2"])
    for tool in ("verify_conclusion", "adversarial_review", "reflect_and_critique"):
        assert agent.call(tool)["target"] == "t2"
    check = agent.call("completeness_check")
    assert (check["verdict"], check["qualityBar"]["reasoningAndEvidence"]) == ("complete", True)
    assert agent.call("reasoning_guidance")["about"] == ["t2"]
    assert agent.call("analyze_session")["coverage"]["counts"]["conclusions"] == 1
    assert "t2" in ids(agent.call("synthesize")["kept"])


@pytest.mark.parametrize(
    ("hypothesis", "verdict", "gap"),
    [
        ({"counterArguments": ["The disk is slow too"]}, "gaps", "open-objection"),
        ({"reasoning": "900 * 0.35 = 215"}, "unsupported", "error"),
    ],
)
def test_a_closing_thought_answers_for_the_hypothesis_it_adopts(agent, hypothesis, verdict, gap):
    agent.think("It is the cache.", category="hypothesis", **hypothesis)
    agent.think("Flush it.", references=["t1"], **SOUND, **END)
    reply = agent.call("verify_conclusion")
    assert (reply["verdict"], list(by_code(reply["gaps"]))) == (verdict, [gap])


@pytest.mark.parametrize(("references", "verdict"), [(["t1"], "gaps"), (["t1", "t2"], "supported")])
def test_a_closing_thought_that_overlooks_a_refutation_has_a_gap(agent, references, verdict):
    agent.think("It is the cache.", category="hypothesis")
    agent.think("The cache is off.", refutes=["t1"], evidence=["the settings"])
    assert codes(agent.think("Flush it.", references=references, **SOUND, **END)) == []
    assert agent.call("verify_conclusion")["verdict"] == verdict


def test_a_declared_conclusion_is_not_displaced_by_a_closing_remark(agent):
    agent.think("It is the cache.", category="conclusion", **SOUND)
    agent.think("That is all.", **END)
    assert agent.call("verify_conclusion")["target"] == "t1"
    assert "That is all" not in agent.call("export_session", format="markdown")["markdown"]


@pytest.mark.parametrize(
    "tool", ["adversarial_review", "verify_conclusion", "completeness_check", "reasoning_guidance"]
)
@pytest.mark.parametrize("what_falls", ["t1", "t2"])
def test_a_verdict_on_a_fallen_conclusion_names_the_closing_it_did_not_judge(
    agent, tool, what_falls
):
    agent.think("The hit rate is low.")
    agent.think("It is the cache.", category="conclusion", references=["t1"], **SOUND)
    agent.think("The cache is off.", refutes=[what_falls], **END)
    assert "not judged" not in str(agent.call(tool))
    agent.think("It is the disk.", **SOUND, **END)
    assert "t4 was not judged" in str(agent.call(tool))
    agent.think("It is the disk.", category="conclusion", **SOUND, **END)
    assert "not judged" not in str(agent.call(tool))


def test_an_earlier_conclusion_does_not_stand_in_for_a_final_one_that_fell(agent):
    agent.think("It is slow.", category="conclusion", **SOUND)
    agent.think("It is the cache.", category="conclusion", **SOUND)
    agent.think("The cache is off.", refutes=["t2"])
    assert by_code(agent.call("completeness_check")["blocking"]) == {"fallen": ["t2", "t3"]}
    assert agent.call("reasoning_guidance")["move"] == "conclude"


def test_a_conclusion_without_links_is_told_where_the_evidence_is(agent):
    agent.think("The hit rate is low.", evidence=["the dashboard"])
    agent.think("It is the cache.", **END)
    assert "(t1 had evidence)" in agent.call("completeness_check")["blocking"][0]["message"]


@pytest.mark.parametrize("repair", ["revise", "dismiss"])
def test_a_contradicted_claim_is_a_gap_and_blocks(new_server, repair):
    agent = Agent(new_server())
    claim = {"category": "conclusion", "reasoning": "The fix covers it."}
    assert codes(agent.think("All tests pass.", evidence=[FAILING], **claim)) == [
        "contradicted-claim"
    ]
    verification, found = agent.call("verify_conclusion"), {"contradicted-claim": ["t1", "f1"]}
    assert (verification["verdict"], by_code(verification["gaps"])) == ("gaps", found)
    assert codes(verification) == []
    assert by_code(agent.call("completeness_check")["blocking"]) == found
    assert agent.call("reasoning_guidance")["move"] == "fix-error"
    if repair == "revise":
        agent.revise(1, "All tests pass.", evidence=["pytest: 120 passed"], **claim)
    else:
        assert codes(agent.think("Our tests pass.", evidence=[FAILING], resolves=["f1"])) == []
    assert agent.call("verify_conclusion")["verdict"] == "supported"
    assert agent.call("completeness_check")["verdict"] == "complete"


def test_a_contradicted_claim_blocks_though_the_conclusion_does_not_rest_on_it(agent):
    agent.think("The suite is green.", evidence=[FAILING])
    agent.think("It is the cache.", category="conclusion", **SOUND)
    assert agent.call("verify_conclusion")["verdict"] == "supported"
    assert list(by_code(agent.call("completeness_check")["blocking"])) == ["contradicted-claim"]


@pytest.mark.parametrize("when", ["before", "after"])
def test_a_run_in_the_support_answers_overconfident(new_server, when):
    agent, fuzz = Agent(new_server()), ["a 4,736-case fuzz found no mismatch"]
    agent.think("The escape is right.", evidence=fuzz if when == "before" else ["read it"])
    reply = agent.think("Ship it.", category="conclusion", confidence=95, references=[1], **SOUND)
    assert codes(reply) == ([] if when == "before" else ["overconfident"])
    if when == "after":
        agent.think("It holds up.", evidence=fuzz, references=["t2"])
    assert agent.call("verify_conclusion")["verdict"] == "supported"
    assert codes(agent.call("reflect_and_critique")) == []
    assert agent.call("completeness_check")["qualityBar"]["confidenceCalibrated"] is True


def test_dismissing_overconfident_clears_its_gap_and_no_other_does(agent):
    agent.think("It is the cache.", category="conclusion", confidence=95, references=[9], **SOUND)
    agent.think("That link was a slip.", resolves=["f1"])
    assert by_code(agent.call("verify_conclusion")["gaps"]) == {"overconfident": ["t1"]}
    assert agent.call("completeness_check")["qualityBar"]["confidenceCalibrated"] is False
    agent.think("It follows from the code alone.", resolves=["f2"])
    assert agent.call("verify_conclusion")["verdict"] == "supported"


def test_a_sure_premise_is_overconfident_only_if_it_is_a_claim(agent):
    agent.think("It is Tuesday.", confidence=100)
    agent.think("It is the cache.", category="hypothesis", confidence=85)
    agent.think("Warm it.", category="conclusion", references=["t1"], **SOUND)
    assert agent.call("verify_conclusion")["verdict"] == "supported"
    agent.think("Enlarge it.", category="conclusion", references=["t2"], **SOUND)
    assert by_code(agent.call("verify_conclusion")["gaps"]) == {"overconfident": ["t2"]}


def test_a_doubt_that_left_the_window_open_is_a_gap_and_is_not_survived(new_agent):
    agent = new_agent(max_history_size=2)
    agent.think("It is the cache.", counterArguments=["Or the disk"])
    agent.think("Warm it.", category="conclusion", references=["t1"], **SOUND)
    agent.think("Meanwhile.")
    assert by_code(agent.call("verify_conclusion")["gaps"]) == {"left-window": ["t2"]}
    assert agent.call("adversarial_review")["verdict"] == "untested"


@pytest.mark.parametrize(
    "tool",
    ["verify_conclusion", "completeness_check", "adversarial_review", "reflect_and_critique"],
)
def test_a_record_keeps_the_reasons_as_they_were_told(agent, tool):
    sound_story(agent)
    agent.think("Or DNS.", category="conclusion", references=["t3"], assumptions=["No cache"])
    reply = agent.call(tool)
    told = {key: value for key, value in reply.items() if key not in ("id", "sessionId", "target")}
    assert len(told) > 1
    assert agent.export()["records"][-1]["data"] == told


def test_the_decision_record_has_a_warning_that_blocks_as_open(agent):
    def record():
        return agent.call("export_session", format="markdown")["markdown"]

    agent.think("All tests pass.", category="conclusion", evidence=["pytest: 7 failed, 113 passed"])
    assert "## Open\n\n- **f1** (warning in t1) t1 says that tests pass" in record()
    agent.revise(1, "All tests pass.", category="conclusion", evidence=["pytest: 120 passed"])
    assert "## Open" not in record()
