import os
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from tests.repository import Repository
from ultimatethinking.project.git import Git, GitUnavailable

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs shell scripts, links or pipes")


@pytest.fixture
def repository(tmp_path):
    return Repository(tmp_path / "project", {"a.py": "one\n", "src/b c.py": "two\n"})


@pytest.fixture
def planted(tmp_path):
    """A program that leaves a file named `ran` beside itself."""
    program = tmp_path / "planted"
    program.write_text(f"#!/bin/sh\n: > {tmp_path}/ran\nexit 1\n")
    program.chmod(0o755)
    return program


def plain_status(repository):
    with suppress(subprocess.CalledProcessError):
        repository.git("status")


def ask_everything(root):
    git = Git(root)
    status = git.status()
    git.between(None, status.commit)
    return list(status.touched), git.committed(Path("a.py"), 100)


def test_it_finds_the_working_tree_of_a_path(repository, tmp_path):
    assert Git.containing(repository.root / "src" / "gone.py") == Git(repository.root)
    assert Git.containing(tmp_path) is None


def test_committed_content_outlives_an_edit_and_a_deletion(repository):
    repository.write("a.py", "edited\n")
    (repository.root / "src/b c.py").unlink()
    git = Git(repository.root)
    assert git.committed(repository.root / "a.py", 100) == b"one\n"
    assert git.committed(Path("src/b c.py"), 100) == b"two\n"


@pytest.mark.parametrize("path", ["new.py", "src", ".", "*.py", "../a.py", "--help", "a\0"])
def test_only_a_committed_file_has_content(repository, path):
    assert Git(repository.root).committed(Path(path), 100) is None


def test_a_large_file_is_not_read(repository):
    assert Git(repository.root).committed(Path("a.py"), 3) is None


def test_status_lists_what_differs_from_the_commit(repository):
    commit, blob = repository.git("rev-parse", "HEAD", "HEAD:src/b c.py").split()
    repository.write("src/b c.py", "edited\n")
    repository.write("new/é.py", "")
    repository.write(".gitignore", ".gitignore\n*.log\n")
    repository.write("run.log", "")
    assert Git(repository.root).status() == (commit, {"src/b c.py": blob, "new/é.py": None})


def test_two_commits_are_compared(repository):
    first, old = repository.git("rev-parse", "HEAD", "HEAD:a.py").split()
    repository.write("a.py", "edited\n")
    second, new = repository.commit(), repository.git("rev-parse", "HEAD:a.py")
    git = Git(repository.root)
    assert git.between(first, second) == {"a.py": (old, new)}
    assert git.between(None, first)["a.py"] == (None, old)
    with pytest.raises(GitUnavailable):
        git.between("--output=x", second)


def test_a_repository_with_no_commit(tmp_path):
    Repository(tmp_path).write("a.py", "")
    assert Git(tmp_path).status() == (None, {"a.py": None})
    assert Git(tmp_path).committed(Path("a.py"), 100) is None


@posix_only
@pytest.mark.parametrize(
    "settings",
    [
        ["core.fsmonitor", "core.pager", "pager.status", "diff.external", "diff.x.y.textconv"],
        ["filter.x.y.clean", "filter.x.y.smudge"],
        ["filter.x.y.process"],
    ],
    ids=lambda settings: settings[0],
)
def test_no_configured_program_is_run(repository, planted, settings):
    repository.write(".git/info/attributes", "* filter=x.y diff=x.y\n")
    repository.write(".git/more", "")
    repository.git("config", "include.path", "more")
    for setting in settings:
        repository.git("config", "--file", ".git/more", setting, str(planted))
    repository.write("a.py", "uno\n")  # With its size unchanged, git has to read the file.
    assert ask_everything(repository.root) == (["a.py"], b"one\n")
    assert not planted.with_name("ran").exists()
    plain_status(repository)
    assert planted.with_name("ran").exists(), "plain git runs it"


@posix_only
def test_a_filter_that_cannot_be_switched_off_gets_no_status(repository, planted):
    repository.write(".gitattributes", "* filter=a=b\n")
    repository.git("config", "filter.a=b.clean", str(planted))
    repository.write("a.py", "uno\n")
    with pytest.raises(GitUnavailable):
        Git(repository.root).status()
    assert not planted.with_name("ran").exists()


@posix_only
def test_no_hook_is_run_and_nothing_is_written(repository, planted):
    (repository.root / ".git/hooks").mkdir()
    (repository.root / ".git/hooks/post-index-change").symlink_to(planted)
    os.utime(repository.root / "a.py", (1, 1))  # Plain git would now refresh the index.

    def times():
        return {path: path.lstat().st_mtime_ns for path in repository.root.rglob("*")}

    before = times()
    assert ask_everything(repository.root) == ([], b"one\n")
    assert times() == before
    assert not planted.with_name("ran").exists()
    plain_status(repository)
    assert planted.with_name("ran").exists(), "plain git runs it"


@posix_only
def test_a_submodule_is_not_entered(repository, planted):
    inner = Repository(repository.root / "inner", {"c.py": "one\n", ".gitattributes": "* filter=x"})
    repository.commit()
    inner.git("config", "filter.x.clean", str(planted))
    inner.write("c.py", "uno\n")
    assert ask_everything(repository.root) == ([], b"one\n")
    assert not planted.with_name("ran").exists()
    plain_status(repository)
    assert planted.with_name("ran").exists(), "plain git runs it"


@posix_only
def test_a_missing_object_is_not_fetched(repository, planted):
    blob = repository.git("rev-parse", "HEAD:a.py")
    (repository.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    repository.git("config", "remote.origin.url", f"ext::{planted}")
    repository.git("config", "remote.origin.promisor", "true")
    repository.git("config", "protocol.ext.allow", "always")
    assert Git(repository.root).committed(Path("a.py"), 100) is None
    assert not planted.with_name("ran").exists()


@posix_only
def test_a_git_in_the_repository_is_not_the_one_run(repository, planted, monkeypatch):
    (repository.root / "git").symlink_to(planted)
    monkeypatch.chdir(repository.root)
    monkeypatch.setenv("PATH", f".::{repository.root}:{os.environ['PATH']}")
    assert ask_everything(repository.root) == (["git"], b"one\n")
    assert not planted.with_name("ran").exists()


@posix_only
def test_nor_is_one_in_the_repository_around_it(repository, planted, monkeypatch):
    inner = Repository(repository.root / "inner", {"a.py": "one\n"})
    (repository.root / "git").symlink_to(planted)
    monkeypatch.setenv("PATH", f"{repository.root}:{os.environ['PATH']}")
    assert ask_everything(inner.root) == ([], b"one\n")
    assert not planted.with_name("ran").exists()


def test_git_cannot_be_pointed_at_another_folder(repository, tmp_path, monkeypatch):
    other = Repository(tmp_path / "other", {"a.py": "other\n"})
    repository.git("config", "core.worktree", str(other.root))
    monkeypatch.setenv("GIT_DIR", str(other.root / ".git"))
    assert ask_everything(repository.root) == ([], b"one\n")


@posix_only
def test_a_git_that_hangs_is_given_up_on(repository):
    (repository.root / ".git/index").unlink()
    os.mkfifo(repository.root / ".git/index")
    with pytest.raises(GitUnavailable):
        Git(repository.root, seconds=0.1).status()


def test_without_git_there_is_no_answer(repository, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert Git(repository.root).committed(Path("a.py"), 100) is None
