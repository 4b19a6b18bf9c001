"""What every way in runs on: the Python API, both servers and the `call` command."""

import os
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from threading import Lock
from typing import Any, Self

import orjson

from ultimatethinking.config import Settings, store_directory, working_directory, workspace_name
from ultimatethinking.ledger.model import Json
from ultimatethinking.sessions.dispatcher import Dispatcher
from ultimatethinking.sessions.registry import Registry
from ultimatethinking.sessions.routing import Caller
from ultimatethinking.store.base import Store
from ultimatethinking.store.factory import open_store


class SessionManager:
    """The server's tools, in this process. It reads no environment variable and prints nothing.

    Sessions are kept in `directory`, or with None in memory. Like a stdio connection, a manager
    has one current session. Close it, or use it in a `with`, so that the JSON mirror is written.
    """

    def __init__(
        self,
        directory: str | os.PathLike[str] | None = None,
        *,
        workspace: str | os.PathLike[str] | None = None,
        toolsets: Iterable[str] | None = None,
        disabled_checks: Iterable[str] = (),
        max_history_size: int = Settings.max_history_size,
        max_branches: int = Settings.max_branches,
        max_sessions: int = Settings.max_sessions,
        max_reply_bytes: int = Settings.max_reply_bytes,
    ) -> None:
        settings = Settings(
            directory=None if directory is None else store_directory(directory),
            workspace=workspace_name(working_directory() if workspace is None else workspace),
            start_folder=workspace_name(working_directory()) if workspace is None else None,
            toolsets=None if toolsets is None else tuple(toolsets),
            disabled_checks=frozenset(disabled_checks),
            max_history_size=max_history_size,
            max_branches=max_branches,
            max_sessions=max_sessions,
            max_reply_bytes=max_reply_bytes,
        )
        self._start(settings, open_store(settings), Registry(settings))

    def call(self, tool: str, arguments: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """Run a tool by name and return its reply. Raises Refusal where a client gets an error."""
        reply: dict[str, Any] = orjson.loads(self._reply(tool, arguments))
        return reply

    def close(self) -> None:
        with self._lock:
            self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _start(
        self,
        settings: Settings,
        store: Store,
        registry: Registry,
        *,
        local: bool = True,
        on_thought: Callable[[Json], None] | None = None,
    ) -> None:
        self._store = store
        self._new_dispatcher = partial(
            Dispatcher,
            started=time.time(),
            store=store,
            registry=registry,
            local=local,
            on_thought=on_thought,
        )
        self._settings, self._dispatcher = settings, self._new_dispatcher(settings)
        # Local calls share current sessions, so they take turns. Others wait only on a session.
        self._lock = Lock() if local else nullcontext()

    def _reply(
        self,
        tool: str,
        arguments: object,
        default_session: str | None = None,
        caller: Caller = None,
    ) -> bytes:
        with self._lock:
            return self._dispatcher.call(tool, arguments, default_session, caller)


class ServerSessionManager(SessionManager):
    """A `SessionManager` with what a server needs besides, which is kept out of the public API.

    It is built from full settings, may share its store and registry with the managers of other
    workspaces, and gives a reply as the bytes to send. `local` is as for `Dispatcher`.
    """

    def __init__(
        self,
        settings: Settings,
        store: Store,
        registry: Registry,
        *,
        local: bool = True,
        on_thought: Callable[[Json], None] | None = None,
    ) -> None:
        self._start(settings, store, registry, local=local, on_thought=on_thought)

    def reply(
        self,
        tool: str,
        arguments: object,
        default_session: str | None = None,
        caller: Caller = None,
    ) -> bytes:
        """As `call`, in JSON. `default_session` stands for a `sessionId` that was left out."""
        return self._reply(tool, arguments, default_session, caller)

    def move_to(self, workspace: str) -> None:
        """Work in the folder that the client says is the project's, with no current session."""
        with self._lock:
            if workspace != self._settings.workspace:
                self._dispatcher.close()
                self._settings = replace(self._settings, workspace=workspace)
                self._dispatcher = self._new_dispatcher(self._settings)
