import json

import pytest

from tests.harness import Agent, codes, run_command
from tests.recall.days import note, related
from tests.repository import Repository


def is_changed(agent):
    summary = agent.call("summarize_session", sessionId="s")
    marks = [summary["highlights"][0], summary["lastThought"]]
    marks += agent.call("search_thoughts", keyword="limit", sessionId="s")["matches"]
    marks += agent.call("search_thoughts", query="limits")["matches"]
    (answer,) = {entry.get("changed", False) for entry in marks}
    return answer


@pytest.mark.parametrize(
    "place",
    [
        "src/pool.py:4",
        "`src/pool.py:3-4`",
        "(pool.py:4)",
        "./src/pool.py#L4",
        "line 4 of `src/pool.py`",
        'File "src/pool.py", line 4',
        'src/pool.py:4 "which is too low"',
        "问题在src/pool.py:4这里",
        "{root}/src/pool.py:4",
    ],
)
def test_lines_named_in_prose_are_changed_only_by_an_edit_to_them(agent, pool, workspace, place):
    assert codes(note(agent, f"The limit is at {place.format(root=workspace)}.", "s")) == []
    pool.write_text("# moved\n" + pool.read_text().replace("step_9", "other"))
    assert not is_changed(agent)
    pool.write_text(pool.read_text().replace("max_size = 20", "max_size = 50"))
    assert is_changed(agent)


def test_a_file_named_without_lines_is_changed_by_any_edit_or_by_going(agent, pool):
    note(agent, "The limit is in src/pool.py, not in self.size or nowhere/else.py:9.", "s")
    original = pool.read_text()
    pool.write_bytes(original.replace("\n", "\r\n").encode())
    assert not is_changed(agent)
    pool.write_text(original + "more()\n")
    assert is_changed(agent)
    pool.unlink()
    assert is_changed(agent)
    assert codes(agent.call("create_thinking_session", resume="s")) == []


def test_a_file_outside_the_workspace_is_no_anchor(agent, workspace):
    outside = workspace.parent / "outside.py"
    outside.write_text("limit = 1\n")
    (workspace / "link.py").symlink_to(outside)
    note(agent, f"The limit is at ../outside.py:1, link.py:1 and {outside}.", "s")
    assert "anchors" not in agent.export(sessionId="s")["thoughts"][0]["ledger"]


def test_a_question_is_about_the_file_that_it_names(agent, pool, workspace):
    (workspace / "cache.py").write_text("ttl = 1\n")
    agent.think("Read.", openQuestions=["Why 20 at src/pool.py:4?", "Why 1 at cache.py:1?", "Why?"])
    pool.unlink()
    changed = {e["id"]: "changed" in e for e in agent.call("summarize_session")["open"]}
    assert changed == {"q1": True, "q2": False, "q3": True}


def test_the_brief_marks_what_has_changed(new_agent, pool, workspace, tmp_path):
    new_agent(tmp_path / "store").think("Too low: src/pool.py:4.", category="conclusion")
    pool.unlink()
    brief = run_command("brief", "--dir", tmp_path / "store", cwd=workspace).stdout
    assert "Standing: t1 (its code has changed since)" in brief


def test_a_subfolder_and_a_worktree_mean_the_same_lines(new_server, workspace, tmp_path):
    repository = Repository(workspace, {"api/pool.py": "max_size = 20\n"})
    repository.git("worktree", "add", "-q", str(tmp_path / "linked"))
    flags = "--dir", tmp_path / "store"
    note(Agent(new_server(*flags, cwd=workspace / "api")), "Too low: pool.py:1.", "old")
    linked = Agent(new_server(*flags, cwd=tmp_path / "linked"))
    reply = linked.think("Look at api/pool.py:1.", sessionId="new")
    assert (related(reply), "changed" in reply["related"][0]) == (["old/t1"], False)


@pytest.mark.parametrize("spoiled", [False, True])
def test_evidence_stored_in_format_1_is_an_anchor(new_agent, pool, workspace, tmp_path, spoiled):
    agent = new_agent()
    note(agent, "The limit is low.", "s", evidence=["src/pool.py:4"])
    exported = agent.export(sessionId="s") | {"formatVersion": 1}
    state = exported["thoughts"][0]["ledger"]
    state["anchors"] = [{"path": 1, "line": "x"}] if spoiled else []
    (tmp_path / "s.json").write_text(json.dumps(exported))
    run_command("import", tmp_path / "s.json", "--dir", tmp_path / "store", cwd=workspace)
    pool.unlink()
    assert is_changed(new_agent(tmp_path / "store")) != spoiled


@pytest.mark.parametrize("where", ["repo/.claude/worktrees/n", "linked"])
@pytest.mark.parametrize(
    ("text", "evidence"),
    [
        ("The limit is at {tree}/src/pool.py:1.", []),
        ("The limit is in {tree}/src/pool.py.", []),
        ("The limit is at new.py:1.", []),
        ("The limit is at src/pool.py:2.", []),
        ("The limit is 50.", ['src/pool.py:1 "size = 50"']),
        ("The limit is 50.", ['new.py:1 "size = 50"']),
    ],
)
def test_code_in_another_worktree_is_checked_there(
    new_agent, tmp_path, monkeypatch, where, text, evidence
):
    repository, tree = (
        Repository(tmp_path / "repo", {"src/pool.py": "size = 20\n"}),
        tmp_path / where,
    )
    repository.git("worktree", "add", "--detach", str(tree))
    monkeypatch.chdir(repository.root)

    def write(root, size):
        for name in ("src/pool.py", "new.py"):
            (root / name).write_text(f"size = {size}\nspare = {size}\n")

    write(tree, 50)
    agent = new_agent(tmp_path / "store", workspace=None)
    note(agent, text.format(tree=tree), "s", evidence=evidence)
    assert not is_changed(agent)
    write(tree, 1)
    assert is_changed(agent)
    # With the worktree gone, what counts is whether its work reached the reader's checkout.
    repository.git("worktree", "remove", "--force", str(tree))
    assert is_changed(agent)
    write(repository.root, 50)
    assert not is_changed(agent)
