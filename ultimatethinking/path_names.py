"""Paths as text that JSON and databases can hold.

A file name is bytes, and need not be UTF-8. Python reads each stray byte as a lone surrogate, which
cannot be stored. Here it is written as U+FFFD and two hex digits, so that it can be turned back.
"""

import os
import re

_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_WRITTEN_BYTE = re.compile("\ufffd([89a-f][0-9a-f])")
_FIRST_SURROGATE = 0xDC00


def name_of(path: str | os.PathLike[str]) -> str:
    """A path that is UTF-8 is its own name."""
    return _STRAY_BYTE.sub(lambda b: f"\ufffd{ord(b[0]) - _FIRST_SURROGATE:02x}", os.fspath(path))


def path_named(name: str | os.PathLike[str]) -> str:
    return _WRITTEN_BYTE.sub(lambda b: chr(_FIRST_SURROGATE + int(b[1], 16)), os.fspath(name))
