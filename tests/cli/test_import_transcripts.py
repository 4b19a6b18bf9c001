"""`import` on clients' transcripts."""

import pytest

from tests.cli.lint.test_lint import TOKEN, write
from tests.cli.lint.test_transcripts import CLIENTS, TOOLS, claude
from tests.cli.support import record, run
from tests.harness import thought

TEXTS = ["It may be the cache.", f"No: it fails with {TOKEN} too.", "It is the clock."]


def conversation(folder, texts=TEXTS, client=claude, name="f.jsonl", reply=None):
    entries = [{"type": "user", "cwd": str(folder)} if folder else {"type": "user"}]
    for number, text in enumerate(texts, 1):
        entries.append({"type": "user", "timestamp": f"2025-03-0{number}T10:00:00Z"})
        entries += client(f"call_{number}", TOOLS[0 if reply else 1], thought(text, number), reply)
    return write(entries, name)


def stored():
    return [(s["workspace"], s["thoughts"]) for s in run("sessions", "--json").json]


@pytest.mark.parametrize("client", CLIENTS)
def test_it_goes_to_the_folder_that_it_names_once(store, tmp_path, client):
    file = conversation(tmp_path, client=client)
    assert "(3 thoughts)" in run("import", file).out
    assert "Nothing was added" in run("import", file).out
    assert stored() == [(str(tmp_path), 3)]


def test_times_are_kept_and_credentials_are_not(store, workspace):
    run("import", conversation(workspace))
    exported = run("export", "latest").json
    assert exported["thoughts"][1]["thought"] == "No: it fails with [redacted] too."
    assert (exported["createdAt"][:10], exported["updatedAt"][:10]) == ("2025-03-01", "2025-03-03")


def test_one_that_names_no_folder_needs_a_workspace(store, workspace):
    result = run("import", conversation(None))
    assert (result.status, "--workspace" in result.err, stored()) == (2, True, [])
    assert run("import", "f.jsonl", "--workspace", ".").status == 0
    assert stored() == [(str(workspace), 3)]


def test_copies_add_nothing_and_a_longer_conversation_adds_the_rest(store, workspace):
    conversation(workspace, TEXTS[:1], name="a.jsonl")
    conversation(workspace, TEXTS[:2], name="b.jsonl")
    write([{"name": "package"}], "package.json")
    assert run("import", ".").status == 0
    assert stored() == [(str(workspace), 2)]
    assert "(1 thought)" in run("import", conversation(workspace)).out
    run("import", conversation(workspace, [TEXTS[0], "Another task that began alike."]))
    assert sorted(count for _, count in stored()) == [2, 3]


def test_a_session_that_this_server_stored_is_not_doubled(store, workspace):
    record(store, "k3x9", TEXTS)
    run("import", conversation(workspace, reply={"sessionId": "k3x9"}))
    assert stored() == [(str(workspace), 3)]


def test_old_work_does_not_become_the_latest(store, workspace):
    record(store, "today", ["Now."])
    run("import", conversation(workspace))
    assert run("export", "latest").json["sessionId"] == "today"


@pytest.fixture
def subfolder(workspace):
    for folder in (".git/objects", "api", "src"):
        (workspace / folder).mkdir(parents=True)
    (workspace / ".git/HEAD").write_text("ref: refs/heads/main\n")
    for file in ("src/pool.py", "api/views.py"):
        (workspace / file).write_text("".join(f"line_{n} = {n}\n" for n in range(20)))
    return workspace / "api"


def closed_with(folder, text):
    closing = claude("call_1", TOOLS[1], thought(text, 1, nextThoughtNeeded=False), None)
    return write([{"type": "user", "cwd": str(folder)}, *closing], "f.jsonl")


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("src/pool.py:9", "src/pool.py:9"),
        ("../src/pool.py:9", "src/pool.py:9"),
        ("views.py:9", "api/views.py:9"),
    ],
)
def test_one_from_a_subfolder_is_anchored_in_the_whole_checkout(store, subfolder, written, meant):
    file = closed_with(subfolder, f"The discount was applied twice in {written}.")
    run("import", file)
    assert len(run("why", meant, "--json").json) == 1
    assert "Nothing was added" in run("import", file).out
    assert stored() == [(str(subfolder), 1)]


def test_a_workspace_that_was_given_limits_the_anchors(store, subfolder):
    file = closed_with(subfolder, "The discount was applied twice in ../src/pool.py:9.")
    assert "(1 thought)" in run("import", file, "--workspace", "api").out
    assert run("why", "src/pool.py:9", "--json").json == []
