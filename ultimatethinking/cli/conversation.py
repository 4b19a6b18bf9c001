"""What one of a client's conversations has seen already, so that nothing is recalled twice."""

import hashlib
import os
import re
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from ultimatethinking.store.cards.model import StoredCard

_FOLDER = "recalled"
_KEPT_SECONDS = 90 * 86_400  # after a conversation was last told anything
_TRANSCRIPT_BYTES = 16 << 20  # read from its end


class Conversation:
    """Each hook is a new process, so this is kept in a file. It has hashes only, and no text."""

    def __init__(self, directory: Path, event: Mapping[str, object]) -> None:
        self._transcript_path = event.get("transcript_path")
        name = event.get("session_id") or self._transcript_path
        self._path = directory / _FOLDER / _digest(str(name)) if name else None

    def has_seen(self, stored: StoredCard) -> bool:
        if _card_digest(stored) in self._recalled:
            return True
        # The tools' replies are in the transcript. It has seen what they named, and its own work.
        session_id, card_id = (
            re.escape(part.encode()) for part in (stored.session_id, stored.card.id)
        )
        own_session = rb'sessionId\\*":\s*\\*"%b\\*"' % session_id
        named = rb'"id\\*":\s*\\*"%b/%b\\*"' % (session_id, card_id)
        return any(re.search(pattern, self._transcript) for pattern in (own_session, named))

    def note(self, recalled: Iterable[StoredCard]) -> None:
        """Raises OSError if it cannot be kept. Then say nothing, or it would be said again."""
        if not self._path:
            return
        for folder in (self._path.parent.parent, self._path.parent):
            folder.mkdir(mode=0o700, exist_ok=True)
        with self._path.open("a", encoding="ascii") as file:
            file.write("".join(f"{_card_digest(stored)}\n" for stored in recalled))
        for other in self._path.parent.iterdir():
            with suppress(OSError):
                if other.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    other.unlink()

    @cached_property
    def _recalled(self) -> set[str]:
        if self._path:
            with suppress(FileNotFoundError):
                return set(self._path.read_text(encoding="ascii", errors="replace").split())
        return set()

    @cached_property
    def _transcript(self) -> bytes:
        path = self._transcript_path
        if isinstance(path, str) and os.path.isfile(path):  # noqa: PTH113 - pathlib may raise
            with suppress(OSError), Path(path).open("rb") as file:
                file.seek(max(0, file.seek(0, os.SEEK_END) - _TRANSCRIPT_BYTES))
                return file.read()
        return b""


def _card_digest(stored: StoredCard) -> str:
    return _digest(f"{stored.workspace}\n{stored.full_id}")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:20]
