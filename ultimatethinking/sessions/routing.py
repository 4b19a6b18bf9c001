"""Decides which session a call is about. docs/sessions.md has the rules."""

import os
from typing import NamedTuple

from ultimatethinking.errors import Refusal
from ultimatethinking.prose.text import listed, shorten
from ultimatethinking.sessions.cache import SessionCache
from ultimatethinking.store.base import SessionKey, SessionSummary
from ultimatethinking.store.namesakes import without_tag
from ultimatethinking.store.scope import Reach, Scope
from ultimatethinking.tools.arguments.fillers import is_filler_session
from ultimatethinking.tools.base import Intent, Route

# An id starts with a letter, or a client might send it back as a number.
_LETTERS = "abcdefghjkmnpqrstuvwxyz"
_SYMBOLS = _LETTERS + "23456789"
# This toolset always names its sessions, and can delete them all, so no other wanders into one.
_NAMED_ONLY = "tool-planner"
_MOST_CALLERS = 10_000

_PASSED_OVER = (
    "This began a new session. To go on with an earlier one, "
    "pass its sessionId (get_session_info lists them)."
)
_NAMESAKE = "This began a new session here. Another checkout's session of that id is untouched."

# Which of the agents on a connection sent a call. None where the client does not say.
Caller = str | None


class Choice(NamedTuple):
    key: SessionKey | None  # None: there is no session, and the tool sees an empty one
    must_exist: bool = False
    becomes_current: bool = False
    resumed: bool = False
    not_current: bool = False  # the caller might think that it is, so the reply says otherwise
    note: str | None = None  # for the reply, when the call may have meant another session


class Router:
    """Keeps the current session of each caller on a stdio connection. A shared server has none."""

    def __init__(self, scope: Scope, cache: SessionCache, *, has_current: bool) -> None:
        self._scope, self._cache, self._has_current = scope, cache, has_current
        self._current: dict[Caller, SessionKey] = {}  # in the order that callers first wrote
        # The last session that was written to without becoming current, and by whom.
        self._last_named: tuple[SessionKey, Caller] | None = None

    def choose(self, route: Route, names: tuple[str | None, ...], caller: Caller) -> Choice:
        """`names` are the places where the call may have named its session, strongest first."""
        if route.intent is Intent.WORKSPACE:
            return Choice(None)
        if route.intent is Intent.RESUME:
            return self._resume(route.session_id or self._first_real(names))
        current = self._current.get(caller)
        named = route.session_id or self._first_real(names) or route.fallback_id
        choice = self._by_name(route, named) if named else None
        if route.intent is Intent.CREATE:
            # Naming a session must not take the current one from another agent on the connection.
            beside = bool(choice and current not in (None, choice.key))
            choice = choice or Choice(self._new_key())
            return choice._replace(becomes_current=not beside, not_current=beside)
        if choice or current:
            return choice or Choice(current)
        if self._has_current:
            return self._without_current(route, caller)
        if route.starts:
            return Choice(self._new_key())
        if route.session_is_optional:
            return Choice(None)
        raise Refusal(
            "sessionId is required on this shared server: pass the one from an earlier reply, "
            "add ?session=ID to the server's URL, or start one with thought number 1."
        )

    def adopt(self, choice: Choice, caller: Caller) -> None:
        """Take note of a write that succeeded."""
        if not (choice.key and self._has_current):
            return
        if choice.resumed:
            self._scope.resumed[choice.key.id] = choice.key
        if choice.becomes_current:
            self._current[caller] = choice.key
            if len(self._current) > _MOST_CALLERS:  # The first is the main agent, and is kept.
                del self._current[list(self._current)[1]]
        elif choice.key != self._current.get(caller):
            self._last_named = choice.key, caller

    def is_current(self, key: SessionKey) -> bool:
        """Whether it is the current session of any caller."""
        return key in self._current.values()

    def is_own(self, key: SessionKey, caller: Caller) -> bool:
        """Whether the client has said who is calling, and this is that caller's current session."""
        return caller is not None and self._current.get(caller) == key

    def kept_open(self, caller: Caller) -> tuple[SessionKey | None, ...]:
        """The current sessions of this caller and of the first, whose subagents the others are."""
        return self._current.get(caller), next(iter(self._current.values()), None)

    def unknown(self, session_id: str, field: str) -> Refusal:
        recent = [summary.key.id for summary in self._scope.sessions(Reach.CHECKOUT, 5)]
        fix = f"recent ones are {', '.join(recent)}" if recent else "there are none yet"
        return Refusal(f"{field} {shorten(session_id, 128)!r} is not a session here: {fix}.")

    def _first_real(self, names: tuple[str | None, ...]) -> str | None:
        """A filler such as "null" names nothing, unless a stored session has that id.

        A stand-in tool's own argument is not read so: the server it stands in for takes any id.
        """
        for name in filter(None, names):
            if not is_filler_session(name) or self._scope.nearest(name, Reach.CHECKOUT):
                return name
        return None

    def _by_name(self, route: Route, name: str) -> Choice:
        reads = route.intent is Intent.READ
        must_exist = reads and not route.missing_is_empty
        own = SessionKey(self._scope.workspace, name)
        # A stand-in tool gives every folder's default session the same id, so it looks no further.
        if route.fallback_id or self._scope.is_one_workspace:
            return Choice(own, must_exist)
        if key := self._scope.resumed.get(name) or (own if own in self._cache else None):
            return Choice(key, must_exist)
        self._refuse_long_name(name, "sessionId")
        if reads:
            return Choice(self._scope.find(name) or own, must_exist)
        if key := self._scope.find(name, Reach.CHECKOUT):
            return Choice(key)
        if not (elsewhere := self._scope.nearest(name)):
            return Choice(own)
        if route.intent in (Intent.WRITE, Intent.CREATE):  # Parallel tasks may pick the same name.
            return Choice(own, note=_NAMESAKE)
        folders = listed(sorted(key.workspace for key in elsewhere))
        raise Refusal(
            f"sessionId {shorten(name, 128)!r} is a session of another checkout ({folders}): to "
            "write to it, first pass that id as resume to create_thinking_session. Or use a new id."
        )

    def _refuse_long_name(self, name: str, field: str) -> None:
        """A reply gives its session's plain id, which would send the next call to the namesake."""
        if without_tag(name) == name:
            return
        for key in self._scope.nearest(name):
            if key.id != name:
                raise Refusal(
                    f"{field} {name!r} is a session of {key.workspace} that shares its id with "
                    f"another: pass ids such as '{name}/t1' to get_thought_history, resolves or "
                    "refutes. To work in it, start in that folder."
                )

    def _resume(self, named: str | None) -> Choice:
        if named:
            self._refuse_long_name(named, "resume")
            key = self._scope.find(named) or SessionKey(self._scope.workspace, named)
        elif latest := self._scope.latest():
            key = latest[0].key
        else:
            raise Refusal("resume found no session in this workspace: leave it out to start one.")
        return Choice(key, must_exist=True, becomes_current=True, resumed=True)

    def _without_current(self, route: Route, caller: Caller) -> Choice:
        if route.intent is Intent.ONLY_CURRENT:
            return Choice(None)
        if route.intent is Intent.WRITE:
            return Choice(self._new_key(), becomes_current=True)
        latest = self._scope.latest()
        if route.intent is Intent.READ:
            return Choice(latest[0].key, not_current=True) if latest else Choice(None)
        # Only a thought's number can show that the less likely session is the one meant.
        for session in latest if route.follows else latest[:1]:
            if choice := self._carry_on(session, route, caller):
                return choice
        return Choice(self._new_key(), becomes_current=True, note=_PASSED_OVER if latest else None)

    def _carry_on(self, latest: SessionSummary, route: Route, caller: Caller) -> Choice | None:
        """That session, if the call follows from it and no one else is working in it."""
        if route.follows not in (None, latest.last_number):
            return None
        if self.is_current(latest.key):
            return None
        if self._last_named and latest.key == self._last_named[0]:
            # Even from the same caller it may be a subagent's, so it does not become current.
            return Choice(latest.key, not_current=True) if caller == self._last_named[1] else None
        if latest.origin != _NAMED_ONLY and self._scope.store.hold(latest.key, alone=True):
            return Choice(latest.key, becomes_current=True, resumed=True)
        return None

    def _new_key(self) -> SessionKey:
        first, *rest = os.urandom(8)
        name = _LETTERS[first % len(_LETTERS)] + "".join(_SYMBOLS[b % len(_SYMBOLS)] for b in rest)
        return SessionKey(self._scope.workspace, name)
