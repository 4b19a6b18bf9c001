"""`prune --older-than DAYS`: remove the sessions that have not been written to for that long."""

import argparse
import math
from datetime import UTC, datetime, timedelta

from ultimatethinking.cli import options, removal, stored
from ultimatethinking.render.terminal import say

EXAMPLE = "prune --older-than 90"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--older-than", metavar="DAYS", type=_days, required=True, help="days since the last write"
    )
    stored.add_scope_options(parser)
    removal.add_yes_option(parser)


def run(args: argparse.Namespace) -> int:
    settings = options.stored_settings(args)
    now = datetime.now(UTC)
    with stored.reading(settings) as store:
        old = [
            session
            for session in store.sessions(stored.scope(args, settings))
            if (now - datetime.fromisoformat(session.updated_at)) / timedelta(days=1)
            > args.older_than
        ]
    if not old:
        say(f"No session is older than {args.older_than:g} days.")
        return 0
    return removal.remove(settings, old, ask=not args.yes)


def _days(text: str) -> float:
    try:
        days = float(text)
    except ValueError:
        days = math.nan
    if not 0 <= days < math.inf:
        raise argparse.ArgumentTypeError(f"must be a number of days, 0 or more, not {text!r}")
    return days
