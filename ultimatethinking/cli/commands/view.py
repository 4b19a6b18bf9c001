import argparse
import dataclasses
import sys
from contextlib import closing, suppress

from ultimatethinking.cli import options, stored
from ultimatethinking.cli.selection import add_session_argument, find_session, nothing_stored
from ultimatethinking.config import home_directory
from ultimatethinking.errors import Refusal
from ultimatethinking.server.viewer.feed import Feed
from ultimatethinking.server.viewer.http import ViewerServer
from ultimatethinking.store.factory import open_store

EXAMPLE = "view latest --port 8765"


def configure(parser: argparse.ArgumentParser) -> None:
    add_session_argument(parser, optional=True)
    stored.add_scope_options(parser)
    parser.add_argument("--port", type=int, default=0, metavar="N", help="default: any free one")


def run(args: argparse.Namespace) -> int:
    port = options.checked_port(args.port)
    settings = options.stored_settings(args)
    if not (settings.directory or settings.database_url):
        # An agent may be about to create it. Reading does not.
        settings = dataclasses.replace(settings, directory=home_directory())
    with closing(open_store(settings)) as store:
        store.sessions(None, 1)  # so that an unreadable store fails here, not in the browser
        scope = stored.scope(args, settings)
        named = args.session is not None
        first = find_session(store, settings, args.session, scope).key if named else None
        empty = f"{nothing_stored(settings)} The first will appear here as an agent writes it."
        try:
            server = ViewerServer(Feed(store, settings.workspace, scope, first, empty), port)
        except OSError as error:
            raise Refusal(
                f"Cannot listen on port {port} ({error.strerror}). Pass another --port."
            ) from None
        with server, suppress(KeyboardInterrupt):
            print(server.url, flush=True)
            print("Open that address in a browser. Ctrl+C stops the viewer.", file=sys.stderr)
            server.serve_forever()
    return 0
