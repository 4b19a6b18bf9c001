"""What `delete` and `prune` share: asking first, and leaving no text behind unmentioned."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path

from ultimatethinking.config import Settings
from ultimatethinking.errors import Refusal
from ultimatethinking.render.listings import counted, sessions_table
from ultimatethinking.render.terminal import note, say, write_lines
from ultimatethinking.sessions.delivery import delete_sessions
from ultimatethinking.store.base import SessionSummary
from ultimatethinking.store.factory import open_store
from ultimatethinking.store.files import file_stem


def add_yes_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-y", "--yes", action="store_true", help="do not ask")


def remove(settings: Settings, sessions: Sequence[SessionSummary], *, ask: bool) -> int:
    write_lines(sessions_table(sessions))
    if ask and not _confirmed(f"Delete {counted(len(sessions), 'session')} for good? [y/N] "):
        say("Nothing was deleted.")
        return 0
    with closing(open_store(settings)) as store:
        now = {session.key: session.updated_at for session in store.sessions(None)}
        # The answer was about the sessions as they were shown.
        doomed = [s for s in sessions if now.get(s.key) == s.updated_at or not ask]
        if doomed:
            delete_sessions(store, [session.key for session in doomed])
    say(f"Deleted {counted(len(doomed), 'session')}.")
    if spared := len(sessions) - len(doomed):
        note(f"Left alone: {counted(spared, 'session')} that changed in the meantime.")
    if settings.directory:
        mirrors = {f"{file_stem(key)}.json" for key in now}
        for path in _other_copies(settings.directory, doomed, mirrors):
            note(f"{path} still holds a copy. The store does not manage it: remove it yourself.")
    return 0


def _confirmed(question: str) -> bool:
    sys.stdout.flush()
    print(question, end="", file=sys.stderr, flush=True)
    answer = sys.stdin.readline() if sys.stdin else ""
    if not answer:
        print(file=sys.stderr)
        raise Refusal("There was no answer, so nothing was deleted. Pass --yes to skip asking.")
    return answer.strip().lower() in ("y", "yes")


def _other_copies(
    directory: Path, sessions: Sequence[SessionSummary], mirrors: set[str]
) -> Iterator[Path]:
    """Exports saved in the directory, and damaged files set aside: neither is ours to delete."""
    marks = [session.created_at.encode() for session in sessions]
    for path in sorted({*directory.glob("*.json"), *directory.glob("*.damaged-*")}):
        with suppress(OSError):
            content = path.read_bytes() if path.name not in mirrors and path.is_file() else b""
            if any(mark in content for mark in marks):
                yield path
