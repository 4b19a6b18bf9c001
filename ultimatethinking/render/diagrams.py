"""The thought graph as Mermaid and as Graphviz DOT."""

from __future__ import annotations

import re
from bisect import bisect_left
from typing import TYPE_CHECKING

from ultimatethinking.graph.builder import nodes_in, sequence_edges
from ultimatethinking.ledger.model import INJECTION_CODE, Node
from ultimatethinking.prose.text import printable, shorten

if TYPE_CHECKING:
    import networkx as nx

LABEL_LENGTH = 60
_BRANCH_LENGTH = 24
# Within quotes too, Mermaid reads a label as Markdown, and "direction TB" as a statement.
_MERMAID_SPECIAL = re.compile(r"[^\w ,.?!'…/+-]|_|(?<=www)\.|(?<=direction) ", re.IGNORECASE)
_FAINT = "#bbbbbb"
_ORDER_ARROW = "-.-"
# Mermaid's defaults, which a diagram cannot raise for itself.
_MERMAID_MOST_TEXT = 50_000
_MERMAID_MOST_EDGES = 5_000


def to_mermaid(graph: nx.MultiDiGraph[str]) -> str:
    """Within Mermaid's limits: labels are shortened first, and then the oldest nodes left out."""
    nodes = nodes_in(graph)
    links = [
        (earlier, _mermaid_arrow(graph, later, kind), later)
        for earlier, later, kind in graph.edges(keys=True)
    ]
    links += [(earlier, _ORDER_ARROW, later) for earlier, later in sequence_edges(graph)]
    for length in (LABEL_LENGTH, 40, 24, 12, 0):
        if diagram := _flowchart(nodes, links, 0, length):
            return diagram
    left_out = bisect_left(
        range(len(nodes)), True, key=lambda count: bool(_flowchart(nodes, links, count, 0))
    )
    return _flowchart(nodes, links, left_out, 0)


def _flowchart(
    nodes: list[Node], links: list[tuple[str, str, str]], left_out: int, length: int
) -> str:
    """Empty if Mermaid would refuse it."""
    lines = ["flowchart TD"]
    if length < LABEL_LENGTH:
        lines.append("  %% Labels are cut to fit the size limit of Mermaid. DOT has no limit.")
    if left_out:
        lines.append(f'  omitted["{left_out:,} earlier entries are not drawn"]')
    for node in nodes[left_out:]:
        label = _label(node, length)
        box = "" if label == node.id else f"[{_mermaid_text(label)}]"
        lines.append(f"  {node.id}{box}" + ("" if node.active else ":::fallen"))
    shown = {node.id for node in nodes[left_out:]}
    links = [link for link in links if link[0] in shown]
    lines += [f"  {' '.join(link)}" for link in links]
    if faint := [str(place) for place, link in enumerate(links) if link[1] == _ORDER_ARROW]:
        lines.append(f"  linkStyle {','.join(faint)} stroke:{_FAINT}")
    lines.append("  classDef fallen stroke-dasharray:4 4,opacity:0.6")
    diagram = "\n".join(lines) + "\n"
    units = len(diagram.encode("utf-16-le")) // 2  # as JavaScript counts
    return diagram if units <= _MERMAID_MOST_TEXT and len(links) <= _MERMAID_MOST_EDGES else ""


def _mermaid_arrow(graph: nx.MultiDiGraph[str], later: str, kind: str) -> str:
    caption = _mermaid_text(_branch_label(graph, later)) if kind == "branch" else kind
    return "-->" if kind == "reference" else f"-->|{caption}|"


def to_dot(graph: nx.MultiDiGraph[str]) -> str:
    lines = ["digraph thoughts {", "  node [shape=box];"]
    for node in nodes_in(graph):
        style = "" if node.active else ", style=dashed, fontcolor=gray40"
        lines.append(f"  {node.id} [label={_dot_text(_label(node))}{style}];")
    for earlier, later, kind in graph.edges(keys=True):
        caption = _dot_text(_branch_label(graph, later)) if kind == "branch" else kind
        label = "" if kind == "reference" else f" [label={caption}]"
        lines.append(f"  {earlier} -> {later}{label};")
    lines += [
        f'  {earlier} -> {later} [style=dotted, arrowhead=none, color="{_FAINT}"];'
        for earlier, later in sequence_edges(graph)
    ]
    return "\n".join([*lines, "}\n"])


def _label(node: Node, length: int = LABEL_LENGTH) -> str:
    marks = [node.id, *([] if node.active else [node.status]), *[INJECTION_CODE] * node.flagged]
    return " ".join(marks) + (f" - {printable(shorten(node.text, length))}" if length else "")


def _branch_label(graph: nx.MultiDiGraph[str], first: str) -> str:
    name = graph.nodes[first]["node"].branch or ""
    return f"branch {printable(shorten(name, _BRANCH_LENGTH))}".rstrip()


def _mermaid_text(text: str) -> str:
    return '"' + _MERMAID_SPECIAL.sub(lambda match: f"#{ord(match[0])};", text) + '"'


def _dot_text(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") + '"'
