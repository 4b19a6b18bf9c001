"""Marks of cited lines, by which a later change to them is seen. A mark has none of their text."""

from typing import Any

from ultimatethinking.project.files import ProjectFiles
from ultimatethinking.project.source import NEAR, Source
from ultimatethinking.prose.citations import Citation

MOST_LINES = 500  # of one citation

# `path`, `line`, `count` (of lines), `anchor`, `fingerprint` and `copies`. It is stored as it is.
# One that `changed-citation` has renewed also has `cited`, `renewedAt` and perhaps `answers`.
Mark = dict[str, Any]


def mark_lines(files: ProjectFiles, citation: Citation) -> Mark | None:
    """None if the file does not have those lines, or that quote."""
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
    last = min(last, first + MOST_LINES - 1, len(source.lines))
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


def has_changed(source: Source, mark: Mark) -> bool:
    if source.fingerprint(mark["line"], mark["count"]) == mark["fingerprint"]:
        return False
    # Counted, or a twin elsewhere in the file would pass for the cited line, moved.
    copies = source.copies(mark["anchor"], mark["count"], mark["fingerprint"])
    return copies is not None and copies < mark["copies"]
