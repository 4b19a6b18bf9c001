"""Slow work in one session never makes another session wait."""

import threading

import pytest

from tests.harness import thought
from ultimatethinking import Check, Refusal
from ultimatethinking.config import Settings
from ultimatethinking.sessions.check_runner import CheckRunner
from ultimatethinking.sessions.manager import ServerSessionManager
from ultimatethinking.sessions.registry import Registry
from ultimatethinking.store.base import SessionKey
from ultimatethinking.store.factory import open_store


class Stuck(Check):
    """Stands for a slow read: it does not return until it is told to."""

    code = "stuck"

    def __init__(self):
        self.entered, self.released = threading.Event(), threading.Event()

    def run(self, view, thought):
        if thought.text == "Slow.":
            self.entered.set()
            self.released.wait(30)
        return ()


@pytest.fixture(params=["memory", "sqlite", "postgres"])
def settings(request, tmp_path):
    if request.param == "postgres":
        return Settings(workspace="here", database_url=request.getfixturevalue("database_url"))
    return Settings(workspace="here", directory=tmp_path if request.param == "sqlite" else None)


@pytest.fixture
def stalled(settings):
    """A manager whose call to the session `slow` is inside a check, and how to let that end."""
    check, registry, store = Stuck(), Registry(settings), open_store(settings)
    registry.checks = CheckRunner([check])
    outcomes = []

    def think_slowly():
        try:
            outcomes.append(think(manager, "Slow.", 2, "slow"))
        except Refusal as refusal:
            outcomes.append(refusal)

    def finish():
        check.released.set()
        thread.join()
        return outcomes[0]

    with ServerSessionManager(settings, store, registry, local=False) as manager:
        think(manager, "First.", 1, "slow")
        thread = threading.Thread(target=think_slowly)
        thread.start()
        assert check.entered.wait(30)
        yield manager, store, thread, finish
        finish()


def think(manager, text, number, session_id):
    return manager.call("sequential_thinking", thought(text, number, sessionId=session_id))


def another_process(settings):
    return ServerSessionManager(settings, open_store(settings), Registry(settings))


def test_other_sessions_are_written_while_a_check_is_stuck(stalled, settings):
    manager, _, thread, finish = stalled
    assert think(manager, "Quick.", 1, "same-process")["id"] == "t1"
    with another_process(settings) as other:
        assert think(other, "Quick.", 1, "other-process")["id"] == "t1"
    assert thread.is_alive()
    assert finish()["id"] == "t2"


@pytest.mark.parametrize("settings", ["sqlite"], indirect=True)
def test_a_writer_of_the_same_session_waits_its_turn(stalled, settings, monkeypatch):
    *_, finish = stalled
    monkeypatch.setattr("ultimatethinking.store.sqlite.turns.WAIT_SECONDS", 0.02)
    with another_process(settings) as other:
        with pytest.raises(Refusal, match="Another process has been writing session 'slow'"):
            think(other, "Next.", 3, "slow")
        finish()
        assert think(other, "Next.", 3, "slow")["id"] == "t3"


@pytest.mark.parametrize("settings", ["memory", "sqlite"], indirect=True)
def test_a_session_deleted_during_a_call_is_not_half_brought_back(stalled):
    manager, store, _, finish = stalled
    store.delete(SessionKey("here", "slow"))
    assert "deleted session 'slow' during the call" in str(finish())
    assert store.sessions("here") == []
    assert think(manager, "Again.", 1, "slow")["id"] == "t1"
