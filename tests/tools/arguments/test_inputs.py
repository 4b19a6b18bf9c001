"""Arguments in the shapes that models really send. The cases are model-labelled."""

import json
import random
from pathlib import Path

import pytest

from tests.harness import Agent, RawServer, thought
from ultimatethinking import Refusal
from ultimatethinking.config import Settings
from ultimatethinking.sessions.registry import Registry

LINES = Path(__file__).with_name("inputs.jsonl").read_text(encoding="utf-8").splitlines()
CASES = [json.loads(line) for line in LINES]


@pytest.fixture(scope="module")
def server():
    server = RawServer()
    yield server
    server.kill()


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case_over_real_pipes(server, case):
    agent = Agent(server)
    session_id = agent.call("create_thinking_session")["sessionId"]
    agent.think("A plain thought.")
    if "error" in case:
        with pytest.raises(Refusal, match=case["error"]):
            server.call("sequential_thinking", case["arguments"])
        assert len(agent.history()) == 1
    else:
        assert server.call("sequential_thinking", case["arguments"])["sessionId"] == session_id
        _, stored = agent.history()
        assert stored.items() >= case.get("stored", {}).items()
        assert not stored.keys() & set(case.get("absent", []))


@pytest.mark.parametrize(
    ("field", "sent", "stored"),
    [
        ("totalThoughts", 3.0, 3),
        ("totalThoughts", " 3.0 ", 3),
        ("needsMoreThoughts", "False", False),
        ("confidence", 0.85, 85),
        ("confidence", "85%", 85),
        ("confidence", 1, 1),
        ("reasoningType", " ABDUCTIVE", "abductive"),
        ("references", 1, ["t1"]),
        ("references", "T1, #1", ["t1"]),
        ("references", "[1.0, 0, null]", ["t1"]),
        ("tags", "[WIP] cache", ["[WIP] cache"]),
        ("tags", ["a", "", None, 7], ["a", "7"]),
        ("tags", "[]", None),
        ("references", [0], None),
        ("category", "null", None),
        ("category", "None", None),
        ("revisesThought", "undefined", None),
        ("assumptions", "None", None),
        ("reasoning", "None", "None"),
        ("tags", str(["it's", 'a "b"', "c\\d\n", "é\x07"]), ["it's", 'a "b"', "c\\d\n", "é\x07"]),
        ("tags", "['a', None, 'None']", ["a", "None"]),
        ("tags", "['a'] and ['b']", ["['a'] and ['b']"]),
        ("tags", "['\\d']", ["['\\d']"]),
    ],
)
def test_what_is_unambiguous_is_read(agent, field, sent, stored):
    agent.think("One")
    agent.think("Two", **{field: sent})
    assert agent.history()[1].get(field) == stored


@pytest.mark.parametrize(
    ("field", "sent", "said"),
    [
        ("totalThoughts", 2.5, "whole number"),
        ("totalThoughts", True, "whole number"),
        ("totalThoughts", 10**9 + 1, "1,000,000,000"),
        ("totalThoughts", float("nan"), "whole number"),
        ("confidence", -1, "0 to 100"),
        ("nextThoughtNeeded", "yes", "true or false"),
        ("reasoning", "x" * 50_001, "50,000"),
        ("reasoning", {"a": 1}, "text"),
        ("tags", ["x"] * 101, "100"),
        ("revisesThought", 1, "isRevision"),
    ],
)
def test_what_is_not_is_refused_by_name(agent, field, sent, said):
    with pytest.raises(Refusal, match=field) as refusal:
        agent.think("One", **{field: sent})
    assert said in str(refusal.value)
    assert agent.call("get_session_info")["sessionId"] is None


def test_all_faults_are_named_at_once(agent):
    with pytest.raises(Refusal) as refusal:
        agent.call("sequential_thinking", thoght="x", confidence=140, isRevision=True)
    for name in (
        "thought ",
        "thoughtNumber",
        "confidence",
        "revisesThought",
        "thoght (for thought",
    ):
        assert name in str(refusal.value)


def test_two_spellings_may_not_disagree(agent):
    with pytest.raises(Refusal, match="thoughtNumber is given twice"):
        agent.think("One", thought_number=2)


def test_an_unknown_argument_is_named_with_the_nearest_known(agent):
    reply = agent.think("One", asumptions=["x"], wait_for_previous=True)
    assert reply["ignored"] == [{"name": "asumptions", "nearest": "assumptions"}]


@pytest.mark.parametrize(
    ("name", "nearest"),
    [
        *(("confidence_level", "confidence"), ("tag", "tags"), ("questions", "openQuestions")),
        *(("kwargs", None), ("stage", None), ("title", None), ("notes", None)),
        *(("arguments", None), ("thought_type", None)),
    ],
)
def test_a_name_is_suggested_only_when_it_is_near(agent, name, nearest):
    (ignored,) = agent.think("One", **{name: 1})["ignored"]
    assert ignored.get("nearest") == nearest


@pytest.mark.parametrize("wrapper", ["kwargs", "arguments", "params", "input"])
@pytest.mark.parametrize("spell", [dict, json.dumps, str])
def test_arguments_inside_a_wrapper_are_unwrapped(agent, wrapper, spell):
    reply = agent.call("sequential_thinking", sessionId="mine", **{wrapper: spell(thought("One"))})
    assert (reply["id"], reply["sessionId"], reply.get("ignored")) == ("t1", "mine", None)


def test_nested_objects_are_read_as_leniently(agent):
    milestones = '[{"title": "Half", "thought_number": "3"}, "End"]'
    goal = agent.call("set_session_goal", title="G", milestones=milestones)["goal"]
    assert [(m["title"], m["thoughtNumber"]) for m in goal["milestones"]] == [
        ("Half", 3),
        ("End", None),
    ]


SCRAPS = [
    *(None, True, False, 0, 1, 2, -1, 0.5, 10**30, 1e308, float("inf"), "", " ", "1", "t1", "a1"),
    *("r1", "c1", "f1", "null", "[", "{}", '["t1"]', "[[[]]]", "\ud800", "\0", "²", "٣", "1e999"),
    *("latest", "json", "x" * 300, "[" * 3000, "9" * 5000),
]


def random_value(rng, schema, depth=0):
    if depth < 3 and rng.random() < 0.1:
        return rng.choice([list, lambda v: {"name": v}])([random_value(rng, schema, depth + 1)])
    if schema["type"] == "array" and rng.random() < 0.8:
        return [random_value(rng, schema["items"], depth) for _ in range(rng.randint(0, 3))]
    if schema["type"] == "object" and rng.random() < 0.95:
        return {
            name: random_value(rng, part, depth)
            for name, part in schema["properties"].items()
            if rng.random() < (0.95 if name in schema.get("required", ()) else 0.2)
        }
    plausible = {"integer": [1, 2, 3], "number": [0, 1, 7.5], "boolean": [True, False]}
    fitting = schema.get("enum") or plausible.get(schema["type"], ["t1", "t2", "Some text"])
    return rng.choice(fitting if rng.random() < 0.8 else SCRAPS)


@pytest.mark.parametrize("seed", range(4))
def test_fuzzed_arguments_get_a_reply_or_a_refusal(new_agent, seed):
    toolsets = ("core", "session", "analysis", "cognitive", "reference", "tool-planner")
    agent, rng = new_agent(toolsets=toolsets), random.Random(seed)
    tools = Registry(Settings(toolsets=toolsets)).listing()
    for _ in range(800):
        tool = rng.choice([tools[0], rng.choice(tools), rng.choice(tools)])
        try:
            agent.backend.call(tool["name"], random_value(rng, tool["inputSchema"]))
        except Refusal as refusal:
            assert "internal" not in str(refusal)
            str(refusal).encode()
    assert agent.backend.call("sequential_thinking", thought("Still here"))["id"]


def test_a_blank_among_steps_is_refused_since_they_go_by_position(agent):
    with pytest.raises(Refusal, match=r"steps\[1\]"):
        agent.call("plan_decomposition", problem="P", steps=["A", "", {"title": "C"}])
    assert "milestones" not in agent.call("set_session_goal", title="G", milestones=[""])["goal"]


@pytest.mark.parametrize("name", ["Main", "default", "null", "N/A", "main-branch", "<none>"])
def test_a_filler_branch_is_the_main_line_until_a_branch_has_its_name(agent, name):
    assert "findings" not in agent.think("One", branchId=name, branchFromThought=1)
    assert agent.think("Two", branchId=name)["branches"] == []
    agent.think("Three", branchId=name, branchFromThought=1)
    agent.think("Four", branchId=name)
    assert [entry.get("branchId") for entry in agent.history()] == [None, None, name, name]


@pytest.mark.parametrize("filler", ["N/A", ["None"], ["none.", "(not applicable)"]])
def test_a_filler_opens_no_item_and_drops_none(agent, filler):
    agent.think("It is the cache.", counterArguments=["None of the misses are slow", "n/a"])
    fillers = dict.fromkeys(("counterArguments", "assumptions", "openQuestions"), filler)
    reply = agent.think("It is the page cache.", isRevision=True, revisesThought=1, **fillers)
    assert "dropped" not in reply
    assert [each["id"] for each in agent.call("summarize_session")["open"]] == ["o1"]
