"""Settings, from flags and the environment, and the limits that are fixed."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ultimatethinking.errors import Refusal

VERSION = "0.1.0"
FORMAT_VERSION = 2
PREFIX = "ULTIMATE_THINKING_"

MAX_TEXT_LENGTH = 50_000
MAX_LIST_LENGTH = 100
MAX_INTEGER = 1_000_000_000
MAX_MESSAGE_BYTES = 4 * 1024 * 1024
MAX_NESTING = 64
MAX_SESSION_ID_LENGTH = 128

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


@dataclass(frozen=True)
class Settings:
    directory: Path | None = None
    database_url: str | None = field(default=None, repr=False)  # may hold a password
    workspace: str = field(default_factory=lambda: str(working_directory()))
    # The working directory, when no workspace was given. The caller then reaches its whole project.
    start_folder: str | None = None
    toolsets: tuple[str, ...] | None = None  # None: the default ones, and every plug-in's
    disabled_checks: frozenset[str] = frozenset()
    max_history_size: int = 1000
    max_branches: int = 100
    max_sessions: int = 10
    max_reply_bytes: int = 30_000
    log_thoughts: bool = True

    def __post_init__(self) -> None:
        for name, least in _MINIMUMS.items():
            if not least <= getattr(self, name) <= MAX_INTEGER:
                raise _bad_limit(name, getattr(self, name))

    def started_in(self, folder: str | os.PathLike[str]) -> "Settings":
        """For a caller that names no workspace, and works in this folder."""
        name = workspace_name(folder)
        return replace(self, workspace=name, start_folder=name)

    def kept_to(self, workspace: str) -> "Settings":
        """For a caller that reaches this one workspace, as a token or `--workspace` does."""
        return replace(self, workspace=workspace, start_folder=None)


def load_settings(flags: Mapping[str, Any], environ: Mapping[str, str] = os.environ) -> Settings:
    """Read each setting from its flag (as argparse names it), else from its variable."""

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
    if workspace := given("workspace"):
        # On a team's database a plain word is a token's name, even if a folder here has it too.
        is_token_name = "database_url" in values and not {"/", os.sep} & set(workspace)
        is_token_name = is_token_name and workspace not in (".", "..", "~")
        values["workspace"] = workspace if is_token_name else workspace_name(workspace)
    else:
        values["workspace"] = values["start_folder"] = workspace_name(working_directory())
    quiet = environ.get("DISABLE_THOUGHT_LOGGING", "").strip().lower() in ("true", "1")
    return Settings(
        toolsets=_names(given("toolsets")) or None,
        disabled_checks=frozenset(_names(given("disabled_checks"))),
        log_thoughts=not quiet,
        **values,
    )


def workspace_name(given: str | os.PathLike[str]) -> str:
    """A folder is one workspace however it is spelled. Any other name stands as given."""
    path = os.path.expanduser(given)  # noqa: PTH111 - pathlib raises on an unknown ~user
    return os.path.realpath(path) if os.path.isdir(path) else os.fspath(given)  # noqa: PTH112


def is_catch_all(folder: str | os.PathLike[str]) -> bool:
    """Whether it is `/` or the home folder, where clients start a server for any project."""
    path = Path(folder)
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
