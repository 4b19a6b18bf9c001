"""Processes with different settings that write to one session."""

import pytest

from ultimatethinking.config import Settings
from ultimatethinking.sessions import limits


@pytest.fixture
def writer(new_agent, tmp_path, monkeypatch):
    """Makes agents on one store. The defaults are made small, so that few thoughts pass them."""
    monkeypatch.setattr(limits, "_DEFAULTS", {"thoughts": 4, "branches": 2})

    def make(thoughts=4, branches=2):
        return new_agent(tmp_path / "store", max_history_size=thoughts, max_branches=branches)

    return make


def write(agent, numbers):
    for number in numbers:
        branch = {"branchFromThought": 1, "branchId": f"b{number}"} if number > 1 else {}
        reply = agent.think(f"Step {number}.", number, sessionId="s", **branch)
    return reply["thoughtHistoryLength"], len(reply["branches"])


def test_the_defaults_are_those_of_the_settings():
    settings = Settings()
    assert {"thoughts": settings.max_history_size, "branches": settings.max_branches} == (
        limits._DEFAULTS
    )


def test_default_settings_leave_a_larger_window_as_it_is(writer):
    server = writer(8, 6)
    assert write(server, range(1, 7)) == (6, 5)
    assert write(writer(), [7]) == (7, 6)
    assert write(server, [8]) == (8, 6)
    assert write(writer(), [9, 10]) == (8, 6)


def test_a_limit_that_was_set_applies_as_it_is(writer):
    write(writer(8, 6), range(1, 7))
    assert write(writer(3, 1), [7]) == (3, 1)
    assert write(writer(), [8, 9, 10]) == (4, 2)


def test_a_session_that_logged_no_limits_keeps_its_size(writer, monkeypatch):
    monkeypatch.setattr(limits.Limits, "event", lambda _: None)
    write(writer(8, 6), range(1, 7))
    assert write(writer(), [7]) == (6, 5)
