"""Writes a file whole or not at all, so that a full disk never destroys the earlier one."""

import contextlib
import os
import stat
import sys
from pathlib import Path


def write_atomically(path: Path, content: bytes, *, like: Path, new_mode: int) -> None:
    """It gets the mode and owner of the file `like`, or if there is none `new_mode`, umasked."""
    model = like.stat() if like.exists() else None
    draft = path.with_name(f".{path.name[:40]}.{os.urandom(4).hex()}")
    mode = 0o600 if model else new_mode
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        if model:
            if sys.platform != "win32":
                with contextlib.suppress(PermissionError):
                    os.chown(draft, model.st_uid, model.st_gid)
            draft.chmod(stat.S_IMODE(model.st_mode))
        draft.replace(path)
    except BaseException:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise
