import json
import os

import pytest

from tests.repository import Repository
from ultimatethinking.project.runs import snapshot
from ultimatethinking.project.runs.snapshot import Snapshot, changed_files, take_snapshot


@pytest.fixture
def repository(workspace):
    return Repository(workspace, {"a.py": "one\n", "b.py": "two\n", ".gitignore": "*.log\n"})


def since_now(repository):
    """A function that lists the files which have changed since this call."""

    def take():
        return take_snapshot(repository.root, repository.root / "store")

    then = Snapshot.from_json(json.loads(json.dumps(take().to_json())))
    return lambda: changed_files(repository.root, then, take())


def test_an_edit_a_new_file_and_a_deletion_count_committed_or_not(repository):
    changed = since_now(repository)
    repository.write("a.py", "uno\n")
    repository.write("src/new.py", "")
    (repository.root / "b.py").unlink()
    assert changed() == ["a.py", "b.py", "src/new.py"]
    repository.commit()
    assert changed() == ["a.py", "b.py", "src/new.py"]


@pytest.mark.parametrize("autocrlf", ["false", "input"])
def test_committing_what_was_there_is_no_change(repository, autocrlf):
    repository.git("config", "core.autocrlf", autocrlf)
    repository.write("a.py", "uno\r\n")
    repository.write("new.py", "")
    (repository.root / "b.py").unlink()
    changed = since_now(repository)
    repository.commit()
    assert changed() == []
    repository.git("reset", "-q", "HEAD~")
    assert changed() == []


def test_committing_a_cache_or_ignoring_a_file_is_no_change(repository):
    repository.write("__pycache__/a.pyc", "")
    repository.write("scratch.txt", "one")
    changed = since_now(repository)
    repository.write(".git/info/exclude", "scratch.txt\n")
    repository.write("scratch.txt", "two")
    repository.commit()
    assert changed() == []


def test_an_edit_that_was_undone_is_no_change(repository):
    repository.write("b.py", "dos\n")
    changed = since_now(repository)
    repository.write("a.py", "uno\n")
    repository.write("b.py", "zwei\n")
    repository.write("new.py", "")
    repository.commit()
    repository.write("a.py", "one\n")
    repository.write("b.py", "dos\n")
    (repository.root / "new.py").unlink()
    assert changed() == []


def test_a_checkout_and_a_stash_count(repository):
    repository.git("checkout", "-qb", "other")
    repository.write("a.py", "uno\n")
    repository.commit()
    repository.write("b.py", "dos\n")
    changed = since_now(repository)
    repository.git("stash", "-q")
    assert changed() == ["b.py"]
    repository.git("checkout", "-q", "main")
    assert changed() == ["a.py", "b.py"]


def test_what_does_not_count(repository):
    changed = since_now(repository)
    for path in (
        "x.log",
        "README.md",
        "LICENSE",
        "docs/a.png",
        "__pycache__/a.pyc",
        "store/a.json",
    ):
        repository.write(path, "text")
    repository.git("worktree", "add", "-q", "parallel")
    assert changed() == []
    for path in ("docs/conf.py", "requirements.txt"):
        repository.write(path, "text")
    assert changed() == ["docs/conf.py", "requirements.txt"]


def test_an_edit_in_a_submodule_counts_and_its_commit_does_not(repository):
    inner = Repository(repository.root / "lib", {"c.py": "one\n"})
    repository.write(".gitmodules", '[submodule "lib"]\n\tpath = lib\n\turl = ./lib\n')
    repository.commit()
    changed = since_now(repository)
    inner.write("c.py", "uno\n")
    assert changed() == ["lib/c.py"]
    changed = since_now(repository)
    inner.commit()
    repository.commit()
    assert changed() == []


def test_before_the_first_commit(workspace):
    repository = Repository(workspace)
    repository.write("a.py", "one\n")
    changed = since_now(repository)
    repository.commit()
    assert changed() == []


def test_a_file_too_large_to_read_is_known_by_its_size_and_time(repository, monkeypatch):
    monkeypatch.setattr(snapshot, "_MOST_BYTES_READ", 2)
    data = repository.write("data.bin", "large")
    changed = since_now(repository)
    repository.commit()
    assert changed() == []
    os.utime(repository.write(data, "LARGE"), (1, 1))
    assert changed() == ["data.bin"]


def test_where_git_cannot_say_nothing_is_known(repository, tmp_path):
    assert take_snapshot(tmp_path, tmp_path / "store") is None
    now = take_snapshot(repository.root, tmp_path)
    assert changed_files(repository.root, Snapshot("1" * 40, {}), now) is None
