"""`install CLIENT`: register this executable with a client."""

import argparse
import re
from collections.abc import Mapping
from pathlib import Path

from ultimatethinking.cli.clients.command_line import DEFAULT_NAME, this_program
from ultimatethinking.cli.clients.config_file import ConfigFile
from ultimatethinking.cli.clients.entries import folder
from ultimatethinking.cli.clients.installation import Installation
from ultimatethinking.cli.clients.profiles import PROFILES
from ultimatethinking.cli.clients.register import Registration, Wishes
from ultimatethinking.cli.clients.rehearsal import rehearse
from ultimatethinking.errors import Refusal

EXAMPLE = "install claude-code --allow --hook"


def configure(parser: argparse.ArgumentParser) -> None:
    add_target_options(parser)
    store = parser.add_mutually_exclusive_group()
    store.add_argument("--dir", help="where sessions are kept (default: ~/.ultimatethinking)")
    store.add_argument("--no-persist", action="store_true", help="keep sessions in memory only")
    parser.add_argument("--toolsets", metavar="NAMES", help="toolsets to serve, comma-separated")
    parser.add_argument(
        "--hook", action="store_true", help="start each conversation with the unfinished session"
    )
    parser.add_argument("--allow", action="store_true", help="let the client run our tools unasked")


def add_target_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("client", metavar="CLIENT", choices=PROFILES, help=", ".join(PROFILES))
    parser.add_argument(
        "--scope",
        choices=("user", "project"),
        default="user",
        help="your own settings (default), or those of the project in this folder",
    )
    parser.add_argument(
        "--name", default=DEFAULT_NAME, help=f"the entry's name (default: {DEFAULT_NAME})"
    )
    parser.add_argument("--dry-run", action="store_true", help="say what would change, and stop")


def run(args: argparse.Namespace) -> int:
    if not re.fullmatch(r"\w[\w-]*", args.name, re.ASCII):
        raise Refusal(f"--name takes letters, digits, - and _, not {args.name!r}.")
    if args.hook and args.no_persist:
        raise Refusal("--hook reads stored sessions, and --no-persist stores none. Drop one.")
    profile = PROFILES[args.client]
    wishes = Wishes(
        this_program(),
        directory=folder(args.dir) if args.dir else None,
        persist=not args.no_persist,
        toolsets=args.toolsets,
        hook=args.hook,
        allow=args.allow,
    )

    def plan() -> Registration:
        return Registration(Installation(profile, args.scope, args.name), wishes)

    toolsets = plan().entry.setting("toolsets")
    rehearse(wishes.program, toolsets, compile_bytecode=not args.dry_run)
    registration = plan()  # afresh: the client may have saved its settings during the rehearsal
    if not args.dry_run:
        registration.write()

    print_changes(registration.changes, args.dry_run)
    if not registration.changes:
        print(f"{profile.title} is already set up. Nothing changed.")
    for note in registration.notes:
        print(note)
    if any(part.startswith("archive-v") for part in Path(wishes.program[0]).parts):
        print("This executable is in uv's cache, which may be cleaned. Use `uv tool install`.")
    if registration.changes and not args.dry_run:
        print(f"Restart {profile.title}. To test the set-up: ultimatethinking doctor")
    return 0


def print_changes(changes: Mapping[ConfigFile, list[str]], dry_run: bool) -> None:
    for file, lines in changes.items():
        print(f"{'Would change' if dry_run else 'Changed'} {file.path}")
        for line in lines:
            print(f"  {line}")
        if not dry_run and file.backup_path.exists():
            print(f"  backup: {file.backup_path}")
