"""Tells what kind of recording a file is, and finds the recordings in a folder."""

import hashlib
import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ultimatethinking.cli.inputs.decoding import BadFile, decode, read_bytes
from ultimatethinking.cli.inputs.exports import checked_export, is_export
from ultimatethinking.cli.inputs.json_file import JsonFile, Located
from ultimatethinking.cli.inputs.salvage import Damage, salvages
from ultimatethinking.cli.inputs.transcripts import Transcript, is_transcript_entry

_SUFFIXES = (".json", ".jsonl")
_NOT_SEARCHED = (".git", "node_modules")


class Source(NamedTuple):
    name: str
    # A file that a search turned up may well be something else, so that is no fault.
    was_named: bool


@dataclass
class Recording:
    file: JsonFile
    exports: list[Located] = field(default_factory=list)
    transcript: Transcript | None = None
    others: list[Located] = field(default_factory=list)  # Bare tool arguments are among these.
    damage: list[Damage] = field(default_factory=list)

    @property
    def skipped(self) -> list[str]:
        return [part.remark(self.file.name) for part in sorted(set(self.damage))]


def find_sources(names: Iterable[str]) -> Iterator[Source]:
    """The files of these names, with each folder standing for the JSON files anywhere in it."""
    for name in names:
        if not os.path.isdir(name):  # noqa: PTH112 - pathlib may raise
            yield Source(name, was_named=True)
            continue
        for folder, inner, files in os.walk(name):
            inner[:] = sorted(set(inner).difference(_NOT_SEARCHED))
            paths = (Path(folder, file) for file in sorted(files) if file.endswith(_SUFFIXES))
            yield from (Source(str(p), was_named=False) for p in paths if os.path.isfile(p))  # noqa: PTH113


def read_recording(name: str, tools: Collection[str]) -> Recording:
    """`tools` are those whose calls matter. Only a transcript may have damaged lines."""
    data = read_bytes(name)
    try:
        return _sorted_out(JsonFile(name, decode(name, data)), tools)
    except BadFile:
        for sound, skipped in salvages(name, data):
            with suppress(BadFile):
                if (recording := _sorted_out(sound, tools)).transcript:
                    recording.damage += skipped
                    return recording
        raise


def is_local_path(folder: str) -> bool:
    """Whether a folder that a file names may be looked at. A network path is not, on its word."""
    return (
        Path(folder).is_absolute() and not folder.startswith(("//", "\\\\")) and "\0" not in folder
    )


def _sorted_out(file: JsonFile, tools: Collection[str]) -> Recording:
    recording = Recording(file)
    not_objects = []  # In a transcript, these are damage that happens to be valid JSON.
    for located in file.records():
        if is_export(located.value):
            recording.exports.append(located)
        elif is_transcript_entry(located.value) and "thought" not in located.value:
            recording.transcript = transcript = recording.transcript or Transcript(tools)
            for entry in (located, *_gemini_messages(file, located)):
                if isinstance(entry.value, dict):
                    transcript.add(entry.value, file.line_of(entry))
                else:
                    not_objects.append(entry)
        else:
            if not isinstance(located.value, dict):
                not_objects.append(located)
            if located.value != []:
                recording.others.append(located)
    if recording.transcript:
        unsound = [export for export in recording.exports if not _is_sound(file, export)]
        recording.exports = [export for export in recording.exports if export not in unsound]
        lines = map(file.line_of, (*not_objects, *unsound))
        recording.damage = [Damage(line, line) for line in lines]
    if (found := recording.transcript) and found.folder_hash and not found.folder:
        found.folder = _gemini_folder(file.name, found.folder_hash)
    return recording


def _is_sound(file: JsonFile, export: Located) -> bool:
    try:
        checked_export(file, export)
    except BadFile:
        return False
    return True


def _gemini_messages(file: JsonFile, located: Located) -> list[Located]:
    """Older releases of Gemini CLI write a whole conversation as one object."""
    if "projectHash" not in located.value or "messages" not in located.value:
        return []
    return list(file.parts(file.parts(located)["messages"]).values())


def _gemini_folder(name: str, folder_hash: str) -> str | None:
    """Gemini CLI names the folder in a file above its chats. Failing that, try this one."""
    candidates = []
    with suppress(OSError):
        candidates.append(str(Path.cwd()))
    for above in Path(name).absolute().parents[:3]:
        with suppress(OSError, ValueError):
            if (note := above / ".project_root").is_file():
                candidates.append(note.read_text(encoding="utf-8").strip())
    hashed = {hashlib.sha256(os.fsencode(folder)).hexdigest(): folder for folder in candidates}
    return hashed.get(folder_hash)
