"""`runs`: the shell commands that `observe` has kept, newest first."""

import argparse
import sys

from ultimatethinking.cli import options, stored
from ultimatethinking.ledger.model import Json
from ultimatethinking.project.checkout import find_checkout
from ultimatethinking.project.runs.store import Run, RunStore
from ultimatethinking.prose.text import shorten, well_formed
from ultimatethinking.render.listings import counted, local_time
from ultimatethinking.render.terminal import json_text, note, say, table, write_lines

EXAMPLE = "runs --workspace ."


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_store_options(parser)
    parser.add_argument("--workspace", help="only the runs of this folder's checkout")
    stored.add_json_option(parser)
    parser.add_argument("--clear", action="store_true", help="erase them")


def run(args: argparse.Namespace) -> int:
    settings = options.stored_settings(args)
    store, checkout = RunStore.of(settings), None
    if args.workspace:
        found = find_checkout(settings.workspace)
        checkout = str(found.root) if found else settings.workspace
    if args.clear:
        erased = store.erase(checkout)
        if args.json:
            sys.stdout.write(json_text({"erased": erased}))
        else:
            say(f"Erased {counted(erased, 'run')}.")
        return 0
    kept = [(seen, file) for file in store.files(checkout) if (seen := store.run(file))]
    if not checkout:
        kept.sort(key=lambda pair: pair[0].at, reverse=True)
    if args.json:
        sys.stdout.write(json_text([_described(seen, store.output(file)) for seen, file in kept]))
    elif kept:
        rows = [_row(seen) for seen, _ in kept]
        write_lines(table(("TIME", "EXIT", "CHECKOUT", "COMMAND"), rows))
    else:
        note(f"No runs are kept in {store.folder}. `ultimatethinking install --watch` keeps them.")
    return 0


def _described(seen: Run, output: str | None) -> Json:
    return {
        "command": seen.command,
        "at": seen.time,
        "checkout": well_formed(seen.checkout),
        "exit": seen.exit,
        "output": output if seen.ended else None,
        "whole": seen.whole,
    }


def _row(seen: Run) -> list[tuple[str, str]]:
    if seen.exit is None:
        status = ("unknown" if seen.ended else "no outcome", "dim")
    else:
        status = (str(seen.exit), "red" if seen.exit else "green")
    checkout, command = well_formed(seen.checkout), shorten(seen.command, 200)
    return [(local_time(seen.time), ""), status, (checkout, "dim"), (command, "")]
