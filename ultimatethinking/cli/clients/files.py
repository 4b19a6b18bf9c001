"""Reads, replaces and removes a client's files. A failure is a refusal that names the file."""

import contextlib
import os
import stat
import sys
import tempfile
from pathlib import Path

from ultimatethinking.errors import Refusal


def read_file(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}.") from None


def replace_file(path: Path, content: bytes, like: Path) -> None:
    """Write the file whole or not at all, with the mode and owner of the file `like`.

    If `like` does not exist, only the user can read the new file: a config may come to hold keys.
    """
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
        draft = Path(name)
        try:
            with os.fdopen(descriptor, "wb") as stream:
                stream.write(content)
                stream.flush()
                os.fsync(descriptor)
            if like.exists():
                status = like.stat()
                if sys.platform != "win32":
                    with contextlib.suppress(PermissionError):
                        os.chown(draft, status.st_uid, status.st_gid)
                draft.chmod(stat.S_IMODE(status.st_mode))
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise Refusal(f"Cannot write {path}: {error.strerror}.") from None


def remove_file(path: Path) -> None:
    try:
        path.unlink()
    except OSError as error:
        raise Refusal(f"Cannot remove {path}: {error.strerror}.") from None


def require_writable(path: Path) -> None:
    """Refuse a read-only file too. We could replace it, but its owner means it to stay."""
    target = Path(os.path.realpath(path))
    folder = next(parent for parent in target.parents if os.path.lexists(parent))
    if os.path.lexists(target) and not os.access(target, os.W_OK):
        raise Refusal(f"{target} is read-only. Make it writable and try again.")
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise Refusal(f"{folder} is not a folder that you can write to.")
