"""Decides which session a call is about."""

import os
from typing import NamedTuple

from ultimatethinking.errors import Refusal
from ultimatethinking.prose.text import shorten
from ultimatethinking.store.base import SessionSummary, Store
from ultimatethinking.tools.base import Intent, Route

# An id starts with a letter, or a client might send it back as a number.
_LETTERS = "abcdefghjkmnpqrstuvwxyz"
_SYMBOLS = _LETTERS + "23456789"
# This toolset always names its sessions, and can delete them all, so no other wanders into one.
_NAMED_ONLY = "tool-planner"


class Choice(NamedTuple):
    session_id: str | None  # None: there is no session, and the tool sees an empty one
    must_exist: bool = False
    becomes_current: bool = False
    resumed: bool = False
    passed_over: bool = False  # it is new, though the call may have meant a stored one
    not_current: bool = False  # the caller might think that it is, so the reply says otherwise


class Router:
    """Keeps the current session of a stdio connection. A shared server has none."""

    def __init__(self, store: Store, workspace: str, *, has_current: bool) -> None:
        self._store, self._workspace, self._has_current = store, workspace, has_current
        self.current: str | None = None
        self._last_named: str | None = None  # written to, without becoming current

    def choose(self, route: Route, named: str | None) -> Choice:
        if route.intent is Intent.WORKSPACE:
            return Choice(None)
        named = route.session_id or named or route.fallback_id
        if route.intent is Intent.RESUME:
            return self._resume(named)
        if route.intent is Intent.CREATE:
            # Naming a session must not take the current one from another agent on the connection.
            beside = bool(named and self.current not in (None, named))
            return Choice(named or _new_id(), becomes_current=not beside, not_current=beside)
        if session_id := named or self.current:
            must_exist = bool(named) and route.intent is Intent.READ and not route.missing_is_empty
            return Choice(session_id, must_exist=must_exist)
        if not self._has_current and not route.starts:
            raise Refusal(
                "sessionId is required on this shared server: pass the one from an earlier reply, "
                "add ?session=ID to the server's URL, or start one with thought number 1."
            )
        return self._without_current(route)

    def adopt(self, choice: Choice) -> None:
        if choice.becomes_current and self._has_current:
            self.current = choice.session_id
        else:
            self._last_named = choice.session_id

    def unknown(self, session_id: str, field: str) -> Refusal:
        recent = [summary.key.id for summary in self._store.sessions(self._workspace, 5)]
        fix = f"recent ones are {', '.join(recent)}" if recent else "there are none yet"
        return Refusal(f"{field} {shorten(session_id, 128)!r} is not a session here: {fix}.")

    def _resume(self, named: str | None) -> Choice:
        if not named:
            latest = self._latest()
            if not latest:
                raise Refusal(
                    "resume found no session in this workspace: leave it out to start one."
                )
            named = latest.key.id
        return Choice(named, must_exist=True, becomes_current=True, resumed=True)

    def _without_current(self, route: Route) -> Choice:
        if route.intent is Intent.ONLY_CURRENT:
            return Choice(None)
        if route.intent is Intent.READ:
            latest = self._latest()
            return Choice(latest.key.id, not_current=True) if latest else Choice(None)
        latest = self._latest() if route.intent is Intent.CONTINUE and self._has_current else None
        if latest and route.follows in (None, latest.last_number):
            if latest.key.id == self._last_named:  # perhaps a subagent's, so not to be taken over
                return Choice(latest.key.id, not_current=True)
            if latest.origin != _NAMED_ONLY and self._store.hold(latest.key, alone=True):
                return Choice(latest.key.id, becomes_current=True, resumed=True)
        return Choice(_new_id(), becomes_current=True, passed_over=bool(latest))

    def _latest(self) -> SessionSummary | None:
        return next(iter(self._store.sessions(self._workspace, 1)), None)


def _new_id() -> str:
    first, *rest = os.urandom(8)
    return _LETTERS[first % len(_LETTERS)] + "".join(_SYMBOLS[b % len(_SYMBOLS)] for b in rest)
