"""The Python API."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from threading import Lock
from typing import Any, Self

import orjson

from ultimatethinking.config import Settings, workspace_name
from ultimatethinking.sessions.dispatcher import Dispatcher
from ultimatethinking.sessions.registry import Registry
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
            directory=None if directory is None else Path(directory).expanduser().absolute(),
            workspace=workspace_name(Path.cwd() if workspace is None else workspace),
            toolsets=None if toolsets is None else tuple(toolsets),
            disabled_checks=frozenset(disabled_checks),
            max_history_size=max_history_size,
            max_branches=max_branches,
            max_sessions=max_sessions,
            max_reply_bytes=max_reply_bytes,
        )
        self._store = open_store(settings)
        self._dispatcher = Dispatcher(settings, self._store, Registry(settings))
        self._lock = Lock()

    def call(self, tool: str, arguments: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """Run a tool by name and return its reply. Raises Refusal where a client gets an error."""
        with self._lock:
            reply: dict[str, Any] = orjson.loads(self._dispatcher.call(tool, arguments))
        return reply

    def close(self) -> None:
        with self._lock:
            self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
