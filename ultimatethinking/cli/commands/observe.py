"""`observe`: keeps the shell command that a client's hook reports. It never prints anything."""

import argparse
import os

from ultimatethinking.cli import hook, options
from ultimatethinking.project.checkout import Checkout, find_checkout
from ultimatethinking.project.runs.payloads import read_report
from ultimatethinking.project.runs.recording import record
from ultimatethinking.project.runs.store import RunStore

EXAMPLE = "observe --dir ~/.ultimatethinking < payload.json"

_INPUT_SECONDS = 2.0
_STORE_SECONDS = 7.0  # With the wait for input, this stays well under the hook's timeout.


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_store_options(parser)
    parser.set_defaults(workspace=None)


def run(args: argparse.Namespace) -> int:
    event = hook.within(_INPUT_SECONDS, hook.read_event)
    report, folder = read_report(event), event.get("cwd")
    if report and isinstance(folder, str) and (checkout := _checkout(folder)):
        store = RunStore.of(options.stored_settings(args))
        hook.within(_STORE_SECONDS, lambda: record(store, report, checkout.root, checkout.start))
    return 0


def _checkout(folder: str) -> Checkout | None:
    """Claude Code's shell may have moved into a subfolder or submodule. Its server has not."""
    inner, outer = find_checkout(folder), find_checkout(os.environ.get("CLAUDE_PROJECT_DIR", ""))
    if not (inner and outer and inner.root.is_relative_to(outer.root)):
        return inner
    is_worktree = inner.repository and inner.repository == outer.repository
    return inner if is_worktree else Checkout(inner.start, outer.root, outer.repository)
