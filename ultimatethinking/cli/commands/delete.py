"""`delete SESSION`: remove one session and all its text."""

import argparse

from ultimatethinking.cli import options, removal, stored
from ultimatethinking.cli.selection import find_session

EXAMPLE = "delete k3x9 --yes"


def configure(parser: argparse.ArgumentParser) -> None:
    stored.add_session_options(parser)
    removal.add_yes_option(parser)


def run(args: argparse.Namespace) -> int:
    settings = options.stored_settings(args)
    with stored.reading(settings) as store:
        session = find_session(store, settings, args.session, stored.scope(args, settings))
    return removal.remove(settings, [session], ask=not args.yes)
