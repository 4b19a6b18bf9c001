from collections.abc import Iterable, Iterator

from ultimatethinking.ledger.view import node_of
from ultimatethinking.plugin import Finding, Thought, View
from ultimatethinking.plugin.builtin import Watching, call_of
from ultimatethinking.project.examples import citing
from ultimatethinking.project.files import ProjectFiles, Unread
from ultimatethinking.project.marks import MOST_LINES, Mark, has_changed, mark_lines
from ultimatethinking.project.source import Source
from ultimatethinking.prose.citations import Citation, read_citations


class ChangedCitation(Watching):
    code = "changed-citation"
    level = "warning"
    description = (
        "At `verify_conclusion` and when a session is resumed: lines that a thought cited have "
        "changed since, or their file is gone. Lines that only moved within the file, or were "
        "indented, pass. Only fingerprints are stored, never a file's text. It reads files under "
        f"the same limits as `broken-citation`, watches up to {MOST_LINES} lines of a range, and "
        "does not see a change to any other line. It looks in the worktree where the citation "
        "held, and is silent once that has been removed."
    )
    fires_on = (citing('src/pool.py:4 "max_size = 20"'),)
    silent_on = (citing('src/pool.py:3 "min_size = 2"'),)

    def run(self, view: View, thought: Thought) -> Iterable[Finding]:
        return ()

    def note(self, view: View, thought: Thought) -> object:
        citations = read_citations(node_of(thought).evidence)
        if not citations or not (files := call_of(view).files()):
            return None
        marks = (_mark(files, citation, call_of(view).session_workspace) for citation in citations)
        return list(filter(None, marks)) or None

    def recheck(self, view: View, thought: Thought, note: object) -> Iterator[Finding]:
        if not isinstance(note, list) or not (files := call_of(view).files()):
            return
        for mark in note:
            # The session may have been resumed from another folder than the one it cited from.
            there = files.at(mark.get("folder") or call_of(view).session_workspace or files.folder)
            source = there.read(mark["path"]) if there else Unread.UNKNOWN
            if source is Unread.MISSING:
                change = "is gone"
            elif isinstance(source, Source) and has_changed(source, mark):
                change = "has changed"
            else:
                continue
            cited = Citation(mark["path"], mark["line"], mark["line"] + mark["count"] - 1)
            yield Finding(
                f"{cited} {change} since {thought.id} cited it: look again, and revise "
                f"{thought.id} if it no longer holds."
            )


def _mark(files: ProjectFiles, citation: Citation, workspace: str) -> Mark | None:
    """From the first folder that has the lines. The mark names any but the session's own."""
    for there in files.everywhere():
        if mark := mark_lines(there, citation):
            return mark if there.folder == workspace else mark | {"folder": there.folder}
    return None
