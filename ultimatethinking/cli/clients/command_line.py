"""Builds the command line that starts this program, and recognises one in a config."""

import os
import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import PureWindowsPath

DEFAULT_NAME = "ultimatethinking"

_PROGRAM_NAMES = (DEFAULT_NAME, "ultimate-thinking")
# Programs that run another one, as in `uvx ultimatethinking`.
_RUNNERS = r"py|pythonw?[\d.]*|uvx?|pipx|poetry|env"
# Their flags that take a value. That value is not the program to run, even if it has our name.
_RUNNER_FLAGS = ("--from", "--with", "--spec", "--directory", "--project", "--python", "-p", "-C")


def this_program() -> list[str]:
    """The words that start this program, with an absolute path.

    A symbolic link is kept, since an upgrade may move its target while the link stays.
    """
    started_as = sys.argv[0]
    if _stem(started_as) in _PROGRAM_NAMES:
        for path in (started_as, f"{started_as}.exe"):
            if found := shutil.which(path):
                return [os.path.abspath(found)]  # noqa: PTH100 - pathlib leaves ".." in
    # Without -P, Python would import a folder of our name in the user's project instead.
    return [sys.executable, "-P", "-m", DEFAULT_NAME]


def own_arguments(words: Sequence[str]) -> list[str] | None:
    """The words after this program's name, or None if these words start something else."""
    if words and _stem(words[0]) in _PROGRAM_NAMES:
        return list(words[1:])
    if words and re.fullmatch(_RUNNERS, _stem(words[0])):
        for index in range(1, len(words)):
            word = words[index]
            if word.startswith("-") or words[index - 1] in _RUNNER_FLAGS:
                continue
            if _stem(word) in _PROGRAM_NAMES:
                return list(words[index + 1 :])
            if word not in ("run", "tool") and "=" not in word:
                break
    return None


def take_flag(words: Sequence[str], flag: str) -> tuple[str | None, list[str]]:
    """A flag's last value, and the words without that flag."""
    value, rest = None, []
    remaining = iter(words)
    for word in remaining:
        if word == flag:
            value = next(remaining, "")
        elif word.startswith(f"{flag}="):
            value = word.partition("=")[2]
        else:
            rest.append(word)
    return value, rest


def _stem(word: str) -> str:
    return PureWindowsPath(word).name.lower().removesuffix(".exe")  # It splits at both slashes.
