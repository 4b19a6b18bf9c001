"""Finds the citations in a thought's evidence. It touches no file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from ultimatethinking.prose.surroundings import regex

MOST_CITATIONS = 100
_LONGEST_PATH = 300
_REACH = 300

# A URL is taken whole, so that no part of it can pass for a path.
_WORD = r"(?<!\S)(?=\S*?://)\S++|[^\s\"'`“”‘’,;=<>|：，。（]++"
_PLACE = (
    r"(?P<path>(?:[(\[]?[A-Za-z]:(?=[\\/]))?[^:#]++)(?::L?|#L)(?P<first>[0-9]{1,9}+)"
    r"(?:[-–]L?(?P<last>[0-9]{1,9}+)|:[0-9]{1,9}+)?+(?![A-Za-z0-9_/]|\.[0-9])"
)
_QUOTE = (
    r"[`)\]*]{0,3}+[:,]? {0,3}+(?:[-–—] |(?:reads|says|has|contains):? )?"
    r"(?:\"((?:[^\"\\]|\\.){1,1000}+)\"|“([^”]{1,1000}+)”|(?<= )'([^']{1,1000}+)'(?!\w)"
    # One word in backticks names a symbol, which the line need not spell out.
    r"|(?<= )`([^`\s]{1,200}+\s[^`]{1,800}+)`)"
)
_ABSENT = (
    r"(?i)\b(?:missing(?! (?:an?|the|its|any)\b)|no such|not found|enoent|absent|gone|nonexistent"
    r"|deleted|removed|renamed|moved|no longer|used to|there is no|to be (?:created|added|written)"
    r"|will (?:be|add|create|go|hold)|new file|planned|proposed|cannot (?:find|open))\b"
    r"|(?:\bnot|n't|\bnever) (?:yet )?(?:exist|there|present|created|find|contain|in the)"
)
_ELSEWHERE = (
    r"(?im)\b(?:traceback|stack ?(?:trace|frame)?s?|backtrace|panicked at|goroutine|sentry|upstream"
    r"|library|site-packages|dependency|third-party|stdlib"
    r"|(?:other|another|their) (?:repo|project)\w*"
    r"|git (?:show|diff|log|blame)|(?:at|in) (?:commit|tag|revision|v\d)\w*|on (?:\S{1,40} )?branch"
    r"|before (?:the|my|this) (?:fix|change|edit|refactor)"
    r"|(?:old|previous|deployed) (?:version|build))\b"
    r"|\bat (?:async |new )?[\w.$<>/]{1,120}+ ?\(|^[ \t]{1,16}+(?:at|from) "
)


@dataclass(frozen=True, slots=True)
class Citation:
    path: str  # as written, with forward slashes
    first: int
    last: int
    quote: str | None = None
    # Whether the evidence says that the file is gone, or speaks of another version or machine.
    excused: bool = False
    # Whether the evidence opens with it. The `file:line:` prefix of a log line does not count.
    leads: bool = False

    def __str__(self) -> str:
        return f"{self.path}:{self.first}" + (f"-{self.last}" if self.last > self.first else "")


def read_citations(evidence: Sequence[str]) -> list[Citation]:
    found = (c for text in evidence if ":" in text or "#L" in text for c in _citations(text))
    return list(dict.fromkeys(islice(found, MOST_CITATIONS)))


def without_cited_lines(text: str) -> str:
    """A quoted line of code may look like anything, as `timeout = 30s` looks like a measurement."""
    cited = rf"(?<!\S)\S{{1,{_LONGEST_PATH}}}?\.\w{{1,9}}:\d++(?:-\d++)?{_QUOTE}"
    return regex(cited).sub(" ", text)


def says_absent(text: str) -> bool:
    return bool(regex(_ABSENT).search(text))


def _citations(text: str) -> Iterator[Citation]:
    quoted_until = 0
    for word in regex(_WORD).finditer(text):
        start = word.start()
        if start < quoted_until or "://" in word[0] or not (":" in word[0] or "#" in word[0]):
            continue
        place = regex(_PLACE).match(text, start, word.end())
        if not place or len(place["path"]) > _LONGEST_PATH:
            continue
        path, first = _unwrapped(place["path"]), int(place["first"])
        if not first or not path.isprintable() or regex(r"\.\.\.|[…*?{}$%]|^~|^$").search(path):
            continue
        quote = regex(_QUOTE).match(text, place.end())
        end = quoted_until = quote.end() if quote else place.end()
        # Paths and quotes are left out, since a word inside one says nothing about the citation.
        around = text[max(0, start - _REACH) : start + _lead(place["path"])] + " "
        around = regex(r"\"[^\"]*+\"|(?<![^\s(])[^\s(:]++:[0-9]++").sub(
            " ", around + text[end : end + _REACH]
        )
        yield Citation(
            path,
            first,
            max(first, int(place["last"] or 0)),
            quote[quote.lastindex or 0] if quote else None,
            excused=says_absent(around) or bool(regex(_ELSEWHERE).search(around)),
            leads=start <= 1 and (bool(quote) or text[end : end + 1] != ":"),
        )


def _lead(written: str) -> int:
    """How much of the word comes before the path, as in `Pool.get(Pool.java`."""
    opened = []
    for position, character in enumerate(written):
        if character in "([":
            opened.append(position + 1)
        elif character in ")]" and opened:  # app/(shop)/[id]/page.tsx is one path
            opened.pop()
    return opened[-1] if opened else 0


def _unwrapped(written: str) -> str:
    return written[_lead(written) :].lstrip("*@").replace("\\", "/")
