"""The panel that shows a person each thought as it arrives."""

import io
import os

from rich.console import Console
from rich.panel import Panel
from rich.text import Text

from ultimatethinking.ledger.model import Json
from ultimatethinking.prose.text import printable, shorten

_WIDTH = 100
_MOST_CHARACTERS = 2000
_MOST_LINES = 30


class Banners:
    def __init__(self, *, terminal: bool, columns: int = _WIDTH) -> None:
        self._buffer = io.StringIO()
        self._console = Console(
            file=self._buffer,
            width=max(20, min(columns, _WIDTH)),
            force_terminal=terminal and not os.environ.get("NO_COLOR"),
            legacy_windows=False,
        )

    def render(self, thought: Json) -> str:
        """From a thought as the history gives it. All its text goes in as Text, never as markup."""
        kind, colour, origin = _kind(thought)
        notes = [f"{kind} {thought['thoughtNumber']}/{thought['totalThoughts']}{origin}"]
        notes += [thought[name] for name in ("id", "category") if name in thought]
        if "confidence" in thought:
            notes.append(f"confidence {thought['confidence']}%")
        body = Text(_opening(thought["thought"]))
        for finding in thought.get("findings", ()):
            sign, style = ("✗", "red") if finding["level"] == "error" else ("!", "yellow")
            body.append(printable(f"\n{sign} {finding['code']}: {finding['message']}"), style)
        title = Text(printable(" · ".join(notes)))
        self._buffer.seek(0)
        self._buffer.truncate()
        self._console.print(Panel(body, title=title, title_align="left", border_style=colour))
        return self._buffer.getvalue()


def _kind(thought: Json) -> tuple[str, str, str]:
    if revised := thought.get("revisesThought"):
        return "🔄 Revision", "yellow", f" (of {revised})"
    if branch := thought.get("branchId"):
        return "🌿 Branch", "green", f" ({shorten(branch, 24)})"
    return "💭 Thought", "blue", ""


def _opening(text: str) -> str:
    shown = "\n".join(text[:_MOST_CHARACTERS].split("\n")[:_MOST_LINES])
    rest = len(text) - len(shown)
    return printable(shown) + (f"… ({rest:,} more characters)" if rest else "")
