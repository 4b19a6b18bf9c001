import pytest

from tests.harness import ids
from ultimatethinking import Refusal


def synthesize(agent, **arguments):
    return agent.call("synthesize", **arguments)


def test_kept_dropped_and_shared(agent):
    agent.think("Load doubled.", assumptions=["The graph is right"])
    agent.think("It is the cache.", category="hypothesis", references=["t1"])
    agent.think("Reads repeat.", category="insight", references=["t1"])
    agent.think("It is the disk.", category="hypothesis")
    agent.think("We need 900 * 0.35 = 215.", refutes=["t4"])
    agent.think("So 250 will do.", category="conclusion", references=["t5"])
    reply = synthesize(agent)
    assert ids(reply["kept"]) == ["t2", "t3"]
    assert reply["dropped"] == [
        {"id": "t4", "why": "t4 was refuted by t5."},
        {"id": "t6", "why": "t6 rests on an error, through t5."},
    ]
    assert (ids(reply["shared"]), "tensions" in reply) == (["a1", "t1"], False)


def test_a_position_among_rivals_needs_a_choice(agent):
    agent.think("It is the cache.", category="hypothesis", evidence=["hit rate 3%"])
    agent.think("It is the disk.", category="hypothesis")
    assert synthesize(agent)["tensions"][0]["about"] == ["t1", "t2"]
    with pytest.raises(Refusal, match=r"thoughtIds is required.*t1, t2"):
        synthesize(agent, position="Enlarge the cache.")
    reply = synthesize(agent, position="Enlarge the cache.", thoughtIds=[1])
    assert (reply["id"], reply["conclusion"], reply["nextThoughtNumber"]) == ("r2", "t3", 4)
    recorded = agent.history()[-1]
    assert (recorded["category"], recorded["references"]) == ("conclusion", ["t1"])


def test_a_refinement_is_no_rival_and_a_retry_records_nothing_new(agent):
    agent.think("It is the cache.", category="hypothesis")
    agent.think("Entries vanish early.", references=["t1"])
    agent.think("Its eviction is too eager.", category="hypothesis", references=["t2"])
    assert [synthesize(agent, position="Evict less.")["conclusion"] for _ in "ab"] == ["t4", "t4"]


def test_a_position_cannot_rest_on_what_has_all_fallen(agent):
    agent.think("It is the cache.", category="hypothesis")
    agent.think("It is off.", refutes=["t1"])
    with pytest.raises(Refusal, match="t1 was refuted by t2"):
        synthesize(agent, position="Enlarge the cache.")


@pytest.mark.parametrize(
    ("first", "second", "clash"),
    [
        ("The pool holds 10 connections.", "So the pool holds 20 connections. Sad.", True),
        ("p99 latency is 200 ms.", "The p99 latency was 450 ms.", True),
        ("It costs $1,200 a month.", "It costs $900 a month.", True),
        ("Peak load: 900 rps", "Peak load is 400 rps", True),
        ("The limit is 10k.", "The limit is 10,000.", False),
        ("The limit is 10k.", "The limit is 10M.", True),
        ("The limit is 10k.", "The limit is 20,000.", True),
        ("The limit is 1,000.", "The limit is 1000.0.", False),
        ("The limit is about 1000.", "The limit is 1024.", False),
        ("Shard 1 is slow.", "Shard 2 is slow.", False),
        ("Shard 1 holds 10 GB.", "Shard 2 holds 20 GB.", False),
        ("Latency is 200 ms before the fix.", "Latency is 50 ms after the fix.", False),
        ("With Redis, latency is 2 ms.", "With Postgres, latency is 9 ms.", False),
        ("Option A costs $50.", "Option B costs $90.", False),
        ("The timeout is 2 s.", "The timeout is 2000 ms.", False),
    ],
)
def test_figures_that_disagree(agent, first, second, clash):
    agent.think(first, category="insight")
    agent.think(second, category="insight")
    assert [t["about"] for t in synthesize(agent).get("tensions", [])] == [["t1", "t2"]] * clash


def test_hypotheses_are_no_rivals_once_all_are_confirmed(agent):
    agent.think("It is the cache.", category="hypothesis")
    agent.think("It is the disk.", category="hypothesis")
    agent.think("The cache is cold.", resolves=["t1"])
    assert "tensions" in synthesize(agent)
    agent.think("And the disk is full.", resolves=["t2"])
    assert "tensions" not in synthesize(agent)
