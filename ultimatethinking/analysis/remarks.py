"""The one form in which the tools point at something: a code, the ids and a sentence."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from ultimatethinking.analysis.entries import mark
from ultimatethinking.ledger.conclusions import overlooked_closing
from ultimatethinking.ledger.kinds import Kind
from ultimatethinking.ledger.model import Item, Json, LoggedFinding, Node
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.prose.text import shorten

MOST_LISTED = 10
_QUOTE_LENGTH = 80
_OPEN_ITEMS = {
    Kind.ASSUMPTION: ("untested-assumption", "is an untested assumption"),
    Kind.OBJECTION: ("open-objection", "is an unanswered objection"),
    Kind.DISCONFIRMING_TEST: ("open-test", "is a test that was not run"),
    Kind.QUESTION: ("open-question", "is an open question"),
    Kind.CRITERION: ("unmet-criterion", "is an unmet criterion"),
    Kind.PLAN_STEP: ("open-step", "is an open plan step"),
}


def remark(code: str, about: Iterable[str], message: str, *, flagged: bool = False) -> Json:
    return {"code": code, "about": list(about)[:MOST_LISTED], "message": message} | mark(flagged)


def without_code(found: Json) -> Json:
    return {key: value for key, value in found.items() if key != "code"}


def quoted(text: str) -> str:
    return f"'{shorten(text, _QUOTE_LENGTH)}'"


def open_item(ledger: Ledger, item: Item) -> Json:
    code, state = _OPEN_ITEMS[item.kind]
    message = f"{item.id} {state}: {quoted(item.text)}"
    return remark(code, [item.id], message, flagged=ledger.is_flagged(item))


def error(ledger: Ledger, finding: LoggedFinding, code: str = "error") -> Json:
    return remark(
        code,
        [finding.thought, finding.id],
        f"{finding.thought} has an error ({finding.code}): {shorten(finding.message, 200)}",
        flagged=ledger.nodes[finding.thought].flagged,
    )


def warning(ledger: Ledger, finding: LoggedFinding) -> Json:
    """A warning that counts in a verdict, under its own code and in its own words."""
    about = [finding.thought, finding.id]
    flagged = ledger.nodes[finding.thought].flagged
    return remark(finding.code, about, finding.message, flagged=flagged)


def fallen(ledger: Ledger, node: Node, code: str = "fallen") -> Json:
    """Why a thought no longer stands, down to the root cause."""
    if node.status != "stale":
        fate, causes = _fate(ledger, node.id)
        return remark(code, [node.id, *causes], f"{node.id} {fate}.{closing_note(ledger, node)}")
    root = node.stale_from or ""
    fate, causes = _fate(ledger, root)
    message = f"{node.id} is stale: it rests on {root}, which {fate}."
    return remark(code, [node.id, root, *causes], message + closing_note(ledger, node))


def closing_note(ledger: Ledger, conclusion: Node) -> str:
    """Keeps a verdict on a fallen conclusion from being read as one on the answer that followed."""
    closing = overlooked_closing(ledger, conclusion)
    if not closing:
        return ""
    return f" {closing.id} was not judged: only a thought of category conclusion replaces one."


def _fate(ledger: Ledger, entry_id: str) -> tuple[str, list[str]]:
    fate = ledger.fate(entry_id)
    return (f"was {fate[0]} by {fate[1]}", [fate[1]]) if fate else ("had fallen", [])


def capped(**lists: Sequence[Any]) -> Json:
    """Each list, cut to its first few, and a count of the rest.

    Remarks are counted by code, so that many of one kind cannot hide another kind.
    """
    reply: Json = {}
    omitted = {}
    for name, entries in lists.items():
        counts: Counter[str | None] = Counter()
        reply[name] = []
        for entry in entries:
            kind = entry.get("code") if isinstance(entry, dict) else None
            counts[kind] += 1
            if counts[kind] <= MOST_LISTED:
                reply[name].append(entry)
        if rest := len(entries) - len(reply[name]):
            omitted[name] = rest
    return reply | {"omitted": omitted} if omitted else reply
