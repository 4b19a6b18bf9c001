"""What it means for a thought to match a search, in every store."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ultimatethinking.ledger.model import Node
from ultimatethinking.prose.text import fold_case, shorten

# Stands between a thought's texts and around each tag, so that no match spans two.
SEPARATOR = "\x1f"
_EXCERPT_LENGTH = 160
_EXCERPT_LEAD = 50

# One workspace, several, or with None all that a store has.
Workspaces = str | tuple[str, ...] | None


def names_of(workspaces: str | tuple[str, ...]) -> tuple[str, ...]:
    return (workspaces,) if isinstance(workspaces, str) else workspaces


class IndexRow(NamedTuple):
    number: int  # of its id
    status: str
    flagged: bool
    category: str | None
    tags: str
    text: str
    folded: str


class Hit(NamedTuple):
    workspace: str
    session_id: str
    number: int
    status: str
    flagged: bool
    text: str


@dataclass(frozen=True)
class Query:
    workspace: Workspaces
    category: str | None = None
    tag: str | None = None
    keyword: str | None = None
    match_all: bool = False
    session_id: str | None = None  # None searches every session there

    @cached_property
    def folded_tag(self) -> str | None:
        return _tag_list([self.tag]) if self.tag else None

    @cached_property
    def folded_keyword(self) -> str | None:
        return fold_case(self.keyword) if self.keyword else None

    def matches(self, row: IndexRow) -> bool:
        tests = []
        if self.category:
            tests.append(row.category == self.category)
        if tag := self.folded_tag:
            tests.append(tag in row.tags)
        if keyword := self.folded_keyword:
            tests.append(keyword in row.folded)
        return all(tests) if self.match_all else any(tests)

    def excerpt(self, text: str) -> str:
        """The words around the keyword, else the start of the thought."""
        passages = text.split(SEPARATOR)
        keyword = self.folded_keyword
        for passage in passages if keyword else ():
            folded = fold_case(passage)
            if keyword and (found := folded.find(keyword)) >= 0:
                start = max(0, _unfolded_offset(passage, folded, found) - _EXCERPT_LEAD)
                return "…" * bool(start) + shorten(passage[start:], _EXCERPT_LENGTH)
        return shorten(passages[0], _EXCERPT_LENGTH)


def index_row(node: Node) -> IndexRow:
    text = SEPARATOR.join(node.prose()).replace("\0", "\ufffd")
    tags = _tag_list(node.fields["tags"]) if "tags" in node.fields else ""
    number = int(node.id[1:])
    return IndexRow(number, node.status, node.flagged, node.category, tags, text, fold_case(text))


def _tag_list(tags: list[str]) -> str:
    return "".join(f"{SEPARATOR}{fold_case(tag.strip())}{SEPARATOR}" for tag in tags)


def _unfolded_offset(text: str, folded: str, offset: int) -> int:
    """Folding can change lengths, as from ß to ss."""
    if len(text) == len(folded):
        return offset
    return bisect_left(range(len(text)), offset, key=lambda end: len(fold_case(text[:end])))
