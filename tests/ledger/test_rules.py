"""The rules of docs/ledger.md, one by one. A test's name starts with its rule's number."""

import pytest

from tests.harness import codes, ids

SEEN = ["a load test"]


def state(agent, some_id):
    exported = agent.export()
    parts = [*exported["thoughts"], *exported.get("records", ()), *exported.get("items", ())]
    (found,) = (part for part in parts if part["id"] == some_id)
    return {"status": found["status"], **found["ledger"]}


def status(agent, *some_ids):
    return " ".join(state(agent, some_id)["status"] for some_id in some_ids)


def news(reply):
    return reply.get("stale", []), reply.get("reopened", [])


def is_supported(agent, references):
    reply = agent.think("So that is it.", category="conclusion", references=references)
    return "unsupported-conclusion" not in codes(reply)


def make_t2_stale(agent):
    agent.think("The pool is small.")
    agent.think("Raise it.", references=["t1"])
    agent.think("The pool is large.", refutes=["t1"])


def test_revised_comes_before_refuted_and_refuted_before_stale(agent):
    make_t2_stale(agent)
    agent.think("Raising it does nothing.", refutes=["t2"])
    assert status(agent, "t2") == "refuted"
    agent.revise(2, "Lower it.")
    assert status(agent, "t2") == "revised"


def test_an_id_in_both_refutes_and_resolves_is_refuted(agent):
    agent.think("It is the pool.", assumptions=["It is small"])
    agent.think("It is large.", resolves=["a1"], refutes=["a1"])
    assert (status(agent, "a1"), state(agent, "a1").get("resolvedBy")) == ("refuted", None)


def test_1_a_thought_depends_on_its_assumptions_and_references(agent):
    agent.think("One.", assumptions=["A"], counterArguments=["O"], openQuestions=["Q"])
    agent.think("Two.")
    agent.think("Three.", assumptions=["B"], references=["t2", "a1", "o1", "q1"])
    assert state(agent, "t1")["dependsOn"] == ["a1"]
    assert state(agent, "t3")["dependsOn"] == ["t2", "a1", "a2"]


def test_1_but_not_on_what_it_revises_refutes_or_restores_or_branches_from(agent):
    make_t2_stale(agent)
    agent.think("Old.")
    agent.think("Wrong.")
    agent.think("Sound.")
    links = {"refutes": ["t5"], "resolves": ["t2", "t6"], "references": ["t2", "t4", "t5", "t6"]}
    agent.revise(4, "New.", branchFromThought=3, branchId="side", **links)
    assert (status(agent, "t7"), state(agent, "t7")["dependsOn"]) == ("active", ["t6"])


@pytest.mark.parametrize("guess", ["hypothesis", "question", "analysis"])
@pytest.mark.parametrize(
    ("fields", "is_test"),
    [
        ({"category": "verification"}, True),
        ({"evidence": SEEN}, True),
        ({"evidence": SEEN, "category": "conclusion"}, False),
        ({"evidence": SEEN, "category": "hypothesis"}, False),
        ({}, False),
    ],
)
def test_2_a_test_outlives_the_guess_that_prompted_it(agent, guess, fields, is_test):
    agent.think("Perhaps the pool.", category=guess)
    agent.think("It peaks at 40.", references=["t1"], **fields)
    agent.think("Not the pool.", refutes=["t1"])
    assert status(agent, "t2") == ("active" if is_test and guess != "analysis" else "stale")


@pytest.mark.parametrize(
    ("link", "counts"),
    [
        ({"references": ["t1"]}, True),
        ({"resolves": ["t1"]}, True),
        ({"resolves": ["a1"]}, True),
        ({"resolves": ["d1"]}, True),
        ({"resolves": ["o1"]}, False),
        ({"resolves": ["q1"]}, False),
    ],
)
def test_2_the_evidence_of_active_tests_and_resolvers_counts(agent, link, counts):
    items = ("assumptions", "disconfirmingEvidence", "counterArguments", "openQuestions")
    agent.think("The pool.", category="hypothesis", **dict.fromkeys(items, ("Text",)))
    agent.think("It peaks at 40.", evidence=SEEN, **link)
    assert is_supported(agent, ["t1"]) == counts
    agent.think("That was another service.", refutes=["t2"])
    assert not is_supported(agent, ["t1"])


def test_3_all_that_depends_on_it_goes_stale_and_names_the_root(agent):
    agent.think("One.", assumptions=["A"])
    agent.think("Two.", references=["t1"])
    agent.think("Three.", references=["t2"])
    agent.think("Apart.")
    assert news(agent.think("Not A.", refutes=["a1"])) == (["t1", "t2", "t3"], [])
    assert {state(agent, t)["staleFrom"] for t in ("t1", "t2", "t3")} == {"a1"}


def test_3_of_several_roots_a_thought_is_named_before_an_assumption(agent):
    agent.think("One.")
    agent.think("Two.", references=["t1"], assumptions=["A"])
    agent.think("Neither.", refutes=["a1", "t1"])
    assert (state(agent, "t2")["staleFrom"], state(agent, "t3")["settles"]) == ("t1", ["t1", "a1"])
    agent.think("It holds without them.", resolves=["t2"])
    agent.think("It does not.", refutes=["t4"])
    assert state(agent, "t2")["dependsOn"] == ["t1", "a1"]


def test_3_the_cause_is_spared_and_loses_its_reference_to_what_fell(agent):
    agent.think("One.")
    agent.think("Two.", references=["t1"])
    agent.think("Apart.")
    assert news(agent.revise(1, "One again.", references=["t2", "t3"])) == (["t2"], [])
    assert (status(agent, "t4"), state(agent, "t4")["dependsOn"]) == ("active", ["t3"])


def test_3_so_are_the_direct_references_of_a_refutation_conclusions_excepted(agent):
    agent.think("One.")
    agent.think("Indirect.", references=["t1"])
    agent.think("Direct.", references=["t2"])
    agent.think("Concluded.", references=["t1"], category="conclusion")
    assert news(agent.think("No.", refutes=["t1"], references=["t3", "t4"])) == (["t2", "t4"], [])
    assert "dependsOn" not in state(agent, "t3")


def test_3_the_spared_still_fall_with_an_assumption_of_their_own(agent):
    agent.think("Own.", assumptions=["A"])
    agent.think("Borrowed.", references=["a1"])
    assert news(agent.think("No.", refutes=["a1"], references=["t1", "t2"])) == (["t1"], [])


def test_3_a_failed_disconfirming_test_refutes_every_other_thought_that_raised_it(agent):
    for text in ("One.", "Two."):
        agent.think(text, disconfirmingEvidence=["It stays slow"])
    agent.think("It stayed slow.", disconfirmingEvidence=["It stays slow"], refutes=["d1"])
    assert status(agent, "t1", "t2", "t3", "d1") == "refuted refuted active refuted"


def test_4_what_depends_on_something_fallen_starts_stale_and_settles_nothing(agent):
    make_t2_stale(agent)
    agent.think("Apart.", openQuestions=["Q"])
    agent.think("Old.")
    agent.revise(5, "So.", references=["t2"], resolves=["q1"], refutes=["t4"])
    assert status(agent, "t6", "q1", "t4", "t5") == "stale open active revised"
    assert state(agent, "t6")["staleFrom"] == "t1"
    agent.think("It holds.", resolves=["t6"])
    assert status(agent, "t6", "q1", "t4") == "active open active"


@pytest.mark.parametrize(
    "fall",
    [{"refutes": ["t3"]}, {"refutes": ["t2"]}, {"isRevision": True, "revisesThought": 3}],
)
def test_5_links_are_withdrawn_however_their_thought_falls(agent, fall):
    agent.think("So 12 * 12 = 154.", openQuestions=["Q"])
    agent.think("Premise.")
    agent.think("Settled.", references=["t2"], resolves=["q1", "f1"], refutes=["t1"])
    assert agent.think("Not so.", **fall)["reopened"] == ["t1", "q1", "f1"]
    assert "settles" not in state(agent, "t3")


def test_5_they_are_withdrawn_for_good(agent):
    agent.think("Asked.", openQuestions=["Q"])
    agent.think("Answered.", resolves=["q1"])
    agent.think("Not so.", refutes=["t2"])
    assert news(agent.think("It was so.", refutes=["t3"])) == ([], ["t2"])
    assert status(agent, "t2", "q1") == "active open"


@pytest.mark.parametrize("target", ["t1", "a1", "f1"])
def test_5_nothing_reopens_while_a_second_resolver_stands(agent, target):
    agent.think("So 12 * 12 = 154.", assumptions=["A"])
    agent.think("It holds.", resolves=[target])
    agent.think("It does hold.", resolves=[target])
    assert news(agent.think("Not the first.", refutes=["t2"])) == ([], [])
    assert news(agent.think("Nor the second.", refutes=["t3"])) == ([], [target])


def test_5_nor_while_a_second_refuter_stands(agent):
    agent.think("One.")
    agent.think("No.", refutes=["t1"])
    agent.think("No again.", refutes=["t1"])
    assert news(agent.think("Not the first.", refutes=["t2"])) == ([], [])
    assert agent.call("summarize_session")["ruledOut"][1]["by"] == "t3"
    assert news(agent.think("Nor the second.", refutes=["t3"])) == ([], ["t1"])


@pytest.mark.parametrize("target", ["t1", "a1"])
def test_5_a_refuted_target_does_not_reopen_when_its_resolver_falls(agent, target):
    agent.think("One.", assumptions=["A"])
    agent.think("It holds.", resolves=[target])
    agent.think("It does not.", refutes=[target])
    assert news(agent.think("The check was wrong.", refutes=["t2"])) == ([], [])


def test_5_nor_a_resolved_or_revised_one_when_its_refuter_falls(agent):
    agent.think("One.", assumptions=["A"])
    agent.think("It holds.", resolves=["a1"])
    agent.think("Neither does.", refutes=["a1", "t1"])
    agent.revise(1, "One again.")
    assert news(agent.think("That was wrong.", refutes=["t3"])) == ([], [])
    assert status(agent, "t1", "a1") == "revised resolved"


def test_5_what_went_stale_with_a_target_stays_stale(agent):
    make_t2_stale(agent)
    assert news(agent.think("That was another pool.", refutes=["t3"])) == ([], ["t1"])
    assert status(agent, "t1", "t2") == "active stale"


def test_5_a_target_whose_premise_fell_meanwhile_is_reopened_and_stale(agent):
    agent.think("One.")
    agent.think("Two.", references=["t1"])
    agent.think("Not two.", refutes=["t2"])
    agent.think("Not one.", refutes=["t1"])
    assert news(agent.think("Two after all.", refutes=["t3"])) == (["t2"], ["t2"])
    assert state(agent, "t2")["staleFrom"] == "t1"


def test_5_so_is_one_that_was_stale_before_it_was_refuted(agent):
    make_t2_stale(agent)
    agent.think("Not two.", refutes=["t2"])
    assert news(agent.think("Two after all.", refutes=["t4"])) == (["t2"], ["t2"])


def test_6_resolves_restores_that_one_alone_until_the_resolver_falls(agent):
    make_t2_stale(agent)
    agent.think("Four.", references=["t2"])
    agent.think("Raise it anyway.", resolves=["t2"])
    assert status(agent, "t2", "t4") == "active stale"
    assert state(agent, "t2").keys().isdisjoint(("dependsOn", "staleFrom"))
    agent.think("Six.", references=["t2"])
    assert news(agent.think("No need.", refutes=["t5"])) == (["t2", "t6"], [])
    again = state(agent, "t2")
    assert (again["dependsOn"], again["staleFrom"], "suspended" in again) == (["t1"], "t1", False)
    assert state(agent, "t6")["staleFrom"] == "t1"


def test_6_a_second_restorer_keeps_it_standing(agent):
    make_t2_stale(agent)
    agent.think("It holds.", resolves=["t2"])
    agent.think("It does hold.", resolves=["t2"])
    assert news(agent.think("Not the first.", refutes=["t4"]))[0] == []
    assert news(agent.think("Nor the second.", refutes=["t5"]))[0] == ["t2"]
    assert state(agent, "t2")["dependsOn"] == ["t1"]


def test_6_it_cannot_bring_back_a_revised_or_refuted_thought(agent):
    make_t2_stale(agent)
    agent.revise(2, "Lower it.")
    assert codes(agent.think("Both hold.", resolves=["t1", "t2"])) == ["unknown-reference"] * 2
    assert status(agent, "t1", "t2") == "refuted revised"
    assert "settles" not in state(agent, "t5")


def test_6_targets_that_it_cannot_bring_back_do_not_stop_the_others(agent):
    agent.think("Many.", assumptions=[f"A{n}" for n in range(20)])
    everything = [f"a{n}" for n in range(1, 21)]
    agent.think("Half are false.", refutes=everything[:10])
    agent.think("All hold.", resolves=everything)
    assert state(agent, "t3")["settles"] == everything[10:]


def test_6_a_thought_that_goes_stale_again_forgets_what_restored_it(agent):
    agent.think("One.")
    agent.think("Two.")
    agent.think("Both.", references=["t1", "t2"])
    agent.think("Not one.", refutes=["t1"])
    agent.think("It holds without one.", resolves=["t3"], evidence=SEEN)
    agent.think("Not two.", refutes=["t2"])
    again = state(agent, "t3")
    assert (again["status"], "restoredBy" in again) == ("stale", False)
    assert again["dependsOn"] == ["t1", "t2"]


def test_6_thoughts_restored_together_keep_the_links_between_them(agent):
    make_t2_stale(agent)
    agent.think("Four.", references=["t2"])
    agent.think("Both hold.", resolves=["t2", "t4"])
    assert news(agent.think("Not two.", refutes=["t2"]))[0] == ["t4"]


def test_6_with_its_premise_back_it_goes_stale_from_the_resolver(agent):
    make_t2_stale(agent)
    agent.think("That was another pool.", refutes=["t3"])
    agent.think("So raise it.", resolves=["t2"])
    agent.think("No need.", refutes=["t5"])
    assert state(agent, "t2")["staleFrom"] == "t5"


def test_6_refuted_while_restored_it_is_stale_if_both_are_withdrawn(agent):
    make_t2_stale(agent)
    agent.think("Raise it anyway.", resolves=["t2"])
    agent.think("Do not.", refutes=["t2"])
    agent.think("The first was wrong.", refutes=["t4"])
    assert (status(agent, "t2"), state(agent, "t2")["staleFrom"]) == ("refuted", "t1")
    assert news(agent.think("So was the second.", refutes=["t5"])) == (["t2"], ["t2"])


def test_7_a_revision_is_never_withdrawn(agent):
    agent.think("One.")
    agent.revise(1, "Two.")
    assert news(agent.think("Not two.", refutes=["t2"])) == ([], [])
    assert status(agent, "t1") == "revised"


def test_7_revising_again_revises_the_replacement_and_the_first_reviser_stays(agent):
    agent.think("One.")
    for text in ("Two.", "Three.", "Four."):
        agent.revise(1, text)
    assert [state(agent, t).get("revisedBy") for t in ("t1", "t2", "t3", "t4")] == [
        *("t2", "t3", "t4", None)
    ]


def test_8_an_item_is_moot_only_while_all_its_thoughts_have_fallen(agent):
    for text in ("One.", "Two."):
        agent.think(text, counterArguments=["It is costly"])
    agent.think("Not one.", refutes=["t1"])
    assert status(agent, "o1") == "open"
    assert codes(agent.think("Nor two.", refutes=["t2"], nextThoughtNeeded=False)) == []
    assert status(agent, "o1") == "moot"
    agent.think("Two after all.", refutes=["t4"])
    assert ids(agent.call("summarize_session")["open"]) == ["o1"]


def goal(agent, title="Ship", **parts):
    return agent.call("set_session_goal", title=title, **parts)["goal"]


def test_a_goal_that_was_marked_complete_is_open_again_under_a_new_title(agent):
    goal(agent, description="Soon")
    agent.call("update_goal_progress", markAllComplete=True)
    assert goal(agent)["completed"]
    retitled = goal(agent, "Ship twice")
    assert (retitled["completed"], retitled["description"]) == (False, "Soon")


def test_a_milestone_that_is_moved_loses_the_tick_that_it_got_by_being_reached(agent):
    def ticked(due):
        (milestone,) = goal(agent, milestones=[{"title": "Half", "thoughtNumber": due}])[
            "milestones"
        ]
        return milestone["completed"]

    agent.think("One.")
    assert [ticked(1), ticked(2)] == [True, False]
    assert agent.think("Two.")["goalProgress"] == 100
    agent.call("update_goal_progress", milestoneId="m1", completed=False)
    assert [ticked(2), ticked(9)] == [False, False]
    agent.call("update_goal_progress", milestoneId="m1", completed=True)
    assert ticked(8)


def test_a_new_list_keeps_the_id_and_state_of_an_unchanged_criterion(agent):
    goal(agent, criteria=["Fast", "Right"])
    agent.think("It is right.", resolves=["c2"])
    criteria = goal(agent, criteria=["right", "Small"])["criteria"]
    assert [(c["id"], c["completed"]) for c in criteria] == [("c2", True), ("c3", False)]
    assert ids(agent.export()["items"]) == ["c2", "c3"]
    agent.call("update_goal_progress", criteriaId="c2", completed=False)
    assert state(agent, "c2") == {"status": "open"}


@pytest.mark.parametrize(
    ("fields", "mark"),
    [
        ({"evidence": SEEN}, "evidence"),
        ({"assumptions": ["A"]}, "doubt"),
        ({"counterArguments": ["O"]}, "challenge doubt"),
    ],
)
def test_what_a_thought_inherits_outlasts_later_evictions(new_agent, fields, mark):
    agent = new_agent(max_history_size=3)
    agent.think("One.", **fields)
    agent.think("Two.")
    agent.think("Three.", references=["t1", "t2"])
    agent.think("Four.", references=["t3"])
    agent.think("Five.")
    assert state(agent, "t3")["inherited"] == mark.split()
    agent.think("Six.")
    assert state(agent, "t4")["inherited"] == mark.split()


def test_an_item_leaves_the_window_with_the_last_thought_that_raised_it(new_agent):
    agent = new_agent(max_history_size=2)
    agent.think("One.", openQuestions=["Shared", "Own"])
    agent.think("Two.", openQuestions=["Shared"])
    agent.think("Three.")
    assert [(i["id"], i["thoughts"]) for i in agent.export()["items"]] == [("q1", ["t2"])]
