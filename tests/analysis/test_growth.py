"""No tool's work grows faster than the session. It is counted in calls, so nothing is timed."""

import cProfile
import pstats
from functools import partial

import pytest

from ultimatethinking.ledger import fold

TOOLS = (
    *("analyze_session", "reasoning_guidance", "reasoning_quality", "reflect_and_critique"),
    *("adversarial_review", "synthesize", "verify_conclusion", "completeness_check"),
)
SHAPES = {
    "an item of each kind a thought": lambda n: {
        "references": [n - 1],
        "assumptions": [f"Premise {n}"],
        "counterArguments": [f"Doubt {n}"],
        "alternatives": [f"route{n}"],
    },
    "every thought feeds a later one": lambda n: {
        "references": list(range(max(1, n - 50), n)) if n % 50 == 0 else [n - 1]
    },
    "rival hypotheses": lambda n: {"category": "hypothesis", "confidence": 90},
    "conclusions on each other": lambda n: {
        "category": "conclusion",
        "references": [n - 1],
        "evidence": [f"Reading {n}"],
    },
    "ten assumptions that every thought restates and resolves": lambda n: {
        "category": "conclusion",
        "confidence": 90,
        "references": [n - 1],
        "assumptions": [f"Premise {k}" for k in range(10)],
        "resolves": [f"a{k}" for k in range(1, 11)],
    },
}


def calls_in(work):
    with cProfile.Profile() as profile:
        work()
    return pstats.Stats(profile).total_calls


def calls_made(agent, tool):
    agent.call(tool)  # so that imports are not counted
    return calls_in(lambda: agent.call(tool))


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_four_times_the_thoughts_take_at_most_five_times_the_work(agent, shape):
    work = []
    for size in (50, 200):
        for number in range(agent.number + 1, size + 1):
            agent.think(f"Shard {number} holds {number} GB.", **shape(number))
        work.append({tool: calls_made(agent, tool) for tool in TOOLS})
    assert [tool for tool in TOOLS if work[1][tool] > 5 * work[0][tool]] == []


def test_revising_one_thought_again_and_again_costs_the_same_each_time(agent):
    agent.think("It holds 1 GB.", assumptions=["It is on"], counterArguments=["Or not"])
    work = [calls_in(partial(agent.revise, 1, f"It is shard {n}.")) for n in range(200)]
    assert work[-1] <= 1.1 * work[20]


def test_repeats_at_the_end_do_not_make_the_scores_replay_the_session(agent, monkeypatch):
    agent.think("It is the cache.", category="hypothesis", assumptions=["It is on"])
    for _ in range(3):
        agent.think("It is on.", evidence=["the config"], references=["t1"], resolves=["a1"])
    replayed = []
    monkeypatch.setattr(fold, "apply", lambda *arguments: replayed.append(arguments))
    assert (agent.call("reasoning_quality")["asOf"], replayed) == ("t2", [])
