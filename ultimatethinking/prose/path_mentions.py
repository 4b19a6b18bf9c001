"""Finds what may be paths of files in prose. It touches no file, so most of them are not."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from ultimatethinking.prose.citations import Citation, read_citations
from ultimatethinking.prose.surroundings import regex

MOST_PATHS = 40

# Some part of every path or place looks so. One letter after a slash is a rate, as in `req/s`.
_HINT = r"[./\\:](?:(?<!/)[^\W\d]|(?<=/)[^\W\d][\w/-]|(?<=[^\W\d]:)\d)"
_LONGEST_NAME = 300
_UNSPACED = "[\u3041-\u30ff\u3400-\u9fff]+"
_NAME = rf"[^\s\"'`“”‘’,;=<>|*?(){{}}\[\]：，。、（）]{{1,{_LONGEST_NAME}}}+"
# It has a folder or an extension that starts with a letter, as `bin/run` and `pool.py` have.
_PATH_LIKE = r"[^\W\d]/\w|\w/\.?[^\W\d]|\.[A-Za-z]\w*$"
_LINES = r"[Ll]ines? ([1-9][0-9]{0,8})(?:(?:[-–]| to )([0-9]{1,9}))?\b"
_LINES_OF_PATH = rf"\b{_LINES} (?:of|in) `?({_NAME})"
_AFTER_PATH = rf"[`\"']?,? \(?(?:(?:at|on|around|near) )?{_LINES}"


def may_name_files(texts: Sequence[str]) -> bool:
    """A quick test, which most plain thoughts fail."""
    return any(map(regex(_HINT).search, texts))


def read_places(texts: Sequence[str]) -> tuple[list[Citation], list[str]]:
    """The lines that the texts name, and the paths that they name with or without lines.

    Lines are written `pool.py:42`, `line 42 of pool.py` or `pool.py, line 42`.
    """
    # Chinese and Japanese put no space around a path, but a path may have their letters too.
    texts = [*texts, *(regex(_UNSPACED).sub(" ", text) for text in texts if _is_unspaced(text))]
    citations = read_citations([text for text in texts if regex(r"[:#]L?[0-9]").search(text)])
    paths: dict[str, None] = {}
    for text in texts:
        for name in _hinted_names(text):
            if path := _path(name[0]):
                paths[path] = None
                if lines := regex(_AFTER_PATH).match(text, name.end()):
                    citations.append(_citation(path, lines[1], lines[2]))
        if paths and "ine" in text:
            for lines in regex(_LINES_OF_PATH).finditer(text):
                if path := _path(lines[3]):
                    citations.append(_citation(path, lines[1], lines[2]))
    return citations[:MOST_PATHS], list(islice(paths, MOST_PATHS))


def _is_unspaced(text: str) -> bool:
    # The pattern is slow to compile, and most other signs come before its first range.
    return not text.isascii() and max(text) >= "\u3041" and bool(regex(_UNSPACED).search(text))


def _hinted_names(text: str) -> Iterator[re.Match[str]]:
    """The words that have a hint. Going from hint to hint is far quicker than from word to word."""
    done = 0
    while hint := regex(_HINT).search(text, done):
        earliest = max(done, hint.start() - _LONGEST_NAME)
        start = max(earliest, text.rfind(" ", earliest, hint.start()))
        name = next(n for n in regex(_NAME).finditer(text, start) if n.end() > hint.start())
        done = name.end()
        yield name


def _path(word: str) -> str | None:
    if word.isalpha() or "://" in word:
        return None
    path = regex(r"(?:(?::[^\\/]|#).*|[.:!]+)$").sub("", word).lstrip("@").replace("\\", "/")
    return path if path.isprintable() and regex(_PATH_LIKE).search(path) else None


def _citation(path: str, first: str, last: str | None) -> Citation:
    return Citation(path, int(first), max(int(first), int(last or 0)))
