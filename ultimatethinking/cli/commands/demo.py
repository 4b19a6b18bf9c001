from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ultimatethinking.cli.demo.story import Step

EXAMPLE = "demo"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dir", help="keep the session in this directory, to show or view it")


def run(args: argparse.Namespace) -> int:
    from ultimatethinking.cli.demo.player import play

    play(["--dir", args.dir] if args.dir else [], _show)
    return 0


def _show(step: Step, banner: str, reply: str) -> None:
    if step.heading:
        print(f"\n━━ {step.heading} ".ljust(101, "━"))
    print(f"\n{banner or f'→ {step.tool}'}".rstrip(), f"← {reply}", sep="\n", flush=True)
