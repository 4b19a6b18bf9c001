"""A qualified id, such as `k3x9a2bc/t3`, names something together with its session."""

import math
import re

from ultimatethinking.config import MAX_SESSION_ID_LENGTH
from ultimatethinking.ledger.kinds import Kind, number_of

# A session's id may have slashes of its own, so the last one is the separator.
_QUALIFIED = re.compile(
    rf"(.{{1,{MAX_SESSION_ID_LENGTH}}})/([{''.join(Kind)}][1-9][0-9]{{0,11}})",
    re.DOTALL | re.IGNORECASE | re.ASCII,
)


def qualify(session_id: str, local_id: str) -> str:
    return f"{session_id}/{local_id}"


def is_qualified(some_id: str) -> bool:
    return "/" in some_id


def local_part(some_id: str) -> str:
    """The id within its own session, whether it is qualified or not."""
    return some_id.rpartition("/")[2]


def settler_order(thought_id: str) -> float:
    """Sort key for the thoughts that settle something. Another session's count as the newest."""
    return math.inf if is_qualified(thought_id) else number_of(thought_id)


def split_qualified(name: str) -> tuple[str, str] | None:
    """The session's id and the id within it. None if the name is no qualified id."""
    found = _QUALIFIED.fullmatch(name)
    return (found[1], found[2].lower()) if found else None
