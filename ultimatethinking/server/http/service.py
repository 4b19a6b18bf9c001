"""Every workspace's calls, on one store."""

import dataclasses
import logging
from collections.abc import Iterable
from functools import partial

from ultimatethinking.config import MAX_SESSION_ID_LENGTH, Settings
from ultimatethinking.errors import Refusal, StoreError
from ultimatethinking.server.http.workers import Workers
from ultimatethinking.sessions.manager import ServerSessionManager
from ultimatethinking.sessions.registry import Registry
from ultimatethinking.store.base import SessionKey, Store

logger = logging.getLogger(__name__)

_NAMING_A_SESSION = ("resume", "sessionId", "session_id")
_UNNAMED_AT_ONCE = 4  # such calls mostly start sessions, and so do not wait for each other


class Service:
    def __init__(
        self, settings: Settings, store: Store, registry: Registry, workspaces: Iterable[str]
    ) -> None:
        self._store, self._registry = store, registry
        self._workers = Workers()
        self._managers = {
            name: ServerSessionManager(
                dataclasses.replace(settings, workspace=name), store, registry, local=False
            )
            for name in workspaces
        }
        self._last_failure: str | None = None

    async def call(
        self, workspace: str, tool: str, arguments: object, url_session: str | None
    ) -> bytes:
        if url_session:
            self._check_url_session(url_session)
        work = partial(self._managers[workspace].reply, tool, arguments, url_session)
        session = _named_session(arguments) or url_session
        try:
            at_once = 1 if session else _UNNAMED_AT_ONCE
            reply = await self._workers.run(work, (workspace, session), at_once)
        except StoreError as error:
            self._report(error)
            raise
        self._last_failure = None
        return reply

    async def is_healthy(self) -> bool:
        try:
            await self._workers.run(partial(self._store.read, SessionKey("", "")), "health")
        except Refusal as refusal:
            self._report(refusal)
            return False
        self._last_failure = None
        return True

    def close(self) -> None:
        self._workers.close()

    def _check_url_session(self, session_id: str) -> None:
        """It must meet the same rules as a sessionId."""
        if len(session_id) > MAX_SESSION_ID_LENGTH:
            raise Refusal(
                f"?session= in the server's URL must be at most {MAX_SESSION_ID_LENGTH} characters."
            )
        if self._registry.checks.redact(session_id)[1]:
            raise Refusal("?session= in the server's URL looks like a credential: choose another.")

    def _report(self, failure: Refusal) -> None:
        """An outage is one line in the log, not one for each call."""
        if str(failure) != self._last_failure:
            logger.error("%s", failure)
        self._last_failure = str(failure)


def _named_session(arguments: object) -> str | None:
    """Only to pick a queue. The dispatcher decides the session, and keeps its calls apart."""
    if isinstance(arguments, dict):
        for name in _NAMING_A_SESSION:
            if isinstance(value := arguments.get(name), str | int) and str(value).strip():
                return str(value).strip()
    return None
