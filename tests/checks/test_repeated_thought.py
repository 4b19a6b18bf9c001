import pytest

from tests.harness import codes, thought

STUCK = "I need to find out why the import fails."
LONG = (
    "The worker takes a connection, calls the payment service and holds it until the call returns."
)


def again(agent, first, second, **fields):
    agent.think(first)
    agent.think("Open the log.")
    return agent.think(second, **fields)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (STUCK, STUCK),
        (STUCK, "i need to find out  why the import FAILS"),
        (STUCK, "Hmm, let me find out why this import fails again…"),
        (
            "Let me re-read the failing test carefully.",
            "Let's re-read that failing test once more!",
        ),
        (LONG, LONG.replace("holds", "apparently holds")),
        (LONG.replace("The worker", "The busy worker"), LONG),
        ("Check whether shard 3 is behind.", "Now check whether shard 3 is behind."),
        ("我需要弄清楚为什么导入会失败。", "我需要弄清楚为什么导入会失败"),
    ],
)
def test_nearly_the_same_text(agent, first, second):
    (finding,) = again(agent, first, second)["findings"]
    assert (finding["code"], finding["about"]) == ("repeated-thought", ["t3", "t1"])


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (LONG, LONG.replace("payment", "search")),
        (LONG, LONG.replace("holds", "never holds")),
        (LONG, LONG.replace("worker", "worker 2")),
        (LONG, LONG.replace("worker", "Celery worker")),
        (LONG, f"Confirmed: {LONG}"),
        (LONG, f"{LONG} So release it early, and add a timeout on that side."),
        ("Option A is cheaper to run here.", "Option B is cheaper to run here."),
        ("Now read src/pool.py for the limit.", "Now read src/cache.py for the limit."),
        ("The cache is faster than the index.", "The index is faster than the cache."),
        ("The loop runs while i < n holds.", "The loop runs while i <= n holds."),
        ("The offset is 1 in this case.", "The offset is -1 in this case."),
        ("The call takes 1.5 s at peak.", "The call takes 15 s at peak."),
        ("Run the tests.", "Run the tests."),
        ("I need to fix the first failing test.", "I need to fix the next failing test."),
    ],
)
def test_the_same_wording_about_something_else(agent, first, second):
    assert codes(again(agent, first, second)) == []


@pytest.mark.parametrize(
    "fields",
    [
        {"isRevision": True, "revisesThought": 1},
        {"evidence": ["the build log"]},
        {"references": ["t2"]},
        {"category": "question"},
        {"branchFromThought": 2, "branchId": "other"},
        {"nextThoughtNeeded": False},
        {"number": 1},
    ],
)
def test_the_same_text_that_does_something_new(agent, fields):
    assert codes(again(agent, STUCK, STUCK, **fields)) == []


def test_a_loop_is_seen_however_long_ago_it_began(agent):
    agent.think(STUCK)
    for number in range(300):
        assert codes(agent.think(f"I need to find out why import {number} fails.")) == []
    assert agent.think(STUCK)["findings"][0]["about"] == ["t302", "t1"]


def test_a_retry_is_no_loop(agent):
    assert agent.think(STUCK, 1) == agent.think(STUCK, 1)


def test_nor_is_it_in_a_toolset_that_stores_retries(new_agent):
    agent = new_agent(toolsets=["reference"])
    agent.call("sequentialthinking", **thought("Start."))
    for _ in range(2):
        assert codes(agent.call("sequentialthinking", **thought(STUCK, 2))) == []


def test_saying_a_stale_thought_again_is_its_repair(agent):
    agent.think("The pool is small.")
    agent.think(LONG, references=[1])
    agent.revise(1, "The pool is large.")
    assert codes(agent.think(LONG)) == []


RUN = "Let me run the whole suite again."
LOOK = "Check the contents of the settings file."
EDIT = "The key lacks the tenant, so add it."
OTHER_EDIT = "The second branch has the same fault: patch it."


@pytest.mark.parametrize(
    ("texts", "reported"),
    [
        ([RUN, RUN], []),
        ([RUN, EDIT, RUN, OTHER_EDIT, RUN, "It was the time zone all along.", RUN], []),
        ([LOOK, EDIT, LOOK, OTHER_EDIT, LOOK], []),
        ([RUN, RUN, RUN, RUN], [3, 4]),
        ([RUN, "Still red.", RUN, "Same failure.", RUN], [5]),
        ([RUN, EDIT, RUN, EDIT, RUN, EDIT], [5, 6]),
        ([RUN, "Patch it.", RUN, "Patch it.", RUN], [5]),
        ([LOOK, EDIT, LOOK, EDIT, LOOK], [5]),
        ([STUCK, EDIT, STUCK, OTHER_EDIT, STUCK], [5]),
    ],
)
def test_a_loop_is_named_by_its_third_round_and_a_rerun_never(agent, texts, reported):
    replies = [agent.think(text) for text in texts]
    assert [reply["thoughtNumber"] for reply in replies if codes(reply)] == reported


@pytest.mark.parametrize(
    ("between", "found"),
    [
        ("Swapped the arguments.", []),
        ("I wrapped the call in a lock.", []),
        ("That was close. I've just made it optional.", []),
        ("Pinned numpy to 1.26.", []),
        ("Checked the log.", ["repeated-thought"]),
        ("Failed again.", ["repeated-thought"]),
        ("I need the log.", ["repeated-thought"]),
    ],
)
def test_any_verb_can_report_the_edit_between_two_looks(agent, between, found):
    look = "Let me check whether the error is gone now."
    agent.think(look)
    agent.think(between)
    assert codes(agent.think(look)) == found
