"""`show SESSION`: the whole session as a tree, with statuses and findings."""

import argparse
import sys

from ultimatethinking.cli import stored
from ultimatethinking.ledger.export.document import whole_ledger
from ultimatethinking.render.terminal import json_text, write_lines
from ultimatethinking.render.tree import Tree

EXAMPLE = "show latest"


def configure(parser: argparse.ArgumentParser) -> None:
    stored.add_session_options(parser)
    stored.add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    key, document = stored.chosen_document(args)
    if args.json:
        sys.stdout.write(json_text(document))
    else:
        write_lines(Tree(whole_ledger(document), key).lines())
    return 0
