"""TOML, edited through tomlkit. Each edit is read back and must mean just what was intended.

It is read with tomli, because Codex takes TOML 1.1 and the standard library only TOML 1.0.
"""

import copy
import difflib
from collections.abc import Callable, Iterator
from typing import Any

import tomli
import tomlkit
from tomlkit.exceptions import TOMLKitError

from ultimatethinking.cli.clients.document import Document, Keys
from ultimatethinking.errors import Refusal


class TomlDocument(Document):
    def has_comments(self, keys: Keys = ()) -> bool:
        return False  # Deleting an empty table keeps its comments, and every client reads them.

    def _parse(self, text: str) -> dict[str, Any]:
        try:
            return tomli.loads(text)
        except tomli.TOMLDecodeError as error:
            line = min(error.lineno, max(len(text.splitlines()), 1))  # not past the last one
            raise self._unreadable(line, f"not valid TOML ({error.msg})") from None
        except RecursionError:
            raise self._unreadable(1, "this TOML is too deep to read") from None

    def _with(self, keys: Keys, value: Any) -> str:
        def attempts(text: str) -> Iterator[str]:
            if len(keys) <= 2 and isinstance(value, dict) and self.get(keys) is None:
                # At the end, a new table cannot come between a comment and its subject.
                table = value
                for key in reversed(keys):
                    table = {key: table}
                gap = "\n" if text.endswith("\n") else "\n\n" if text else ""
                yield text + gap + tomlkit.dumps(table)
            for inline in (True, False):
                document = tomlkit.parse(text)
                _parent(document, keys)[keys[-1]] = _inline(value) if inline else value
                yield tomlkit.dumps(document)

        expected = copy.deepcopy(self.data)
        _parent(expected, keys)[keys[-1]] = value
        return self._first_to_mean(expected, attempts, keys)

    def _without(self, keys: Keys) -> str:
        def attempts(text: str) -> Iterator[str]:
            document = tomlkit.parse(text)
            del _parent(document, keys)[keys[-1]]
            edited = tomlkit.dumps(document)
            kept = _with_closing_comments(text, edited)
            # The blank line above a table that was last goes with it.
            yield kept[:-1] if kept.endswith("\n\n") and not text.endswith("\n\n") else kept
            yield edited

        expected = copy.deepcopy(self.data)
        del _parent(expected, keys)[keys[-1]]
        return self._first_to_mean(expected, attempts, keys)

    def _first_to_mean(
        self, expected: dict[str, Any], attempts: Callable[[str], Iterator[str]], keys: Keys
    ) -> str:
        crlf = 0 < self.text.count("\r\n") == self.text.count("\n")
        try:
            for text in attempts(self.text.replace("\r\n", "\n") if crlf else self.text):
                if _means(text, expected):
                    return text.replace("\n", "\r\n") if crlf else text
        except (TOMLKitError, ValueError):
            pass
        where = ".".join(map(str, keys))
        raise Refusal(f"{self.source}: {where} cannot be changed safely. Edit it by hand.")


def _parent(root: Any, keys: Keys) -> Any:
    for key in keys[:-1]:
        root = root[key]
    return root


def _inline(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update({key: _inline(item) for key, item in value.items()})
    return table


def _means(text: str, expected: dict[str, Any]) -> bool:
    try:
        return bool(_values(tomli.loads(text)) == _values(expected))
    except tomli.TOMLDecodeError:
        return False


def _values(data: Any) -> Any:
    """The data in a form that can be compared.

    Empty tables are left out, since a table without a header of its own vanishes with its last
    key. Values become their repr, since nan does not equal itself.
    """
    if not isinstance(data, dict):
        return repr(data)
    return {key: kept for key, value in data.items() if (kept := _values(value)) != {}}


def _with_closing_comments(before: str, after: str) -> str:
    """Put back the comments that ended a deleted table.

    tomlkit deletes them with that table, but they usually describe the next one.
    """
    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    lines: list[str] = []
    matcher = difflib.SequenceMatcher(a=old, b=new, autojunk=False)
    for change, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        lines += new[new_start:new_end]
        if change == "equal":
            continue
        closing: list[str] = []
        for line in old[old_start:old_end]:
            if line.lstrip().startswith("#") or (closing and not line.strip()):
                closing.append(line)
            elif line.strip() and not line.lstrip().startswith("["):
                closing = []
        lines += closing
    return "".join(lines)
