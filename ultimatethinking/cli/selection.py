"""Finds the stored session that a SESSION argument means."""

import argparse
import shlex
from collections.abc import Sequence

from ultimatethinking.config import PREFIX, Settings, home_directory
from ultimatethinking.errors import Refusal
from ultimatethinking.prose.text import listed, shorten
from ultimatethinking.render.terminal import one_line
from ultimatethinking.store.base import SessionSummary, Store
from ultimatethinking.store.scope import Reach, Scope

LATEST = "latest"
_FAR = max(Reach) + 1  # the reach of another project


def add_session_argument(parser: argparse.ArgumentParser, *, optional: bool = False) -> None:
    parser.add_argument(
        "session",
        metavar="SESSION",
        nargs="?" if optional else None,
        help=f"an id, the start of one, or {LATEST}",
    )


def find_session(
    store: Store, settings: Settings, name: str, only_in: str | None = None
) -> SessionSummary:
    """An exact id comes before a prefix, and a nearer workspace before a farther one."""
    sessions = store.sessions(only_in)
    if not sessions:
        raise Refusal(nothing_stored(settings, only_in))
    if not name:
        raise Refusal(f"SESSION is empty: pass an id, the start of one, or {LATEST}.")

    scope = Scope(store, settings)
    reaches = scope.reaches()

    def nearest(candidates: Sequence[SessionSummary]) -> Sequence[SessionSummary]:
        """Those within the nearest reach that has any, or else all of them."""
        for reach in Reach:
            if near := [s for s in candidates if reaches.get(s.key.workspace, _FAR) <= reach]:
                return near
        return candidates

    found = nearest([s for s in sessions if s.key.id == name])
    # An id may itself be "latest", but only this workspace's takes the word's meaning away.
    if name == LATEST and not (found and found[0].key.workspace == settings.workspace):
        return (scope.latest() or nearest(sessions))[0]
    found = found or nearest([s for s in sessions if s.key.id.startswith(name)])
    if not found:
        recent = ", ".join(s.key.id for s in nearest(sessions)[:5])
        raise Refusal(
            f"No session's id starts with {_quoted(name)}. Recent ones are {one_line(recent)}."
        )
    if len(found) > 1:
        raise _ambiguous(name, found)
    return found[0]


def nothing_stored(settings: Settings, only_in: str | None = None) -> str:
    if settings.directory or settings.database_url:
        whose = f" of the workspace {only_in}" if only_in else ""
        return f"No sessions{whose} are stored in {settings.directory or 'the database'}."
    return (
        f"No sessions are stored: there is no {home_directory()}. "
        f"Pass --dir or set {PREFIX}DIR to read another directory."
    )


def _ambiguous(name: str, found: Sequence[SessionSummary]) -> Refusal:
    if len({s.key.workspace for s in found}) == 1:
        candidates, fix = [s.key.id for s in found], "Give more of the id."
    else:
        candidates = [f"{s.key.id} (--workspace {shlex.quote(s.key.workspace)})" for s in found]
        fix = "Give more of the id, or its --workspace."
    names = one_line(listed(candidates, 10))
    return Refusal(f"{_quoted(name)} fits {len(found)} sessions: {names}. {fix}")


def _quoted(name: str) -> str:
    return repr(shorten(name, 128))
