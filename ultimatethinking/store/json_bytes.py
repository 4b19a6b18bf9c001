"""Keeps orjson from running out of memory, where it may crash or take sound JSON for damage."""

from typing import Any

import orjson

_SMALL = 1 << 17  # bytes
_ROOM_PER_BYTE = 20  # orjson asks for a dozen times the size of its input, and there are copies


def has_room_for(size: int) -> bool:
    """Whether this much JSON can be handled. Memory that is never touched costs nothing."""
    try:
        return size <= _SMALL or bool(bytes(size * _ROOM_PER_BYTE))
    except MemoryError:
        return False


def load_json(data: bytes) -> Any:
    """Raises ValueError only if the data is at fault."""
    try:
        if has_room_for(len(data)):
            return orjson.loads(data)
    except orjson.JSONDecodeError as error:
        if "memory" not in error.msg.lower():
            raise
    import json  # It needs little memory.

    return json.loads(data)
