"""Turns a client's report of a command into a stored run, redacted and cut to size."""

import os
import time
from collections.abc import Set
from pathlib import Path

from ultimatethinking.project.runs.payloads import Report
from ultimatethinking.project.runs.snapshot import take_snapshot
from ultimatethinking.project.runs.store import Run, RunStore
from ultimatethinking.prose.shell_secrets import known_values, redact_shell
from ultimatethinking.prose.text import well_formed, without_colour

KEPT_AT_EACH_END = 16_000  # characters
_CUT_CREDENTIAL = 2000  # Part of a credential may hide in this many characters beside a cut.


def record(store: RunStore, report: Report, checkout: Path, folder: Path) -> None:
    known = known_values(report.command[: 4 * KEPT_AT_EACH_END], os.environ)
    command, _ = _kept(report.command, known)
    output, uncut = _kept(report.output or "", known)
    ended = report.output is not None
    at = time.time()
    snapshot = take_snapshot(checkout, store.directory)
    where = str(folder / report.folder)
    whole = report.whole and uncut
    run = Run(str(checkout), where, command, at, ended, report.exit, whole, report.seconds)
    store.add(run, output, snapshot)


def _kept(text: str, known: Set[str]) -> tuple[str, bool]:
    """The text as it is stored, and whether that is all of it.

    Redacting comes before the final cut, since half of a credential would not be recognized.
    """

    def cleaned(part: str) -> str:
        return redact_shell(without_colour(well_formed(part)).replace("\r\n", "\n"), known)

    margin = 2 * KEPT_AT_EACH_END
    if len(text) > 2 * margin:
        head = cleaned(text[:margin])[:-_CUT_CREDENTIAL]
        tail = cleaned(text[-margin:])[_CUT_CREDENTIAL:]
    else:
        head = tail = cleaned(text)
        if len(head) <= margin:
            return head, True
    return f"{head[:KEPT_AT_EACH_END]}\n…\n{tail[-KEPT_AT_EACH_END:]}", False
