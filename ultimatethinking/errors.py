"""Failures that a caller can act on, and how any other is described in the log."""

import traceback

SHORT_OF_MEMORY = "This process ran short of memory, and nothing changed: free some, or send less."


class Refusal(Exception):
    """A call that was not carried out and changed nothing. The message names the fix."""


class StoreError(Refusal):
    """The store could not be opened, read or written."""


class DamagedLog(StoreError):
    """A session's log does not replay. `Store.salvage` may be able to do something about it."""


class StoreRepaired(StoreError):
    """Damage stopped the work, and has been mended with nothing lost. It can simply be redone."""


def where(error: BaseException) -> str:
    """The type and the place, without the message, which may quote a thought."""
    frames = traceback.extract_tb(error.__traceback__)
    place = f" at {frames[-1].filename}:{frames[-1].lineno}" if frames else ""
    return f"{type(error).__name__}{place}"
