"""What `install` and `uninstall` share: which clients they act on, and how they report it."""

import argparse
import sys
from collections.abc import Callable, Sequence
from typing import TypeVar

from ultimatethinking.cli.clients.command_line import DEFAULT_NAME
from ultimatethinking.cli.clients.config_file import backup_of
from ultimatethinking.cli.clients.profiles import PROFILES, SCOPES, Profile, Scope
from ultimatethinking.cli.clients.register import Registration
from ultimatethinking.cli.clients.rehearsal import FailedRehearsal
from ultimatethinking.cli.clients.unregister import Unregistration
from ultimatethinking.cli.clients.watching import erase_unwatched
from ultimatethinking.errors import Refusal
from ultimatethinking.prose.text import printable

Edit = TypeVar("Edit", Registration, Unregistration)


def add_options(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument(
        "client",
        metavar="CLIENT",
        nargs="?",
        choices=PROFILES,
        help=f"{', '.join(PROFILES)} (default: {default})",
    )
    parser.add_argument(
        "--scope",
        choices=SCOPES,
        default="user",
        help="your own settings (default), or those of the project in this folder",
    )
    parser.add_argument(
        "--name", default=DEFAULT_NAME, help=f"the entry's name (default: {DEFAULT_NAME})"
    )
    parser.add_argument("--dry-run", action="store_true", help="say what would change, and stop")


def with_scope(scope: Scope) -> list[Profile]:
    """The clients that have settings in this scope."""
    return [profile for profile in PROFILES.values() if profile.servers.path(scope)]


def for_each(profiles: list[Profile], act: Callable[[Profile], Edit]) -> tuple[list[Edit], int]:
    """The edits made, and the exit status. One client's broken settings do not stop the others."""
    done, status = [], 0
    for profile in profiles:
        try:
            done.append(act(profile))
        except Refusal as refusal:
            # A server that cannot start for the first client would fail in the same way for all.
            if len(profiles) == 1 or (isinstance(refusal, FailedRehearsal) and not done):
                raise
            print(printable(f"{DEFAULT_NAME}: {profile.title}: {refusal}"), file=sys.stderr)
            status = 2
    return done, status


def print_changes(edit: Edit, dry_run: bool) -> None:
    for path, lines in edit.changes.items():
        print(f"{'Would change' if dry_run else 'Changed'} {path}")
        for line in lines:
            print(f"  {line}")
        if not dry_run and backup_of(path).exists():
            print(f"  backup: {backup_of(path)}")


def erase_runs(edits: Sequence[Edit], dry_run: bool) -> None:
    directories = {directory for edit in edits for directory in edit.unwatched}
    edited = [edit.installation for edit in edits]
    for line in erase_unwatched(directories, edited, dry_run=dry_run):
        print(line)
