"""A session as a decision record, for a pull request."""

import re
from collections.abc import Iterator

from ultimatethinking.ledger.conclusions import neglected
from ultimatethinking.ledger.goals import basis_of, goal_items, progress
from ultimatethinking.ledger.kinds import Kind, id_order, kind_of
from ultimatethinking.ledger.model import INJECTION_CODE, Item, LoggedFinding, Node
from ultimatethinking.ledger.qualified_ids import is_qualified
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.ledger.witnesses import witnesses_of
from ultimatethinking.prose.text import printable
from ultimatethinking.render import receipts

# Inline markup, what starts a block, and what GitHub would make a link of.
_SPECIAL = re.compile(r"[\\`*_\[\]|#~$]|^[-+=]|:(?=//)|(?<=www)\.", re.IGNORECASE)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def to_markdown(ledger: Ledger, session_id: str | None) -> str:
    conclusions = [n for n in ledger.thoughts.values() if n.active and ledger.is_conclusion(n)]
    support = ledger.support(*conclusions)
    concluding = set(conclusions)
    sections = {
        "Goal": _goal(ledger),
        "Conclusion": [_line(ledger, node) for node in conclusions] or ["None stands yet."],
        "Rests on": [_line(ledger, node) for node in support if node not in concluding],
        "Evidence": _evidence(ledger, support),
        "Ruled out": _ruled_out(ledger),
        "Open": _open(ledger),
    }
    title = ledger.goal.title if ledger.goal else f"Session {session_id or ''}"
    blocks = [f"# {escape(title)}"]
    for heading, lines in sections.items():
        if body := "\n".join(lines):
            blocks.append(f"## {heading}\n\n{body}")
    return "\n\n".join(blocks) + "\n"


def escape(text: str) -> str:
    """One line in which nothing is markup."""
    line = _SPECIAL.sub(r"\\\g<0>", printable(" ".join(text.split())))
    return _LIST_NUMBER.sub(r"\1\\\2", line).translate(_ENTITIES)


def _line(ledger: Ledger, subject: Node | Item, label: str = "") -> str:
    notes = [label] if label else []
    if isinstance(subject, Node) and subject.confidence is not None:
        notes.append(f"confidence {subject.confidence}")
    if ledger.is_flagged(subject):
        notes.append(f"flagged: {INJECTION_CODE}")
    remark = f" ({', '.join(notes)})" if notes else ""
    return f"- **{subject.id}**{remark} {escape(subject.text)}"


def _goal(ledger: Ledger) -> Iterator[str]:
    if not ledger.goal:
        return
    if ledger.goal.description:
        yield f"{escape(ledger.goal.description)}\n"
    yield f"Progress: {progress(ledger)}%" + "\n" * bool(goal_items(ledger))
    for item in goal_items(ledger):
        basis = basis_of(item)
        box = "x" if item.completed else " "
        yield f"- [{box}] **{item.id}** {escape(item.text)}" + (
            f" ({escape(basis)})" if basis else ""
        )


def _evidence(ledger: Ledger, support: list[Node]) -> Iterator[str]:
    """That behind the conclusions, or with no conclusion, all that stands."""
    witnesses = witnesses_of(ledger, support)
    marked = receipts.has_receipts(ledger)
    for node in ledger.thoughts.values():
        # A run that meets a criterion belongs here, though the conclusion need not reference it.
        meets_criterion = node.receipts and Kind.CRITERION in map(kind_of, node.resolves)
        if node.active and (node in witnesses or meets_criterion or not support):
            for text, receipt in receipts.entries_with_receipts(node):
                notes = [receipts.standing(receipt)] if marked else []
                notes += [f"flagged: {INJECTION_CODE}"] if node.flagged else []
                yield f"- **{node.id}**{''.join(f' ({note})' for note in notes)} {escape(text)}"
                if receipt:
                    yield from (f"  - {escape(line)}" for line in receipts.details(receipt))


def _ruled_out(ledger: Ledger) -> Iterator[str]:
    subjects: list[Node | Item] = [*ledger.thoughts.values()]
    subjects += [item for item in _items(ledger) if item.kind is Kind.ASSUMPTION]
    for subject in subjects:
        if subject.refuted_by:  # A thought that was only revised may well have been nearly right.
            yield _line(ledger, subject)
            for cause in ledger.nodes_of(subject.refuted_by):
                yield f"  {_line(ledger, cause)}".replace("- **", "- refuted by **", 1)
            for by in filter(is_qualified, subject.refuted_by):
                yield f"  - refuted by **{escape(by)}**, in another session"


def _open(ledger: Ledger) -> Iterator[str]:
    for finding in (*ledger.open_errors(ledger.thoughts.values()), *_blocking_warnings(ledger)):
        place = f"{finding.level} in {finding.thought}"
        yield f"- **{finding.id}** ({place}) {escape(finding.message)}"
    for chain in sorted(ledger.chains.values(), key=lambda chain: chain.id):
        for node in neglected(chain):
            yield _line(ledger, node, f"stale since {escape(node.stale_from or '')} fell")
    for item in _items(ledger):
        if item.kind not in (Kind.CRITERION, Kind.MILESTONE) and ledger.item_status(item) == "open":
            yield _line(ledger, item, item.kind.label)


def _blocking_warnings(ledger: Ledger) -> list[LoggedFinding]:
    if not ledger.findings:
        return []
    # This loads every check, which would take as long as the rest of an export.
    from ultimatethinking.analysis.findings import BLOCKING_CODES, open_findings_of

    return open_findings_of(ledger, ledger.thoughts.values(), BLOCKING_CODES)


def _items(ledger: Ledger) -> list[Item]:
    return sorted(ledger.items.values(), key=lambda item: id_order(item.id))
