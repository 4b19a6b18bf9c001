from tests.harness import codes


def end(agent, text="Done.", **fields):
    return agent.think(text, nextThoughtNeeded=False, **fields)


def conclude_then_revise(agent):
    agent.think("The pool is small.", evidence=["config"])
    agent.think("Raise it.", category="conclusion", references=[1])
    agent.revise(1, "The pool is large.", evidence=["metrics"])


def test_each_kind_is_named(agent):
    agent.call("create_thinking_session", goalTitle="Ship", criteria=["Tests pass"])
    agent.call("plan_decomposition", problem="Ship", steps=[{"title": "Measure"}])
    conclude_then_revise(agent)
    agent.think("Use the queue.", counterArguments=["It is costly"])
    (finding,) = end(agent)["findings"]
    assert finding["about"] == ["t2", "o1", "p1", "c1"]
    assert "stale conclusion t2, objection o1, plan step p1, criterion c1" in finding["message"]
    assert codes(end(agent, "All settled.", resolves=finding["about"])) == []


def test_a_later_conclusion_replaces_a_stale_one(agent):
    conclude_then_revise(agent)
    assert codes(end(agent, "Leave it.", category="conclusion", references=[3])) == []
    assert codes(end(agent)) == []


def test_a_conclusion_that_the_last_thought_makes_stale(agent):
    agent.think("The pool is small.", evidence=["config"])
    agent.think("Raise it.", category="conclusion", references=[1])
    assert codes(end(agent, "It is large.", refutes=[1])) == ["open-items"]


def test_assumptions_questions_and_the_last_thoughts_own_caveats_pass(agent):
    agent.think("Use it.", assumptions=["A"], openQuestions=["Q"], disconfirmingEvidence=["D"])
    assert codes(end(agent, counterArguments=["It is costly"])) == []


def test_restating_an_objection_does_not_make_it_the_last_thoughts_own(agent):
    agent.think("Use the queue.", counterArguments=["It is costly"])
    assert codes(end(agent, counterArguments=["It is costly"])) == ["open-items"]


def test_an_objection_to_a_fallen_thought_or_in_another_chain_passes(agent):
    agent.think("Use the queue.", counterArguments=["It is costly"])
    agent.think("Use cron.", 1, counterArguments=["It is coarse"])
    assert codes(end(agent, refutes=["t2"])) == []


def test_an_objection_that_a_closing_revision_takes_over_is_no_caveat(agent):
    agent.think("Use cron.", counterArguments=["It is coarse"])
    assert codes(end(agent, isRevision=True, revisesThought=1)) == ["open-items"]


def test_an_objection_whose_answer_fell_is_open_again(agent):
    agent.think("Use the queue.", counterArguments=["It is costly"])
    assert codes(end(agent, "It is free.", resolves=["o1"])) == []
    assert codes(end(agent, "It is not.", refutes=["t2"])) == ["open-items"]


def test_the_same_items_are_reported_once(agent):
    agent.think("Use the queue.", counterArguments=["It is costly", "It is new"])
    assert codes(end(agent)) == ["open-items"]
    assert codes(end(agent, "I accept both.", resolves=["f1"])) == []
    assert end(agent, "It is free.", resolves=["o1"])["findings"][0]["about"] == ["o2"]
