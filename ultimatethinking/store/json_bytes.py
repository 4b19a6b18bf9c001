"""Reads stored JSON, in such a way that a lack of memory is not taken for damage."""

from typing import Any

import orjson


def load_json(data: bytes) -> Any:
    """Raises ValueError only if the data is at fault."""
    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError as error:
        if "memory" not in error.msg.lower():
            raise
    # orjson asks for a dozen times the size of its input, where the standard parser needs little.
    import json

    return json.loads(data)
