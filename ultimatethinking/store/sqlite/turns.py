"""Makes the writers of one session take turns, without locking the database for the others.

A turn is an exclusive lock on an empty file, so it ends with its process however that dies.
"""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from ultimatethinking.errors import StoreError
from ultimatethinking.store.base import SessionKey
from ultimatethinking.store.files import nameless_stem

WAIT_SECONDS = 30.0  # longer than for the database, since a turn includes the checks' file reads

if sys.platform == "win32":
    import msvcrt

    def _set_lock(descriptor: int, *, locked: bool) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK if locked else msvcrt.LK_UNLCK, 1)
else:
    import fcntl

    def _set_lock(descriptor: int, *, locked: bool) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB if locked else fcntl.LOCK_UN)


@contextmanager
def turn(directory: Path, key: SessionKey) -> Iterator[None]:
    descriptor = _open(_path(directory, key))
    if descriptor is None:  # the write that follows will say what is wrong with the directory
        yield
        return
    try:
        _wait_for(descriptor, key)
        yield
    finally:
        with suppress(OSError):
            _set_lock(descriptor, locked=False)
        os.close(descriptor)


def remove_turn_file(directory: Path, key: SessionKey) -> None:
    with suppress(OSError):
        _path(directory, key).unlink()


@lru_cache(maxsize=1024)
def _path(directory: Path, key: SessionKey) -> Path:
    return directory / "holds" / f"{nameless_stem(key)}.turn"


def _open(path: Path) -> int | None:
    with suppress(OSError):
        try:
            return os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
        except FileNotFoundError:
            for folder in (path.parent.parent, path.parent):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            return os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    return None


def _wait_for(descriptor: int, key: SessionKey) -> None:
    deadline = time.monotonic() + WAIT_SECONDS
    while time.monotonic() < deadline:
        try:
            return _set_lock(descriptor, locked=True)
        except (BlockingIOError, PermissionError):  # "taken", on POSIX and on Windows
            time.sleep(0.001)
        except OSError:  # With no such locks on this file system, a clash is found at the append.
            return None
    raise StoreError(
        f"Another process has been writing session {key.id!r} for {WAIT_SECONDS:g} s, so nothing "
        "changed. Send the call again, or use a sessionId of your own."
    )
