"""Processes with different settings that write to one session."""

import pytest

from ultimatethinking.config import Default, load_settings
from ultimatethinking.sessions import limits

# Small defaults, so that few thoughts pass them.
THOUGHTS, BRANCHES = Default(4), Default(2)


@pytest.fixture
def writer(new_agent, tmp_path):
    """Makes agents on one store."""

    def make(thoughts=THOUGHTS, branches=BRANCHES):
        return new_agent(tmp_path / "store", max_history_size=thoughts, max_branches=branches)

    return make


def write(agent, numbers):
    for number in numbers:
        branch = {"branchFromThought": 1, "branchId": f"b{number}"} if number > 1 else {}
        reply = agent.think(f"Step {number}.", number, sessionId="s", **branch)
    return reply["thoughtHistoryLength"], len(reply["branches"])


def test_a_limit_counts_as_set_even_at_the_number_of_the_default(writer):
    assert isinstance(load_settings({}, {}).max_history_size, Default)
    assert not isinstance(load_settings({"max_history_size": 1000}, {}).max_history_size, Default)
    write(writer(8, 6), range(1, 7))
    assert write(writer(4, 2), [7]) == (4, 2)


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


@pytest.mark.parametrize(("window", "sizes"), [(8, [7, 12]), (5, [5, 5])], ids=["room", "full"])
def test_a_session_that_logged_no_limits_is_not_shrunk(writer, monkeypatch, window, sizes):
    with monkeypatch.context() as format_1:
        format_1.setattr(limits.Limits, "event", lambda _: None)
        write(writer(window, 6), range(1, 7))
    assert [write(writer(), numbers)[0] for numbers in ([7], range(8, 20))] == sizes
