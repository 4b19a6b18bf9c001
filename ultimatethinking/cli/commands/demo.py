from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from ultimatethinking.config import store_directory, working_directory

if TYPE_CHECKING:
    from ultimatethinking.cli.demo.story import Step

EXAMPLE = "demo"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dir", help="keep the sessions in this directory, to show or view them")


def run(args: argparse.Namespace) -> int:
    from tempfile import TemporaryDirectory

    from ultimatethinking.cli.demo.player import play
    from ultimatethinking.cli.demo.story import FIRST_DAY, SECOND_DAY

    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        directory = store_directory(args.dir or scratch)
        # The workspace is named, because in the home folder nothing would be recalled.
        flags = ["--dir", str(directory), "--workspace", str(working_directory())]
        for day in (FIRST_DAY, SECOND_DAY):
            play(day, flags, _show)
    return 0


def _show(step: Step, banner: str, reply: str) -> None:
    if step.heading:
        print(f"\n━━ {step.heading} ".ljust(101, "━"))
    print(f"\n{banner or f'→ {step.tool}'}".rstrip(), f"← {reply}", sep="\n", flush=True)
