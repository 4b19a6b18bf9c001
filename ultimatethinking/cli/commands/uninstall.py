"""`uninstall CLIENT`: undo what `install` did."""

import argparse

from ultimatethinking.cli.clients.installation import Installation
from ultimatethinking.cli.clients.profiles import PROFILES
from ultimatethinking.cli.clients.unregister import Unregistration
from ultimatethinking.cli.commands.install import add_target_options, print_changes

EXAMPLE = "uninstall codex"


def configure(parser: argparse.ArgumentParser) -> None:
    add_target_options(parser)


def run(args: argparse.Namespace) -> int:
    installation = Installation(PROFILES[args.client], args.scope, args.name)
    removal = Unregistration(installation)
    if not args.dry_run:
        removal.write()
    print_changes(removal.changes, args.dry_run)
    if not removal.changes:
        where = f"the {args.scope} scope of {installation.servers.path}"
        print(f"Nothing changed: there is no server named {args.name} in {where}.")
        print(f"To list this server's entries: ultimatethinking doctor {args.client}")
    elif removal.entry and (directory := removal.entry.directory) and directory.is_dir():
        print(f"Your sessions stay in {directory}.")
    return 0
