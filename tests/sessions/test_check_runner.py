"""A failure of the store ends a call. A failure of a check does not."""

import pytest

from tests.harness import thought
from ultimatethinking import Check
from ultimatethinking.config import Settings
from ultimatethinking.errors import StoreError, StoreRepaired
from ultimatethinking.sessions.check_runner import CheckRunner
from ultimatethinking.sessions.dispatcher import Dispatcher
from ultimatethinking.sessions.registry import Registry
from ultimatethinking.store.memory import MemoryStore

GUESS = "Maybe the connection pool is exhausted."


def fail_once(monkeypatch, error):
    """In the store's method that the check already-refuted calls."""

    def fail(*_):
        monkeypatch.undo()
        raise error

    monkeypatch.setattr(MemoryStore, "dead_end_stamp", fail)


def test_a_store_that_fails_under_a_check_refuses_the_call(agent):
    agent.think("First.")
    with pytest.MonkeyPatch.context() as patch:
        fail_once(patch, StoreError("It is away."))
        with pytest.raises(StoreError, match="It is away"):
            agent.think("Second.", 2)
    assert agent.think("Second.", 2)["id"] == "t2"


def test_a_check_runs_again_once_the_store_is_repaired(agent):
    agent.think(GUESS)
    agent.think("Only 3 of 20 connections were in use.", refutes=["t1"])
    with pytest.MonkeyPatch.context() as patch:
        fail_once(patch, StoreRepaired("Mended."))
        assert "already-refuted" in str(agent.think(GUESS, 1))


def test_a_plug_in_that_raises_a_store_error_loses_no_thought():
    class Broken(Check):
        code = "broken"

        def run(self, view, thought):
            raise StoreError("Of a store of its own.")

    settings = Settings(workspace="here")
    registry = Registry(settings)
    registry.checks = CheckRunner([Broken()])
    dispatcher = Dispatcher(settings, MemoryStore(), registry)
    assert b'"t1"' in dispatcher.call("sequential_thinking", thought("Kept.", 1), "s")
