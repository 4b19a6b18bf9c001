"""Keeps a readable JSON copy of each session's window beside the database.

A thread follows the log with ledgers of its own, so a reply never waits for a file.
"""

import logging
import os
import threading
from collections.abc import Iterator
from pathlib import Path

import orjson

from ultimatethinking.errors import Refusal
from ultimatethinking.ledger.export.document import to_document
from ultimatethinking.ledger.model import Json
from ultimatethinking.store.base import SessionKey, Store
from ultimatethinking.store.files import file_stem, set_aside
from ultimatethinking.store.log import Follower

logger = logging.getLogger(__name__)

DELAY_SECONDS = 0.15
_MOST_FOLLOWERS = 10


class Mirror:
    def __init__(self, directory: Path, store: Store) -> None:
        self._directory, self._store = directory, store
        self._changed: set[SessionKey] = set()
        self._followers: dict[SessionKey, Follower] = {}  # least recently written first
        self._flushing = threading.Lock()
        self._woken = threading.Event()
        self._closed = threading.Event()
        self._thread: threading.Thread | None = None

    def mark_changed(self, key: SessionKey) -> None:
        self._changed.add(key)
        if not self._thread:
            self._thread = threading.Thread(target=self._follow, name="mirror", daemon=True)
            self._thread.start()
        if not self._woken.is_set():
            self._woken.set()

    def refresh_if_older(self, key: SessionKey, written_ns: int) -> None:
        path = self._path(key)
        if not path.exists() or path.stat().st_mtime_ns < written_ns:
            self.mark_changed(key)

    def remove(self, key: SessionKey) -> None:
        """Remove the copy, and any half-written one that a killed process left."""
        self._path(key).unlink(missing_ok=True)
        for unfinished in self._directory.glob(f"{file_stem(key)}.*.tmp"):
            unfinished.unlink(missing_ok=True)

    def flush(self) -> None:
        with self._flushing:
            for key in list(self._changed):
                self._changed.discard(key)
                try:
                    self._write(key)
                except (OSError, Refusal) as error:
                    logger.warning("%s was not updated: %s", self._path(key), error)

    def close(self) -> None:
        self._closed.set()
        self._woken.set()
        if self._thread:
            self._thread.join()
        self.flush()

    def _follow(self) -> None:
        while self._woken.wait() and not self._closed.wait(DELAY_SECONDS):
            self._woken.clear()
            self.flush()
            if self._closed.is_set():  # the clear above may have swallowed the call to stop
                return

    def _write(self, key: SessionKey) -> None:
        path = self._path(key)
        follower = self._followers.pop(key, None)
        if not follower:
            _protect(path)
            follower = Follower(key)
        follower.catch_up(self._store.read(key, follower.position))
        if not follower.position:
            return
        self._followers[key] = follower
        if len(self._followers) > _MOST_FOLLOWERS:
            del self._followers[next(iter(self._followers))]

        exported = to_document(follower.ledger, key.id) | {"workspace": key.workspace}
        scratch = path.with_suffix(f".{os.getpid()}.tmp")
        try:
            with open(scratch, "wb", opener=_private) as file:
                file.write(orjson.dumps(exported, option=orjson.OPT_INDENT_2))
            # Under the write lock, so that text cleared or deleted meanwhile cannot come back.
            with self._store.writing(key) as writer:
                tail = writer.read(follower.position)
                if tail and tail.position.serial == follower.position.serial:
                    scratch.replace(path)
            if tail and tail.entries:  # this copy may have replaced another process's newer one
                self.mark_changed(key)
        finally:
            scratch.unlink(missing_ok=True)

    def _path(self, key: SessionKey) -> Path:
        return self._directory / f"{file_stem(key)}.json"


def read_mirrors(directory: Path, workspace: str) -> Iterator[tuple[SessionKey, Json]]:
    """Each sound session document in the directory, newest first. Others are left, and named.

    `workspace` takes those that name none.
    """
    for path in sorted(directory.glob("*.json"), key=lambda p: -p.lstat().st_mtime_ns):
        try:
            exported = _read(path)
            yield SessionKey(exported.pop("workspace", workspace), exported["sessionId"]), exported
        except (OSError, ValueError, Refusal) as error:
            logger.warning("%s was not loaded: %s", path, error)


def _read(path: Path) -> Json:
    from ultimatethinking.ledger.export.validation import validate

    if not path.is_file():
        raise Refusal("is not a regular file.")
    return validate(orjson.loads(path.read_bytes().removeprefix(b"\xef\xbb\xbf")))


def _protect(path: Path) -> None:
    """Before a first write: set a damaged file aside, and refuse to touch a newer one."""
    if not path.exists():
        return
    from ultimatethinking.ledger.export.validation import NewerFormat

    try:
        _read(path)
    except NewerFormat:
        raise
    except (ValueError, Refusal):
        logger.warning("%s was damaged and is set aside as %s.", path, set_aside(path).name)


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
