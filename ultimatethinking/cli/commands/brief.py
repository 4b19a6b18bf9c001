"""`brief`: the checkout's latest unfinished session, for a client's session-start hook."""

import argparse
import json
import os
import sys
from contextlib import closing, suppress
from pathlib import Path

from ultimatethinking.analysis.changed_code import mark_changed
from ultimatethinking.analysis.summary import DEFAULT_HIGHLIGHTS, summarize
from ultimatethinking.cli import hook, options, stored
from ultimatethinking.config import CLIENT_PROJECT, Settings, workspace_name
from ultimatethinking.recall.project import Recall
from ultimatethinking.render.brief import render_brief
from ultimatethinking.store.factory import open_store
from ultimatethinking.store.log import load
from ultimatethinking.store.scope import Scope
from ultimatethinking.tools.replies.size import fit, without_empty_lists

EXAMPLE = "brief --hook --dir ~/.ultimatethinking"

_INPUT_SECONDS = 1.0
_STORE_SECONDS = 3.0
_STAND_INS = ("reference", "tool-planner")  # their tools take no sessionId


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_store_options(parser)
    options.add_workspace_option(parser)
    options.add_recall_option(parser)
    parser.add_argument(
        "--hook", action="store_true", help="read a hook's JSON on stdin, and answer in its JSON"
    )


def run(args: argparse.Namespace) -> int:
    if not args.hook:
        if text := _brief(options.stored_settings(args)):
            print(text)
        return 0
    try:
        text = _brief_for_hook(args)
    except Exception as error:  # whatever went wrong, the client must still start
        print(f"ultimatethinking: no brief: {error}", file=sys.stderr)
        return 0
    if text:
        output = {"hookEventName": "SessionStart", "additionalContext": text}
        print(json.dumps({"hookSpecificOutput": output}))
    return 0


def _brief(settings: Settings) -> str | None:
    if stored.lacks_database(settings):  # Building one from JSON files is for the server to do.
        return None
    with closing(open_store(settings)) as store:
        scope = Scope(store, settings)
        latest = scope.unfinished()
        ledger = load(store, latest.key) if latest else None
    if not (latest and ledger and ledger.last_thought):
        return None
    summary = summarize(ledger, DEFAULT_HIGHLIGHTS)
    mark_changed(summary, ledger, Recall(scope, settings).code(), latest.key.workspace)
    summary = fit(without_empty_lists(summary), settings.max_reply_bytes)
    resumable = latest.origin not in _STAND_INS
    return render_brief(summary, latest.key.id, latest.updated_at, resumable=resumable)


def _brief_for_hook(args: argparse.Namespace) -> str | None:
    settings = options.stored_settings(args)
    event = {}
    with suppress(TimeoutError, OSError):
        event = hook.within(_INPUT_SECONDS, hook.read_event)
    if settings.start_folder and isinstance(cwd := event.get("cwd"), str) and cwd:
        settings = settings.started_in(_launch_folder(cwd, event.get("source")))
    return hook.within(_STORE_SECONDS, lambda: _brief(settings))


def _launch_folder(cwd: str, source: object) -> str:
    """By a compaction the agent may have moved into a subfolder. Its server has not."""
    folder, project = workspace_name(cwd), os.environ.get(CLIENT_PROJECT)
    if project and source != "startup" and Path(folder).is_relative_to(workspace_name(project)):
        return workspace_name(project)
    return folder
