from collections.abc import Iterable, Iterator
from itertools import islice

from ultimatethinking.ledger.cited_files import CitedFiles
from ultimatethinking.ledger.kinds import Kind, number_of
from ultimatethinking.ledger.model import LoggedFinding, Node
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.ledger.view import ledger_of, node_of
from ultimatethinking.plugin import Finding, Thought, View
from ultimatethinking.plugin.builtin import call_of, only_with
from ultimatethinking.plugin.renewing import Renewing
from ultimatethinking.plugin.repairable import Repairable
from ultimatethinking.project.examples import citing
from ultimatethinking.project.files import MOST_FILES, ProjectFiles, Unread
from ultimatethinking.project.marks import MOST_LINES, Mark, has_changed, mark_lines
from ultimatethinking.project.source import Source
from ultimatethinking.prose.citations import Citation, read_citations


@only_with("evidence")
class ChangedCitation(Renewing, Repairable):
    code = "changed-citation"
    level = "warning"
    description = (
        "Lines that a thought cited have changed, or their file is gone. Edits made while the "
        "chain is being worked on are taken to be your own, and pass: its citations are marked "
        "afresh up to its conclusion or end. A change after that is reported by "
        "`verify_conclusion`, until the chain concludes again. A change while the session lay "
        "idle is reported when a server takes it up again, or by `call` after half an hour.\n\n"
        "Lines that only moved within the file, or were indented, pass. Only fingerprints are "
        "stored, never a file's text. It reads files under "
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
            there = _files_at(view, files, mark.get("folder"))
            if not there or not (change := _change(there, mark)):
                continue
            since = f"{thought.id} cited it"
            if "renewedAt" in mark:
                since = f"{mark['renewedAt']}, and {thought.id} cites it"
            yield Finding(
                f"{_place(mark)} {change} since {since}: look again, and revise {thought.id} if "
                "it no longer holds."
            )

    def renew(self, view: View, arrived: Node | None) -> Iterator[tuple[Node, object]]:
        ledger = ledger_of(view)
        if not (chain := ledger.chain) or not (cited := CitedFiles.of(chain, self.code)).thoughts:
            return
        closing = cited.last_closing
        concludes = closing is not None and closing is arrived
        if closing and closing.active and not concludes:
            return
        news: Mark = {"renewedAt": chain.last.id}
        if concludes:  # The agent has been told of every finding so far, and concludes anew.
            news["answers"] = ledger.counters.get(Kind.FINDING, 0)
        for file in list(islice(reversed(cited.thoughts), None if concludes else MOST_FILES)):
            # Asked for each file, since a chain may cite more files than one thought may read.
            files = call_of(view).files()
            there = _files_at(view, files, file[0]) if files else None
            if not there or ((stamp := there.stamp(file[1])) and stamp == cited.stamps.get(file)):
                continue
            for node in ledger.nodes_of(cited.thoughts[file]):
                old = node.memos[self.code]
                new = [
                    _renewed(there, mark) | news
                    if (mark.get("folder"), mark["path"]) == file and _change(there, mark)
                    else mark
                    for mark in old
                ]
                if new != old:
                    yield node, new
            cited.stamps[file] = stamp

    @classmethod
    def repaired(cls, ledger: Ledger, findings: list[LoggedFinding]) -> list[LoggedFinding]:
        return [
            finding
            for finding in findings
            if number_of(finding.id) <= _last_answered(ledger.nodes[finding.thought], cls.code)
        ]


def _last_answered(node: Node, code: str) -> int:
    """The number of the last finding before a conclusion marked the thought's lines afresh."""
    marks = node.memos.get(code)  # An imported note may contain anything.
    listed = marks if isinstance(marks, list) else []
    numbers = (mark.get("answers") for mark in listed if isinstance(mark, dict))
    return max((number for number in numbers if isinstance(number, int)), default=0)


def _files_at(view: View, files: ProjectFiles, folder: str | None) -> ProjectFiles | None:
    # The session may have been resumed from another folder than the one it cited from.
    return files.at(folder or call_of(view).session_workspace or files.folder)


def _place(mark: Mark) -> Citation:
    return Citation(mark["path"], mark["line"], mark["line"] + mark["count"] - 1)


def _change(files: ProjectFiles, mark: Mark) -> str | None:
    if not mark["count"]:
        return None
    source = files.read(mark["path"])
    if source is Unread.MISSING:
        return "is gone"
    return "has changed" if isinstance(source, Source) and has_changed(source, mark) else None


def _renewed(files: ProjectFiles, mark: Mark) -> Mark:
    """A mark of the lines that are now in that place. With none there, its count is 0."""
    # `broken-citation` knows a quote of the old lines by their first fingerprint.
    return {"cited": mark["fingerprint"]} | mark | (mark_lines(files, _place(mark)) or {"count": 0})


def _mark(files: ProjectFiles, citation: Citation, workspace: str) -> Mark | None:
    """From the first folder that has the lines. The mark names any but the session's own."""
    for there in files.everywhere():
        if mark := mark_lines(there, citation):
            return mark if there.folder == workspace else mark | {"folder": there.folder}
    return None
