"""Everything bound for stderr goes through one bounded queue, which drops when it is full.

Some clients never read stderr, and a write to a full pipe would freeze the server.
"""

import io
import logging
import os
import queue
import sys
import threading
from contextlib import suppress
from typing import TYPE_CHECKING

from ultimatethinking.ledger.model import Json
from ultimatethinking.prose.text import printable

if TYPE_CHECKING:
    from ultimatethinking.render.banner import Banners

_CAPACITY = 1024
_DRAIN_SECONDS = 0.4
# Drawing occupies the interpreter for longer than a call takes, so the reply gets to go first.
_BANNER_DELAY_SECONDS = 0.003


class Stderr(io.TextIOBase):
    def __init__(self) -> None:
        self._queue: queue.Queue[str | Json | None] = queue.Queue(_CAPACITY)
        self._banners: Banners | None = None
        self._draining = threading.Event()
        self._thread = threading.Thread(target=self._print_queued, name="stderr", daemon=True)

    def take_over(self, *, quiet: bool) -> None:
        """Catch logging, warnings and stray prints. `quiet` drops others' logs of calls."""
        self._thread.start()
        sys.stdout = sys.stderr = self
        handler = logging.StreamHandler(self)
        handler.setFormatter(logging.Formatter("ultimatethinking: %(message)s"))
        if quiet:
            handler.addFilter(logging.Filter("ultimatethinking"))
        logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)

    def write(self, text: str) -> int:
        self._offer(printable(text))
        return len(text)

    def banner(self, thought: Json) -> None:
        """It is drawn on the thread, so that a reply never waits for it."""
        self._offer(thought)

    def drain(self) -> None:
        """Give what is queued a moment to be printed, before the process ends."""
        self._draining.set()
        self._offer(None)
        self._thread.join(_DRAIN_SECONDS)

    def _offer(self, entry: str | Json | None) -> None:
        with suppress(queue.Full):
            self._queue.put_nowait(entry)

    def _print_queued(self) -> None:
        while (entry := self._queue.get()) is not None:
            with suppress(Exception):  # there is nowhere left to report it
                text = entry if isinstance(entry, str) else self._draw(entry)
                pending = text.encode("utf-8", "replace")
                while pending:
                    pending = pending[os.write(2, pending) :]

    def _draw(self, thought: Json) -> str:
        self._draining.wait(_BANNER_DELAY_SECONDS)
        if not self._banners:
            from ultimatethinking.render.banner import Banners

            terminal = os.isatty(2)
            columns = os.get_terminal_size(2).columns if terminal else 0
            self._banners = Banners(terminal=terminal, columns=columns or 100)
        return self._banners.render(thought)
