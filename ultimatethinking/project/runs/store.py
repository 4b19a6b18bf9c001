"""The runs on this machine, one file each.

Hooks of several agents write at once, and none may keep its agent waiting. With a file for each
run there is no lock to wait for, and erasing a run leaves nothing of it behind in a database.
"""

import hashlib
import json
import os
import re
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from ultimatethinking.config import Settings, home_directory
from ultimatethinking.errors import StoreError
from ultimatethinking.project.runs.snapshot import Snapshot

MOST_RUNS = 500  # of one checkout
MOST_DAYS = 7

_FILE_NAME = re.compile(r"([0-9a-f]{16})-(\d+)-(\d+)-\d+\.(?:jsonl|part)")


@dataclass(frozen=True)
class Run:
    """One command that was seen. Its output and snapshot are large, so they are read apart."""

    checkout: str
    folder: str  # the agent's working folder, as its client reported it
    command: str
    at: float  # when it was stored, in seconds since 1970
    ended: bool  # False if it has no outcome: it was still running, or was stopped
    exit: int | None
    whole: bool  # whether the output that is kept is all that it printed
    seconds: float | None

    @property
    def time(self) -> str:
        """In the form that a session's times have."""
        moment = datetime.fromtimestamp(self.at, UTC)
        return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


class RunFile(NamedTuple):
    """A run's file. Its name says all that is needed to order and expire it."""

    checkout_key: str
    number: int  # counts up within a checkout, so that a clock set back cannot reorder runs
    stored_at: int
    name: str


class RunStore:
    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.folder = directory / "runs"

    @classmethod
    def of(cls, settings: Settings) -> "RunStore":
        """Runs stay on this machine even when sessions are in memory, or in a team's database."""
        return cls(settings.directory or home_directory())

    def add(self, run: Run, output: str, snapshot: Snapshot | None) -> None:
        """Raises OSError if the run cannot be written."""
        self.directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.folder.mkdir(mode=0o700, exist_ok=True)
        earlier = self.files(run.checkout)
        for file in earlier[MOST_RUNS - 1 :]:
            self._discard(file.name)
        number = earlier[0].number + 1 if earlier else 1
        partial = self.folder / f"{_key(run.checkout)}-{number}-{int(run.at)}-{os.getpid()}.part"
        lines = (vars(run), output, snapshot and snapshot.to_json())
        try:
            with open(partial, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as out:
                out.writelines(json.dumps(line).encode() + b"\n" for line in lines)
            partial.replace(partial.with_suffix(".jsonl"))
        finally:
            self._discard(partial.name)

    def files(self, checkout: str | None = None) -> list[RunFile]:
        """A checkout's runs, newest first, or everyone's. Looking erases all that have expired."""
        key = checkout and _key(checkout)
        oldest = time.time() - MOST_DAYS * 86_400
        kept = []
        for file in self._all_files():
            if file.stored_at < oldest:
                self._discard(file.name)
            elif key in (None, file.checkout_key) and file.name.endswith(".jsonl"):
                kept.append(file)
        return sorted(kept, reverse=True)

    def run(self, file: RunFile) -> Run | None:
        """None, here and below, if the file has gone or is damaged."""
        with suppress(TypeError):
            run = Run(**self._line(file, 0))
            return run if isinstance(run.command, str) and isinstance(run.at, float) else None
        return None

    def output(self, file: RunFile) -> str | None:
        output = self._line(file, 1)
        return output if isinstance(output, str) else None

    def snapshot(self, file: RunFile) -> Snapshot | None:
        with suppress(TypeError, ValueError, AttributeError):
            return Snapshot.from_json(self._line(file, 2))
        return None

    def count(self) -> int:
        return len(self.files())

    def erase(self, checkout: str | None = None) -> int:
        """Removes a checkout's runs, or everyone's, and says how many there were."""
        key = checkout and _key(checkout)
        files = [file for file in self._all_files() if key in (None, file.checkout_key)]
        try:
            for file in files:
                (self.folder / file.name).unlink(missing_ok=True)
        except OSError as error:
            raise StoreError(
                f"The runs in {self.folder} could not be erased ({error.strerror}): "
                "check the folder's permissions."
            ) from error
        with suppress(OSError):
            self.folder.rmdir()
        return len(files)

    def _all_files(self) -> list[RunFile]:
        try:
            names = os.listdir(self.folder)  # noqa: PTH208 - a Path for each would be slower
        except (OSError, ValueError):
            return []
        parsed = filter(None, map(_FILE_NAME.fullmatch, names))
        return [RunFile(name[1], int(name[2]), int(name[3]), name[0]) for name in parsed]

    def _line(self, file: RunFile, position: int) -> Any:
        with suppress(OSError, ValueError), (self.folder / file.name).open("rb") as lines:
            for _ in range(position):
                lines.readline()
            return json.loads(lines.readline())
        return None

    def _discard(self, name: str) -> None:
        with suppress(OSError):
            (self.folder / name).unlink()


def _key(checkout: str) -> str:
    return hashlib.sha256(os.fsencode(os.path.normcase(checkout))).hexdigest()[:16]
