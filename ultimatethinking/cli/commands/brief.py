"""`brief`: what a model should know at the start of a conversation, or with a prompt."""

import argparse
import json
import os
import sys
from contextlib import closing, suppress
from pathlib import Path

from ultimatethinking.analysis.changed_code import mark_changed
from ultimatethinking.analysis.summary import DEFAULT_HIGHLIGHTS, summarize
from ultimatethinking.cli import hook, options, stored
from ultimatethinking.cli.conversation import Conversation
from ultimatethinking.config import (
    CLIENT_PROJECT,
    MAX_TEXT_LENGTH,
    Settings,
    home_directory,
    workspace_name,
)
from ultimatethinking.ledger.model import Json
from ultimatethinking.prose.text import well_formed
from ultimatethinking.recall.pins import pinned
from ultimatethinking.recall.project import Recall
from ultimatethinking.recall.recollection import within_bytes
from ultimatethinking.render.brief import render_brief, render_pins, render_related
from ultimatethinking.store.factory import open_store
from ultimatethinking.store.log import load
from ultimatethinking.store.scope import Scope

EXAMPLE = "brief --hook --dir ~/.ultimatethinking"

_INPUT_SECONDS = 1.0
_STORE_SECONDS = 3.0
_PROMPT_EVENTS = ("UserPromptSubmit", "BeforeAgent")
_CLIENTS_OWN_NOTICE = "<task-notification>"  # Claude Code sends these as prompts.
_STAND_INS = ("reference", "tool-planner")  # their tools take no sessionId


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_store_options(parser)
    options.add_workspace_option(parser)
    options.add_recall_option(parser)
    parser.add_argument(
        "--hook", action="store_true", help="read a hook's JSON on stdin, and answer in its JSON"
    )


def run(args: argparse.Namespace) -> int:
    settings = options.stored_settings(args)
    if not args.hook:
        if text := _brief(settings):
            print(text)
        return 0
    event = {}
    with suppress(TimeoutError, OSError):
        event = hook.within(_INPUT_SECONDS, hook.read_event)
    name = event.get("hook_event_name")
    try:
        if settings.start_folder and isinstance(cwd := event.get("cwd"), str) and cwd:
            settings = settings.started_in(_launch_folder(cwd, event.get("source")))
        if name in _PROMPT_EVENTS:
            text = hook.within(_STORE_SECONDS, lambda: _related_to_prompt(settings, event))
        else:
            name, text = "SessionStart", hook.within(_STORE_SECONDS, lambda: _brief(settings))
    except Exception as error:  # Whatever went wrong, the client must go on.
        print(f"ultimatethinking: no brief: {error}", file=sys.stderr)
        return 0
    if text:
        print(
            json.dumps({"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}})
        )
    return 0


def _brief(settings: Settings) -> str | None:
    if stored.lacks_database(settings):  # Building one from JSON files is for the server to do.
        return None
    with closing(open_store(settings)) as store:
        scope = Scope(store, settings)
        recall = Recall(scope, settings)
        pins, latest = pinned(recall), scope.unfinished()
        ledger = load(store, latest.key) if latest else None
    if not (latest and ledger and ledger.last_thought):
        return render_pins(pins) if pins else None
    summary = summarize(ledger, DEFAULT_HIGHLIGHTS)
    mark_changed(summary, ledger, recall.code(), latest.key.workspace)
    resumable = latest.origin not in _STAND_INS
    return render_brief(summary, latest.key.id, latest.updated_at, resumable=resumable, pins=pins)


def _related_to_prompt(settings: Settings, event: Json) -> str | None:
    prompt = event.get("prompt")
    if not isinstance(prompt, str) or prompt.lstrip().startswith(_CLIENTS_OWN_NOTICE):
        return None
    if stored.lacks_database(settings):
        return None
    conversation = Conversation(settings.directory or home_directory(), event)
    with closing(open_store(settings)) as store:
        found = Recall(Scope(store, settings), settings).related(
            well_formed(prompt[:MAX_TEXT_LENGTH]),
            leave_out=lambda each: each.card.pinned or conversation.has_seen(each),
        )
    related = within_bytes(found)
    if not related:
        return None
    shown = {entry["id"] for entry in related}
    conversation.note(each.stored for each in found if each.id in shown)
    return render_related(related)


def _launch_folder(cwd: str, source: object) -> str:
    """By a compaction the agent may have moved into a subfolder. Its server has not."""
    folder, project = workspace_name(cwd), os.environ.get(CLIENT_PROJECT)
    if project and source != "startup" and Path(folder).is_relative_to(workspace_name(project)):
        return workspace_name(project)
    return folder
