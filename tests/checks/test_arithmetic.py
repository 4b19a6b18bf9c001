import pytest

from tests.harness import Agent, codes
from ultimatethinking.checks.arithmetic import Arithmetic


@pytest.mark.parametrize("text", Arithmetic.fires_on)
def test_fires_on(agent, text):
    assert codes(agent.think(text)) == ["arithmetic"]


@pytest.mark.parametrize("text", Arithmetic.silent_on)
def test_silent_on(agent, text):
    assert codes(agent.think(text)) == []


def test_a_real_server_gives_the_right_value(new_server):
    (finding,) = Agent(new_server()).think("900 req/s × 0.35 s = 215 in flight.")["findings"]
    assert finding == {
        "id": "f1",
        "code": "arithmetic",
        "level": "error",
        "about": ["t1"],
        "message": "900 req/s × 0.35 s is 315, not 215.",
    }


def test_reasoning_and_evidence_are_read_and_a_slip_is_reported_once(agent):
    reply = agent.think("So 6 * 7 = 43.", reasoning="6 * 7 = 43", evidence=["2^8 = 265 slots"])
    assert [finding["message"] for finding in reply["findings"]] == [
        "6 * 7 is 42, not 43.",
        "2^8 is 256, not 265.",
    ]


def test_a_tower_of_powers_is_stored_without_a_finding(agent):
    assert codes(agent.think("9**9**9**9 = 5")) == []
    assert len(agent.history()) == 1


@pytest.mark.parametrize(
    ("setting", "holds", "slip"),
    [
        (r"We need $3^{2023} \pmod{7}$.", "So 3^2 = 2 and 3^-1 = 5.", "So 3^2 = 3."),
        ("Find the remainder when the sum is divided by 9.", "8 + 8 = 7", "8 + 8 = 15"),
        ("We want the last two digits of the power.", "7^3 = 43", "7^3 = 44"),
        ("Add the numbers in base 6.", "25 + 14 = 43", "25 + 14 = 42"),
        (r"Let \(a * b = a^2 - 2b\).", "7 * 4 = 49 - 8 = 41", "7 + 4 = 12"),
    ],
)
def test_an_earlier_thought_may_name_the_number_system(agent, setting, holds, slip):
    assert codes(agent.think(holds))[:1] == ["arithmetic"]
    agent.think(setting)
    assert "arithmetic" not in codes(agent.think(holds))
    assert "arithmetic" in codes(agent.think(slip))
