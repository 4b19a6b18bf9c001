"""`delete` and `prune`."""

import json
from pathlib import Path

import pytest

from tests.cli.support import record, run, snapshot
from tests.harness import thought
from tests.render.hostile import hostile_calls
from ultimatethinking.cli import removal

WORD = "zqxjkvw"


def stored():
    return sorted(session["sessionId"] for session in run("sessions", "--json").json)


def holding(store, text):
    return [path.name for path, content in snapshot(store).items() if text.encode() in content]


def import_from(when, session_id, workspace="."):
    record("made", session_id, ["A thought"])
    document = run("export", session_id, "--dir", "made").json
    Path("old.json").write_text(json.dumps(document | {"updatedAt": when}))
    assert run("import", "old.json", "--workspace", workspace).status == 0


@pytest.mark.parametrize("count", [3, 1100], ids=["short", "indexed and checkpointed"])
def test_after_delete_the_text_is_in_no_file(store, new_server, count):
    server = new_server(env={"DISABLE_THOUGHT_LOGGING": "1"})  # it keeps the journal in place
    server.call("sequential_thinking", thought("Keep this", sessionId="kept"))
    calls = [*hostile_calls(WORD), *(f"{WORD} {n} {'long ' * (n % 9 * 99)}" for n in range(count))]
    record(store, f"{WORD}-id", calls, max_history_size=50)
    server.call("sequential_thinking", thought(f"{WORD} last", sessionId=f"{WORD}-id"))
    assert holding(store, WORD)
    assert run("delete", WORD, "--yes").status == 0
    assert holding(store, WORD[:3]) == holding(store, WORD[-3:]) == []
    server.finish()
    assert holding(store, WORD) == []
    assert not list(store.rglob(f"*{WORD}*"))
    assert [match["sessionId"] for match in run("search", "keep", "--json").json] == ["kept"]


@pytest.mark.parametrize(
    ("answer", "status", "left"),
    [(b"y\n", 0, []), (b"YES\r\n", 0, []), (b"n\n", 0, ["s"]), (b"\n", 0, ["s"]), (b"", 2, ["s"])],
)
def test_it_asks_first(store, answer, status, left):
    record(store, "s", ["The title"])
    result = run("delete", "s", stdin=answer)
    assert "The title" in result.out
    assert (result.status, stored()) == (status, left)


def test_a_session_written_to_while_the_question_waits_is_left(store, monkeypatch):
    import_from("2001-01-01T00:00:00.000Z", "s")
    monkeypatch.setattr(removal, "_confirmed", lambda _: record(store, "s", ["More"]) or True)
    assert "changed in the meantime" in run("prune", "--older-than", "1").err
    assert stored() == ["s"]


def test_an_export_saved_in_the_directory_is_named_and_left(store):
    record(store, "s", ["One"])
    run("export", "s", "-o", store / "backup.json")
    assert "backup.json still holds a copy" in run("delete", "s", "--yes").err
    assert (store / "backup.json").exists()


def test_prune_removes_only_the_old(store):
    record(store, "fresh", ["One"])
    import_from("2001-01-01T00:00:00.000Z", "old")
    import_from("2001-01-01T00:00:00.000Z", "old-there", workspace="other")
    assert "No session is older" in run("prune", "--older-than", "1e9").out
    assert run("prune", "--older-than", "30").status == 2
    assert stored() == ["fresh", "old", "old-there"]
    run("prune", "--older-than", "30", "--yes", "--workspace", "other")
    assert stored() == ["fresh", "old"]
    assert "Deleted 1 session." in run("prune", "--older-than", "30", "--yes").out
    assert stored() == ["fresh"]


@pytest.mark.parametrize("days", ["-1", "nan", "inf", "soon", ""])
def test_prune_refuses_what_is_no_number_of_days(store, days):
    record(store, "s", ["One"])
    assert run("prune", f"--older-than={days}", "--yes").status == 2
    assert stored() == ["s"]


@pytest.mark.parametrize("flag", ["--dir", "--workspace"])
def test_a_blank_flag_does_not_widen_what_is_removed(store, flag):
    record(store, "s", ["A thought"])
    result = run("prune", "--older-than", "0", "--yes", flag, "")
    assert (result.status, stored()) == (2, ["s"])
    assert f"{flag} is blank" in result.err


def test_a_lock_file_does_not_show_the_sessions_name_and_an_older_one_goes(store):
    record(store, WORD, ["A thought"])
    assert not list(store.glob(f"holds/*{WORD}*"))
    [mirror] = store.glob(f"{WORD}*.json")
    (store / "holds" / mirror.stem).touch()  # as a store of format 1 named it
    assert run("delete", WORD, "--yes").status == 0
    assert list(store.glob("holds/*")) == []
