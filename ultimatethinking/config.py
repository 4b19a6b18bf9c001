"""Settings, from flags and the environment, and the limits that are fixed."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import timedelta
from pathlib import Path
from typing import Any

from ultimatethinking.errors import Refusal
from ultimatethinking.path_names import name_of, path_named

VERSION = "0.1.0"
FORMAT_VERSION = 2
PREFIX = "ULTIMATE_THINKING_"
CLIENT_PROJECT = "CLAUDE_PROJECT_DIR"  # the variable in which Claude Code names its project

MAX_TEXT_LENGTH = 50_000
MAX_LIST_LENGTH = 100
MAX_INTEGER = 1_000_000_000
MAX_MESSAGE_BYTES = 4 * 1024 * 1024
MAX_NESTING = 64
MAX_SESSION_ID_LENGTH = 128

_TEAM_WORKSPACE = "default"

DEFAULT_TOOLSETS = ("core", "session", "analysis", "cognitive")

# The least that each adjustable limit may be.
_MINIMUMS = {"max_history_size": 1, "max_branches": 1, "max_sessions": 1, "max_reply_bytes": 1000}


def home_directory() -> Path:
    """Where `install` points clients, and where commands look when told nothing else."""
    return Path.home() / ".ultimatethinking"


def working_directory() -> Path:
    try:
        return Path.cwd()
    except OSError:
        raise Refusal("The working directory is gone: change to one that exists.") from None


def store_directory(given: str | os.PathLike[str]) -> Path:
    try:
        path = Path(given).expanduser()
    except RuntimeError:
        raise Refusal(
            f"--dir ({PREFIX}DIR) is {os.fspath(given)!r}, but that user's home folder is not "
            "known: give the full path."
        ) from None
    return path if path.is_absolute() else working_directory() / path


class Default(int):
    """A limit that nobody chose, as against one that was set to the same number."""


@dataclass(frozen=True)
class Settings:
    directory: Path | None = None
    database_url: str | None = field(default=None, repr=False)  # may hold a password
    workspace: str = field(default_factory=lambda: name_of(working_directory()))
    # The working directory, when no workspace was given. The caller then reaches its whole project.
    start_folder: str | None = None
    toolsets: tuple[str, ...] | None = None  # None: the default ones, and every plug-in's
    disabled_checks: frozenset[str] = frozenset()
    max_history_size: int = Default(1000)
    max_branches: int = Default(100)
    max_sessions: int = 10
    max_reply_bytes: int = 30_000
    log_thoughts: bool = True
    # A session that another process wrote last has lain idle, unless that was less long ago.
    idle_after: timedelta = timedelta()
    recall: bool = True  # whether earlier work is offered unasked

    def __post_init__(self) -> None:
        for name, least in _MINIMUMS.items():
            if not least <= getattr(self, name) <= MAX_INTEGER:
                raise _bad_limit(name, getattr(self, name))

    def started_in(
        self, folder: str | os.PathLike[str], environ: Mapping[str, str] = os.environ
    ) -> "Settings":
        """For a caller that names no workspace, and works in this folder.

        Where the folder says nothing about the project, Claude Code's variable may.
        """
        start, told = workspace_name(folder), workspace_name(environ.get(CLIENT_PROJECT, ""))
        exists = os.path.isdir(path_named(told))  # noqa: PTH112 - pathlib may raise
        knows_better = exists and is_catch_all(start) and not is_catch_all(told)
        workspace = told if knows_better else start
        return replace(self, workspace=workspace, start_folder=start)

    def kept_to(self, workspace: str) -> "Settings":
        """For a caller that reaches this one workspace, as a token or `--workspace` does."""
        return replace(self, workspace=workspace, start_folder=None)


def load_settings(
    flags: Mapping[str, Any], environ: Mapping[str, str] = os.environ, *, team: bool = False
) -> Settings:
    """Read each setting from its flag (as argparse names it), else from its variable.

    With `team` they are the same on every replica: none depends on the working directory.
    """

    def given(name: str) -> str:
        flag = flags.get(name)
        return str(environ.get(PREFIX + name.upper(), "") if flag is None else flag).strip()

    values: dict[str, Any] = {}
    if window := _peer_history_size(environ):
        values["max_history_size"] = window
    for name in _MINIMUMS:
        if text := given(name):
            values[name] = _whole_number(name, text)
    # A directory named on the command line wins over a database named in the environment.
    if given("database_url") and not flags.get("dir"):
        values["database_url"] = given("database_url")
    elif given("dir"):
        values["directory"] = store_directory(given("dir"))
    if workspace := given("workspace") or (_TEAM_WORKSPACE if team else ""):
        on_database = "database_url" in values
        values["workspace"] = _given_workspace(workspace, team=team, on_database=on_database)
    quiet = environ.get("DISABLE_THOUGHT_LOGGING", "").strip().lower() in ("true", "1")
    settings = Settings(
        toolsets=_names(given("toolsets")) or None,
        disabled_checks=frozenset(_names(given("disabled_checks"))),
        log_thoughts=not quiet,
        recall=_is_on("recall", given("recall") or "on"),
        **values,
    )
    return settings if workspace else settings.started_in(settings.workspace, environ)


def _given_workspace(given: str, *, team: bool, on_database: bool) -> str:
    """A folder's full path, unless what was given is a name that a team shares.

    On the team server that is anything but an absolute path. For a command that reads the team's
    database it is a plain word, even if a folder here has the same name.
    """
    is_plain_word = not {"/", os.sep} & set(given) and given not in (".", "..", "~")
    is_shared_name = not Path(given).is_absolute() if team else on_database and is_plain_word
    return name_of(given) if is_shared_name else workspace_name(given)


def workspace_name(given: str | os.PathLike[str]) -> str:
    """A folder is one workspace however it is spelled. Any other name stands as given."""
    path = os.path.expanduser(path_named(given))  # noqa: PTH111 - pathlib raises on ~nobody
    return name_of(os.path.realpath(path) if os.path.isdir(path) else given)  # noqa: PTH112


def is_catch_all(folder: str | os.PathLike[str]) -> bool:
    """Whether it is `/` or the home folder, where clients start a server for any project."""
    path = Path(name_of(folder))
    return path == path.parent or path == Path(workspace_name("~"))


def _peer_history_size(environ: Mapping[str, str]) -> int | None:
    """Other servers ignore an unusable MAX_HISTORY_SIZE, and their users' configs rely on it."""
    try:
        size = int(environ.get("MAX_HISTORY_SIZE", ""))
    except ValueError:
        return None
    return size if 1 <= size <= MAX_INTEGER else None


def _names(text: str) -> tuple[str, ...]:
    return tuple(name.strip().lower() for name in text.split(",") if name.strip())


def _is_on(name: str, text: str) -> bool:
    if text.lower() not in ("on", "true", "1", "yes", "off", "false", "0", "no"):
        raise Refusal(f"--{name} ({PREFIX}{name.upper()}) must be on or off, not {text!r}.")
    return text.lower() in ("on", "true", "1", "yes")


def _whole_number(name: str, text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise _bad_limit(name, text) from None


def _bad_limit(name: str, value: object) -> Refusal:
    return Refusal(
        f"--{name.replace('_', '-')} ({PREFIX}{name.upper()}) must be a whole number from "
        f"{_MINIMUMS[name]:,} to {MAX_INTEGER:,}, not {value!r}."
    )
