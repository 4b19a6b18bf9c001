"""The number by which every store orders its sessions, latest first.

It is a time in microseconds, except that a write always gets more than the highest so far. So the
order is that of the writes, even when the clock goes back. An imported session is the exception:
it takes its place by its own date, so that restoring old work does not make that the latest.
"""

import time
from datetime import datetime

from ultimatethinking.store.base import Commit


def recency_by_clock(commit: Commit) -> int:
    """The commit's recency if it is an import. Otherwise, the least that it may be."""
    now = time.time_ns() // 1000
    if not commit.imported:
        return now
    return min(now, round(datetime.fromisoformat(commit.summary.updated_at).timestamp() * 1e6))


def recency(commit: Commit, highest: int) -> int:
    by_clock = recency_by_clock(commit)
    return by_clock if commit.imported else max(by_clock, highest + 1)
