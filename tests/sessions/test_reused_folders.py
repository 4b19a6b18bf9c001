"""A folder's sessions stay with their project, whatever becomes of the folder."""

import shutil

import pytest

from tests.recall.days import note
from tests.repository import Repository
from ultimatethinking import Refusal


def pin(agent, text, session):
    note(agent, text, session, tags=["pinned"])


def pins(agent):
    return [each["text"] for each in agent.call("summarize_session").get("pinned", [])]


@pytest.fixture
def other(tmp_path):
    return Repository(tmp_path / "other", {"src/a.py": "a = 1\n"})


@pytest.fixture
def reused(repo, other, tmp_path, start_in):
    """Was a worktree of `repo`, where a thought was pinned, and is now one of `other`."""
    folder = tmp_path / "wt"
    repo.git("worktree", "add", "--detach", str(folder))
    pin(start_in(folder), "Use tabs.", "rules")
    start_in(repo.root)
    repo.git("worktree", "remove", str(folder))
    other.git("worktree", "add", "--detach", str(folder))
    return folder


def test_a_reused_worktree_path_keeps_two_projects_apart(repo, other, reused, start_in):
    agent = start_in(reused)
    assert pins(agent) == []
    assert agent.call("search_thoughts", query="tabs")["total"] == 0
    with pytest.raises(Refusal, match="not a session here"):
        agent.history(sessionId="rules")
    pin(agent, "Use pnpm.", "rules")
    assert pins(start_in(other.root)) == pins(start_in(reused)) == ["Use pnpm."]
    assert pins(start_in(repo.root)) == ["Use tabs."]

    other.git("worktree", "remove", str(reused))
    repo.git("worktree", "add", "--detach", str(reused))
    assert pins(start_in(reused)) == ["Use tabs."]
    assert pins(start_in(other.root)) == ["Use pnpm."]


def test_work_in_a_reused_path_is_resumed_and_its_code_checked(reused, start_in):
    first = start_in(reused)
    started = first.think("It is 1.", evidence=["src/a.py:1"])
    first.backend.close()
    (reused / "src/a.py").write_text("a = 2\n")
    agent = start_in(reused)
    assert agent.call("summarize_session")["lastThought"]["changed"]
    reply = agent.think("Go on.", 2)
    assert reply["sessionId"] == started["sessionId"]
    assert reply["findings"][0]["code"] == "changed-citation"


def test_a_given_workspace_does_not_move_a_folders_sessions(other, reused, start_in):
    note(start_in(reused, workspace=reused), "Hello.", "given")
    assert pins(start_in(other.root)) == []


def test_a_plain_folder_at_a_worktrees_path_sees_nothing_of_it(other, reused, start_in):
    other.git("worktree", "remove", str(reused))
    reused.mkdir()
    pin(start_in(reused), "Use ink.", "rules")
    assert pins(start_in(reused)) == ["Use ink."]


@pytest.mark.parametrize("folder", ["vendor/c", "vendor/c/src"])
def test_a_deleted_nested_clone_leaves_nothing_to_the_outer_project(repo, start_in, folder):
    Repository(repo.root / "vendor/c", {"src/a.py": ""})
    pin(start_in(repo.root / folder), "Use tabs.", "rules")
    start_in(repo.root)
    shutil.rmtree(repo.root / "vendor")
    note(start_in(repo.root), "Hello.", "outer")
    assert pins(start_in(repo.root)) == []
