"""Agents move while the server stays, so a citation may be from any folder of the project."""

import os
import shutil

import pytest

from tests.harness import codes

BOUNDED = 'src/pool.py:4 "max_size = 20"'


@pytest.fixture
def tree(repo, tmp_path):
    """A worktree with edits that no commit has."""
    tree = tmp_path / "tree"
    repo.git("worktree", "add", "--detach", str(tree))
    (tree / "src/pool.py").write_text("max_size = 50\n")
    (tree / "src/limits.py").write_text("ceiling = 9\n")
    (tree / "packages/api/app.py").write_text("x = 1\ny = 2\n")
    return tree


def on_resume(agent):
    reply = agent.call("create_thinking_session", resume="s")
    return [finding["message"].partition(" since")[0] for finding in reply.get("findings", [])]


@pytest.mark.parametrize("start", [".", "packages/api"])
def test_a_citation_is_broken_only_if_it_holds_nowhere(repo, tree, start_in, start):
    agent = start_in(repo.root / start, disabled_checks=["repeated-thought"])
    sound = [
        BOUNDED,
        'app.py:1 "x = 1"',
        'app.py:2 "y = 2"',
        'src/pool.py:1 "max_size = 50"',
        'src/limits.py:1 "ceiling = 9"',
        "limits.py:1",
        f"{tree / 'src/limits.py'}:1",
    ]
    broken = [
        'src/pool.py:4 "max_size = 70"',
        "src/limits.py:20",
        "src/absent.py:1",
        f"{tree / 'src/limits.py'}:30",
    ]
    found = {cited: codes(agent.think("See.", evidence=[cited])) for cited in sound + broken}
    assert found == {c: [] for c in sound} | {c: ["broken-citation"] for c in broken}


def test_lines_are_watched_where_they_were_cited_whoever_resumes(repo, tree, start_in):
    evidence = ['app.py:1 "x = 1"', BOUNDED, "src/limits.py:1"]
    start_in(repo.root / "packages/api").think("See.", evidence=evidence, sessionId="s")
    for folder in (repo.root, repo.root / "src", tree):
        assert on_resume(start_in(folder)) == []
    for path in (
        repo.root / "packages/api/app.py",
        repo.root / "src/pool.py",
        tree / "src/limits.py",
    ):
        path.write_text("other = 0\n")
    changed = [f"{cited} has changed" for cited in ("app.py:1", "src/pool.py:4", "src/limits.py:1")]
    assert on_resume(start_in(repo.root)) == changed


def test_removing_a_worktree_is_no_change_to_its_files(repo, tree, start_in):
    start_in(tree).think("See.", evidence=["src/limits.py:1"], sessionId="s")
    agent = start_in(repo.root)
    shutil.rmtree(tree)
    assert on_resume(agent) == []


def test_resuming_reads_each_cited_file_once(repo, start_in, monkeypatch):
    names = [f"src/part{number}.py" for number in range(25)]  # more than one thought may read
    for name in names:
        repo.write(name, "a = 1\n")
    agent = start_in(repo.root, disabled_checks=["repeated-thought"])
    for name in names * 2:
        agent.think("See.", evidence=[BOUNDED, f"{name}:1"], sessionId="s")
    repo.write(names[-1], "a = 2\n")
    opened, real = [], os.open
    monkeypatch.setattr(
        os, "open", lambda path, *a, **k: opened.append(path) or real(path, *a, **k)
    )
    assert set(on_resume(agent)) == {f"{names[-1]}:1 has changed"}
    read = [path for path in map(str, opened) if path.endswith(".py")]
    assert len(read) == len(set(read)) == 26
