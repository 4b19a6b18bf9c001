"""The pages of an export or a graph all show one state of the session."""

from threading import current_thread, main_thread

import pytest

from ultimatethinking import Refusal
from ultimatethinking.ledger import fold
from ultimatethinking.ledger.export import validation
from ultimatethinking.tools import sharing

FORMS = [
    ("export_session", "json"),
    ("export_session", "markdown"),
    ("get_thought_graph", "json"),
    ("get_thought_graph", "mermaid"),
]
SMALL = {"max_reply_bytes": 2000, "max_history_size": 40}


def fill(agent, count=45):
    for number in range(1, count + 1):
        agent.think(
            f"Shard {number} is slow because its disk is nearly full, as the dashboard shows.",
            references=[number - 1] if number > 1 else [],
            assumptions=[f"Shard {number} has one disk, which it shares with nothing else"],
            sessionId="s",
        )


def read(readers, tool, form, between=lambda: None):
    """Every page, each from the next reader in turn, less the cursors."""
    pages = [readers[0].call(tool, format=form, sessionId="s")]
    while cursor := pages[-1].pop("nextCursor", None):
        between()
        reader = readers[len(pages) % len(readers)]
        pages.append(reader.call(tool, format=form, cursor=cursor, sessionId="s"))
    return [{key: value for key, value in p.items() if key != "current"} for p in pages]


@pytest.mark.parametrize(("tool", "form"), FORMS)
@pytest.mark.parametrize("where", ["memory", "disk", "two processes"])
def test_writes_between_pages_change_no_page(new_agent, tmp_path, where, tool, form):
    directory = None if where == "memory" else tmp_path / "store"
    agent = new_agent(directory, **SMALL)
    fill(agent)
    readers = [agent, new_agent(directory, **SMALL)] if where == "two processes" else [agent]
    quiet = read([agent], tool, form)
    assert len(quiet) > 1

    def write():
        agent.think("No.", refutes=[agent.number - 20], openQuestions=["Why?"], sessionId="s")

    assert read(readers, tool, form, write) == quiet
    assert read([agent], tool, form) != quiet


def test_the_joined_pages_can_be_imported(new_agent):
    agent = new_agent(**SMALL)
    fill(agent)
    whole, *rest = read([agent], *FORMS[0], lambda: agent.think("More.", sessionId="s"))
    for page in rest:
        for name in ("thoughts", "items"):
            whole.setdefault(name, []).extend(page.get(name, ()))
    assert len(validation.validate(whole)["thoughts"]) == 40


def test_a_reading_that_was_pushed_out_is_made_again_in_memory(new_agent):
    agent = new_agent(**SMALL)
    fill(agent)
    cursor = agent.call("export_session", sessionId="s")["nextCursor"]
    second = agent.call("export_session", cursor=cursor, sessionId="s")
    for _ in range(5):
        agent.think("No.", refutes=[agent.number - 35], sessionId="s")
        agent.call("export_session", sessionId="s")
    assert agent.call("export_session", cursor=cursor, sessionId="s") == second


@pytest.mark.parametrize("directory", [None, "store"])
def test_a_cursor_does_not_bring_cleared_text_back(new_agent, tmp_path, directory):
    agent = new_agent(directory and tmp_path / directory, **SMALL)
    fill(agent)
    cursor = agent.call("export_session", sessionId="s")["nextCursor"]
    agent.call("clear_session", sessionId="s")
    agent.number = 0
    fill(agent, 50)
    for bad in (cursor, "x-1@thoughts:1", "@@"):
        with pytest.raises(Refusal, match="cursor is"):
            agent.call("export_session", cursor=bad, sessionId="s")


@pytest.mark.parametrize(("tool", "form"), FORMS)
def test_the_content_is_made_once_for_all_its_pages(new_agent, tmp_path, monkeypatch, tool, form):
    agent = new_agent(tmp_path / "store", **SMALL)
    fill(agent)
    made, replayed = [], []
    for name in ("to_markdown", "thought_graph"):
        real = getattr(sharing, name)
        monkeypatch.setattr(sharing, name, lambda *a, real=real: made.append(1) or real(*a))
    real_apply = fold.apply

    def counting_apply(ledger, event, effects):
        # The mirror replays the log too, in a thread of its own.
        if ledger.keep_evicted and event.TYPE == "thought" and current_thread() is main_thread():
            replayed.append(event.id)
        real_apply(ledger, event, effects)

    monkeypatch.setattr(fold, "apply", counting_apply)
    assert len(read([agent], tool, form, lambda: agent.think("More.", sessionId="s"))) > 1
    assert len(made) <= 1
    assert len(replayed) == (45 if tool == "export_session" else 0)
