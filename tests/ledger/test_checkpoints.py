"""A ledger that is restored or replayed is the live one, attribute by attribute."""

from dataclasses import MISSING, fields, is_dataclass

import orjson
import pytest

from tests.harness import thought
from tests.ledger.random_sessions import KEY, Session, random_calls
from ultimatethinking.ledger import events
from ultimatethinking.ledger.export import document, validation
from ultimatethinking.ledger.model import Chain, Goal, Item, LoggedFinding, Node
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.project.runs.payloads import Report
from ultimatethinking.project.runs.recording import record
from ultimatethinking.project.runs.store import RunStore
from ultimatethinking.store import log

SEEDS = range(4)
FIRST_CALLS = [
    ("set_session_goal", {"title": "Plain", "description": "No criteria"}),
    ("sequential_thinking", thought("It is done.", 1, nextThoughtNeeded=False)),
    ("update_goal_progress", {"markAllComplete": True}),
]
# A new event or field must be used here or in `random_calls`, or the last test fails.
LAST_CALLS = [
    ("set_session_goal", {"title": "Go", "milestones": [{"title": "Half", "thoughtNumber": 2}]}),
    ("sequential_thinking", thought("See a.py:1", 1, evidence=['a.py:1 "x = 1"', "$ make => ok"])),
    ("sequential_thinking", thought("So 17 * 24 = 418", 2, branchFromThought=1, branchId="b")),
    ("sequential_thinking", thought("That is all.", 3, nextThoughtNeeded=False)),
    ("plan_decomposition", {"problem": "Go", "steps": [{"title": "Measure"}, {"title": "Mend"}]}),
    ("sequential_thinking", thought("Met.", 1, resolves=["s/c1"], sessionId="other")),
    ("sequential_thinking", thought("Not met.", 2, refutes=["t1"], sessionId="other")),
    ("sequential_thinking", thought("It is so.", 4, resolves=["other/t2"])),
    *[("reflect_and_critique", {})] * 8,
    ("sequential_thinking", thought("A new chain is told of a.py:1", 1)),
    ("clear_session", {}),
    ("create_thinking_session", {"estimatedThoughts": 5, "sessionId": KEY.id}),
]


def attributes(value, seen=None):
    """Plain data. Caches are left out, and only dicts whose order has a meaning keep it."""
    seen = set() if seen is None else seen
    if is_dataclass(value):
        if value in seen:  # as when an index points at a node
            return value.id
        seen.add(value)
        names = [declared.name for declared in fields(value) if declared.name != "derived"]
        plain = {name: attributes(getattr(value, name), seen) for name in names}
        for name in ("nodes", "thoughts", "chains", "branches", "raisers"):
            if name in plain:
                plain[name] = list(plain[name].items())
        return plain
    if isinstance(value, dict):
        return {key: attributes(part, seen) for key, part in value.items()}
    return [attributes(part, seen) for part in value] if isinstance(value, list) else value


def states(workspace, seed, window):
    """The session after each call."""
    (workspace / "a.py").write_text("x = 1\n")
    runs = RunStore(workspace.parent / "store")
    record(runs, Report("make", "ok", 0), workspace, workspace)
    session = Session(window, workspace, runs.directory)
    for call in (*FIRST_CALLS, *random_calls(seed, 30), *LAST_CALLS):
        session.call(*call)
        yield session


@pytest.mark.parametrize(("seed", "window"), [(0, 1000), *((seed, 7) for seed in SEEDS)])
def test_a_checkpoint_an_import_and_a_replay_each_give_the_live_ledger(workspace, seed, window):
    for session in states(workspace, seed, window):
        (checkpoint,) = orjson.loads(log.checkpoint(session.ledger, session.key))
        restored = Ledger()
        document.restore(restored, validation.validate(events.decode(checkpoint).document))
        assert attributes(restored) == attributes(session.ledger)
    assert attributes(log.load(session.store, session.key)) == attributes(session.ledger)


def test_those_sessions_use_every_event_and_every_field(workspace):
    classes = (Ledger, Node, Item, LoggedFinding, Goal, Chain)
    unused = {(cls, f.name): f for cls in classes for f in fields(cls)}
    types = set()
    for seed in SEEDS:
        for session in states(workspace, seed, 7):
            ledger = session.ledger
            types.update(e["type"] for e in orjson.loads(session.store.history(session.key)[-1]))
            tables = (ledger.nodes, ledger.items, ledger.findings, ledger.chains)
            parts = [ledger, ledger.goal, *(part for table in tables for part in table.values())]
            for (cls, name), field in list(unused.items()):
                make = field.default_factory
                default = field.default if make is MISSING else make()
                if any(type(part) is cls and getattr(part, name) != default for part in parts):
                    del unused[cls, name]
    assert types == events.EVENT_TYPES.keys()
    # Only a ledger that is replayed for an export has these: see test_properties.py.
    assert unused.keys() == {(Ledger, "keep_evicted"), (Ledger, "evicted")}
