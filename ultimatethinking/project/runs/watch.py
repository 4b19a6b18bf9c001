"""A server's way to the runs of its checkout. Where there are none, it costs one `stat`."""

import os
from functools import cached_property
from typing import TYPE_CHECKING

from ultimatethinking.config import Settings
from ultimatethinking.project.checkout import find_checkout
from ultimatethinking.project.runs.store import RunStore

if TYPE_CHECKING:
    from ultimatethinking.project.runs.evidence import RunEvidence


class CallRuns:
    """Opens the runs at most once in a call, and only if the call asks for them."""

    def __init__(self, settings: Settings, server_started: float) -> None:
        self._settings, self._server_started = settings, server_started

    def evidence(self) -> "RunEvidence | None":
        return self._evidence

    @cached_property
    def _evidence(self) -> "RunEvidence | None":
        settings = self._settings
        # A server that keeps its sessions in memory has been told of no store to read.
        if not (settings.directory or settings.database_url):
            return None
        store = RunStore.of(settings)
        if not os.path.isdir(store.folder):  # noqa: PTH112 - pathlib may raise
            return None
        if not (checkout := find_checkout(settings.workspace)):
            return None
        from ultimatethinking.project.runs.evidence import RunEvidence

        return RunEvidence(store, checkout.root, self._server_started)
