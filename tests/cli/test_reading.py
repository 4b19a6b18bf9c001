"""`sessions`, `show` and `search`, and how SESSION is understood."""

import json
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest

from tests.cli.support import STORY, record, run, snapshot
from tests.harness import thought

READING = [
    ["sessions"],
    ["search", "pool"],
    ["show", "latest"],
    ["export", "latest"],
    ["call", "summarize_session"],
    ["prune", "--older-than", "9"],
]


def chosen(*words):
    document = run("show", *words, "--json").json
    return document["thoughts"][0]["thought"]


def test_sessions_lists_every_workspace_newest_first(store, workspace):
    record(store, "old", STORY)
    record(store, "new", ["Elsewhere"], workspace="other")
    listed = run("sessions", "--json").json
    assert [(s["sessionId"], s["workspace"], s["title"], s["thoughts"]) for s in listed] == [
        ("new", "other", "Elsewhere", 1),
        ("old", str(workspace.resolve()), "Find the stall", 7),
    ]
    assert [line.split()[0] for line in run("sessions").out.splitlines()] == [
        "SESSION",
        "new",
        "old",
    ]
    assert run("sessions", "--json", "--workspace", ".").json == listed[1:]


def test_the_home_directory_is_used_when_nothing_else_is_named(store, monkeypatch):
    monkeypatch.delenv("ULTIMATE_THINKING_DIR")
    assert run("sessions", "--json").json == []
    assert "--dir" in run("sessions").err
    record(Path.home() / ".ultimatethinking", "home", ["At home"])
    record(store, "named", ["Named"])
    assert (chosen("latest"), chosen("latest", "--dir", store)) == ("At home", "Named")


def test_session_is_an_id_a_prefix_or_latest_and_this_workspace_comes_first(store):
    for name in ("ab", "abc", "abd", "same"):
        record(store, name, [f"{name} here"])
    for name in ("abc2", "same", "zed"):
        record(store, name, [f"{name} there"], workspace="other")
    assert chosen("ab") == "ab here"
    assert chosen("abc") == "abc here"
    assert chosen("z") == "zed there"
    assert chosen("same") == chosen("sa") == chosen("latest") == "same here"
    assert chosen("same", "--workspace", "other") == "same there"
    assert run("show", "zed", "--workspace", ".").status == 2


def test_an_unclear_session_is_refused_with_the_candidates(store):
    record(store, "abc", ["One"], workspace="first")
    record(store, "abc", ["Two"], workspace="second")
    unclear, unknown = run("show", "abc"), run("show", "x")
    assert (unclear.status, unknown.status, run("show", "").status) == (2, 2, 2)
    assert "abc (--workspace second), abc (--workspace first)" in unclear.err
    assert "Recent ones are abc" in unknown.err


def test_show_gives_statuses_findings_and_branches(store):
    record(store, "s", STORY, max_history_size=6)
    shown = run("show", "s").out
    for expected in (
        "Goal (67%) Find the stall\n  [x] c1 Cause known (t5)\n  [ ] c2 Fix tested\n",
        "├─ t1 [revised by t4] #1 · hypothesis\n│  │ It needs 900 * 0.35 = 215.\n",
        "f1 arithmetic (lapsed): 900 * 0.35 is 315",
        "│  └─ branch cache\n│     └─ t3 [refuted by t5] #3 · confidence 40",
        "├─ t2 [stale since t1 fell] #2 · conclusion · references t1\n",
        "├─ r1 [stale since t1 fell] note · references t2\n",
        "o1 objection [resolved by t7] It costs memory",
        "evidence: the dashboard",
    ):
        assert expected in shown


def test_show_takes_branches_of_any_depth(store):
    forks = [thought(f"At {n}", n, branchFromThought=n - 1, branchId=f"b{n}") for n in range(2, 60)]
    record(store, "s", ["Root", *(("sequential_thinking", fork) for fork in forks)])
    shown = run("show", "s").out
    assert all(f" At {n}\n" in shown for n in range(2, 60))
    assert max(line.index("At ") for line in shown.splitlines() if "At " in line) < 50


NEEDLES = ["缓存", "缓", "c++", '"a" OR b', "100%", "Éclair", "a_b", "x*", "NEAR(", "\\", "-n", "'"]


@pytest.mark.parametrize("filler", [0, 256], ids=["scanned", "indexed"])
def test_search_is_literal_in_any_script(store, filler):
    decoys = ["c and a or b", "1000 aXb", "eclair xy", "存缓 near"[::2]]
    texts = [f"See {needle} here" for needle in NEEDLES] + decoys
    texts += [f"Filler {n}" for n in range(filler)]
    record(store, "s", texts, workspace="other")
    for needle in NEEDLES:
        expected = [text for text in texts if needle.casefold() in text.casefold()]
        for typed in (needle, needle.upper(), unicodedata.normalize("NFD", needle)):
            assert [m["excerpt"] for m in run("search", "--json", "--", typed).json] == expected


def test_search_names_the_session_and_status_of_thoughts_past_the_window_too(store):
    record(store, "here", STORY, max_history_size=5)
    record(store, "there", ["It needs care"], workspace="other")
    assert run("search", "it NEEDS").out.splitlines() == [
        "there t1 active (other): It needs care",
        "here t1 revised: It needs 900 * 0.35 = 215.",
        "here t4 active: It needs 315.",
    ]
    assert run("search", "absent") == (0, "", "No thought holds 'absent'.\n")
    assert run("search", " ").status == 2


def test_search_by_words_ranks_every_workspace_or_the_one_named(store):
    record(store, "here", ["The cache is cold", "Nothing else"])
    record(store, "there", ["Caching fileStatus"], workspace="other")
    assert run("search", "--words", "cached statuses").out.splitlines() == [
        "there t1 active (other): Caching fileStatus",
        "here t1 active: The cache is cold",
    ]
    matches = run("search", "--words", "--json", "--workspace", "other", "caches").json
    assert [match["sessionId"] for match in matches] == ["there"]
    assert run("search", "--words", "absent") == (0, "", "No thought matches 'absent'.\n")


@pytest.mark.parametrize("words", READING)
def test_reading_creates_nothing(store, words):
    run(*words)
    assert not store.exists()
    assert not list(Path.home().iterdir())
    record(store, "s", STORY)
    before = snapshot(store)
    assert run(*words).status == 0
    assert snapshot(store) == before


def test_a_directory_of_json_sessions_is_read_without_making_a_database(store, tmp_path):
    record(store, "s", STORY, max_history_size=3)
    folder = tmp_path / "exports"
    folder.mkdir()
    run("export", "s", "-o", folder / "s.json")
    for words in READING:
        assert run(*words, "--dir", folder) == run(*words)
    assert [path.name for path in folder.iterdir()] == ["s.json"]


@pytest.mark.parametrize("words", [*READING[:4], ["--help"], ["call", "--help"], ["lint", "-h"]])
def test_reading_loads_no_heavy_library(store, words):
    record(store, "s", STORY)
    script = (
        "import atexit, json, sys; from ultimatethinking.cli.main import main;"
        "atexit.register(lambda: print(json.dumps([*sys.modules]), file=sys.stderr));"
        "sys.exit(main())"
    )
    done = subprocess.run([sys.executable, "-c", script, *words], capture_output=True, check=True)
    assert not {"mcp", "pydantic", "rich", "networkx", "jinja2"} & set(json.loads(done.stderr))
