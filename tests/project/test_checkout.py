"""Finding the checkout and the project, in repositories that git itself made."""

import os
import shutil
from pathlib import Path

import pytest

from tests.repository import Repository
from ultimatethinking.project.checkout import find_checkout


@pytest.fixture
def repo(tmp_path):
    return Repository(tmp_path / "repo", {"packages/api/app.py": "x = 1\n"})


def test_a_subfolder_belongs_to_its_checkout(repo):
    found = find_checkout(repo.root / "packages/api")
    assert (found.start, found.root, found.project) == (
        repo.root / "packages/api",
        *[repo.root] * 2,
    )


def test_outside_git_the_folder_is_the_project(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / ".git").mkdir()  # git ignores an empty one too
    found = find_checkout(tmp_path / "sub")
    assert (found.root, found.project, *found.worktrees()) == (tmp_path / "sub",) * 3


@pytest.mark.parametrize("where", ["../linked", ".claude/worktrees/nested"])
def test_a_worktree_is_another_checkout_of_the_same_project(repo, where):
    repo.git("worktree", "add", "--detach", where)
    tree = (repo.root / where).resolve()
    found = find_checkout(tree / "packages")
    assert (found.root, found.project) == (tree, repo.root)
    assert found.worktrees() == [tree, repo.root]
    assert find_checkout(repo.root).worktrees() == [repo.root, tree]
    shutil.rmtree(tree)
    assert find_checkout(repo.root).worktrees() == [repo.root]


def test_the_worktrees_of_a_bare_repository_are_one_project(repo, tmp_path):
    bare, one, two = (tmp_path / name for name in ("bare.git", "one", "two"))
    repo.git("clone", "--bare", ".", str(bare))
    for tree in (one, two):
        repo.git("-C", str(bare), "worktree", "add", "--detach", str(tree))
    assert {find_checkout(folder).project for folder in (bare, bare / "refs", one, two)} == {bare}
    assert find_checkout(two).worktrees() == [two, one]


def test_a_submodule_is_a_project_of_its_own(repo, tmp_path):
    library = Repository(tmp_path / "library", {"lib.py": "y = 2\n"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.root), "lib")
    repo.git("-C", "lib", "worktree", "add", "--detach", str(tmp_path / "tree"))
    found = find_checkout(repo.root / "lib")
    assert found.root == repo.root / "lib"
    assert found.project not in (repo.root, library.root)
    assert find_checkout(tmp_path / "tree").worktrees() == [tmp_path / "tree", found.root]


def test_the_root_and_the_home_folder_are_no_project():
    home = Path.home()
    Repository(home, {"notes/a.md": "dotfiles\n"})
    assert [find_checkout(folder) for folder in (home, home.anchor, "a-name")] == [None] * 3
    assert find_checkout(home / "notes").project == home / "notes"


def test_a_folder_that_does_not_point_back_is_no_worktree(repo, tmp_path):
    other = Repository(tmp_path / "other", {"a": "b"})
    (repo.root / ".git/worktrees/stale").mkdir(parents=True)
    (repo.root / ".git/worktrees/stale/gitdir").write_text(f"{other.root}/.git\n")
    assert find_checkout(repo.root).worktrees() == [repo.root]


@pytest.mark.parametrize("content", [b"", b"gitdir:", b"gitdir: a\0b", b"\xff\xfe", None])
def test_a_damaged_pointer_is_passed_over(repo, content):
    pointer = repo.root / "packages/.git"
    if content is not None:
        pointer.write_bytes(content)
    elif hasattr(os, "mkfifo"):
        os.mkfifo(pointer)
    assert find_checkout(repo.root / "packages").root == repo.root
