"""`install [CLIENT]`: register this executable with one client, or with each that is found."""

import argparse
import re
from pathlib import Path

from ultimatethinking.cli.clients import targets
from ultimatethinking.cli.clients.command_line import this_program
from ultimatethinking.cli.clients.installation import Installation
from ultimatethinking.cli.clients.profiles import PROFILES, Profile
from ultimatethinking.cli.clients.register import Registration, Wishes
from ultimatethinking.cli.clients.rehearsal import rehearse
from ultimatethinking.config import store_directory
from ultimatethinking.errors import Refusal

EXAMPLE = "install --allow --skill --hook"

_OPTIONS = {
    "allow": "let the client run our tools unasked",
    "skill": "teach the model the method, in a skill that it loads when it needs it",
    "hook": "give the model unfinished and related work, at the start and at each prompt",
    "watch": "record the shell commands that the agent runs, so that it can cite them",
}


def configure(parser: argparse.ArgumentParser) -> None:
    targets.add_options(parser, default="each that is found")
    store = parser.add_mutually_exclusive_group()
    store.add_argument("--dir", help="where sessions are kept (default: ~/.ultimatethinking)")
    store.add_argument("--no-persist", action="store_true", help="keep sessions in memory only")
    parser.add_argument("--toolsets", metavar="NAMES", help="toolsets to serve, comma-separated")
    for option, effect in _OPTIONS.items():
        parser.add_argument(f"--{option}", action="store_true", help=effect)


def run(args: argparse.Namespace) -> int:
    wishes = _wishes(args)
    rehearsed = set()

    def install(profile: Profile) -> Registration:
        def plan() -> Registration:
            return Registration(Installation(profile, args.scope, args.name), wishes)

        registration = plan()
        if (toolsets := registration.entry.setting("toolsets")) not in rehearsed:
            rehearse(wishes.program, toolsets, compile_bytecode=not args.dry_run)
            rehearsed.add(toolsets)
            registration = plan()  # The client may have saved its settings meanwhile.
        if not args.dry_run:
            # A client's program saves state of its own, which `uninstall` cannot take back. So it
            # is run only for a user who has named that client.
            registration.write(may_run_client=args.client is not None)
        targets.print_changes(registration, args.dry_run)
        if not registration.changes:
            print(f"{profile.title} is already set up. Nothing changed.")
        for note in registration.notes:
            print(note)
        return registration

    done, status = targets.for_each(_profiles(args), install)
    targets.erase_runs(done, args.dry_run)
    _print_options_left(done, wishes)
    if any(part.startswith("archive-v") for part in Path(wishes.program[0]).parts):
        print("This executable is in uv's cache, which may be cleaned. Use `uv tool install`.")
    if not args.dry_run and (changed := [each for each in done if each.changes]):
        print(f"Restart {_titles(changed)}. To test the set-up: ultimatethinking doctor")
    return status


def _wishes(args: argparse.Namespace) -> Wishes:
    if not re.fullmatch(r"\w[\w-]*", args.name, re.ASCII):
        raise Refusal(f"--name takes letters, digits, - and _, not {args.name!r}.")
    if args.hook and args.no_persist:
        raise Refusal("--hook reads stored sessions, and --no-persist stores none. Drop one.")
    if args.watch and args.no_persist:
        raise Refusal("--watch stores runs, and --no-persist stores nothing. Drop one.")
    return Wishes(
        this_program(),
        directory=store_directory(args.dir) if args.dir else None,
        persist=not args.no_persist,
        toolsets=args.toolsets,
        options=frozenset(option for option in _OPTIONS if getattr(args, option)),
    )


def _profiles(args: argparse.Namespace) -> list[Profile]:
    if args.client:
        return [PROFILES[args.client]]
    candidates = targets.with_scope(args.scope)
    found = [profile for profile in candidates if profile.is_on_this_machine()]
    if not found:
        raise Refusal(
            "No client was found, on the path or by its settings. Install one, or name it: "
            f"ultimatethinking install {'|'.join(profile.name for profile in candidates)}"
        )
    print(f"Found {', '.join(profile.title for profile in found)}.")
    return found


def _print_options_left(done: list[Registration], wishes: Wishes) -> None:
    lines = []
    for option, effect in _OPTIONS.items():
        needs_store = option in ("hook", "watch")
        lacking = [
            each
            for each in done
            if option in each.installation.profile.options
            and option not in wishes.options | each.installation.options_in_effect(each.entry)
            and not (needs_store and (not wishes.persist or each.entry.setting("database-url")))
        ]
        if lacking:
            whose = f" ({_titles(lacking)})" if len(lacking) < len(done) else ""
            lines.append(f"  --{option:<7}{effect}{whose}")
    if lines:
        print("To add more, install again with:", *lines, sep="\n")


def _titles(registrations: list[Registration]) -> str:
    return ", ".join(each.installation.profile.title for each in registrations)
