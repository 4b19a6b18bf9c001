"""Conclusions, dead ends and open questions, for a terminal."""

from collections.abc import Iterator, Sequence

from ultimatethinking.ledger.model import Json
from ultimatethinking.prose.text import shorten
from ultimatethinking.render.terminal import Line
from ultimatethinking.store.cards.model import Role

_LABELS = {
    Role.CONCLUSION: ("Concluded", "green"),
    Role.DEAD_END: ("Ruled out", "red"),
    Role.OPEN_QUESTION: ("Left open", "yellow"),
}
_TEXT_LENGTH = 600
_INDENT = "    "


def outcome_lines(outcomes: Sequence[Json]) -> Iterator[Line]:
    for outcome in outcomes:
        changed = [("  (its code has changed since)", "yellow")] if "changed" in outcome else []
        yield Line(
            [_LABELS[outcome["kind"]], (f"  {outcome['date']}  {outcome['id']}", "dim"), *changed]
        )
        yield Line([(shorten(outcome["text"], _TEXT_LENGTH), "")], _INDENT)
        # The commands are the entry's own. Below the refutation, they would read as its check.
        for command in outcome.get("commands", ()):
            yield Line([("Checked with: ", "dim"), (command, "")], _INDENT)
        if "by" in outcome:
            reason = shorten(outcome.get("reason", ""), _TEXT_LENGTH)
            yield Line(
                [(f"Refuted by {outcome['by']}", "dim"), (reason and f": {reason}", "")], _INDENT
            )
