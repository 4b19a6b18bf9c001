"""Reads, replaces and removes a client's files. A failure is a refusal that names the file."""

import os
from pathlib import Path

from ultimatethinking.cli.atomic import write_atomically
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

    If `like` does not exist, only the user can read the new file: a config may come to have keys.
    """
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content, like=like, new_mode=0o600)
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
