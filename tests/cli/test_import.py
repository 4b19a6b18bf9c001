"""`export` and `import`."""

import json
import re
from datetime import datetime, timedelta, timezone
from pathlib import Path

import pytest

from tests.cli.inputs.savings import SAVINGS
from tests.cli.support import STORY, record, run
from tests.harness import thought
from tests.ledger.test_properties import random_calls


@pytest.fixture
def exported(store):
    record(store, "s", STORY)
    assert run("export", "s", "-o", "s.json") == (0, "", "")
    return Path("s.json").read_text(encoding="utf-8")


def listed(*flags):
    return [(s["sessionId"], s["thoughts"]) for s in run("sessions", "--json", *flags).json]


@pytest.mark.parametrize("window", [1000, 4, 1])
def test_export_import_export_gives_the_same_document(store, window):
    record(store, "s", STORY, max_history_size=window)
    first = run("export", "s")
    assert (len(first.json["thoughts"]), len(first.json["records"])) == (7, 2)
    assert run("import", "-", "--dir", "copy", stdin=first.out.encode()).status == 0
    assert run("export", "s", "--dir", "copy") == first
    assert run("search", "needs", "--dir", "copy") == run("search", "needs")
    for directory in (store, "copy"):
        record(directory, "s", [("sequential_thinking", thought("No", 8, refutes=["t7"]))])
    assert (
        run("show", "s", "--dir", "copy").out.split("\n")[2:]
        == run("show", "s").out.split("\n")[2:]
    )


@pytest.mark.parametrize("seed", range(12))
def test_any_session_makes_the_round_trip(store, seed):
    calls = random_calls(seed)
    calls[20:20] = [("note", {}), *[("clear_session", {})] * (seed % 3 == 0)]
    record(store, "s", calls, max_history_size=[1000, 7][seed % 2])
    first = run("export", "s")
    assert run("import", "-", "--dir", "copy", stdin=first.out.encode()).status == 0
    assert run("export", "s", "--dir", "copy") == first


def test_the_commands_work_on_postgresql(exported, database_url, monkeypatch):
    shown, found = run("show", "s"), run("search", "缓存")
    monkeypatch.setenv("ULTIMATE_THINKING_DATABASE_URL", database_url)
    assert listed() == []
    assert "imported" in run("import", "s.json").out
    assert "already" in run("import", "s.json").out
    assert (run("export", "s").out, run("show", "s"), run("search", "缓存")) == (
        exported,
        shown,
        found,
    )
    assert run("call", "sequential_thinking", json.dumps(thought("On", 8))).json["id"] == "t8"
    assert run("prune", "--older-than", "0", "--yes").status == 0
    assert listed() == []


@pytest.mark.parametrize(
    ("file", "start"),
    [
        ("a.md", "# Find"),
        ("a.MMD", "flowchart"),
        ("a.dot", "digraph"),
        ("a.html", "<!"),
        ("a", "{"),
    ],
)
def test_the_format_follows_the_name_of_the_file(exported, file, start):
    run("export", "s", "-o", file)
    assert Path(file).read_text(encoding="utf-8").startswith(start)


def test_a_file_that_cannot_be_written_is_named(exported):
    result = run("export", "s", "-o", "missing/s.json")
    assert result.status == 2
    assert "Cannot write missing" in result.err


@pytest.mark.parametrize("save", SAVINGS.values(), ids=SAVINGS)
def test_a_file_is_read_however_it_was_saved(exported, save):
    Path("saved.json").write_bytes(save(exported))
    assert run("import", "saved.json", "--dir", "copy").status == 0
    assert run("export", "s", "--dir", "copy").out == exported


@pytest.mark.parametrize(
    ("spoil", "at", "cause"),
    [
        (lambda text: text[: text.index("So raise")], "So raise", "is truncated"),
        (lambda text: text.replace('n": 2,', 'n": 9,', 1), "formatVersion", "format version 9"),
        (lambda text: text.replace('e": 40', 'e": "x"'), '"confidence"', "thoughts.2.confidence"),
        (lambda text: text.replace('"So raise', "So raise"), "So raise", "is not valid JSON"),
        (lambda text: '{"name": "package"}', "{", "is not an ultimatethinking export"),
    ],
)
def test_a_bad_file_is_named_with_its_line_and_nothing_is_imported(exported, spoil, at, cause):
    Path("bad.json").write_text(spoil(exported), encoding="utf-8")
    result = run("import", "s.json", "bad.json", "absent.json", "--dir", "copy")
    line = exported[: exported.index(at)].count("\n") + 1
    first, second, _ = result.err.splitlines()
    assert first.startswith(f"bad.json:{line}: ")
    assert cause in first
    assert second.startswith("absent.json: cannot be read")
    assert result.status == 2
    assert not Path("copy").exists()


def test_importing_again_adds_nothing_whatever_has_happened_since(store, exported, monkeypatch):
    file = Path("s.json").absolute()
    for change in (
        [],
        ["Another"],
        [("update_goal_progress", {"criteriaId": "c2"})],
        [("clear_session", {})],
    ):
        record(store, "s", change)
        before = run("export", "s")
        assert run("import", file, file).status == 0
        assert (run("export", "s"), len(listed())) == (before, 1)
    monkeypatch.chdir(store)
    assert "pass --workspace" in run("import", file).out
    assert len(listed()) == 1
    run("import", file, "--workspace", "second")
    assert listed("--workspace", "second") == [("s", 7)]


def test_a_different_session_with_the_same_id_is_never_overwritten(exported):
    record("elsewhere", "s", ["Unrelated"])
    record("elsewhere", "new", ["New"])
    for name in ("s", "new"):
        run("export", name, "--dir", "elsewhere", "-o", f"other-{name}.json")
    Path("edited.json").write_text(exported.replace("is ample", "is short"), encoding="utf-8")
    for file in ("other-s.json", "edited.json"):
        result = run("import", "other-new.json", file)
        assert result.status == 2
        assert f"{file}: holds a different session" in result.err
    assert (run("export", "s").out, listed()) == (exported, [("s", 7)])
    assert run("import", "s.json", "other-s.json", "--dir", "copy").status == 2
    assert listed("--dir", "copy") == []


def test_a_later_export_is_not_passed_over_in_silence(store, exported):
    record(store, "s", ["Later"])
    run("export", "s", "-o", "later.json")
    run("import", "s.json", "--dir", "copy")
    assert "has more of session 's'" in run("import", "later.json", "--dir", "copy").err
    assert run("import", "s.json", "later.json", "--dir", "both").status == 0
    assert listed("--dir", "both") == [("s", 8)]


def test_a_mirror_goes_to_the_workspace_that_it_names(store):
    record(store, "s", STORY, workspace="theirs", max_history_size=3)
    (mirror,) = store.glob("*.json")
    assert "already stored" in run("import", mirror).out
    assert run("import", mirror, "--dir", "copy").status == 0
    assert listed("--dir", "copy", "--workspace", "theirs") == [("s", 7)]
    assert "the first 4 were not kept" in run("show", "s", "--dir", "copy").out


def test_times_that_another_tool_rewrote_are_the_same_times(exported):
    def rewrite(match):
        return (
            datetime.fromisoformat(match[0]).astimezone(timezone(timedelta(hours=5.5))).isoformat()
        )

    rewritten = re.sub(r"\d{4}-[^\"]+Z", rewrite, exported).encode()
    assert "already stored" in run("import", "-", stdin=rewritten).out
    run("import", "-", "--dir", "copy", stdin=rewritten)
    assert run("export", "s", "--dir", "copy").out == exported
    assert "with its zone" in run("import", "-", stdin=rewritten.replace(b"+05:30", b"")).err


def test_the_reply_of_export_session_can_be_imported(exported):
    reply = run("call", "export_session").out
    assert run("import", "-", "--dir", "copy", stdin=reply.encode()).status == 0
    assert run("export", "s", "--dir", "copy").out == exported
    page = run("call", "export_session", "--max-reply-bytes", "2000").out
    assert "only one page" in run("import", "-", stdin=page.encode()).err


def test_with_no_store_it_says_how_to_name_one(exported, monkeypatch):
    monkeypatch.delenv("ULTIMATE_THINKING_DIR")
    result = run("import", "s.json")
    assert result.status == 2
    assert "pass --dir" in result.err
