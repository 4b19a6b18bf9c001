"""File names and moves within a store's directory."""

import hashlib
import re
import time
from contextlib import suppress
from pathlib import Path

import orjson

from ultimatethinking.store.base import SessionKey


def file_stem(key: SessionKey) -> str:
    """A name that is safe on every system, and that differs for ids that differ only in case."""
    readable = re.sub(r"[^A-Za-z0-9]+", "-", key.id).strip("-")[:40] or "session"
    return f"{readable}-{nameless_stem(key)}"


def nameless_stem(key: SessionKey) -> str:
    """A file name that does not show the session's id, for a file that may outlive the session.

    Windows cannot delete a lock file while another process has it open.
    """
    return hashlib.sha256(orjson.dumps(list(key))).hexdigest()[:16]


def aside_name(path: Path) -> Path:
    return path.with_name(f"{path.name}.damaged-{time.time_ns()}")


def set_aside(path: Path, moved: Path, companions: tuple[str, ...] = ()) -> Path:
    """Rename a damaged file, so that nothing overwrites it."""
    # Companions first: a new file of the old name must not find them.
    for suffix in companions:
        with suppress(FileNotFoundError):
            Path(f"{path}{suffix}").rename(f"{moved}{suffix}")
    return path.rename(moved)
