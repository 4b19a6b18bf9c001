"""`uninstall [CLIENT]`: undo what `install` did, in one client or in all."""

import argparse

from ultimatethinking.cli.clients import targets
from ultimatethinking.cli.clients.installation import Installation
from ultimatethinking.cli.clients.profiles import PROFILES, Profile
from ultimatethinking.cli.clients.unregister import Unregistration

EXAMPLE = "uninstall codex"


def configure(parser: argparse.ArgumentParser) -> None:
    targets.add_options(parser, default="all")


def run(args: argparse.Namespace) -> int:
    def uninstall(profile: Profile) -> Unregistration:
        removal = Unregistration(Installation(profile, args.scope, args.name))
        if not args.dry_run:
            removal.write()
        targets.print_changes(removal, args.dry_run)
        for note in removal.notes:
            print(note)
        return removal

    profiles = [PROFILES[args.client]] if args.client else targets.with_scope(args.scope)
    done, status = targets.for_each(profiles, uninstall)
    targets.erase_runs(done, args.dry_run)
    directories = {removal.entry.directory for removal in done if removal.entry}
    for directory in sorted(filter(None, directories)):
        if directory.is_dir():
            print(f"Your sessions stay in {directory}.")
    if not status and not any(removal.changes for removal in done):
        place = done[0].installation.servers.path if args.client else "any client"
        where = f"the {args.scope} scope of {place}"
        print(f"Nothing changed: there is no server named {args.name} in {where}.")
        print(f"To list this server's entries: ultimatethinking doctor {args.client or ''}".strip())
    return status
