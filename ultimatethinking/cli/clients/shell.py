"""Writes a hook's words as one command for a shell, and reads such a command back."""

import os
import re
import shlex
from collections.abc import Sequence

_PLAIN_WORD = re.compile(r"[\w./:-]+")
# PowerShell takes each of these for an apostrophe. Between apostrophes, it is written twice.
_APOSTROPHES = "'‘’‚‛"
_APOSTROPHE = f"[{_APOSTROPHES}]"
_POWERSHELL_WORD = re.compile(
    rf"{_APOSTROPHE}(?P<single>(?:[^{_APOSTROPHES}]|{_APOSTROPHE}{{2}})*){_APOSTROPHE}"
    r'|"(?P<double>[^"]*)"'
    r"""|(?P<bare>[^\s'"|&;]+)"""
)


def needs_quotes(words: Sequence[str]) -> bool:
    """False if every shell reads these words alike when they are only joined with spaces."""
    return not all(_PLAIN_WORD.fullmatch(word) for word in words)


def for_powershell(words: Sequence[str]) -> str:
    """Without the `&`, PowerShell would take a quoted program for a text and not run it."""

    def quoted(word: str) -> str:
        return "'" + re.sub(_APOSTROPHE, r"\g<0>\g<0>", word) + "'"

    return " ".join(["&", *(quoted(word) if needs_quotes([word]) else word for word in words)])


def words_of(command: str) -> list[str]:
    """The words of a command that runs one program. A pipeline or a script gives no words."""
    if command.lstrip().startswith("&"):
        return _powershell_words(command.lstrip()[1:])
    lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    if os.name == "nt":
        lexer.escape = ""  # There a backslash separates folders.
    try:
        words = list(lexer)
    except ValueError:
        return []
    if any(word and not word.strip("|&;") for word in words):
        return []
    # We quote with apostrophes, between which a shell expands nothing. A command without any may
    # have been written by hand, with a variable such as "$HOME/thoughts".
    return words if "'" in command else [os.path.expandvars(word) for word in words]


def _powershell_words(text: str) -> list[str]:
    if _POWERSHELL_WORD.sub("", text).strip():
        return []
    return [
        re.sub(f"{_APOSTROPHE}({_APOSTROPHE})", r"\1", match["single"])
        if match["single"] is not None
        else match["double"] or match["bare"] or ""
        for match in _POWERSHELL_WORD.finditer(text)
    ]
