"""When mirrors are written, mended and removed."""

import json
import os
import sqlite3

import pytest

from ultimatethinking import Refusal
from ultimatethinking.store import mirror
from ultimatethinking.store.sqlite import store as sqlite_store


@pytest.fixture
def store(tmp_path):
    return tmp_path / "store"


def mirrored(store):
    documents = [json.loads(path.read_bytes()) for path in store.glob("*.json")]
    return {document["sessionId"]: len(document["thoughts"]) for document in documents}


def test_a_removal_that_is_refused_at_the_commit_keeps_the_mirror(new_agent, store, monkeypatch):
    first = new_agent(store)
    first.think("One", sessionId="s")
    first.backend.close()
    erase = sqlite_store._erase

    def erase_and_refuse_to_commit(db, sessions):
        erase(db, sessions)
        db.set_authorizer(lambda _, word, *rest: sqlite3.SQLITE_DENY * (word == "COMMIT"))

    monkeypatch.setattr(sqlite_store, "_erase", erase_and_refuse_to_commit)
    with pytest.raises(Refusal, match="nothing changed"):
        new_agent(store).call("clear_session", sessionId="s")
    assert mirrored(store) == {"s": 1}
    assert not list(store.glob("*.tmp"))


def test_after_a_kill_every_mirror_is_mended_and_scratch_files_go(new_agent, store):
    killed = new_agent(store)
    for number in range(25):
        killed.think("One", 1, sessionId=f"s{number}")
    killed.backend.close()
    for number, path in enumerate(list(store.glob("*.json"))):
        if number % 2:
            path.rename(path.with_suffix(".999999.tmp"))
        else:
            path.write_text(path.read_text().replace('"One"', '"Stale"'))
            os.utime(path, (0, 0))
    (store / "notes.tmp").touch()
    agent = new_agent(store)
    agent.think("One", sessionId="next")
    agent.backend.close()
    assert len(mirrored(store)) == 26
    assert not any("Stale" in path.read_text() for path in store.glob("*.json"))
    assert [path.name for path in store.glob("*.tmp")] == ["notes.tmp"]


def test_bytes_written_stay_in_proportion_to_bytes_logged(new_agent, store, monkeypatch):
    written = []
    write = mirror.Mirror._write

    def counted(self, key):
        write(self, key)
        written.append(self._path(key).stat().st_size)

    monkeypatch.setattr(mirror.Mirror, "_write", counted)
    monkeypatch.setattr(mirror, "DELAY_SECONDS", 3600)  # The test takes the thread's turns.
    monkeypatch.setattr(mirror, "_BYTES_PER_QUIET_SECOND", 0)
    agent = new_agent(store)
    for number in range(200):
        agent.think(f"{number} " + "word " * 800)
        agent.backend._store._mirror.flush(only_due=True)
    assert sum(written) < 20 * 200 * 4000  # Writing it after each thought would make that 100.
    agent.backend.close()
    assert list(mirrored(store).values()) == [200]


def test_a_large_mirror_is_due_once_its_session_is_quiet():
    backlog = mirror._Backlog(logged_bytes=4000, changed_at=mirror.time.monotonic())
    assert not backlog.is_due(400_000_000)
    backlog.changed_at -= 40
    assert backlog.is_due(4_200_000)
