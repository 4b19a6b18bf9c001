"""A new conversation starts with the unfinished session, and with nothing when there is none."""

import pytest

from tests.harness import Agent
from ultimatethinking import SessionManager
from ultimatethinking.render.brief import HEADING

# Stands in for the user who trusts the hook in Codex's /hooks screen.
TRUST = {"codex": ["--dangerously-bypass-hook-trust"]}
CLUE = "The leak began with Tuesday's pool change"


def think(box, number, text, more, flags):
    thought = {"thoughtNumber": number, "totalThoughts": 2, "nextThoughtNeeded": more}
    script = box.converse("sequential_thinking", thought | {"thought": text}, flags)
    assert script.result and not script.failed, script.result
    return script


def test_the_brief_arrives_only_while_a_session_is_unfinished(box):
    box.ours("install", box.client, "--allow", "--hook", "--dir", box.root / "my sessions")
    flags = TRUST.get(box.client, [])

    first = think(box, 1, CLUE, True, flags)
    assert HEADING not in first.opening

    second = think(box, 2, "Reverting it stops the leak.", False, flags)
    assert HEADING in second.opening
    assert CLUE in second.opening
    assert "hookSpecificOutput" not in second.opening

    third = think(box, 1, "Another matter.", False, flags)
    assert HEADING not in third.opening
    assert CLUE not in third.opening


@pytest.mark.parametrize("box", ["codex"], indirect=True)
def test_install_leaves_trusting_the_hook_to_the_user(box):
    box.ours("install", box.client, "--allow", "--hook")
    think(box, 1, CLUE, True, [])
    assert CLUE not in think(box, 2, "Done.", False, []).opening


def test_a_new_conversation_gets_a_pin_and_a_related_dead_end(box, monkeypatch):
    rule, reason = "Never run migrations on a Friday", "Only 3 of 20 connections were busy"
    box.ours("install", box.client, "--allow", "--hook", "--dir", box.root / "store")
    with SessionManager(box.root / "store", workspace=box.project) as manager:
        yesterday = Agent(manager)
        yesterday.think("Maybe checkout hangs because the connection pool is exhausted.")
        yesterday.think(reason, refutes=["t1"])
        yesterday.think(rule, tags=["pinned"], nextThoughtNeeded=False)
    prompt = "Checkout hangs again. Is the connection pool exhausted?"
    monkeypatch.setattr("tests.real_clients.sandbox.PROMPT", prompt)

    opening = think(box, 1, "Looking.", False, TRUST.get(box.client, [])).opening
    assert [part in opening for part in (rule, "an agent", "refuted", reason)] == [True] * 4
