"""One project with several checkouts, in repositories that git itself made."""

import json
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from tests.cli.support import run
from tests.harness import codes
from tests.repository import Repository
from ultimatethinking import Refusal
from ultimatethinking.store import scope


@pytest.fixture(params=["linked", "nested", "bare", "submodule"])
def checkouts(request, repo, tmp_path):
    """Two checkouts of one project."""
    first, second = repo.root, tmp_path / "second"
    if request.param == "nested":
        second = repo.root / ".claude/worktrees/second"
    elif request.param == "bare":
        first = tmp_path / "first"
        repo.git("clone", "--bare", ".", str(tmp_path / "bare.git"))
        repo.git("-C", str(tmp_path / "bare.git"), "worktree", "add", "--detach", str(first))
    elif request.param == "submodule":
        outer = Repository(tmp_path / "outer", {"a": "b"})
        outer.git("-c", "protocol.file.allow=always", "submodule", "add", str(repo.root), "lib")
        first = outer.root / "lib"
    repo.git("-C", str(first), "worktree", "add", "--detach", str(second))
    return first, second


@pytest.fixture
def tree(repo, tmp_path):
    repo.git("worktree", "add", "--detach", str(tmp_path / "tree"))
    return tmp_path / "tree"


@pytest.fixture
def leave(start_in):
    """Leaves an unfinished session of two thoughts behind in a folder."""

    def leave(folder, session_id, text="The pool leaks."):
        agent = start_in(folder)
        agent.think(text, sessionId=session_id)
        agent.think("Measure it.", sessionId=session_id)
        agent.backend.close()

    return leave


@pytest.fixture
def command(tmp_path, monkeypatch):
    def command(folder, *words):
        monkeypatch.chdir(folder)
        return run(*words, "--dir", tmp_path / "store")

    return command


def recent(agent):
    return [
        entry["sessionId"] for entry in agent.call("get_session_info").get("recentSessions", [])
    ]


def opening(agent, session_id):
    return agent.history(sessionId=session_id)[0]["thought"]


def test_a_subfolder_finds_the_unfinished_session_of_its_checkout(
    checkouts, leave, start_in, command
):
    for name, root in zip(("one", "two"), checkouts, strict=True):
        leave(root, name)
    api = checkouts[0] / "packages/api"
    assert 'session "one"' in command(api, "brief").out
    assert command(api, "export", "latest").json["sessionId"] == "one"
    agent = start_in(api)
    assert agent.call("summarize_session")["sessionId"] == "one"
    reply = agent.think("It does.", 3)
    assert (reply["sessionId"], reply["id"]) == ("one", "t3")


def test_another_checkout_is_read_by_id_and_never_offered(checkouts, leave, start_in, command):
    first, second = checkouts
    leave(first, "leak")
    assert command(second, "brief").out == ""
    agent = start_in(second)
    assert agent.call("summarize_session")["sessionId"] is None
    with pytest.raises(Refusal, match="resume found no session"):
        agent.call("create_thinking_session", resume="latest")
    assert opening(agent, "leak") == "The pool leaks."
    assert agent.call("search_thoughts", keyword="pool", sessionId="leak")["total"] == 1
    (match,) = agent.call("search_thoughts", keyword="pool", allSessions=True)["matches"]
    (listed,) = agent.call("get_session_info")["recentSessions"]
    assert match["workspace"] == listed["workspace"] == str(first)
    assert agent.think("It does.", 3)["sessionId"] != "leak"


def test_a_write_reaches_another_checkout_only_after_resume(checkouts, leave, start_in):
    leave(checkouts[0], "leak")
    agent = start_in(checkouts[1])
    with pytest.raises(Refusal, match=r"another checkout.*resume"):
        agent.think("It does.", 3, sessionId="leak")
    with pytest.raises(Refusal, match="another checkout"):
        agent.call("clear_session", sessionId="leak")
    assert agent.call("create_thinking_session", resume="leak")["nextThoughtNumber"] == 3
    assert agent.think("It does.", 3)["id"] == "t3"
    assert agent.think("Mend it.", 4, sessionId="leak")["id"] == "t4"
    assert len(start_in(checkouts[0]).history(sessionId="leak")) == 4


def test_parallel_tasks_may_pick_the_same_id(repo, tree, leave, start_in):
    leave(repo.root, "helper")
    reply = start_in(tree).think("Another task.", sessionId="helper")
    assert (reply["id"], "untouched" in reply["note"]) == ("t1", True)
    assert opening(start_in(repo.root), "helper") == "The pool leaks."
    assert opening(start_in(tree), "helper") == "Another task."


@pytest.mark.parametrize("how", ["git", "by hand"])
def test_a_removed_worktrees_sessions_stay_the_projects(checkouts, repo, leave, start_in, how):
    first, second = checkouts
    leave(second / "packages", "leak")
    if how == "git":
        repo.git("-C", str(first), "worktree", "remove", str(second))
    else:
        shutil.rmtree(second)
    agent = start_in(first)
    assert agent.call("summarize_session")["sessionId"] is None
    assert recent(agent) == ["leak"]
    assert agent.call("create_thinking_session", resume="leak")["nextThoughtNumber"] == 3


def test_an_id_resolves_in_the_folder_then_the_checkout_then_the_project(repo, tree, start_in):
    def write(folder):
        start_in(folder, workspace=folder).think(folder.name, sessionId="x")

    api = repo.root / "packages/api"
    write(tree)
    assert opening(start_in(api), "x") == "tree"
    write(tree / "src")
    with pytest.raises(Refusal, match=r"2 sessions.*tree.*tree.src"):
        opening(start_in(api), "x")
    write(repo.root)
    assert opening(start_in(api), "x") == "repo"
    write(repo.root / "src")
    with pytest.raises(Refusal, match=r"2 sessions.*repo.*repo.src"):
        start_in(api).think("Which?", sessionId="x")
    write(api)
    assert opening(start_in(api), "x") == "api"


def test_a_folders_own_task_comes_before_a_siblings_later_one(repo, leave, start_in, command):
    leave(repo.root / "src", "own")
    leave(repo.root, "sibling")
    assert 'session "own"' in command(repo.root / "src", "brief").out
    agent = start_in(repo.root / "src")
    assert agent.call("summarize_session")["sessionId"] == "own"
    assert agent.think("It does.", 3)["sessionId"] == "own"


def test_a_folders_finished_task_does_not_hide_the_checkouts_open_one(repo, leave, start_in):
    start_in(repo.root / "src").think("Done.", nextThoughtNeeded=False)
    leave(repo.root, "open")
    assert start_in(repo.root / "src").call("summarize_session")["sessionId"] == "open"


def test_a_thoughts_number_can_pick_the_checkouts_session(repo, leave, start_in):
    start_in(repo.root / "src").think("Left at thought 1.")
    leave(repo.root, "open")
    assert start_in(repo.root / "src").think("It does.", 3)["sessionId"] == "open"


def test_what_is_not_the_project_is_out_of_reach(repo, tmp_path, workspace, leave, start_in):
    library = Repository(tmp_path / "library", {"a": "b"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.root), "lib")
    clone = Repository(repo.root / "vendor/clone", {"a": "b"})
    (workspace / "sub").mkdir()
    folders = [repo.root, repo.root / "lib", clone.root, library.root, workspace, workspace / "sub"]
    for number, folder in enumerate(folders):
        leave(folder, f"s{number}")
    assert [recent(start_in(folder)) for folder in folders] == [[f"s{n}"] for n in range(6)]


def test_a_repository_at_home_does_not_join_the_folders_under_it(leave, start_in):
    Repository(Path.home(), {"a/file": "", "b/file": ""})
    leave(Path.home() / "a", "leak")
    assert recent(start_in(Path.home() / "b")) == []


def test_a_workspace_that_was_given_stands_alone(repo, leave, start_in):
    leave(repo.root, "leak")
    agent = start_in(repo.root, workspace=repo.root / "packages/api")
    assert recent(agent) == []
    assert codes(agent.think("See.", evidence=["src/pool.py:99"])) == []


def test_sessions_follow_a_repository_that_moved(repo, tree, tmp_path, leave, start_in):
    leave(tree, "leak")
    repo.root = repo.root.rename(tmp_path / "moved")
    repo.git("worktree", "repair")
    assert recent(start_in(repo.root)) == ["leak"]


def test_no_program_is_started_to_find_the_project(repo, tree, leave, start_in, monkeypatch):
    started = []
    monkeypatch.setattr(subprocess, "Popen", lambda words, **_: started.append(words))
    leave(repo.root, "leak")
    agent = start_in(tree / "packages")
    agent.call("create_thinking_session", resume="leak")
    agent.think("See.", 3, evidence=['src/pool.py:4 "max_size = 20"'])
    assert (recent(agent), started) == (["leak"], [])


def test_a_format_1_store_is_found_from_where_it_was_written(repo, tree, tmp_path, start_in):
    """The released fixture's story, copied to three folders."""
    folders = {"top": repo.root, "sub": repo.root / "packages/api", "tree": tree}
    (tmp_path / "store").mkdir()
    fixture = Path(__file__).parents[1] / "fixtures/format-1"
    copy = shutil.copy(fixture / "ledger.db", tmp_path / "store")
    with closing(sqlite3.connect(copy)) as db, db:
        story, _, _, *rest = db.execute("SELECT * FROM sessions WHERE id = 'story'").fetchone()
        for number, (name, folder) in enumerate(folders.items(), 100):
            row = (number, str(folder), name, *rest)
            db.execute(f"INSERT INTO sessions VALUES ({', '.join('?' * len(row))})", row)
            db.execute(
                "INSERT INTO entries SELECT ?, version, events FROM entries WHERE session = ?",
                (number, story),
            )
    expected = json.loads((fixture / "export.json").read_bytes())["thoughts"]
    for name, folder in folders.items():
        agent = start_in(folder)
        assert sorted(recent(agent)) == sorted(folders)
        thoughts = agent.export(sessionId=name)["thoughts"]
        assert [(t["thought"], t["status"]) for t in thoughts] == [
            (t["thought"], t["status"]) for t in expected
        ]
        assert agent.think("And so.", 12)["sessionId"] == name


def test_other_projects_folders_are_never_looked_at(repo, tmp_path, leave, start_in, monkeypatch):
    for name in ("repo-two", "elsewhere"):
        (tmp_path / name).mkdir()
        leave(tmp_path / name, name)
    looked_at, real = [], scope.find_checkout
    monkeypatch.setattr(scope, "find_checkout", lambda f: looked_at.append(str(f)) or real(f))
    assert recent(start_in(repo.root)) == []
    assert looked_at == [str(repo.root)]
