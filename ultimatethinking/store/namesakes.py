"""Names for sessions that share an id.

An id means the nearest session that has it. Any other is shown by its *long name*, such as
`debug@5f0c21ab`, which means the same session to every reader.
"""

import re

from ultimatethinking.store.base import SessionKey
from ultimatethinking.store.places import path_tag

_TAG = re.compile(r"(?<=.)@[0-9a-f]{8}\Z", re.DOTALL)


def long_name(key: SessionKey) -> str:
    return key.id + path_tag(key.workspace)


def without_tag(name: str) -> str:
    """The session's id, if the name is a long one."""
    return _TAG.sub("", name)


def key_named(workspace: str, name: str) -> SessionKey:
    """The session of that workspace which is shown by this name."""
    return SessionKey(workspace, name.removesuffix(path_tag(workspace)))
