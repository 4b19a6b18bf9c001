from collections.abc import Iterable, Iterator

from ultimatethinking.ledger.model import Json
from ultimatethinking.ledger.view import node_of
from ultimatethinking.plugin import Finding, Thought, View
from ultimatethinking.plugin.builtin import Watching, call_of
from ultimatethinking.project.examples import citing
from ultimatethinking.project.files import ProjectFiles, Unread
from ultimatethinking.project.source import NEAR, Source
from ultimatethinking.prose.citations import Citation, read_citations

_MOST_LINES = 500  # of one citation


class ChangedCitation(Watching):
    code = "changed-citation"
    level = "warning"
    description = (
        "At `verify_conclusion` and when a session is resumed: lines that a thought cited have "
        "changed since, or their file is gone. Lines that only moved within the file, or were "
        "indented, pass. Only fingerprints are stored, never a file's text. It reads files under "
        f"the same limits as `broken-citation`, watches up to {_MOST_LINES} lines of a range, and "
        "does not see a change to any other line."
    )
    fires_on = (citing('src/pool.py:4 "max_size = 20"'),)
    silent_on = (citing('src/pool.py:3 "min_size = 2"'),)

    def run(self, view: View, thought: Thought) -> Iterable[Finding]:
        return ()

    def note(self, view: View, thought: Thought) -> object:
        citations = read_citations(node_of(thought).evidence)
        if not citations or not (files := call_of(view).files()):
            return None
        return [mark for citation in citations if (mark := _mark(files, citation))] or None

    def recheck(self, view: View, thought: Thought, note: object) -> Iterator[Finding]:
        if not isinstance(note, list) or not (files := call_of(view).files()):
            return
        for mark in note:
            source = files.read(mark["path"])
            if source is Unread.MISSING:
                change = "is gone"
            elif isinstance(source, Source) and _has_changed(source, mark):
                change = "has changed"
            else:
                continue
            cited = Citation(mark["path"], mark["line"], mark["line"] + mark["count"] - 1)
            yield Finding(
                f"{cited} {change} since {thought.id} cited it: look again, and revise "
                f"{thought.id} if it no longer holds."
            )


def _mark(files: ProjectFiles, citation: Citation) -> Json | None:
    path = files.relative(citation.path)
    source = files.read(path) if path else None
    if not isinstance(source, Source):
        return None
    first, last = citation.first, min(citation.last, len(source.lines))
    if citation.quote:
        found = source.locate(citation.quote, first)
        if not found:
            return None
        if first >= last or not first - NEAR <= found[0] <= last + NEAR:
            first, last = found  # the quote tells best which lines were meant
    # Blank lines are everywhere, so a passage could not be found again by one.
    last = min(last, first + _MOST_LINES - 1, len(source.lines))
    while first <= last and not source.lines[first - 1].strip():
        first += 1
    if first > last:
        return None
    count = last - first + 1
    anchor, fingerprint = source.anchor(first), source.fingerprint(first, count)
    return {
        "path": path,
        "line": first,
        "count": count,
        "anchor": anchor,
        "fingerprint": fingerprint,
        "copies": source.copies(anchor, count, fingerprint) or 1,
    }


def _has_changed(source: Source, mark: Json) -> bool:
    if source.fingerprint(mark["line"], mark["count"]) == mark["fingerprint"]:
        return False
    # Counted, or a twin elsewhere in the file would pass for the cited line, moved.
    copies = source.copies(mark["anchor"], mark["count"], mark["fingerprint"])
    return copies is not None and copies < mark["copies"]
