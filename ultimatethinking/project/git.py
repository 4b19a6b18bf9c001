"""The only way that we ask git anything.

A repository can name programs for git to run: hooks, a file monitor, filters, diff drivers, a
pager, and the transport of a lazy fetch. The user may have cloned or unpacked it a minute ago,
so none of them is run here, and nothing in the repository is written. That is why `Git` answers
a fixed set of questions, and does not take a command line.
"""

import os
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ultimatethinking.config import is_catch_all

TIME_LIMIT_SECONDS = 5.0

_SAFE_SETTINGS = (
    "core.fsmonitor=",  # Older releases would take "false" for the name of a program.
    f"core.hooksPath={os.devnull}",
    "safe.bareRepository=explicit",
)
_SAFE_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",  # Otherwise `git status` rewrites the index.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",  # This stops a lazy fetch in releases that lack the line above.
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_TERMINAL_PROMPT": "0",
}
# These say where the user's own settings are. Git's other variables can point it at another
# repository, or make it write a trace, so they are not passed on.
_INHERITED = ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM")
_NO_WINDOW = getattr(subprocess, "CREATE_NO_WINDOW", 0)


class GitUnavailable(Exception):
    """Git is not installed, refused the question, or did not answer in time."""


class Status(NamedTuple):
    commit: str | None  # None before the first commit
    # Each path that may differ from that commit, with its blob id there, or None if it is new.
    # Ignored files and submodules are left out.
    touched: dict[str, str | None]


@dataclass(frozen=True)
class Git:
    """One working tree. The paths in its answers start at `root`, and have forward slashes."""

    root: Path
    seconds: float = TIME_LIMIT_SECONDS

    @classmethod
    def containing(cls, path: Path) -> "Git | None":
        """The innermost working tree that has the file or folder. This starts no process."""
        path = Path(os.path.realpath(path))
        roots = (folder for folder in (path, *path.parents) if os.path.lexists(folder / ".git"))
        return cls(root) if (root := next(roots, None)) else None

    def committed(self, path: Path, most_bytes: int) -> bytes | None:
        """A file's content in the last commit, as stored. The file need not exist any more.

        None if the commit has no such regular file, if it is too large, or if git cannot say.
        """
        try:
            relative = Path(os.path.realpath(self.root / path)).relative_to(self.root).as_posix()
            listed = self._ask("ls-tree", "-l", "-z", "HEAD", "--", relative)
            details, _, name = os.fsdecode(listed).partition("\t")
            mode, _, blob, size = details.split()
            if name != f"{relative}\0" or not mode.startswith("100") or int(size) > most_bytes:
                return None
            return self._ask("cat-file", "blob", blob)
        except (GitUnavailable, ValueError):
            return None

    def status(self) -> Status:
        """How the working tree stands against the last commit. Raises `GitUnavailable`."""
        listed = self._ask(
            *("status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"),
            *("--untracked-files=all", "--ignore-submodules=all"),
            settings=self._filters_switched_off(),
        )
        commit: str | None = None
        touched: dict[str, str | None] = {}
        for line in os.fsdecode(listed).split("\0"):
            if line.startswith("# branch.oid ") and not line.endswith("(initial)"):
                commit = line.split()[2]
            elif line.startswith("1 "):  # changed
                fields = line.split(" ", 8)
                touched[fields[8]] = _blob(fields[6])
            elif line.startswith("u "):  # in conflict, where the second stage is the commit's
                fields = line.split(" ", 10)
                touched[fields[10]] = _blob(fields[8])
            elif line.startswith("? "):  # untracked
                touched.setdefault(line[2:], None)
        return Status(commit, touched)

    def between(self, old: str | None, new: str | None) -> dict[str, tuple[str | None, str | None]]:
        """Each path that differs between two commits, with its blob id in the old and the new.

        None stands for no commit, and for no file. Raises `GitUnavailable`.
        """
        if old == new:
            return {}
        trees = [commit or self._empty_tree() for commit in (old, new)]
        if not all(tree.isalnum() for tree in trees):
            raise GitUnavailable("a commit is named by its id")
        listed = self._ask("diff-tree", "-r", "-z", "--raw", "--no-renames", *trees, "--")
        parts = os.fsdecode(listed).split("\0")
        return {
            path: (_blob(change.split()[2]), _blob(change.split()[3]))
            for change, path in zip(parts[::2], parts[1::2], strict=False)
        }

    def _empty_tree(self) -> str:
        return self._ask("hash-object", "-t", "tree", "--no-filters", "--stdin").decode().strip()

    def _filters_switched_off(self) -> tuple[str, ...]:
        """To compare a file, git runs its filter. No one setting stops that, so we blank each."""
        keys = os.fsdecode(self._ask("config", "--list", "--name-only", "-z")).split("\0")
        filters = {key.rpartition(".")[0] for key in keys if key.startswith("filter.")}
        if any("=" in name for name in filters):
            raise GitUnavailable("a filter has a name that cannot be given to `git -c`")
        blanks = ("clean=", "smudge=", "process=", "required=false")
        return tuple(f"{name}.{blank}" for name in filters for blank in blanks)

    def _ask(self, *words: str, settings: tuple[str, ...] = ()) -> bytes:
        # Naming the working tree overrules a `core.worktree` that points somewhere else.
        command = [self._program, "--no-pager", "-C", str(self.root), "--work-tree=."]
        for setting in (*_SAFE_SETTINGS, *settings):
            command += ["-c", setting]
        environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("GIT_") or name in _INHERITED
        }
        try:
            return subprocess.run(
                [*command, *words],
                stdin=subprocess.DEVNULL,  # A server's own stdin carries the protocol.
                capture_output=True,
                env=environment | _SAFE_ENVIRONMENT | {"PATH": os.pathsep.join(self._search_path)},
                timeout=self.seconds,
                check=True,
                creationflags=_NO_WINDOW,
            ).stdout
        except (OSError, ValueError, subprocess.SubprocessError) as error:
            raise GitUnavailable(f"git {words[0]} gave no answer") from error

    @cached_property
    def _search_path(self) -> list[str]:
        """The folders of PATH, less any inside this repository or one around it."""
        around = (folder for folder in self.root.parents if os.path.lexists(folder / ".git"))
        # A repository of dotfiles in the home folder is the user's own, and may hold their git.
        outermost = [self.root, *(folder for folder in around if not is_catch_all(folder))][-1]
        return [
            folder
            for folder in os.get_exec_path()
            if Path(folder).is_absolute()
            and not Path(os.path.realpath(folder)).is_relative_to(outermost)
        ]

    @cached_property
    def _program(self) -> str:
        # On Windows, `shutil.which` would look in the working folder first.
        name = "git.exe" if os.name == "nt" else "git"
        for folder in self._search_path:
            if os.access(program := Path(folder, name), os.X_OK) and program.is_file():
                return str(program)
        raise GitUnavailable("git is not installed")


def _blob(object_id: str) -> str | None:
    """Git writes an id of zeros where there is no file."""
    return object_id if object_id.strip("0") else None
