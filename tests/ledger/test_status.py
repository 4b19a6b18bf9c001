"""The status rules, one story each."""

from tests.harness import codes, ids


def test_a_revision_makes_all_that_rests_on_it_stale_and_reopens_what_that_settled(agent):
    agent.call("create_thinking_session", goalTitle="Latency", criteria=["Cause found"])
    agent.think("The pool holds 10.")
    agent.think("It is DNS.", number=7, category="hypothesis")
    agent.think("The pool is the cause.", number=8, references=[1], refutes=["t2"], resolves=["c1"])
    agent.think("Raise the pool.", category="conclusion", references=["t3"])
    assert ids(agent.call("summarize_session")["highlights"]) == ["t4"]

    reply = agent.revise(1, "The pool is unbounded.")

    assert (reply["stale"], reply["reopened"]) == (["t3", "t4"], ["t2", "c1"])
    assert reply["goalProgress"] == 0
    assert list(agent.statuses().values()) == ["revised", "active", "stale", "stale", "active"]
    assert "highlights" not in agent.call("summarize_session")


def test_a_test_outlives_the_hypothesis_that_prompted_it(agent):
    agent.think("It is the cache.", category="hypothesis")
    agent.think("The hit rate is high.", references=["t1"], evidence=["metrics"])
    agent.think("Then flush it.", references=["t1"])
    assert agent.think("It is slow with the cache off.", refutes=["t1"])["stale"] == ["t3"]


def test_a_refutation_spares_its_own_grounds_but_not_a_conclusion(agent):
    agent.think("Premise")
    agent.think("What follows", references=["t1"])
    agent.think("So", references=["t1"], category="conclusion")
    reply = agent.think("That is absurd.", references=["t2", "t3"], refutes=["t1"])
    assert reply["stale"] == ["t3"]
    assert agent.statuses() == {"t1": "refuted", "t2": "active", "t3": "stale", "t4": "active"}


def test_a_revision_does_not_spare_its_references(agent):
    agent.think("Premise")
    agent.think("What follows", references=["t1"])
    assert agent.revise(1, "Better premise", references=["t1", "t2"])["stale"] == ["t2"]
    assert agent.statuses()["t3"] == "active"


def test_an_assumption_is_never_cut_from_its_own_thought(agent):
    agent.think("Reads are fast.", assumptions=["The cache is warm"])
    assert agent.think("It is cold.", references=["t1"], refutes=["a1"])["stale"] == ["t1"]
    assert agent.statuses()["t2"] == "active"


def test_a_thought_on_a_fallen_premise_starts_stale_and_settles_nothing(agent):
    agent.think("Premise", assumptions=["Warm"])
    agent.think("Rival", category="hypothesis")
    agent.think("Cold.", refutes=["a1"])
    reply = agent.think("Later", assumptions=["  WARM "], refutes=["t2"])
    assert codes(reply) == ["stale-premise"]
    assert "a1, which t3 refuted" in reply["findings"][0]["message"]
    assert "refutes t2 took no effect" in reply["findings"][0]["message"]
    assert agent.statuses()["t2"] == "active"


def test_a_target_stays_settled_while_another_thought_settles_it(agent):
    agent.think("Rival", category="hypothesis")
    agent.think("One reason against", refutes=["t1"])
    agent.think("Another reason against", refutes=["t1"])
    assert "reopened" not in agent.revise(2, "I misread the first.")
    assert agent.revise(3, "And the second.")["reopened"] == ["t1"]


def test_reopening_does_not_restore_dependents(agent):
    agent.think("Premise")
    agent.think("What follows", references=["t1"])
    agent.think("No.", refutes=["t1"])
    agent.revise(3, "I misread.")
    assert (agent.statuses()["t1"], agent.statuses()["t2"]) == ("active", "stale")


def test_a_reopened_thought_whose_premise_fell_meanwhile_is_stale(agent):
    agent.think("Premise")
    agent.think("Rival", references=["t1"])
    agent.think("No.", refutes=["t2"])
    agent.revise(1, "Other premise")
    assert agent.revise(3, "I misread.")["stale"] == ["t2"]


def test_resolves_restores_one_stale_thought_until_the_resolver_falls(agent):
    agent.think("Premise")
    agent.think("Second", references=["t1"])
    agent.think("Third", references=["t2"])
    agent.revise(1, "Other premise")
    agent.think("The second still holds.", references=["t2"], resolves=["t2", "t1"])
    assert list(agent.statuses().values()) == ["revised", "active", "stale", "active", "active"]
    agent.think("Built on the second", references=["t2"])
    assert agent.revise(5, "It does not hold after all.")["stale"] == ["t2", "t6"]


def test_restoring_a_thought_that_started_stale_ends_its_error(agent):
    agent.think("Premise")
    agent.revise(1, "Other premise")
    agent.think("Later", references=["t1"])
    agent.think("That holds anyway.", resolves=["t3"])
    assert "errors" not in agent.call("summarize_session")


def test_a_revision_is_never_withdrawn_and_reaches_the_replacement(agent):
    agent.think("First try")
    agent.revise(1, "Second try")
    agent.revise(1, "Third try")
    agent.think("Wrong.", refutes=["t3"])
    assert list(agent.statuses().values()) == ["revised", "revised", "refuted", "active"]


def test_a_test_that_comes_out_against_its_thought_refutes_it(agent):
    agent.think("It is the cache.", disconfirmingEvidence=["Slow with it off"])
    agent.think("Flush it.", references=["t1"])
    assert agent.think("It is slow with it off.", refutes=["d1"])["stale"] == ["t2"]
    assert agent.statuses()["t1"] == "refuted"
    assert agent.revise(3, "It was on.")["reopened"] == ["t1", "d1"]


def test_refutes_answers_an_objection_and_does_nothing_to_a_question(agent):
    agent.think("Use a queue.", counterArguments=["Costly"], openQuestions=["Which?"])
    assert codes(agent.think("It is free.", refutes=["o1", "q1"])) == ["unknown-reference"]
    assert ids(agent.call("summarize_session")["open"]) == ["q1"]


def test_an_item_whose_thoughts_have_all_fallen_is_moot(agent):
    agent.think("Use a queue.", counterArguments=["Costly"])
    agent.think("Use a broker.", counterArguments=["costly"])
    agent.think("No queue.", refutes=["t1"])
    assert ids(agent.call("summarize_session")["open"]) == ["o1"]
    agent.think("No broker.", refutes=["t2"])
    assert "open" not in agent.call("summarize_session")


def test_a_long_cascade_does_not_recurse(new_agent):
    agent = new_agent(max_history_size=2000, disabled_checks=["repeated-thought"])
    agent.think("Root")
    for number in range(1, 1500):
        agent.think(f"Step {number}", references=[number])
    assert len(agent.revise(1, "New root")["stale"]) == 1499


def test_resolving_what_was_refuted_says_that_it_did_nothing(agent):
    agent.think("Reads are fast.", assumptions=["The cache is warm"])
    agent.think("It is cold.", refutes=["a1"])
    (finding,) = agent.think("It is warm.", resolves=["a1"])["findings"]
    assert (finding["code"], finding["about"]) == ("unknown-reference", ["t3", "a1", "t2"])


def test_a_stale_thought_that_is_no_longer_refuted_is_reported_stale(agent):
    agent.think("Premise")
    agent.think("Rival", references=["t1"])
    agent.revise(1, "Other premise")
    agent.think("No.", refutes=["t2"])
    reply = agent.revise(4, "I misread.")
    assert (reply["reopened"], reply["stale"]) == (["t2"], ["t2"])
