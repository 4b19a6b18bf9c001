"""`why [FILE[:LINE]]`: what was concluded, ruled out and left open about some code."""

import argparse
import os
import re
import sys

from ultimatethinking.cli import options, stored
from ultimatethinking.errors import Refusal
from ultimatethinking.ledger.model import Json
from ultimatethinking.recall.project import Recall
from ultimatethinking.recall.recollection import Recollection
from ultimatethinking.render.outcomes import outcome_lines
from ultimatethinking.render.terminal import json_text, note, write_lines
from ultimatethinking.store.cards.model import Role
from ultimatethinking.store.scope import Scope
from ultimatethinking.store.search import SEPARATOR

EXAMPLE = "why src/pool.py:42"

_PLACE = re.compile(
    r"(?P<file>.+?)(?::(?P<first>[0-9]{1,9})(?:-(?P<last>[0-9]{1,9}))?)?", re.DOTALL
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "place",
        metavar="FILE[:LINE]",
        nargs="?",
        help="default: the whole project's open questions and dead ends",
    )
    options.add_store_options(parser)
    options.add_workspace_option(parser)
    stored.add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    settings = options.stored_settings(args)
    with stored.reading(settings) as store:
        recall = Recall(Scope(store, settings), settings)
        if args.place is None:
            found = recall.outcomes([Role.OPEN_QUESTION, Role.DEAD_END])
        else:
            found = _about(recall, args.place)
    outcomes = [_outcome(each) for each in found]
    if args.json:
        sys.stdout.write(json_text(outcomes))
    elif outcomes:
        write_lines(outcome_lines(outcomes))
    elif args.place:
        note(f"Nothing was concluded, ruled out or left open about {args.place}.")
    else:
        note("This project has no open questions and no dead ends.")
    return 0


def _about(recall: Recall, place: str) -> list[Recollection]:
    parts = _PLACE.fullmatch(place.strip())
    if not parts:
        raise Refusal("FILE is blank: name a file, or leave it out.")
    if os.path.isdir(parts["file"]):  # noqa: PTH112 - pathlib may raise
        raise Refusal(f"{parts['file']} is a folder: name a file, or none for the whole project.")
    code = recall.code()
    if not code:
        raise Refusal("This folder is no project: run it in one, or pass --workspace.")
    path = code.path_meant_by(parts["file"])
    if not path:
        raise Refusal(f"{parts['file']} is outside this project: run it in that file's project.")
    lines = None
    if parts["first"]:
        lines = range(int(parts["first"]), int(parts["last"] or parts["first"]) + 1)
        if not lines or 0 in lines:
            raise Refusal("LINE must be a line from 1, or a range such as 40-45.")
    return recall.outcomes(path=path, lines=lines)


def _outcome(found: Recollection) -> Json:
    outcome = {
        "id": found.id,
        "kind": found.card.role,
        "text": found.card.text.partition(SEPARATOR)[0],
        "status": found.card.status,
        "by": found.by,
        "reason": found.reason and found.reason.partition(SEPARATOR)[0],
        "commands": found.card.commands,
        "date": found.date,
        "changed": found.changed,
    }
    return {key: value for key, value in outcome.items() if value}
