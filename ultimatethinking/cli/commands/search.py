"""`search TEXT`: thoughts that contain the text, in every workspace."""

import argparse
import sys

from ultimatethinking.analysis.entries import mark
from ultimatethinking.cli import options, stored
from ultimatethinking.cli.selection import nothing_stored
from ultimatethinking.config import MAX_INTEGER
from ultimatethinking.errors import Refusal
from ultimatethinking.prose.text import shorten, well_formed
from ultimatethinking.render.listings import match_lines
from ultimatethinking.render.terminal import json_text, note, write_lines
from ultimatethinking.store.search import Query

EXAMPLE = 'search "connection pool"'


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT", help="literal text, in any case")
    stored.add_scope_options(parser)
    stored.add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    if not args.text.strip():
        raise Refusal("TEXT is blank: pass the words to look for.")
    settings = options.stored_settings(args)
    only_in = stored.scope(args, settings)
    query = Query(only_in, keyword=well_formed(args.text))
    with stored.reading(settings) as store:
        _, hits = store.search(query, 0, MAX_INTEGER)
        has_sessions = bool(hits or store.sessions(only_in, 1))
    matches = [
        {
            "id": f"t{hit.number}",
            "sessionId": hit.session_id,
            "workspace": hit.workspace,
            "status": hit.status,
            "excerpt": query.excerpt(hit.text),
        }
        | mark(hit.flagged)
        for hit in hits
    ]
    if args.json:
        sys.stdout.write(json_text(matches))
    elif matches:
        write_lines(match_lines(matches, settings.workspace))
    elif has_sessions:
        note(f"No thought holds {shorten(args.text, 80)!r}.")
    else:
        note(nothing_stored(settings, only_in))
    return 0
