"""A client's config on disk: read as it was saved, and replaced whole or not at all."""

import codecs
import contextlib
import os
import stat
import sys
import tempfile
from pathlib import Path

from ultimatethinking.cli.clients.document import Document
from ultimatethinking.cli.clients.json_document import JsonDocument
from ultimatethinking.cli.clients.toml_document import TomlDocument
from ultimatethinking.errors import Refusal

_ENCODINGS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    b"": "utf-8",
}
_BACKUP_SUFFIX = ".ultimatethinking.bak"


class ConfigFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.backup_path = path.with_name(path.name + _BACKUP_SUFFIX)
        self.original = _read(path)
        self._load(self.original or b"")

    def _load(self, content: bytes) -> None:
        self._mark = next(mark for mark in _ENCODINGS if content.startswith(mark))
        encoding = _ENCODINGS[self._mark]
        content = content[len(self._mark) :]
        try:
            text = content.decode(encoding)
        except UnicodeDecodeError as error:
            line = content[: error.start].decode(encoding, "replace").count("\n") + 1
            raise Refusal(
                f"{self.path}, line {line}: not valid UTF-8. Save it as UTF-8 and try again."
            ) from None
        kind = TomlDocument if ".toml" in self.path.suffixes else JsonDocument
        self.document: Document = kind(text, str(self.path))

    @property
    def content(self) -> bytes:
        try:
            return self._mark + self.document.text.encode(_ENCODINGS[self._mark])
        except UnicodeEncodeError:
            raise Refusal(f"{self.path} cannot hold a path that is not valid Unicode.") from None

    @property
    def changed(self) -> bool:
        return self.content != (self.original or b"")

    def obstacles(self, cannot_read: tuple[str, ...]) -> list[str]:
        """What in this file stops a client from reading it. No client reads UTF-16."""
        present = {
            "a byte order mark": self._mark == codecs.BOM_UTF8,
            "comments": self.document.has_comments(),
            "UTF-16 text": _ENCODINGS[self._mark] != "utf-8",
        }
        return [name for name in (*cannot_read, "UTF-16 text") if present[name]]

    def backup(self) -> "ConfigFile | None":
        """The copy that `install` kept, if it is there and can be read."""
        with contextlib.suppress(Refusal):
            saved = ConfigFile(self.backup_path)
            return None if saved.original is None else saved
        return None

    def revert_to(self, other: "ConfigFile") -> None:
        self._load(other.original or b"")

    def require_writable(self) -> None:
        """Replacing a file needs no right to write to it, but a read-only file is meant to stay."""
        target = Path(os.path.realpath(self.path))
        folder = next(parent for parent in target.parents if os.path.lexists(parent))
        if self.original is not None and not os.access(target, os.W_OK):
            raise Refusal(f"{target} is read-only. Make it writable and try again.")
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise Refusal(f"{folder} is not a folder that you can write to.")

    def keep_backup(self) -> None:
        if self.original is not None:
            _replace(self.backup_path, self.original, like=self.path)

    def drop_backup(self) -> None:
        with contextlib.suppress(OSError):
            self.backup_path.unlink()

    def save(self) -> None:
        self._require_as_read()
        # A link stays a link: the file that it leads to is the one replaced.
        _replace(Path(os.path.realpath(self.path)), self.content, like=self.path)

    def remove(self) -> None:
        self._require_as_read()
        try:
            self.path.unlink()
        except OSError as error:
            raise Refusal(f"Cannot remove {self.path}: {error.strerror}.") from None

    def _require_as_read(self) -> None:
        if _read(self.path) != self.original:
            raise Refusal(f"Another program has just changed {self.path}. Try again.")


def _read(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}.") from None


def _replace(path: Path, content: bytes, like: Path) -> None:
    """Write with the mode and owner of `like`. A new config is private: others add keys to it."""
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
