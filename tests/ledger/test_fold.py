"""What each event leaves in the ledger, and what it tells the store through its effects."""

import pytest

from ultimatethinking.ledger import events, fold
from ultimatethinking.ledger.effects import Effects
from ultimatethinking.ledger.state import Ledger


def thought(number, chain=1, **parts):
    fields = {"thought": "So.", "thoughtNumber": number, "totalThoughts": number}
    return events.ThoughtAdded(f"t{number}", chain, "", fields, **parts)


def record(number, *references):
    return events.RecordAdded(f"r{number}", 1, {"tool": "x", "summary": "So."}, [*references])


def item(item_id, **more):
    return [{"id": item_id, "text": "Text", **more}]


def after(*logged, **options):
    """The ledger, and the effects of the last event."""
    ledger = Ledger(**options)
    for event in logged:
        fold.apply(ledger, event, effects := Effects())
    return ledger, effects


GOAL = events.GoalSet("Ship", criteria=item("c1"), milestones=item("m1", dueAt=2))


def test_an_event_with_no_handler_is_an_error():
    with pytest.raises(TypeError, match="Event has no handler"):
        after(events.Event())


def test_only_the_events_of_a_thoughts_own_call_leave_it_open_to_a_retry():
    started = events.SessionStarted("core"), thought(1)
    ledger, _ = after(*started, events.ThoughtChecked("t1"))
    assert (ledger.origin, ledger.last_call) == ("core", {"digest": ""})
    assert after(*started, events.EstimateSet(5))[0].last_call is None


def test_thoughts_and_records_share_one_order():
    ledger, _ = after(record(1), thought(1), record(2), thought(2, branches_from="t1"))
    assert [node.order for node in ledger.nodes.values()] == [1, 2, 3, 4]
    assert ledger.nodes["t2"].branches_from == "t1"


def test_going_back_to_an_earlier_chain_does_not_lower_the_counter():
    ledger, _ = after(thought(1), thought(2, chain=2), thought(3, chain=1))
    assert ledger.counters["chain"] == 2


@pytest.mark.parametrize(
    ("event", "amended"),
    [
        (thought(2), {"m1"}),
        (events.ObjectionsRaised("t1", item("o1")), {"o1"}),
        (events.Ticked(["c1"], completed=True), {"c1"}),
        (events.RunsCited("t1", []), {"t1"}),
    ],
)
def test_the_effects_name_what_changed_with_no_change_of_status(event, amended):
    assert after(GOAL, thought(1), event)[1].amended == amended


@pytest.mark.parametrize("event", [GOAL, events.PlanSet(item("p1"))])
def test_the_effects_say_that_the_goal_or_the_plan_was_set(event):
    assert after(event)[1].goal_changed is True


def test_findings_receipts_and_limits_are_kept():
    found = {"id": "f1", "code": "x", "level": "error", "about": [], "message": "Wrong."}
    ledger, effects = after(
        thought(1),
        events.LimitsSet({"thoughts": 5}),
        events.RunsCited("t1", [{"evidence": 0}]),
        events.ThoughtChecked("t1", [found]),
    )
    assert effects.findings == [ledger.findings["f1"]]
    assert (ledger.limits, ledger.nodes["t1"].receipts) == ({"thoughts": 5}, [{"evidence": 0}])


def test_only_a_tick_with_no_ids_marks_the_goal_and_unticking_undoes_a_finish():
    assert not after(GOAL, events.Ticked(["c1"], completed=True))[0].goal.marked_complete
    finished = events.GoalSet("Ship"), thought(1, finishes_goal=True)
    assert after(*finished)[0].goal.finished
    assert not after(*finished, events.Ticked([], completed=False))[0].goal.finished


def test_evictions_are_counted_and_kept_for_an_export():
    ledger, _ = after(
        *(thought(1, items=item("q1")), thought(2), thought(3), record(1), record(2), record(3)),
        events.Evicted(through="t2"),
        events.Evicted(records=["r1", "r2"]),
        keep_evicted=True,
    )
    assert (ledger.evicted_count, ledger.evicted_records, [*ledger.nodes]) == (2, 2, ["t3", "r3"])
    assert [part["id"] for part in ledger.evicted] == ["t1", "q1", "t2", "r1", "r2"]
    assert all(part["ledger"]["evicted"] for part in ledger.evicted)


def test_an_evicted_record_passes_on_only_the_premises_that_are_left():
    ledger, _ = after(
        *(thought(1), thought(2, items=item("a1")), record(1, "t1", "t2", "a1")),
        thought(3, references=["r1"]),
        events.Evicted(through="t1"),
        events.Evicted(records=["r1"]),
    )
    assert ledger.nodes["t3"].depends_on == ["t2", "r1", "a1"]


def received(**links):
    return events.LinksReceived(
        "new/t1", "then", **{"references": [], "resolves": [], "refutes": [], **links}
    )


def test_links_from_elsewhere_spare_their_references_and_count_once():
    refutation = received(refutes=["t1"], references=["t2"])
    rest_on_t1 = thought(2, references=["t1"]), thought(3, references=["t1"])
    ledger, _ = after(thought(1), *rest_on_t1, refutation, refutation)
    assert [node.status for node in ledger.nodes.values()] == ["refuted", "active", "stale"]
    assert ledger.nodes["t1"].refuted_by == ["new/t1"]


def test_links_that_settled_nothing_can_be_withdrawn_after_an_import():
    ledger, _ = after(thought(1), thought(2, refutes=["t1"]), received(resolves=["t1"]))
    for name in ("references", "refutes", "settles"):  # A reply leaves empty lists out.
        assert ledger.links_received[0].pop(name) == []
    fold.apply(ledger, events.LinksWithdrawn("new/t1", "then"), Effects())
    assert ledger.links_received == []
