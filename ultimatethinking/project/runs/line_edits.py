"""Tells from its words which files a step of a command line edits.

The files are noted once, when the whole line has ended. So in `pytest && sed -i s/a/b/ app.py`,
only the words show that the tests did not see the edit.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from ultimatethinking.project.runs.file_kinds import is_source
from ultimatethinking.project.runs.seen import SeenRun
from ultimatethinking.prose.shell import Step
from ultimatethinking.prose.surroundings import regex, word_set

_GIT_REWRITES = word_set("stash checkout switch restore reset merge rebase pull revert cherry-pick")
_GIT_NEW_BRANCH_OR_LISTING = r"-q?[bc]|list|show"
_FORMATTERS = word_set("black isort")
_REWRITING_WORDS = word_set("--in-place --fix --write format fmt")
_RUNS_ON_EACH_FILE = word_set("find xargs")
_INTERPRETERS = word_set("python node ruby perl")
_SCRIPT_WRITES = r"(?<!stdout)(?<!stderr)\.write(?:_text|_bytes|lines|File|FileSync)?\("
_IN_PLACE = r"-[Ernpl0]*i.*|--in-place.*"


@dataclass
class Edits:
    """What some steps write. Paths start at the checkout's root, and may have wildcards."""

    paths: list[str] = field(default_factory=list)
    unnamed: bool = False  # One edits files that it does not name, as `git apply` does.
    possible: bool = False  # One may or may not edit any, as a formatter does.

    def name(self, path: str) -> bool:
        """Whether they name the file, or a folder that it is in."""
        return any(
            path == named or fnmatchcase(path, named) or path.startswith(f"{named}/")
            for named in self.paths
        )

    @property
    def may_change_code(self) -> bool:
        return self.unnamed or self.possible or any(map(is_source, self.paths))


def edits_by(seen: SeenRun, steps: Sequence[Step]) -> Edits:
    """A step's own redirections count, and so do those of what it is piped through."""
    edits = Edits()
    for step in steps:
        for stage in (step, *step.filters):
            operands = _edited_operands(stage)
            edits.paths += _within_checkout(seen, step, [*stage.writes_to, *operands])
            edits.unnamed |= _edits_unnamed_files(stage)
            edits.possible |= _may_edit(stage)
    return edits


def _edited_operands(step: Step) -> list[str]:
    words = step.words[1:] if step.program == "git" else step.words
    program, *operands = [word for word in words if not word.startswith("-")] or [""]
    if program in ("cp", "mv") and operands:
        *sources, target = operands
        inside = [f"{target}/{PurePosixPath(source).name}" for source in sources]
        is_file = PurePosixPath(target).suffix
        return [*([target] if is_file else inside), *(sources if program == "mv" else ())]
    if program in ("rm", "tee") or _edits_in_place(step.words):
        return operands
    if script := _writing_script(step):
        return regex(r"[\"']([\w./-]+\.\w+)[\"']").findall(script)
    return []


def _edits_in_place(words: Sequence[str]) -> bool:
    is_editor = bool(words) and words[0] in ("sed", "perl")
    return is_editor and any(map(regex(_IN_PLACE).fullmatch, words[1:]))


def _writing_script(step: Step) -> str:
    """The text of `python -c` or of a here-document, if it writes a file."""
    script = " ".join([*step.words[1:], step.script]) if step.program in _INTERPRETERS else ""
    return script if regex(_SCRIPT_WRITES).search(script) else ""


def _edits_unnamed_files(step: Step) -> bool:
    if step.program in _RUNS_ON_EACH_FILE:
        return any(_edits_in_place(step.words[start:]) for start in range(len(step.words)))
    if _edits_in_place(step.words):
        return "$" in step.words[-1]
    patches = step.program == "patch" or step.words[:2] == ["git", "apply"]
    return patches and {"--check", "--dry-run"}.isdisjoint(step.words)


def _may_edit(step: Step) -> bool:
    if step.program == "git":
        keeps_files = any(map(regex(_GIT_NEW_BRANCH_OR_LISTING).fullmatch, step.words[2:3]))
        return not (keeps_files or _GIT_REWRITES.isdisjoint(step.words[1:4]))
    formats = step.program in _FORMATTERS or not _REWRITING_WORDS.isdisjoint(step.words)
    return (formats and "--check" not in step.words) or bool(_writing_script(step))


def _within_checkout(seen: SeenRun, step: Step, names: Iterable[str]) -> Iterator[str]:
    root = Path(seen.run.checkout)
    # Claude Code reports the folder in which the line ended, which a later `cd` may have chosen.
    folders = {seen.folder_of(step), str(root / step.folder)}
    for name in names:
        for path in {Path(os.path.normpath(Path(folder, name))) for folder in folders}:
            if root in path.parents and not name.startswith(("~", "$")):
                yield path.relative_to(root).as_posix()
