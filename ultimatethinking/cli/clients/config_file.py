"""A client's config on disk: read as it was saved, and replaced whole or not at all."""

import codecs
import contextlib
import os
from pathlib import Path

from ultimatethinking.cli.clients.document import Document
from ultimatethinking.cli.clients.files import read_file, remove_file, replace_file
from ultimatethinking.cli.clients.json_document import JsonDocument
from ultimatethinking.cli.clients.toml_document import TomlDocument
from ultimatethinking.errors import Refusal

_ENCODINGS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    b"": "utf-8",
}


def backup_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.ultimatethinking.bak")


class ConfigFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.backup_path = backup_of(path)
        self.original = read_file(path)
        self._load(self.original or b"")

    def _load(self, content: bytes) -> None:
        self._byte_order_mark = next(mark for mark in _ENCODINGS if content.startswith(mark))
        encoding = _ENCODINGS[self._byte_order_mark]
        content = content[len(self._byte_order_mark) :]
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
            return self._byte_order_mark + self.document.text.encode(
                _ENCODINGS[self._byte_order_mark]
            )
        except UnicodeEncodeError:
            raise Refusal(f"{self.path} cannot hold a path that is not valid Unicode.") from None

    @property
    def changed(self) -> bool:
        return self.content != (self.original or b"")

    def unreadable_parts(self, cannot_read: tuple[str, ...]) -> list[str]:
        """Which of these the file has. UTF-16 always counts, since no client reads it."""
        present = {
            "a byte order mark": self._byte_order_mark == codecs.BOM_UTF8,
            "comments": self.document.has_comments(),
            "UTF-16 text": _ENCODINGS[self._byte_order_mark] != "utf-8",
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

    def keep_backup(self) -> None:
        if self.original is not None:
            replace_file(self.backup_path, self.original, like=self.path)

    def drop_backup(self) -> None:
        with contextlib.suppress(OSError):
            self.backup_path.unlink()

    def save(self) -> None:
        self._require_as_read()
        # If the path is a symbolic link, its target is replaced and the link stays.
        replace_file(Path(os.path.realpath(self.path)), self.content, like=self.path)

    def remove(self) -> None:
        self._require_as_read()
        remove_file(self.path)

    def _require_as_read(self) -> None:
        if read_file(self.path) != self.original:
            raise Refusal(f"Another program has just changed {self.path}. Try again.")
