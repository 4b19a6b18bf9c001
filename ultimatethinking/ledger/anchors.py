"""Which code a thought or an item is about. `project.anchors` makes anchors and checks them."""

from ultimatethinking.ledger.model import Item, Json, Node
from ultimatethinking.ledger.state import Ledger

_FILE_KEYS = {"path": str, "fingerprint": str}
_LINE_KEYS = _FILE_KEYS | dict.fromkeys(("line", "count", "anchor", "copies"), int)
# Format 1 has no anchors, but this check's memo has marks of the lines that evidence cited.
_FORMAT_1_MEMO = "changed-citation"


def anchors_of(ledger: Ledger, subject: Node | Item) -> tuple[Json, ...]:
    """An item is about the files that it names, else about those of the thought that raised it."""
    if isinstance(subject, Node):
        return _own(subject) if subject.anchors or subject.memos else ()
    raiser = next(iter(ledger.nodes_of(subject.raisers)), None)
    anchors = _own(raiser) if raiser else ()
    return tuple(a for a in anchors if a["path"].rpartition("/")[2] in subject.text) or anchors


def _own(node: Node) -> tuple[Json, ...]:
    if node.anchors:
        return tuple(filter(_is_whole, node.anchors))
    marks = node.memos.get(_FORMAT_1_MEMO)
    if not isinstance(marks, list):
        return ()
    return tuple(mark | {"fromWorkspace": True} for mark in marks if _is_whole(mark))


def _is_whole(anchor: object) -> bool:
    """An imported file can hold anything here."""
    if not isinstance(anchor, dict):
        return False
    keys = _LINE_KEYS if "line" in anchor else _FILE_KEYS
    return all(type(anchor.get(key)) is kind for key, kind in keys.items())
