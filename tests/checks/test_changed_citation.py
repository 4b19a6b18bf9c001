import pytest

from tests.harness import codes, thought
from ultimatethinking.config import Settings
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
