"""The one way through for every call: parse, pick the session, run, commit, reply."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Any

import orjson

from ultimatethinking.analysis.entries import MOST_FINDINGS
from ultimatethinking.checks.already_refuted import with_reasons
from ultimatethinking.config import PREFIX, Settings
from ultimatethinking.errors import (
    SHORT_OF_MEMORY,
    DamagedLog,
    Refusal,
    StoreError,
    StoreRepaired,
    where,
)
from ultimatethinking.ledger.export.document import describe_node
from ultimatethinking.ledger.model import Json, stored_time
from ultimatethinking.plugin.builtin import CallInfo
from ultimatethinking.project.files import CallFiles
from ultimatethinking.project.runs.watch import CallRuns
from ultimatethinking.recall.project import Recall
from ultimatethinking.sessions.cache import OpenSession, SessionCache
from ultimatethinking.sessions.delivery import Delivered, Delivery, Sender, delete_sessions
from ultimatethinking.sessions.registry import Registry, takes_session_id
from ultimatethinking.sessions.routing import Caller, Choice, Router
from ultimatethinking.sessions.transaction import Transaction
from ultimatethinking.store.base import SessionKey, Store
from ultimatethinking.store.json_bytes import has_room_for
from ultimatethinking.store.scope import Scope
from ultimatethinking.store.stored_sessions import StoredSessions
from ultimatethinking.tools.arguments.parse import Parsed, parse
from ultimatethinking.tools.base import BuiltinTool
from ultimatethinking.tools.replies.size import fit, size_of, without_empty_lists

logger = logging.getLogger(__name__)

_UNKNOWN_PROJECT = (
    "This server started in / or the home folder, so citations are unchecked and projects share "
    f"their sessions. Set {PREFIX}WORKSPACE, or --workspace, to the project's folder."
)
_DROPPED = (
    "This session's earlier thoughts were dropped, as the server's memory for sessions is full. "
    f"Set {PREFIX}DIR to keep sessions on disk."
)


@dataclass(slots=True)
class _Call:
    tool: BuiltinTool[Any]
    parsed: Parsed
    redacted: list[tuple[str, str]]
    choice: Choice
    caller: Caller
    notes: list[str]  # for the reply's `note`
    sender: Sender | None = None  # set if its session has links to deliver


class Dispatcher:
    """Runs calls for one workspace.

    A `local` one serves one client on this machine, one call at a time: it has current sessions
    and may read cited files. Otherwise any number of threads may call it.
    """

    def __init__(
        self,
        settings: Settings,
        store: Store,
        registry: Registry,
        *,
        local: bool = True,
        started: float | None = None,
        on_thought: Callable[[Json], None] | None = None,
    ) -> None:
        self._settings, self._store, self._registry = settings, store, registry
        self._local, self._on_thought = local, on_thought
        self._cache = SessionCache(store, settings)
        self._scope = Scope(store, settings if local else settings.kept_to(settings.workspace))
        self._stored = StoredSessions(self._scope)
        self._files = CallFiles(settings)  # those of the call in hand, as local calls take turns
        self._recall = Recall(
            self._scope, settings, reads_files=local, call_files=lambda: self._files
        )
        self._has_recorded_places = False
        self._router = Router(self._scope, self._cache, has_current=local)
        self._has_replied = False
        self._started = started or time.time()  # when the server did, in seconds since 1970

    def call(
        self,
        name: str,
        arguments: object,
        default_session: str | None = None,
        caller: Caller = None,
    ) -> bytes:
        """The reply, as JSON. Every failure is a Refusal, and leaves the session as it was."""
        tool = self._registry.tool(name)
        try:
            try:
                return self._attempt(tool, arguments, default_session, caller)
            except StoreRepaired:
                return self._attempt(tool, arguments, default_session, caller)
        except Refusal:
            raise
        except MemoryError:
            raise Refusal(SHORT_OF_MEMORY) from None
        except (Exception, SystemExit) as error:
            logger.error("The tool %s failed: %s", name, where(error))
            raise Refusal(
                f"{name} failed with an internal {type(error).__name__}, and nothing changed."
            ) from error
        finally:
            self._files = CallFiles(self._settings)

    def close(self) -> None:
        """Give up every hold. The store stays open."""
        self._cache.close_all()

    def _attempt(
        self, tool: BuiltinTool[Any], arguments: object, default_session: str | None, caller: Caller
    ) -> bytes:
        call = self._prepare(tool, arguments, default_session, caller)
        if key := call.choice.key:
            try:
                reply = self._in_session(call, key)
            except DamagedLog:
                self._store.salvage()
                raise
            if call.sender:
                reply = self._deliver(call, call.sender, reply)
            self._cache.trim(keep=(key, *self._router.kept_open(caller)))
        else:
            reply = self._read(call, OpenSession(SessionKey(self._settings.workspace, "")))
        self._has_replied |= not tool.stand_in  # whose reply has no room for a note
        return reply

    def _prepare(
        self, tool: BuiltinTool[Any], raw: object, default_session: str | None, caller: Caller
    ) -> _Call:
        redacted: list[tuple[str, str]] = []
        text_size = 0

        def redact(path: str, text: str) -> str:
            nonlocal text_size
            text_size += len(text)
            kept, kinds = self._registry.checks.redact(text)
            if kinds and path in ("sessionId", "session_id"):  # two such ids would become one
                raise Refusal(f"{path} looks like a credential: choose another id.")
            redacted.extend((path, kind) for kind in kinds)
            return kept

        parsed = parse(
            tool.Input,
            raw,
            takes_session=takes_session_id(tool),
            redact=redact,
            reader_type=tool.reader,
        )
        if not has_room_for(text_size):
            raise Refusal(SHORT_OF_MEMORY)
        choice = Choice(None)
        if tool.uses_session:
            names = parsed.session_id, default_session
            choice = self._router.choose(tool.route(parsed.args), names, caller)
        notes = [choice.note] if choice.note else []
        if not self._has_replied and self._scope.project_is_unknown:
            notes.append(_UNKNOWN_PROJECT)
        return _Call(tool, parsed, redacted, choice, caller, notes)

    def _in_session(self, call: _Call, key: SessionKey) -> bytes:
        with self._cache.use(key) as session:
            if self._cache.was_dropped(key):
                self._tell_of_drop(call, key)
            if call.tool.read_only:
                session.catch_up(self._store.read(key, session.position))
                return self._read(call, session)
            # Before the write, or another process could resume the session in between.
            if self._local:
                self._store.hold(key)
            try:
                return self._write(call, session)
            finally:
                came_to_nothing = call.choice.resumed or not session.position
                if self._local and came_to_nothing and not self._router.is_current(key):
                    self._store.release(key)

    def _tell_of_drop(self, call: _Call, key: SessionKey) -> None:
        """A write starts the session again, with a note. Any other call has nothing to act on."""
        if call.tool.read_only or call.choice.must_exist:
            raise Refusal(_DROPPED)
        if call.tool.stand_in:
            self._cache.forget_drop(key)
            raise Refusal(f"{_DROPPED} Send the call again to start the session afresh.")
        call.notes.append(_DROPPED)

    def _write(self, call: _Call, session: OpenSession) -> bytes:
        transaction = None
        try:
            with self._store.updating(session.key) as writer:
                session.catch_up(writer.read(session.position))
                transaction = self._begin(call, session)
                transaction.was_idle = self._was_idle(call, session)
                reply = self._answer(call, transaction)
                if transaction.changed:
                    session.position = writer.append(transaction.commit())
                    session.readings.forget_if_replaced()
        except BaseException:
            if transaction and transaction.changed:
                session.forget()  # it is ahead of the store, so the next call loads it again
            raise
        if session.position:
            session.was_written_here = True
            self._router.adopt(call.choice, call.caller)
            self._record_places(is_new=session.position.version == 1)
        if session.ledger.links_sent != session.links_delivered:
            call.sender = Sender.of(session, session.links_delivered)
            session.links_delivered = call.sender.links
        for node in transaction.effects.added:
            if self._on_thought and node.is_thought:
                self._on_thought(describe_node(node))
        return reply

    def _was_idle(self, call: _Call, session: OpenSession) -> bool:
        """Whether this write takes up a session that nobody here has been working on."""
        if call.choice.resumed and call.choice.must_exist:  # The caller asked to resume it.
            return True
        last_write = session.ledger.updated_at
        if session.was_written_here or not self._local or not last_write:
            return False
        pause = self._settings.idle_after
        return not pause or last_write < stored_time(datetime.now(UTC) - pause)

    def _deliver(self, call: _Call, sender: Sender, encoded: bytes) -> bytes:
        """Bring other sessions into line with the call's links, and add the news to its reply."""
        try:
            delivered = Delivery(self._store, self._scope.workspaces(), self._cache.use).run(sender)
        except Exception as error:  # The call itself has been stored, so it must not fail.
            logger.error("Links to other sessions were not delivered: %s", where(error))
            delivered = Delivered(failed=[session_id for session_id, _ in sender.receivers])
        if delivered.failed:
            with self._cache.use(sender.key) as session:
                session.links_delivered = []
        if call.tool.stand_in:
            return encoded
        return self._encode(call, delivered.added_to(orjson.loads(encoded)))

    def _record_places(self, *, is_new: bool) -> None:
        if self._local and self._store.persistent and (is_new or not self._has_recorded_places):
            with suppress(StoreError):  # the call itself has been stored, so it must not fail
                self._scope.record_places()
                self._has_recorded_places = True

    def _read(self, call: _Call, session: OpenSession) -> bytes:
        transaction = self._begin(call, session)
        reply = self._answer(call, transaction)
        if names := transaction.to_delete:
            keys = [SessionKey(self._scope.workspace, name) for name in names]
            delete_sessions(self._store, keys, self._cache.use)
        return reply

    def _begin(self, call: _Call, session: OpenSession) -> Transaction:
        if call.choice.must_exist and not session.position:
            field = "resume" if call.choice.resumed else "sessionId"
            raise self._router.unknown(session.key.id, field)
        info = CallInfo(
            settings=self._settings,
            stored=self._stored,
            session_id=session.key.id or None,
            session_workspace=session.key.workspace,
            files=self._files.for_a_thought if self._local else lambda: None,
            runs=CallRuns(self._settings, self._started).evidence if self._local else lambda: None,
            recall=self._recall,
            stand_in=call.tool.stand_in,
            reply_budget=self._settings.max_reply_bytes - size_of(_envelope(call)),
            page=partial(session.readings.page, self._store),
            redacted=call.redacted,
            may_be_shared=not (call.tool.stand_in or self._router.is_own(session.key, call.caller)),
        )
        return Transaction(session, call.tool, self._registry.checks, info)

    def _answer(self, call: _Call, transaction: Transaction) -> bytes:
        reply = transaction.run(call.parsed.args)
        if call.tool.stand_in:
            return self._encode(call, reply)
        is_taken_up = call.choice.resumed or transaction.was_idle
        if is_taken_up and (changed := transaction.recheck_chain()):
            findings = [*reply.get("findings", ()), *(finding.as_reply() for finding in changed)]
            reply["findings"] = findings[:MOST_FINDINGS]
        if isinstance(reply.get("findings"), list):
            reply["findings"] = with_reasons(reply["findings"], self._recall)
        first = {"id": reply["id"]} if "id" in reply else {}
        if call.notes and isinstance(reply.get("note"), str):
            reply["note"] = " ".join([reply["note"], *call.notes])
        return self._encode(call, without_empty_lists(first | _envelope(call) | reply))

    def _encode(self, call: _Call, reply: Json) -> bytes:
        encoded = orjson.dumps(reply)
        limit = self._settings.max_reply_bytes
        return (
            encoded if call.tool.pages or len(encoded) <= limit else orjson.dumps(fit(reply, limit))
        )


def _envelope(call: _Call) -> Json:
    """What a reply has besides the tool's own answer."""
    key = call.choice.key
    envelope: Json = {"sessionId": key.id if key else None} if call.tool.uses_session else {}
    if call.choice.not_current:
        envelope["current"] = False
    if call.notes:
        envelope["note"] = " ".join(call.notes)
    if call.parsed.ignored:
        envelope["ignored"] = call.parsed.ignored
    return envelope
