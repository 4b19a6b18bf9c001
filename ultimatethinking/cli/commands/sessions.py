"""`sessions`: the stored sessions, last updated first."""

import argparse
import sys

from ultimatethinking.cli import options, stored
from ultimatethinking.cli.selection import nothing_stored
from ultimatethinking.ledger.model import Json
from ultimatethinking.render.listings import sessions_table
from ultimatethinking.render.terminal import json_text, note, write_lines
from ultimatethinking.store.base import SessionSummary

EXAMPLE = "sessions --workspace ."


def configure(parser: argparse.ArgumentParser) -> None:
    stored.add_scope_options(parser)
    stored.add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    settings = options.stored_settings(args)
    scope = stored.scope(args, settings)
    with stored.reading(settings) as store:
        sessions = store.sessions(scope)
    if args.json:
        sys.stdout.write(json_text([_described(session) for session in sessions]))
    elif sessions:
        write_lines(sessions_table(sessions))
    else:
        note(nothing_stored(settings, scope))
    return 0


def _described(session: SessionSummary) -> Json:
    return {
        "sessionId": session.key.id,
        "workspace": session.key.workspace,
        "title": session.title,
        "thoughts": session.thoughts,
        "unfinished": session.unfinished,
        "createdAt": session.created_at,
        "updatedAt": session.updated_at,
    }
