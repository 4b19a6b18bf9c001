"""Keeps a readable JSON copy of each session's window beside the database.

A thread follows the log with ledgers of its own, so a reply never waits for a file.
"""

import logging
import os
import re
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import orjson

from ultimatethinking.errors import Refusal, StoreRepaired
from ultimatethinking.ledger.export.document import to_document
from ultimatethinking.ledger.model import Json
from ultimatethinking.store.base import SessionKey, Store
from ultimatethinking.store.files import aside_name, file_stem, set_aside
from ultimatethinking.store.json_bytes import load_json
from ultimatethinking.store.log import Follower
from ultimatethinking.store.shelf import Shelf

logger = logging.getLogger(__name__)

DELAY_SECONDS = 0.15
_MOST_FOLLOWED_THOUGHTS = 20_000
# Rewriting a large mirror after every thought would write a thousand times what was logged. So it
# waits until the log has grown by a share of its size, or the session has been quiet for a time
# that grows with its size.
_SMALL_BYTES = 64_000
_BYTES_WRITTEN_PER_BYTE_LOGGED = 16
_BYTES_PER_QUIET_SECOND = 128_000
_SCRATCH_FILE = re.compile(r"[A-Za-z0-9-]+-[0-9a-f]{16}\.(?:old|[0-9]+)\.tmp")
_AN_HOUR_NS = 3600 * 10**9


@dataclass
class _Backlog:
    """How far a mirror is behind its log."""

    logged_bytes: int = 0
    changed_at: float = 0.0

    def is_due(self, size: int) -> bool:
        return (
            size <= max(_SMALL_BYTES, self.logged_bytes * _BYTES_WRITTEN_PER_BYTE_LOGGED)
            or size <= (time.monotonic() - self.changed_at) * _BYTES_PER_QUIET_SECOND
        )


class Mirror:
    def __init__(
        self, directory: Path, store: Store, write_times: Callable[[], dict[SessionKey, int]]
    ) -> None:
        """`write_times` gives when each stored session was last written, in nanoseconds."""
        self._directory, self._store, self._write_times = directory, store, write_times
        self._backlogs: dict[SessionKey, _Backlog] = {}
        self._followers = Shelf[Follower](_MOST_FOLLOWED_THOUGHTS)
        self._flushing = threading.Lock()
        self._woken = threading.Event()
        self._closed = threading.Event()
        self._thread: threading.Thread | None = None

    def mark_changed(self, key: SessionKey, logged_bytes: int = 0) -> None:
        backlog = self._backlogs.setdefault(key, _Backlog())
        backlog.logged_bytes += logged_bytes
        backlog.changed_at = time.monotonic()
        if not self._thread:
            self._thread = threading.Thread(target=self._follow, name="mirror", daemon=True)
            self._thread.start()
        if not self._woken.is_set():
            self._woken.set()

    @contextmanager
    def removing(self, keys: Sequence[SessionKey]) -> Iterator[None]:
        """Remove these copies, unless the block fails, which is where their removal is committed.

        Meanwhile they have scratch names, so that after a kill the next writer clears them away.
        """
        moved = {}
        try:
            for path in map(self._path, keys):
                with suppress(FileNotFoundError):
                    moved[path] = path.replace(path.with_suffix(".old.tmp"))
            yield
        except BaseException:
            for path, scratch in moved.items():
                with suppress(OSError):
                    scratch.replace(path)
            raise
        stems = set(map(file_stem, keys))
        self._remove_scratch_files(lambda name: name.partition(".")[0] in stems)

    def flush(self, *, only_due: bool = False) -> None:
        with self._flushing:
            for key, backlog in list(self._backlogs.items()):
                status = _status(self._path(key))
                if only_due and status and not backlog.is_due(status.st_size):
                    continue
                del self._backlogs[key]
                try:
                    self._write(key)
                except StoreRepaired:
                    self.mark_changed(key)
                except (OSError, Refusal, MemoryError) as error:
                    cause = str(error) or "short of memory"
                    logger.warning("%s was not updated: %s", self._path(key), cause)

    def close(self) -> None:
        self._closed.set()
        self._woken.set()
        if self._thread:
            self._thread.join()
        self.flush()
        self.flush()  # Writing a copy can show that it must be written once more.

    def _follow(self) -> None:
        self._mend()
        while (self._backlogs or self._woken.wait()) and not self._closed.wait(DELAY_SECONDS):
            self._woken.clear()
            self.flush(only_due=True)
            if self._closed.is_set():  # The clear above may have swallowed the call to stop.
                return

    def _mend(self) -> None:
        """Make up for processes that were killed: they leave scratch files and stale copies."""
        self._remove_scratch_files(lambda name: True)
        with suppress(Refusal):  # The next call will say what is wrong with the store.
            for key, written_ns in self._write_times().items():
                status = _status(self._path(key))
                if not status or status.st_mtime_ns < written_ns:
                    self._backlogs.setdefault(key, _Backlog())

    def _remove_scratch_files(self, is_wanted: Callable[[str], bool]) -> None:
        with suppress(OSError):
            for name in os.listdir(self._directory):  # noqa: PTH208 - far quicker than iterdir
                if _SCRATCH_FILE.fullmatch(name) and is_wanted(name):
                    with suppress(OSError):
                        (self._directory / name).unlink()

    def _write(self, key: SessionKey) -> None:
        path = self._path(key)
        follower = self._followers.take(key)
        if not follower:
            _protect(path)
            follower = Follower(key)
        follower.catch_up(self._store.read(key, follower.position))
        if not follower.position:
            return
        self._followers.put(follower)

        exported = to_document(follower.ledger, key.id) | {"workspace": key.workspace}
        scratch = path.with_suffix(f".{os.getpid()}.tmp")
        try:
            with open(scratch, "wb", opener=_private) as file:
                file.write(orjson.dumps(exported, option=orjson.OPT_INDENT_2))
            # Under the write lock, so that text cleared or deleted meanwhile cannot come back.
            with self._store.writing(key) as writer:
                tail = writer.read(follower.position)
                if tail and tail.entries:
                    # It is behind already, and must look so to `_mend` if this process is killed.
                    earlier = time.time_ns() - _AN_HOUR_NS
                    os.utime(scratch, ns=(earlier, earlier))
                    self.mark_changed(key)
                if tail and tail.position.serial == follower.position.serial:
                    scratch.replace(path)
        except FileNotFoundError:
            if not self._directory.is_dir():
                raise
            self.mark_changed(key)  # Another process, starting, took the scratch file for litter.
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
    return validate(load_json(path.read_bytes().removeprefix(b"\xef\xbb\xbf")))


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
        moved = set_aside(path, aside_name(path))
        logger.warning("%s was damaged and is set aside as %s.", path, moved.name)


def _status(path: Path) -> os.stat_result | None:
    try:
        return path.stat()
    except OSError:
        return None


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
