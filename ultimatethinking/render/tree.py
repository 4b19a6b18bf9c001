"""A session as a tree: each chain's thoughts, with branches under the thought that they left."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ultimatethinking.ledger.goals import basis_of, goal_items, progress
from ultimatethinking.ledger.model import (
    INJECTION_CODE,
    OPENING_FIELDS,
    PROSE_FIELDS,
    STALE_PREMISE_CODE,
    Item,
    LoggedFinding,
    Node,
)
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.project.receipts import is_outdated
from ultimatethinking.prose.text import printable
from ultimatethinking.render import receipts
from ultimatethinking.render.listings import STATUS_STYLES, counted, local_time
from ultimatethinking.render.terminal import Line, Span
from ultimatethinking.store.base import SessionKey

_DEEPEST = 6  # a branch that would be indented further starts again from the chain
_DETAILS = [name for name in PROSE_FIELDS if name not in ("thought", "tags", *OPENING_FIELDS)]
_ITEM_STYLES = {"open": "yellow", "resolved": "green", "refuted": "red", "moot": "dim"}


@dataclass(eq=False)
class _Strand:
    """A chain's main line, or one of its branches."""

    name: str | None = None
    depth: int = 0
    entries: list["Node | _Strand"] = field(default_factory=list)


class Tree:
    def __init__(self, ledger: Ledger, key: SessionKey) -> None:
        self._ledger, self._key = ledger, key
        self._open = _open_findings(ledger)
        self._has_receipts = receipts.has_receipts(ledger)
        self._chains: dict[int, _Strand] = {}
        self._forks: dict[str, list[_Strand]] = {}  # by the id of the thought that they left
        branches: dict[tuple[int, str], _Strand] = {}
        strand_of: dict[str, _Strand] = {}
        # A record made before any thought has no chain, and is shown with the first.
        first_chain = min(ledger.chains, default=0)
        for node in ledger.nodes.values():
            strand = main = self._chains.setdefault(node.chain or first_chain, _Strand())
            if node.branch is not None:
                strand = branches.setdefault((node.chain, node.branch), _Strand(node.branch))
                parent = strand_of.get(node.branches_from or "")
                if not strand.entries and parent and parent.depth < _DEEPEST:
                    strand.depth = parent.depth + 1
                    self._forks.setdefault(node.branches_from or "", []).append(strand)
                elif not strand.entries:
                    strand.depth = 1
                    main.entries.append(strand)
            strand.entries.append(node)
            strand_of[node.id] = strand

    def lines(self) -> Iterator[Line]:
        yield from self._heading()
        for place, strand in enumerate(self._chains.values(), 1):
            yield Line([])
            yield Line([(f"Chain {place}", "bold")])
            yield from self._entries(strand.entries, "")

    def _heading(self) -> Iterator[Line]:
        ledger = self._ledger
        yield Line([("Session ", "bold"), (self._key.id, "bold cyan")])
        facts = [counted(ledger.thought_total, "thought")]
        if ledger.evicted_count:
            facts[0] += f" (the first {ledger.evicted_count:,} were not kept)"
        facts += [f"updated {local_time(ledger.updated_at or '')}", self._key.workspace]
        yield Line([(" · ".join(facts), "dim")])
        if goal := ledger.goal:
            yield Line([])
            yield Line([(f"Goal ({progress(ledger)}%) ", "bold"), (goal.title, "")])
            yield from _paragraph([], goal.description, "  ") if goal.description else ()
            yield from map(_checkbox, goal_items(ledger))
        if ledger.plan:
            yield Line([])
            yield Line([("Plan", "bold")])
            yield from (_checkbox(ledger.items[step]) for step in ledger.plan)

    def _entries(self, entries: "list[Node | _Strand]", margin: str) -> Iterator[Line]:
        for entry in entries:
            joint, below = ("└─ ", "   ") if entry is entries[-1] else ("├─ ", "│  ")
            if isinstance(entry, _Strand):
                name = [("branch ", "green"), (entry.name or "", "bold green")]
                yield Line(name, margin + joint, margin + below)
                yield from self._entries(entry.entries, margin + below)
            else:
                yield Line(_headline(entry), margin + joint, margin + below)
                forks = self._forks.get(entry.id, [])
                yield from self._body(entry, margin + below + ("│ " if forks else "  "))
                yield from self._entries([*forks], margin + below)

    def _body(self, node: Node, margin: str) -> Iterator[Line]:
        yield from _paragraph([], node.text, margin, "" if node.active else "dim")
        for name in _DETAILS:
            if name == "evidence" and self._has_receipts:
                yield from _marked_evidence(node, margin)
                continue
            label = re.sub("[A-Z]", lambda match: f" {match[0].lower()}", name)
            value = node.fields.get(name, [])
            for text in [value] if isinstance(value, str) else value:
                yield from _paragraph([(f"{label}: ", "dim")], text, margin)
        if tags := node.fields.get("tags"):
            yield Line([("tags: ", "dim"), (", ".join(tags), "")], margin)
        for item in (self._ledger.items[i] for i in node.items if i in self._ledger.items):
            status = self._ledger.item_status(item)
            lead = [(f"{item.id} {item.kind.label} ", "dim")]
            lead.append(
                (f"[{_by(status, item.refuted_by or item.resolved_by)}] ", _ITEM_STYLES[status])
            )
            yield from _paragraph(lead, item.text, margin)
        for finding in node.findings:
            yield Line(
                _finding(finding, node, is_open=finding in self._open), margin, margin + "  "
            )


def _open_findings(ledger: Ledger) -> set[LoggedFinding]:
    if not ledger.findings:
        return set()
    # This loads every check, which would take as long as the rest of `show`.
    from ultimatethinking.analysis.findings import open_findings

    return set(open_findings(ledger, ledger.nodes.values()))


def _headline(node: Node) -> list[Span]:
    causes = [node.revised_by] if node.revised_by else node.refuted_by
    status = f"stale since {node.stale_from} fell" if node.status == "stale" else node.status
    notes = [f"#{node.number}" if node.is_thought else node.fields["tool"]]
    notes += [node.category] if node.category else []
    notes += [] if node.confidence is None else [f"confidence {node.confidence}"]
    links = {
        "references": node.targets("references"),
        "revises": node.revises,
        "refutes": node.targets("refutes"),
        "resolves": node.targets("resolves"),
        "branches from": [node.branches_from] if node.branches_from else [],
        "confirmed by": node.resolved_by if node.active else [],
        "restored by": node.restored_by if node.active else [],
    }
    notes += [f"{name} {', '.join(ids)}" for name, ids in links.items() if ids]
    spans = [(node.id, "bold"), (f" [{_by(status, causes)}] ", STATUS_STYLES[node.status])]
    if node.flagged:
        spans.append((f"[{INJECTION_CODE}] ", "red"))
    return [*spans, (" · ".join(notes), "dim")]


def _marked_evidence(node: Node, margin: str) -> Iterator[Line]:
    for text, receipt in receipts.entries_with_receipts(node):
        style = "dim" if not receipt else "yellow" if is_outdated(receipt) else "green"
        lead = [("evidence ", "dim"), (f"[{receipts.standing(receipt)}]", style), (": ", "dim")]
        yield from _paragraph(lead, text, margin)
        for detail in receipts.details(receipt) if receipt else ():
            yield Line([(detail, "dim")], margin + "  ", margin + "    ")


def _finding(finding: LoggedFinding, node: Node, *, is_open: bool) -> list[Span]:
    sign, style = ("✗", "red") if finding.level == "error" else ("!", "yellow")
    # A thought that started stale is wrong for as long as it stays so.
    applies = node.status == "stale" if finding.code == STALE_PREMISE_CODE else node.active
    if not applies:
        remark, style = " (lapsed)", "dim"
    elif finding.resolved_by:
        remark, style = f" ({_by('dismissed', finding.resolved_by)})", "dim"
    elif node.active and not is_open:
        remark, style = " (repaired)", "dim"
    else:
        remark = ""
    return [(f"{sign} {finding.id} {finding.code}{remark}: {finding.message}", style)]


def _checkbox(item: Item) -> Line:
    box = ("[x] ", "green") if item.completed else ("[ ] ", "")
    basis = basis_of(item)
    spans = [box, (f"{item.id} ", "bold"), (" ".join(item.text.split()), "")]
    return Line([*spans, (f" ({basis})" if basis else "", "dim")], "  ", " " * 6)


def _paragraph(lead: list[Span], text: str, margin: str, style: str = "") -> Iterator[Line]:
    """Every line of it is inside the margin, so no text can pass for part of the tree."""
    first, *rest = printable(text).expandtabs(4).split("\n")
    hanging = margin + "  " * bool(lead)
    yield Line([*lead, (first, style)], margin, hanging)
    yield from (Line([(line, style)], hanging) for line in rest)


def _by(status: str, causes: list[str]) -> str:
    return f"{status} by {', '.join(causes)}" if causes else status
