"""Records leave the window as thoughts do."""

from tests.harness import ids, thought
from tests.ledger.random_sessions import Session
from ultimatethinking.ledger.export import validation
from ultimatethinking.store import log

OPTIONS = [{"name": "raise", "scores": [8]}, {"name": "queue", "scores": [5]}]


def decide(agent, *references):
    return agent.call("decision_matrix", criteria=["ease"], options=OPTIONS, references=references)


def test_the_window_and_the_checkpoint_stop_growing():
    session, sizes = Session(window=5), []
    session.call("sequential_thinking", thought("The pool is small."))
    for _ in range(3):
        for _ in range(100):
            session.call("reflect_and_critique", {})
        sizes.append(len(log.checkpoint(session.ledger, session.key)))
        assert len(session.ledger.nodes) == 6
        assert len(session.ledger.dependents["t1"]) == 5
    assert sizes[2] == sizes[1]


def test_what_rested_on_a_record_still_falls_with_that_records_premises(new_agent):
    agent = new_agent(max_history_size=3)
    agent.think("The pool is small.", evidence=["the config"])
    decide(agent, "t1")
    agent.think("Raise it.", category="conclusion", references=["r1"], reasoning="It won.")
    for _ in range(3):
        assert agent.call("verify_conclusion")["verdict"] == "supported"
    assert ids(agent.export()["records"]) == ["r2", "r3", "r4"]
    assert agent.call("verify_conclusion")["verdict"] == "supported"
    assert "t2" in agent.think("It is large.", refutes=["t1"])["stale"]


def test_a_store_on_disk_still_exports_them_in_a_form_that_imports(new_agent, tmp_path):
    agent = new_agent(tmp_path / "store", max_history_size=2)
    agent.think("The pool is small.")
    for _ in range(4):
        decide(agent, "t1")
    exported = validation.validate(agent.export())
    assert [(r["id"], "evicted" in r["ledger"]) for r in exported["records"]] == [
        *(("r1", True), ("r2", True), ("r3", False), ("r4", False))
    ]
