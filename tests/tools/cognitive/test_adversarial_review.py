import pytest

from tests.analysis.sessions import named
from tests.harness import Agent, ids
from ultimatethinking import Refusal


def review(agent, **arguments):
    return agent.call("adversarial_review", **arguments)


def test_only_a_settled_objection_earns_survived(agent):
    agent.think("It is the cache.", category="conclusion", evidence=["hit rate 3%"])
    assert [review(agent)["verdict"] for _ in range(2)] == ["untested"] * 2
    reply = review(agent, objections=["It may be the disk"])
    assert (reply["verdict"], ids(reply["opened"])) == ("contested", ["o1"])
    again = review(agent, objections=["it may be the DISK"])
    assert ("opened" in again, named(again["attacks"])) == (False, {"o1"})
    agent.think("The disk is idle.", resolves=["o1"])
    assert review(agent)["verdict"] == "survived"
    agent.think("I looked at the wrong host.", refutes=["t2"])
    assert review(agent)["verdict"] == "contested"


def test_an_objection_outside_the_support_counts_for_nothing(agent):
    agent.think("It is the disk.", counterArguments=["It is idle"])
    agent.think("It is not idle.", resolves=["o1"])
    agent.think("It is the cache.", category="conclusion")
    assert review(agent)["verdict"] == "untested"


def test_a_test_that_came_out_against_the_claim_is_not_survived_by_saying_it_again(agent):
    claim = {"category": "hypothesis", "disconfirmingEvidence": ["Slow with the cache off"]}
    agent.think("It is the cache.", **claim)
    agent.think("It is slow with the cache off.", refutes=["d1"])
    agent.think("It is the cache.", **claim)
    reply = review(agent)
    assert (reply["verdict"], named(reply["attacks"])) == ("contested", {"d1", "t2"})
    assert agent.call("verify_conclusion")["gaps"][-1]["code"] == "failed-test"


def test_an_error_in_the_support_breaks_it_until_dismissed(agent):
    agent.think("We need 900 * 0.35 = 215 connections.")
    agent.think("250 will do.", category="conclusion", references=["t1"])
    reply = review(agent)
    assert (reply["verdict"], named(reply["attacks"])) == ("broken", {"t1", "f1"})
    agent.think("That figure was quoted.", resolves=["f1"])
    assert review(agent)["verdict"] == "untested"


def test_the_opposite_case_comes_from_the_record(agent):
    agent.think(
        "It is the cache.",
        category="hypothesis",
        assumptions=["The cache is on"],
        disconfirmingEvidence=["Slow with the cache off"],
        alternatives=["Clock skew between hosts", "A failing disk"],
    )
    agent.think("The disk is failing.", category="hypothesis")
    agent.think("It is DNS.", category="hypothesis")
    agent.think("Its eviction is too eager.", category="hypothesis", references=["t1"])
    agent.think("Lookups are instant.", refutes=["t3"])
    agent.think(
        "Enlarge it.", category="conclusion", references=["t1"], assumptions=["RAM is free"]
    )
    attacks = review(agent)["attacks"]
    assert [attack["about"] for attack in attacks] == [["d1"], ["t2"], ["t1"], ["a1"]]
    assert "Clock skew" in attacks[2]["message"]


def test_objections_with_nothing_to_hold_them_are_refused(agent):
    with pytest.raises(Refusal, match="objections need a thought"):
        review(agent, objections=["No"])


def test_survived_lists_the_challenges_and_says_when_none_was_aimed_at_the_target(new_server):
    agent = Agent(new_server())
    agent.think("It is the cache.", category="hypothesis", disconfirmingEvidence=["Turn it off"])
    agent.think("It is fast with the cache off.", resolves=["d1"])
    agent.think("Drop the cache.", category="conclusion", references=["t1"])
    reply = review(agent)
    assert reply["survived"] == [{"id": "d1", "text": "Turn it off", "against": "t1", "by": "t2"}]
    assert "None of these was aimed at t3 itself" in reply["note"]
    assert "survived" not in review(agent, objections=["The database needs it"])
    agent.think("It has room.", resolves=["o1"])
    reply = review(agent)
    assert (ids(reply["survived"]), "note" in reply) == (["o1", "d1"], False)


@pytest.mark.parametrize(
    ("fall", "about", "quoted"),
    [
        ({"refutes": ["t2"]}, ["t3", "t2"], "A lone quote breaks it."),
        ({"refutes": ["d1"]}, ["d1", "t3", "t2"], "Try a lone quote"),
        ({"refutes": ["a1"]}, ["t3", "a1", "t2"], "A lone quote breaks it."),
        ({"isRevision": True, "revisesThought": 1}, ["t3", "t2"], "A lone quote breaks it."),
    ],
)
def test_what_felled_the_last_conclusion_is_the_first_attack(agent, fall, about, quoted):
    agent.think("The escape is wrong.", assumptions=["Quotes come in pairs"])
    test = ["Try a lone quote"]
    agent.think("Fix A.", category="conclusion", references=["t1"], disconfirmingEvidence=test)
    agent.think("A lone quote breaks it.", **fall)
    agent.think("Fix B.", category="conclusion", disconfirmingEvidence=["Time it"])
    for _ in range(2):  # A rewording of the new conclusion keeps the attack.
        first, *rest = review(agent)["attacks"]
        assert (first["about"], named(rest)) == (about, {"d2"})
        assert quoted in first["message"]
        agent.revise(4, "Fix B, in other words.", category="conclusion")


def test_an_objection_that_led_to_a_revision_is_put_to_the_replacement(agent):
    agent.think("Fix A.", nextThoughtNeeded=False)
    review(agent, objections=["A lone quote breaks it"])
    agent.revise(1, "Fix B.", resolves=["o1"], nextThoughtNeeded=False)
    reply = review(agent)
    assert (reply["verdict"], reply["attacks"][0]["about"]) == ("survived", ["o1", "t1"])


def test_a_conclusion_that_replaces_none_that_fell_has_no_such_attack(agent):
    agent.think("Fix A.", category="conclusion", counterArguments=["It is slower"])
    agent.think("It is not.", resolves=["o1"])
    agent.revise(1, "Fix A, in other words.", category="conclusion")
    assert "attacks" not in review(agent)
    agent.think("Fix B too.", category="conclusion")
    assert "attacks" not in review(agent)


def test_a_closing_thought_survives_the_objection_that_it_answers(agent):
    agent.think("Fix A.", nextThoughtNeeded=False)
    review(agent, objections=["A lone quote breaks it"])
    agent.think("It does not.", resolves=["o1"], confidence=95, nextThoughtNeeded=False)
    reply = review(agent)
    assert (reply["verdict"], reply["survived"][0]["against"]) == ("survived", "t1")
    assert reply["note"] == "None of these was aimed at t2 itself."
    assert agent.call("completeness_check")["qualityBar"]["confidenceCalibrated"] is True


def test_a_hypothesis_that_a_closing_thought_follows_up_is_no_rival(agent):
    closing = {"evidence": ["a rerun"], "nextThoughtNeeded": False}
    agent.think("It is the cache.", category="hypothesis")
    agent.think("Flushing cured it.", resolves=["t1"], **closing)
    assert "attacks" not in review(agent)
    agent.think("It is the disk.", category="hypothesis")
    agent.think("Flush it nightly.", references=["t1"], **closing)
    assert named(review(agent)["attacks"]) == {"t3"}
