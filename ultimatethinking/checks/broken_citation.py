import sys
from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from pathlib import PurePosixPath

from ultimatethinking.checks.changed_citation import ChangedCitation
from ultimatethinking.ledger.anchors import anchors_of
from ultimatethinking.ledger.model import Node, prose_of
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.ledger.view import ledger_of, node_of
from ultimatethinking.plugin import Check, Finding, Thought, View
from ultimatethinking.plugin.builtin import MOST_LOGGED, call_of, only_with
from ultimatethinking.project.examples import citing
from ultimatethinking.project.files import (
    LARGEST_FILE,
    MOST_ENTRIES,
    MOST_FILES,
    ProjectFiles,
    Unread,
)
from ultimatethinking.project.source import NEAR, Source
from ultimatethinking.prose.citations import (
    MOST_CITATIONS,
    Citation,
    read_citations,
    says_absent,
)
from ultimatethinking.prose.path_mentions import read_places
from ultimatethinking.prose.run_citations import read_run_citation
from ultimatethinking.prose.surroundings import regex, sentence_after, sentence_before
from ultimatethinking.prose.text import shorten

_LOOK_BACK = 100  # earlier thoughts that cite the file
# Endings that make a name with no folder a file, and not a host.
_SOURCE_SUFFIX = (
    r"\.(?:py|[cm]?[jt]sx?|go|rs|java|kt|rb|php|cs|c|h|cpp|hpp|swift|sql|ya?ml|toml|md)"
)


@only_with("evidence")
class BrokenCitation(Check):
    code = "broken-citation"
    level = "error"
    description = (
        "`evidence` cites `path:line` or `path:first-last`, and the file or the line does not "
        f"exist, or the quote after it is not in the file, or is more than {NEAR} lines away. "
        "Spacing, case and `...` in a quote are overlooked. It cannot tell whether the lines mean "
        "what the thought says. It passes over hosts, URLs, stack traces, a path that ends a "
        "longer one in the workspace, a path whose first folder is not there, and a file said "
        "to be missing.\n\n"
        "Fixing what you cited is no fault: a citation passes if it held in an earlier thought "
        "of the session, or holds in the file's last commit. If an earlier thought named the "
        "lines without quoting them, and they have changed since, any quote of them passes.\n\n"
        "Agents move while the server stays, so it also passes if it holds from the checkout's "
        "top, or in another of the [project's](sessions.md) worktrees.\n\n"
        "Only regular text files inside those folders are opened, with links resolved: at most "
        f"{MOST_FILES} files of {LARGEST_FILE:,} bytes, and {MOST_CITATIONS} citations, for one "
        f"thought, in each. In a folder of over {MOST_ENTRIES:,} files, a missing file is not "
        "reported. A reply never contains a file's text. The check is off over HTTP, and when "
        "the workspace is `/` or the home directory.\n\n"
        "Where [runs](runs.md) are watched, it also reports `$ COMMAND => TEXT` if the command "
        "ran, its whole output was kept, and no run of it printed that."
    )
    fires_on = (
        citing("src/pools.py:4"),
        citing("src/pool.py:42"),
        citing('src/pool.py:4 "max_size = 10"'),
        citing('src/pool.py:42 "max_size = 20"'),
        citing("$ pytest -q => 9999 passed"),
    )
    silent_on = (
        citing('src/pool.py:4 "max_size = 20"'),
        citing("db.internal:5432 refused the connection"),
        citing("urllib3/connectionpool.py:790"),
        citing("src/limits.py:1 does not exist yet"),
        citing("$ pytest -q => 12 passed"),
    )

    def run(self, view: View, thought: Thought) -> Iterator[Finding]:
        yield from _misquoted_runs(view, node_of(thought))
        citations = [c for c in read_citations(node_of(thought).evidence) if not c.excused]
        if not citations or not (files := call_of(view).files()):
            return
        whole = cache(call_of(view).whole_session)
        for citation in citations:
            if any(_may_hold(folder, citation) for folder in files.everywhere()):
                continue
            faults = _faults(files, citation, thought.text)
            if not faults or any(_fits_a_namesake(f, citation) for f in files.everywhere()):
                continue
            folders = [folder for folder, _ in faults]
            earlier = islice(_earlier_thoughts(view, node_of(thought), citation, whole), _LOOK_BACK)
            if not (
                any(_held_in(view, each, f, citation) for each in earlier for f in folders)
                or any(_holds_in_last_commit(folder, citation) for folder in folders)
            ):
                yield Finding(f"{citation} {faults[0][1]}.")


def _misquoted_runs(view: View, node: Node) -> Iterator[Finding]:
    for citation in filter(None, map(read_run_citation, node.evidence)):
        if (runs := call_of(view).runs()) and runs.is_misquoted(citation):
            quote = f'"{shorten(citation.quote, 80)}"'
            yield Finding(
                f"{citation.name} ran, but printed nothing, so not {quote}: "
                "cite `no output` or its exit status, or run it again."
                if runs.printed_nothing(citation)
                else f"{citation.name} ran, but no run of it printed {quote}: "
                "quote its output exactly, or run it again."
            )


def _earlier_thoughts(
    view: View, node: Node, citation: Citation, whole: Callable[[], Ledger | None]
) -> Iterator[Node]:
    """Those that name the file, newest first. The store is read only if the window's run out."""
    ledger, name = ledger_of(view), PurePosixPath(citation.path).name

    def names_the_file(earlier: Node) -> bool:
        return any(name in text for text in prose_of(earlier.fields))

    yield from (
        n for n in reversed(ledger.thoughts.values()) if n is not node and names_the_file(n)
    )
    if ledger.evicted_count and (stored := whole()):
        evicted = (n for n in reversed(stored.thoughts.values()) if n.id not in ledger.thoughts)
        yield from filter(names_the_file, evicted)


def _held_in(view: View, earlier: Node, files: ProjectFiles, citation: Citation) -> bool:
    """Whether that thought cited the same, and was checked without fault at the time."""
    # Only so many findings are logged, so a thought with many may have had more.
    if len(earlier.findings) >= MOST_LOGGED:
        return False
    faults = [f.message for f in earlier.findings if f.code == BrokenCitation.code]

    def sound(citations: list[Citation]) -> Iterator[Citation]:
        for old in citations:
            is_near = citation.first <= old.last + NEAR and old.first <= citation.last + NEAR
            if is_near and not old.excused and not any(f.startswith(f"{old} ") for f in faults):
                yield old

    path, name = files.relative(citation.path), PurePosixPath(citation.path).name
    for old in sound(read_citations(earlier.evidence)):
        if files.relative(old.path) == path and _vouches_for(old, earlier, citation):
            return True
    # No text of a file is stored, so a quote of lines that have since changed cannot be judged.
    mentions, _ = read_places(prose_of(earlier.fields))
    return any(
        PurePosixPath(old.path).name == name
        and (not old.quote or Source(citation.quote or "").locate(old.quote, 1))
        for old in sound(mentions)
    ) and _has_changed_since(view, earlier, citation)


def _has_changed_since(view: View, earlier: Node, citation: Citation) -> bool:
    call = call_of(view)
    if not (code := call.recall.code() if call.recall else None):
        return False
    anchors = [
        anchor
        for anchor in anchors_of(ledger_of(view), earlier)
        if anchor["path"] == code.path_of(citation.path)
        and "line" in anchor
        and anchor["line"] - NEAR <= citation.first < anchor["line"] + anchor["count"] + NEAR
    ]
    return code.has_changed(anchors, call.session_workspace)


def _vouches_for(old: Citation, citer: Node, new: Citation) -> bool:
    if not new.quote:
        return new.first <= old.last
    if old.quote and Source(old.quote).locate(new.quote, 1):
        return True
    # The old citation may have quoted less, or nothing, but its mark knew the whole passage.
    quoted = Source(new.quote)
    fingerprint = quoted.fingerprint(1, len(quoted.lines))
    marks = citer.memos.get(ChangedCitation.code, ())
    return any(mark.get("cited", mark["fingerprint"]) == fingerprint for mark in marks)


def _holds_in_last_commit(files: ProjectFiles, citation: Citation) -> bool:
    source = files.read_committed(files.relative(citation.path) or "")
    return bool(source and not _fault_in(source, citation))


def _path_under(files: ProjectFiles, citation: Citation) -> str | None:
    path = files.relative(citation.path)
    # A program called app does not make app:8080 a citation.
    return path if path and ("/" in citation.path or "." in path or path.endswith("file")) else None


def _may_hold(files: ProjectFiles, citation: Citation) -> bool:
    """Whether it holds from this folder, or names a file there that cannot be read."""
    path = _path_under(files, citation)
    source = files.read(path) if path else Unread.MISSING
    return (
        not _fault_in(source, citation) if isinstance(source, Source) else source is Unread.UNKNOWN
    )


def _faults(files: ProjectFiles, citation: Citation, text: str) -> list[tuple[ProjectFiles, str]]:
    """What is wrong, from each folder that has the file. If none has, whether one should."""
    paths = {f: path for f in files.everywhere() if (path := _path_under(f, citation))}
    faults = [
        (folder, fault)
        for folder, path in paths.items()
        if isinstance(source := folder.read(path), Source)
        and (fault := _fault_in(source, citation))
    ]
    if faults or _is_said_to_be_missing(citation, text):
        return faults
    return [
        (folder, "names no file in the workspace: find the file, and cite what you read there")
        for folder, path in paths.items()
        if folder.is_in_own_checkout and _should_exist(folder, path, citation)
    ]


def _is_said_to_be_missing(citation: Citation, text: str) -> bool:
    mentioned = text.find(name := PurePosixPath(citation.path).name)
    said = sentence_before(text, mentioned) + sentence_after(text, mentioned + len(name))
    return mentioned >= 0 and bool(says_absent(said))


def _fault_in(source: Source, citation: Citation) -> str | None:
    length = len(source.lines)
    beyond = f"is past the file's last line, {length}" if citation.first > length else None
    if not citation.quote or not source.can_judge(citation.quote):
        return beyond and f"{beyond}: read it again, and cite the right line"
    found = source.locate(citation.quote, citation.first)
    if not found:
        return "is given a quote that is not in the file: read it again, and quote it exactly"
    first, last = found
    if beyond and first == citation.first:  # the quote was only an ellipsis
        return f"{beyond}: read it again, and cite the right line"
    if first - NEAR <= citation.last and citation.first <= last + NEAR:
        return None
    if not beyond and (source.heads_block(citation.first, first) or _is_within(source, citation)):
        return None
    return f"does not have that quote, which is at line {first}: cite that line"


def _is_within(source: Source, citation: Citation) -> bool:
    """For a long range, where a copy of the quote before it may be nearer to its start."""
    found = source.locate(citation.quote or "", (citation.first + citation.last) // 2)
    return bool(found and citation.first <= found[0] <= citation.last)


def _fits_a_namesake(files: ProjectFiles, citation: Citation) -> bool:
    """Whether it may mean packages/web/src/app.ts, though src/app.ts exists too."""
    path = _path_under(files, citation)
    for other in (path and files.ending_in(path)) or ():
        source = files.read(other)
        if other != path and not (isinstance(source, Source) and _fault_in(source, citation)):
            return True
    return False


def _should_exist(files: ProjectFiles, path: str, citation: Citation) -> bool:
    name = PurePosixPath(path)
    if "/" in path:  # without a suffix it may be an image and its tag
        is_ours = regex(r"\.[A-Za-z]\w*").fullmatch(name.suffix) and files.has_folder(name.parts[0])
    elif "/" in citation.path:
        is_ours = bool(name.suffix)
    else:
        is_ours = (
            citation.leads
            and regex(_SOURCE_SUFFIX).fullmatch(name.suffix)
            and not (name.suffix == ".py" and name.stem in sys.stdlib_module_names)
            and files.has_suffix(name.suffix)
        )
    return bool(is_ours) and files.ending_in(path) == []
