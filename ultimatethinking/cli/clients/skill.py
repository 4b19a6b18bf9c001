"""SYSTEM_INSTRUCTION.md as a skill: a text that a client loads when a task calls for it."""

import hashlib
import re
from contextlib import suppress
from pathlib import Path

import ultimatethinking
from ultimatethinking.cli.clients.command_line import DEFAULT_NAME
from ultimatethinking.cli.clients.files import read_file, remove_file, replace_file

_SOURCE_NAME = "SYSTEM_INSTRUCTION.md"
# A client shows its model only this, in every conversation. The model decides by it.
_DESCRIPTION = (
    "How to use the ultimatethinking tools, which record reasoning, check it and recall it in "
    "later work. Use when debugging an unknown cause, choosing a design, estimating, making a "
    "risky change, or leaving behind what was ruled out and what is still open."
)
# A comment in the front matter. Its checksum covers the rest of the file, and so tells a copy
# that some version of ours wrote from one that the user has edited.
_STAMP = "# Written by `ultimatethinking install --skill`. Checksum: "


class Skill:
    """The skill's file in one of a client's skill folders, as it was when this was made."""

    def __init__(self, skills_folder: Path) -> None:
        self.path = skill_path(skills_folder)
        content = read_file(self.path)
        self.exists = content is not None
        # Git may change the line endings of a project's copy, which is no edit.
        self._text = (content or b"").decode(errors="replace").replace("\r\n", "\n")

    @property
    def is_ours(self) -> bool:
        """Whether `install` wrote it and nobody has edited it. Only then may we change it."""
        unstamped = re.sub(rf"(?m)^{re.escape(_STAMP)}.*\n", "", self._text, count=1)
        return self._text == _stamped(unstamped)

    @property
    def is_current(self) -> bool:
        return self._text == skill_text()

    def write(self) -> None:
        replace_file(self.path, skill_text().encode(), like=self.path)

    def remove(self) -> None:
        remove_file(self.path)
        with suppress(OSError):  # A folder that has anything else stays.
            self.path.parent.rmdir()
            self.path.parent.parent.rmdir()


def skill_path(skills_folder: Path) -> Path:
    return skills_folder / DEFAULT_NAME / "SKILL.md"


def skill_text() -> str:
    # A wheel has the source inside the package. A checkout has it beside the package.
    package = Path(ultimatethinking.__file__).parent
    source = package / _SOURCE_NAME
    if not source.exists():
        source = package.parent / _SOURCE_NAME
    front_matter = f"---\nname: {DEFAULT_NAME}\ndescription: {_DESCRIPTION}\n---\n\n"
    return _stamped(front_matter + source.read_text(encoding="utf-8"))


def _stamped(text: str) -> str:
    checksum = hashlib.sha256(text.encode()).hexdigest()[:16]
    opening, _, rest = text.partition("\n")
    return f"{opening}\n{_STAMP}{checksum}\n{rest}"
