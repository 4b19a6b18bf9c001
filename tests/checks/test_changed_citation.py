import json
import os

import pytest

from tests.harness import Agent, codes, run_command, thought
from ultimatethinking.config import Settings
from ultimatethinking.project.files import ProjectFiles
from ultimatethinking.sessions.dispatcher import Dispatcher
from ultimatethinking.sessions.registry import Registry
from ultimatethinking.store.factory import open_store

POOL = "import queue\n\nmax_size = 20\nretries = 3\n\nclass Other:\n    retries = 3\n"


@pytest.fixture
def pool(workspace):
    (workspace / "pool.py").write_text(POOL)
    return workspace / "pool.py"


def verify(agent):
    agent.call("verify_conclusion", target="t1")
    return [finding["message"] for finding in agent.history()[0].get("findings", [])]


@pytest.mark.parametrize(
    ("evidence", "later", "changed"),
    [
        ("pool.py:3", POOL.replace("20", "50"), "pool.py:3"),
        ("pool.py:2-4", POOL.replace("retries", "tries", 1), "pool.py:3-4"),
        ("pool.py:4", POOL.replace("= 3", "= 5", 1), "pool.py:4"),
        ('pool.py:1 "max_size = 20"', POOL.replace("20", "50"), "pool.py:3"),
        ("pool.py:7", "", "pool.py:7"),
        ("pool.py:3", POOL, None),
        ("pool.py:3-4", "# moved\n" * 40 + POOL, None),
        ("pool.py:3", POOL.replace("max", "    max"), None),
        ("pool.py:3", "\ufeff" + POOL.replace("\n", "\r\n"), None),
        ("pool.py:3", POOL.replace("queue", "os"), None),
        ("pool.py:2", "x\n" + POOL, None),
    ],
)
def test_changed_or_only_moved(agent, pool, evidence, later, changed):
    agent.think("It is bounded.", category="conclusion", evidence=[evidence])
    pool.write_bytes(later.encode())
    assert [m.partition(" has changed")[0] for m in verify(agent)] == ([changed] if changed else [])


def test_a_deleted_file_is_reported_once(agent, pool):
    agent.think("It is bounded.", category="conclusion", evidence=["pool.py:3"])
    pool.unlink()
    verify(agent)
    (message,) = verify(agent)
    assert message.startswith("pool.py:3 is gone")


def test_on_resume_and_with_no_text_in_the_store(new_agent, pool, tmp_path):
    first = new_agent(tmp_path / "store")
    first.think("It is bounded.", evidence=["pool.py:3"])
    first.backend.close()
    pool.write_text(POOL.replace("20", "50"))
    reply = new_agent(tmp_path / "store").think("Go on.", 2)
    assert codes(reply) == ["changed-citation"]
    stored = b"".join(p.read_bytes() for p in (tmp_path / "store").rglob("*") if p.is_file())
    assert b"fingerprint" in stored
    assert b"max_size" not in stored and "max_size" not in str(reply)


def test_no_file_is_read_for_a_caller_on_another_machine(pool, workspace):
    settings = Settings(workspace=str(workspace))
    remote = Dispatcher(settings, open_store(settings), Registry(settings), local=False)
    sent = thought("So.", evidence=["pool.py:3", "pool.py:99"], sessionId="s")
    assert b"findings" not in remote.call("sequential_thinking", sent)
    assert b"fingerprint" not in remote.call("export_session", {"sessionId": "s"})


CITED = 'pool.py:3 "max_size = 20"'
CLOSINGS = {"conclusion": {"category": "conclusion"}, "end": {"nextThoughtNeeded": False}}


def findings(agent):
    return [finding["message"] for finding in agent.call("verify_conclusion").get("findings", [])]


@pytest.mark.parametrize("closing", CLOSINGS.values(), ids=CLOSINGS)
def test_fixing_what_you_cited_is_no_fault_but_a_later_change_is_told(new_server, pool, closing):
    agent = Agent(new_server())
    agent.think("The pool is too small.", evidence=[CITED])
    pool.write_text(POOL.replace("20", "50"))
    fields = {"references": ["t1"], "reasoning": "It ran out.", "evidence": [CITED], **closing}
    assert codes(agent.think("Raising it was the fix.", **fields)) == []
    assert agent.call("verify_conclusion")["verdict"] == "supported"
    assert findings(agent) == []
    for size, since in (("60", "t2"), ("70", "t4")):
        pool.write_text(POOL.replace("20", size))
        agent.think(f"An afterthought on {size}.")
        (message,) = findings(agent)
        assert message.startswith(f"pool.py:3 has changed since {since}, and t1 cites it")
        agent.think(f"{size} is better still.", **fields)
        assert findings(agent) == []


def test_an_edit_before_any_conclusion_passes_verification(agent, pool):
    agent.think("The pool is too small.", category="hypothesis", evidence=[CITED])
    pool.unlink()
    assert findings(agent) == []


@pytest.mark.parametrize("named", [{}, {"sessionId": "s"}], ids=["latest", "named"])
@pytest.mark.parametrize("is_idle", [True, False])
def test_a_resume_tells_only_of_changes_since_the_last_thought(
    new_agent, pool, tmp_path, named, is_idle
):
    first = new_agent(tmp_path / "store")
    first.think("The pool is too small.", evidence=[CITED], **named)
    pool.write_text(POOL.replace("20", "50"))
    first.think("I raised it.", **named)
    first.backend.close()
    if is_idle:
        pool.write_text(POOL.replace("20", "60"))
    later = new_agent(tmp_path / "store")
    reply = later.think("That was all.", 3, references=["t1"], nextThoughtNeeded=False, **named)
    assert codes(reply) == ["changed-citation"] * is_idle
    assert codes(later.call("verify_conclusion", **named)) == ["changed-citation"] * is_idle


def test_the_time_between_two_commands_is_not_idle(pool, workspace, tmp_path):
    def call(sent):
        words = ("call", "sequential_thinking", json.dumps(sent), "--dir", tmp_path / "store")
        return json.loads(run_command(*words, cwd=workspace).stdout)

    call(thought("The pool is too small.", evidence=[CITED]))
    pool.write_text(POOL.replace("20", "50"))
    reply = call(thought("I raised it.", 2))
    assert (reply["id"], codes(reply)) == ("t2", [])


def test_a_thought_reads_no_file_that_has_not_changed(agent, pool, monkeypatch):
    os.utime(pool, (0, 0))
    agent.think("The pool is too small.", evidence=[CITED])
    opened = []
    monkeypatch.setattr(ProjectFiles, "read", lambda _, path: opened.append(path))
    agent.think("Look further.")
    assert opened == []
