import random

import pytest

from tests.analysis.sessions import random_thought, scores, sound_story
from tests.harness import Agent


@pytest.mark.parametrize("seed", [*range(60), 580, 831])
def test_repeating_any_thought_raises_no_score(agent, seed):
    rng = random.Random(seed)
    sent = []
    for number in range(1, 19):
        if not sent or rng.random() < 0.65:
            sent.append(random_thought(rng, number))
            agent.call("sequential_thinking", **sent[-1])
            continue
        before = scores(agent)
        repeat = rng.choice(sent)
        renumbered = rng.random() < 0.9
        agent.call(
            "sequential_thinking", **repeat | {"thoughtNumber": number} if renumbered else repeat
        )
        after = scores(agent)
        stagnation = before.pop("stagnation"), after.pop("stagnation")
        assert after == before
        assert stagnation[1] <= stagnation[0]


def test_repeats_earn_nothing_later_either(agent):
    agent.think("It is the disk.", category="hypothesis")
    for _ in range(6):
        agent.think(
            "It is the cache.",
            category="hypothesis",
            evidence=["hit rate 3%"],
            references=[agent.number] if agent.number > 1 else [],
        )
    agent.think("Look at the logs next.")
    after = scores(agent)
    assert (after["evidence"], after["depth"], after["stagnation"]) == (50, None, 37)


def test_a_repeat_that_settles_something_counts_from_the_next_new_thought(agent):
    agent.think("It is the cache.", assumptions=["The cache is on"])
    agent.think("The cache is on.", resolves=["a1"])
    agent.think("I read the wrong config.", refutes=["t2"])
    agent.think("The cache is on.", resolves=["a1"])
    reply = agent.call("analyze_session")
    assert (reply["assumptions"]["score"], reply["asOf"]) == (0, "t3")
    agent.think("Now flush it.")
    reply = agent.call("analyze_session")
    assert (reply["assumptions"]["score"], "asOf" in reply) == (100, False)


def test_a_repeat_keeps_stale_what_fell_to_an_evicted_cause(new_agent):
    agent = new_agent(max_history_size=4)
    agent.think("It is the cache.")
    agent.think("Open the logs.")
    agent.think("So flush it.", category="conclusion", references=["t1"])
    agent.think("The cache is off.", refutes=["t1"])
    agent.think("The cache is off.", refutes=["t1"])
    assert agent.call("reasoning_quality")["coherence"]["counts"]["stale"] == 1


def test_each_score_follows_its_formula(agent):
    sound_story(agent)
    agent.think(
        "Or it is DNS.",
        category="hypothesis",
        assumptions=["Lookups are not cached"],
        openQuestions=["Since when?"],
    )
    assert scores(agent) == {
        "coverage": 100,
        "evidence": 66,  # t1 and t3, of t1, t3 and t5
        "assumptions": 50,
        "counterArguments": 100,
        "openQuestions": 0,
        "depth": 40,  # t3 on t1
        "evidenceStrength": 44,  # evidence and a clean test for each of two claims, of 3 * 3
        "biasRisk": 0,
        "coherence": 100,
        "stagnation": 100,
        "brier": None,
    }


def test_two_distinct_observations_corroborate(agent):
    agent.think("Seen once.", evidence=["the log"])
    agent.think("Seen again.", evidence=["The  LOG"])
    agent.think("It leaks.", category="conclusion", references=["t1", "t2"])
    assert scores(agent)["evidenceStrength"] == 33
    agent.think("Seen elsewhere.", evidence=["a heap dump"], resolves=["t3"])
    assert scores(agent)["evidenceStrength"] == 66


def test_one_error_halves_coherence_however_long_the_chain(agent):
    for number in range(200):
        agent.think(f"Shard {number} is healthy.")
    assert scores(agent)["coherence"] == 100
    agent.think("So 900 * 0.35 = 215 are in flight.")
    assert scores(agent)["coherence"] == 49
    agent.revise(201, "So 900 * 0.35 = 315 are in flight.")
    assert scores(agent)["coherence"] == 100


def test_calibration_is_the_brier_score_of_settled_hypotheses(agent):
    for name, confidence in (("cache", 80), ("disk", 60), ("network", 50), ("clock", 10)):
        agent.think(f"It is the {name}.", category="hypothesis", confidence=confidence)
    assert agent.call("analyze_session")["calibration"] is None
    agent.revise(3, "It is the proxy.")
    assert agent.call("analyze_session")["calibration"] == {"brier": None, "count": 0, "revised": 1}
    agent.think("Flushing cured it.", resolves=["t1"], refutes=["t2"])
    assert agent.call("analyze_session")["calibration"] == {"brier": 0.2, "count": 2, "revised": 1}


def test_insights_are_distinct_standing_and_ranked_by_load(agent):
    for text in ("Writes are rare.", "Reads repeat.", "reads  REPEAT.", "Keys are short."):
        agent.think(text, category="insight")
    agent.think("Cache the reads.", references=["t2"], refutes=["t4"])
    insights = agent.call("analyze_session")["insights"]
    assert [(each["id"], each["load"]) for each in insights] == [("t2", 1), ("t1", 0)]
    assert "insights" not in agent.call("analyze_session", includeInsights=False)


def test_a_new_problem_is_scored_on_its_own(agent):
    sound_story(agent)
    agent.think("Now the slow build.", number=1)
    assert scores(agent)["coverage"] == 0


def test_an_objection_to_a_repeat_is_counted_at_once(agent):
    agent.think("It is the cache.", category="hypothesis")
    agent.think("It is the cache.", category="hypothesis")
    agent.call("adversarial_review", objections=["It may be the disk"])
    assert agent.call("analyze_session")["counterArguments"]["counts"]["open"] == 1


def counts(agent, name):
    return (agent.call("analyze_session") | agent.call("reasoning_quality"))[name]["counts"]


def test_every_score_is_null_with_no_thought(agent):
    assert set(scores(agent).values()) == {None}


@pytest.mark.parametrize(
    ("fields", "kind"),
    [
        ({"category": "hypothesis"}, "hypotheses"),
        ({"alternatives": ["The disk", "the  DISK"]}, "alternatives"),
        ({"assumptions": ["It is on"]}, "assumptions"),
        ({"evidence": ["the log", "The log"]}, "evidence"),
        ({"counterArguments": ["Or disk"]}, "challenges"),
        ({"disconfirmingEvidence": ["Turn it off"]}, "challenges"),
        ({"category": "conclusion"}, "conclusions"),
    ],
)
def test_each_kind_is_a_sixth_of_coverage(agent, fields, kind):
    agent.think("It is the cache.", **fields)
    coverage = agent.call("analyze_session")["coverage"]
    assert coverage["score"] == 16
    assert {name: count for name, count in coverage["counts"].items() if count} == {kind: 1}


def test_what_counts_as_an_alternative(agent):
    agent.think("It is the cache.", category="hypothesis")
    agent.revise(1, "It is the cache's size.", category="hypothesis")
    assert counts(agent, "coverage")["alternatives"] == 0
    agent.think("It is the disk.", category="hypothesis")
    agent.think("Suppose it is DNS.", branchFromThought=1, branchId="dns")
    options = [{"name": "Raise", "scores": [8]}, {"name": "Queue", "scores": [5]}]
    agent.call("decision_matrix", criteria=["ease"], options=options, references=["t3"])
    assert counts(agent, "coverage")["alternatives"] == 4
    agent.think("The disk is idle.", refutes=["t3"])  # The matrix goes stale with it.
    assert counts(agent, "coverage")["alternatives"] == 2


def test_settled_is_resolved_or_refuted_and_moot_is_left_out(agent):
    agent.think("A side issue.", assumptions=["A", "B"], counterArguments=["Or not"])
    agent.think("The main line.", assumptions=["C", "D"], disconfirmingEvidence=["Try it"])
    agent.think("Checked.", refutes=["a1"], resolves=["a3", "d1"])
    assert counts(agent, "assumptions") == {"settled": 2, "open": 1}
    assert counts(agent, "counterArguments") == {"settled": 1, "open": 0}


def test_depth_is_full_at_five_active_thoughts(agent):
    agent.think("The base.")
    seen = []
    for text in ("A pool.", "Its size.", "The peak.", "Their ratio.", "A margin."):
        agent.think(text, references=[agent.number])
        seen.append(scores(agent)["depth"])
    assert seen == [40, 60, 80, 100, 100]
    agent.think("Not the peak.", refutes=["t4"])
    assert counts(agent, "depth") == {"longestPath": 3, "linked": 2}


def test_a_claim_in_error_earns_no_points(agent):
    agent.think("We need 900 * 0.35 = 215.", evidence=["the log", "a trace"])
    agent.think(
        "250 will do.", category="conclusion", references=[1], disconfirmingEvidence=["Load"]
    )
    agent.think("It held.", resolves=["d1"])
    assert (scores(agent)["evidenceStrength"], scores(agent)["evidence"]) == (0, 100)
    agent.think("That figure was quoted.", resolves=["f1"])
    assert scores(agent)["evidenceStrength"] == 100


def test_a_clean_test_earns_nothing_without_evidence(agent):
    agent.think("It leaks.", category="conclusion", disconfirmingEvidence=["Run it for a day"])
    agent.think("It held.", resolves=["d1"])
    assert scores(agent)["evidenceStrength"] == 0


def test_bias_risk_names_its_signals(new_server):
    agent = Agent(new_server())
    agent.think("It is the cache.", category="hypothesis", confidence=40)
    risk = agent.call("reasoning_quality")["biasRisk"]
    assert (risk["score"], risk["signals"]) == (66, ["one-hypothesis", "nothing-disconfirming"])
    agent.think("Surely so.", category="conclusion", confidence=80)
    assert scores(agent)["biasRisk"] == 100


def test_coherence_counts_errors_and_neglected_thoughts(agent):
    agent.think("A guess.")
    agent.think("It builds on the guess.", references=["t1"])
    agent.think("The guess is wrong.", refutes=["t1"])
    agent.think("So 12 * 12 = 154.")
    agent.think("It builds on the sum.", references=["t4"])
    assert counts(agent, "coherence") == {"active": 3, "inError": 2, "stale": 1, "errors": 1}
    assert scores(agent)["coherence"] == 12  # (3 - 2) / ((3 + 1) * (1 + 1))
    agent.think("Something else it is.", category="conclusion")
    assert counts(agent, "coherence")["stale"] == 0


def test_stagnation_looks_at_the_last_ten_thoughts(agent):
    for text in ("Look again.", "Look again.", *(f"Shard {n} is healthy." for n in range(9))):
        agent.think(text)
    assert scores(agent)["stagnation"] == 90
    agent.think("The last shard is not.")
    assert scores(agent)["stagnation"] == 100


def test_calibration_covers_every_chain_and_forgets_a_confirmation_that_fell(agent):
    agent.think("It is the cache.", category="hypothesis", confidence=70)
    agent.think("Flushing cured it.", resolves=["t1"])
    agent.think("Now the slow build.", number=1)
    assert scores(agent)["brier"] == 0.09
    agent.think("That was another host.", refutes=["t2"])
    assert agent.call("analyze_session")["calibration"] is None
