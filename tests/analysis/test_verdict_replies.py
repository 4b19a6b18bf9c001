"""The verdicts' finer points: which thought each remark names, and what it tells the agent."""

from tests.analysis.sessions import by_code, sound_story

CONCLUDED = {"category": "conclusion", "evidence": ["a trace"], "reasoning": "It fits."}
FAILING = ["pytest: 7 failed, 113 passed in 2.1s"]


def told(agent, tool="verify_conclusion"):
    reply = agent.call(tool)
    remarks = [r for name in ("gaps", "blocking", "advisory") for r in reply.get(name, ())]
    return {remark["code"]: remark["message"] for remark in remarks}


def bar(agent):
    return agent.call("completeness_check")["qualityBar"]


def test_the_quality_bar_of_a_sound_story_and_of_an_empty_session(agent):
    lines = [
        *("reasoningAndEvidence", "assumptionsTested", "counterArgumentsAnswered"),
        *("survivedReview", "confidenceCalibrated", "noBlockingGaps", "magnitudesChecked"),
    ]
    assert bar(agent) == dict.fromkeys(lines) | {"noBlockingGaps": False}
    sound_story(agent)
    assert bar(agent) == dict.fromkeys(lines, True) | {"magnitudesChecked": None}


def test_an_open_assumption_fails_its_line_and_a_moot_one_is_not_judged(agent):
    agent.think("One.", assumptions=["A"])
    assert bar(agent)["assumptionsTested"] is False
    agent.think("Not one.", refutes=["t1"])
    assert bar(agent)["assumptionsTested"] is None


def test_an_overconfident_target_of_any_category_is_named(agent):
    agent.think("It is the pool.", confidence=95, evidence=["a trace"])
    assert told(agent)["overconfident"].startswith("t1 has confidence 95")
    agent.think("Raise it.", confidence=90, **CONCLUDED)
    assert bar(agent)["confidenceCalibrated"] is False


def test_each_lack_of_a_conclusion_is_told_apart_and_listed_once(agent):
    def reason():
        return told(agent, "completeness_check")["no-conclusion"].partition(":")[0]

    agent.think("One.")
    assert reason() == "No conclusion is on record"
    agent.think("Two.", category="action", nextThoughtNeeded=False)
    assert reason() == "t2 ends the chain, but its category is action"
    agent.think("Three.", **CONCLUDED)
    agent.think("Not three.", refutes=["t3"])
    assert reason() == "No conclusion stands (t3 is refuted)"
    assert by_code(agent.call("completeness_check")["blocking"]) == {"no-conclusion": ["t3"]}
    assert by_code(agent.call("verify_conclusion")["gaps"]) == {"fallen": ["t3", "t4"]}


def test_a_gap_that_does_not_block_is_advisory(agent):
    agent.call("set_session_goal", title="Ship", criteria=["Fast"])
    agent.call("update_goal_progress", criteriaId="c1")
    agent.think("Raise it.", category="conclusion", evidence=["a trace"])
    assert agent.call("completeness_check")["verdict"] == "complete"
    said = told(agent, "completeness_check")
    assert said["unbacked-criterion"].startswith("c1 was ticked by hand")
    assert said["no-reasoning"].startswith("Nothing in the support of t1 has reasoning")


def test_lack_of_evidence_names_only_the_standing_thoughts_that_have_some(agent):
    agent.think("Raise it.", category="conclusion")
    assert told(agent)["no-evidence"].endswith("in evidence, on a thought that resolves t1.")
    agent.think("Wrong.", evidence=["a trace"])
    agent.think("Right.", evidence=["a better trace"], refutes=["t2"])
    assert "(t3 had evidence)" in told(agent)["no-evidence"]


def test_errors_in_the_evidence_come_oldest_first(agent):
    agent.think("Raise it.", **CONCLUDED)
    for n in range(2, 8):
        agent.think(f"So {n} * 12 = 1.", evidence=["a count"], references=["t1"])
    gaps = agent.call("verify_conclusion")["gaps"]
    assert [gap["about"][0] for gap in gaps] == [f"t{n}" for n in range(2, 8)]


def test_a_contradicted_claim_counts_where_it_meets_a_criterion_in_an_earlier_chain(agent):
    agent.call("set_session_goal", title="Ship", criteria=["Tests pass"])
    agent.think("All tests pass.", evidence=FAILING, resolves=["c1"], nextThoughtNeeded=False)
    agent.think("Ship it.", 1, **CONCLUDED)
    assert "t1" in told(agent)["contradicted-claim"]
    assert "contradicted-claim" in by_code(agent.call("completeness_check")["blocking"])
    assert agent.call("reasoning_guidance")["move"] == "fix-error"


def test_a_contradicted_claim_blocks_before_there_is_a_conclusion(agent):
    agent.think("All tests pass.", evidence=FAILING)
    assert "t1" in told(agent, "completeness_check")["contradicted-claim"]


def test_a_failed_test_and_a_lost_doubt_name_their_thoughts(new_agent):
    agent = new_agent(max_history_size=4)
    agent.think("One.", assumptions=["A"])
    agent.think("Two.", disconfirmingEvidence=["It stays slow"])
    agent.think("It stayed slow.", refutes=["d1"])
    agent.think("Four.", references=["t1"], disconfirmingEvidence=["It stays slow"], **CONCLUDED)
    agent.think("Five.")
    said = told(agent)
    assert said["failed-test"] == "d1 has already come out against this, in t3."
    assert said["left-window"].startswith("t4 rests on thoughts that left the window")
