import json

import pytest

from tests.harness import codes
from tests.recall.days import GUESS, REASON, debug
from ultimatethinking.prose.terms import terms
from ultimatethinking.recall.proposals import Claims, claims_in


def is_warned(agent, refuted, proposed):
    agent.think(refuted, 1, sessionId="old")
    agent.think("The measurements say otherwise.", refutes=["t1"], sessionId="old")
    agent.think("Start.", 1, sessionId="new")
    return "already-refuted" in codes(agent.think(proposed, sessionId="new"))


@pytest.mark.parametrize(
    ("refuted", "proposed"),
    [
        (GUESS, GUESS),
        (GUESS, "Checkout is slow again. I suspect an exhausted connection pool. Let me look."),
        (GUESS, "Hypothesis: the timeouts come from exhausted connection pools."),
        ("Raise max_size to 50.", "Let's try raising `max_size` to 50"),
        ("The cache is not invalidated on write.", "Perhaps writes don't invalidate the cache."),
        (f"Checkout is slow at noon. {GUESS}", "Probably the connection pool is exhausted."),
        (
            "The timeouts are caused by the connection pool being exhausted under load.",
            "I think the connection pool is exhausted, which causes the timeouts.",
        ),
        (GUESS, "It stalls at 500 requests a second, so maybe the connection pool is exhausted."),
        (GUESS, "Maybe the connection pool in src/db.py:12 is exhausted."),
        ("可能是连接池耗尽了", "可能是连接池耗尽了。先看日志。"),
        ("可能是连接池耗尽了", "也许是连接池耗尽了"),
        ("Maybe the connection pool is exhausted (src/db.py:12).", GUESS),
        ("Maybe the connection pool in `src/db.py` is exhausted.", GUESS),
        ("The pool is exhausted, see db.py:12.", "The pool at src/db.py:14 is exhausted."),
        (GUESS, "The connection pool is exhausted, so I will double its size and rerun the load."),
        (GUESS, "The connection pool is exhausted, but I have not verified it."),
    ],
)
def test_the_same_proposal_is_warned_of(agent, refuted, proposed):
    assert is_warned(agent, refuted, proposed)


@pytest.mark.parametrize(
    ("refuted", "proposed"),
    [
        (GUESS, "An exhausted connection pool was ruled out yesterday."),
        (GUESS, "Is the connection pool exhausted? No, we already checked that."),
        (GUESS, "The connection pool is not exhausted."),
        (GUESS, "As old/t1 had it, the connection pool is exhausted."),
        (GUESS, "Maybe the thread pool is exhausted."),
        (GUESS, "Maybe the Redis connection pool is exhausted."),
        (GUESS, "The connection is fine. The pool is big. I am exhausted."),
        (GUESS, "I can exclude an exhausted connection pool."),
        (GUESS, "The idea of an exhausted connection pool was falsified."),
        (
            "Raising the timeout will fix the upload.",
            "Raising the timeout failed to fix the upload.",
        ),
        ("The pool in src/db.py:12 is exhausted.", "The pool in src/mail.py:12 is exhausted."),
        ("Maybe src/db.py leaks its sockets.", "Maybe the mailer leaks its sockets."),
        ("The lock in os.fork() is held twice.", "The lock is held twice."),
        ("Raise max_size to 50.", "Raise max_size to 200."),
        ("Raise max_size to 50.", "Raise min_size to 50."),
        (
            "The leak is in the billing worker's retry loop.",
            "The leak is in the search worker's retry loop.",
        ),
        ("Shard 1 drops its write lock early.", "Shard 2 drops its write lock early."),
        (
            "Increase the socket timeout of the gateway.",
            "Decrease the socket timeout of the gateway.",
        ),
        (
            "Flush the buffer before closing the socket.",
            "Flush the buffer after closing the socket.",
        ),
        (f"Checkout is slow at noon. {GUESS}", "Checkout is slow at noon."),
        ("Maybe getFileStatusCache leaks.", "Read getFileStatusCache."),
        ("The bug is in lib/db/pool.py.", "Look at lib/db/pool.py."),
        ("Maybe the test is wrong.", "Maybe the test is wrong."),
    ],
)
def test_another_proposal_or_a_dismissal_passes(agent, refuted, proposed):
    assert not is_warned(agent, refuted, proposed)


def test_it_gives_the_reason_and_says_when_that_code_has_changed(agent, pool):
    debug(agent)
    (finding,) = agent.think(GUESS, 1, sessionId="a")["findings"]
    assert (finding["level"], finding["about"]) == ("warning", ["t1", "old/t2"])
    assert REASON in finding["message"]
    assert "changed" not in finding["message"]
    pool.write_text(pool.read_text().replace("max_size = 20", "max_size = 2"))
    assert "has changed" in agent.history(sessionId="a")[0]["findings"][0]["message"]


def test_the_reason_is_in_no_other_session(agent):
    debug(agent)
    agent.think(GUESS, 1, sessionId="new")
    assert "busy" not in json.dumps(agent.export(sessionId="new"))
    agent.call("clear_session", sessionId="old")
    assert "busy" not in json.dumps(agent.history(sessionId="new"))
    assert codes(agent.think(GUESS, 1, sessionId="newer")) == []


def test_an_earlier_chain_and_an_assumption_count_but_the_same_chain_does_not(agent):
    agent.think("Size the fleet.", assumptions=["Traffic is uniform across regions"])
    agent.think("Europe has 80% of it.", refutes=["a1"])
    assert codes(agent.think("Traffic is uniform across regions.")) == []
    reply = agent.think("Size the cache.", 1, assumptions=["Uniform traffic across regions"])
    assert codes(reply) == ["already-refuted"]


def test_it_follows_what_another_process_refutes_and_withdraws(new_agent, tmp_path):
    one, other = new_agent(tmp_path / "store"), new_agent(tmp_path / "store")
    one.think("Start.", sessionId="new")
    debug(other)
    assert codes(one.think(GUESS, sessionId="new")) == ["already-refuted"]
    other.think("That count was of the replica.", refutes=["t3"], sessionId="old")
    assert codes(one.think("An exhausted connection pool, I bet.", sessionId="new")) == []
    assert "withdrawn" in one.history(sessionId="new")[1]["findings"][0]["message"]


def test_of_many_dead_ends_the_likeliest_are_read_first():
    texts = [f"Maybe pool {number} leaks a connection on restart." for number in range(500)]
    claims = Claims((text, terms(text), text) for text in [*texts, GUESS])
    claims_in.cache_clear()
    assert list(claims.proposed_by("I suspect an exhausted connection pool.")) == [GUESS]
    assert claims_in.cache_info().misses < 50
