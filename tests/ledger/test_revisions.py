"""A revision does not lose what was open."""

import pytest

from tests.harness import Agent, thought
from ultimatethinking.ledger import events, fold
from ultimatethinking.ledger.effects import Effects
from ultimatethinking.ledger.state import Ledger

DOUBTS = {
    "assumptions": ["The pool has its default size"],
    "counterArguments": ["The database may be slow"],
    "disconfirmingEvidence": ["It has idle connections"],
}


def statuses(agent):
    return {item["id"]: item["status"] for item in agent.export()["items"]}


def test_open_doubts_pass_to_the_replacement(new_server):
    agent = Agent(new_server())
    agent.think("The pool is too small.", category="conclusion", **DOUBTS)
    assert "dropped" not in agent.revise(1, "It is too small at peak.", category="conclusion")
    assert statuses(agent) == {"a1": "open", "o1": "open", "d1": "open"}
    assert agent.call("completeness_check")["qualityBar"]["assumptionsTested"] is False
    assert agent.think("It is overridden.", refutes=["a1"])["stale"] == ["t2"]


@pytest.mark.parametrize(("field", "item"), [*zip(DOUBTS, ("a1", "o1", "d1"), strict=True)])
def test_a_field_that_is_given_replaces_its_kind_and_a_retry_is_told_too(agent, field, item):
    agent.think("The pool is too small.", **DOUBTS)
    sent = thought("At peak.", 2, isRevision=True, revisesThought=1, **{field: ["Another"]})
    for _ in range(2):
        assert agent.call("sequential_thinking", **sent)["dropped"] == [item]
    assert [name for name, status in statuses(agent).items() if status != "open"] == [item]


def test_what_is_restated_settled_or_open_elsewhere_is_not_dropped(agent):
    agent.think("The pool is too small.", assumptions=["A", "B", "C", "D"])
    agent.think("So is the queue.", assumptions=["B"], resolves=["a3"])
    assert agent.revise(1, "At peak.", assumptions=["A"])["dropped"] == ["a4"]


def test_a_revision_may_settle_what_it_takes_over(agent):
    agent.think("The pool is too small.", category="conclusion", **DOUBTS)
    agent.revise(1, "At peak.", category="conclusion", resolves=["o1", "d1"], refutes=["a1"])
    assert agent.call("adversarial_review")["verdict"] == "survived"


def test_doubts_follow_the_latest_version_and_return_with_a_stale_thought(agent):
    agent.think("The pool is too small.", assumptions=["A"])
    agent.revise(1, "At peak.", assumptions=["B", "C"])
    agent.think("Not B.", refutes=["a2"])
    agent.revise(1, "At noon.")
    assert statuses(agent) == {"a1": "moot", "a2": "refuted", "a3": "open"}
    assert agent.statuses() == {"t1": "revised", "t2": "revised", "t3": "active", "t4": "active"}


def test_the_doubts_of_a_refuted_thought_end_with_it(agent):
    agent.think("The pool is too small.", **DOUBTS)
    agent.think("It is idle.", refutes=["t1"])
    assert "dropped" not in agent.revise(1, "It is the cache.", assumptions=["It is cold"])
    assert [name for name, status in statuses(agent).items() if status == "open"] == ["a2"]


def test_a_revision_may_reference_any_version_that_it_replaces(agent):
    agent.think("First.")
    agent.revise(1, "Second.")
    agent.revise(1, "Third.")
    agent.revise(1, "Fourth.", references=["t2"])
    assert agent.statuses()["t4"] == "active"


def test_a_logged_revision_takes_over_only_what_its_event_lists():
    ledger, item = Ledger(), {"id": "a1", "text": "A"}
    first = events.ThoughtAdded("t1", 1, "", thought("So.", 1), items=[item])
    for event in (first, events.ThoughtAdded("t2", 1, "", thought("No.", 2), revises="t1")):
        fold.apply(ledger, event, Effects())
    assert ledger.item_status(ledger.items["a1"]) == "moot"


def test_stale_leaves_out_records_that_nothing_rests_on(agent):
    agent.think("The pool is too small.")
    agent.call("reflect_and_critique")
    agent.call("verify_conclusion")
    agent.think("So raise it.", references=["r2"])
    assert agent.revise(1, "It is the cache.")["stale"] == ["t2", "r2"]
