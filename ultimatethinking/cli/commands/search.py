"""`search TEXT`: thoughts that contain the text, or best match its words, in every workspace."""

import argparse
import sys

from ultimatethinking.analysis.matches import literal_matches, ranked_matches
from ultimatethinking.cli import options, stored
from ultimatethinking.cli.selection import nothing_stored
from ultimatethinking.config import MAX_INTEGER
from ultimatethinking.errors import Refusal
from ultimatethinking.prose.text import shorten, well_formed
from ultimatethinking.recall.project import Recall
from ultimatethinking.render.listings import match_lines
from ultimatethinking.render.terminal import json_text, note, write_lines
from ultimatethinking.store.scope import Scope
from ultimatethinking.store.search import Query

EXAMPLE = 'search "connection pool"'


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT", help="literal text, in any case")
    parser.add_argument(
        "--words", action="store_true", help="read TEXT as plain words, and list the best first"
    )
    stored.add_scope_options(parser)
    stored.add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    if not args.text.strip():
        raise Refusal("TEXT is blank: pass the words to look for.")
    settings = options.stored_settings(args)
    only_in = stored.scope(args, settings)
    text = well_formed(args.text)
    with stored.reading(settings) as store:
        recall = Recall(Scope(store, settings), settings, everywhere=only_in is None)
        if args.words:
            matches = ranked_matches(recall, recall.search(text))
        else:
            query = Query(only_in, keyword=text)
            matches = literal_matches(recall, query, store.search(query, 0, MAX_INTEGER)[1])
        has_sessions = bool(matches or store.sessions(only_in, 1))
    if args.json:
        sys.stdout.write(json_text(matches))
    elif matches:
        write_lines(match_lines(matches, settings.workspace))
    elif has_sessions:
        note(f"No thought {'matches' if args.words else 'holds'} {shorten(args.text, 80)!r}.")
    else:
        note(nothing_stored(settings, only_in))
    return 0
