"""What the commands that run as a client's hook share. A hook must never delay its client."""

import json
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from ultimatethinking.config import working_directory

T = TypeVar("T")

_MOST_INPUT_BYTES = 64 << 20


def read_event() -> dict[str, Any]:
    """The JSON on stdin, or nothing. It returns once that is whole: the pipe may stay open."""
    received = bytearray()
    # Not through sys.stdin: Python cannot exit while a thread waits inside that buffer.
    while not os.isatty(0) and len(received) < _MOST_INPUT_BYTES and (chunk := os.read(0, 1 << 20)):
        received += chunk
        if chunk.rstrip().endswith(b"}"):
            with suppress(ValueError, RecursionError):
                event = json.loads(received.decode(json.detect_encoding(received), "replace"))
                return _with_real_folder(event) if isinstance(event, dict) else {}
    return {}


def _with_real_folder(event: dict[str, Any]) -> dict[str, Any]:
    """A client cannot spell a folder whose name is not UTF-8, but it starts the hook there."""
    if "\ufffd" in str(event.get("cwd")):
        return event | {"cwd": str(working_directory())}
    return event


def within(seconds: float, work: Callable[[], T]) -> T:
    """The result of `work`, or TimeoutError. Work that overruns ends with the process."""
    results: list[T] = []
    errors: list[Exception] = []

    def attempt() -> None:
        try:
            results.append(work())
        except Exception as error:
            errors.append(error)

    thread = threading.Thread(target=attempt, daemon=True)
    thread.start()
    thread.join(seconds)
    if not results:
        raise errors[0] if errors else TimeoutError(f"the store did not answer in {seconds:g} s")
    return results[0]
