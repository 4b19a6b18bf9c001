"""Sessions and search matches, for a terminal."""

import sys
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import PurePath

from ultimatethinking.ledger.model import Json
from ultimatethinking.render.terminal import Line, table
from ultimatethinking.store.base import SessionSummary

STATUS_STYLES = {"active": "green", "revised": "yellow", "refuted": "red", "stale": "magenta"}


def local_time(timestamp: str) -> str:
    moment = datetime.fromisoformat(timestamp)
    try:
        return f"{moment.astimezone():%Y-%m-%d %H:%M}"
    except (OverflowError, OSError, ValueError):  # outside the years that the system knows
        return timestamp


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def sessions_table(sessions: Sequence[SessionSummary]) -> Iterator[Line]:
    workspaces = {session.key.workspace for session in sessions}
    names = {workspace: PurePath(workspace).name or workspace for workspace in workspaces}
    # On a terminal whole paths would leave no room for titles.
    if not sys.stdout.isatty() or len(set(names.values())) < len(names):
        names = {workspace: workspace for workspace in workspaces}
    rows = [
        [
            (session.key.id, "cyan"),
            (local_time(session.updated_at), ""),
            (f"{session.thoughts:>8}", ""),
            _state(session),
            (names[session.key.workspace], "dim"),
            (session.title or "", ""),
        ]
        for session in sessions
    ]
    return table(("SESSION", "UPDATED", "THOUGHTS", "STATE", "WORKSPACE", "TITLE"), rows)


def match_lines(matches: Sequence[Json], here: str) -> Iterator[Line]:
    """A line each, whole, so that it can be piped on and the match is never cut off."""
    for match in matches:
        spans = [(match["sessionId"], "cyan"), (f" {match['id']} ", "bold")]
        spans.append((match["status"], STATUS_STYLES.get(match["status"], "")))
        if match["workspace"] != here:
            spans.append((f" ({match['workspace']})", "dim"))
        if "changed" in match:
            spans.append((" [code changed]", "yellow"))
        if "flagged" in match:
            spans.append((f" [{match['flagged']}]", "red"))
        yield Line([*spans, (f": {match['excerpt']}", "")], next_margin="    ")


def _state(session: SessionSummary) -> tuple[str, str]:
    if session.unfinished:
        return "unfinished", "yellow"
    return ("finished", "green") if session.thoughts else ("empty", "dim")
