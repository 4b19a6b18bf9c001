"""Flags that several commands share."""

import argparse
import dataclasses

from ultimatethinking.config import Settings, home_directory, load_settings
from ultimatethinking.errors import Refusal


def add_store_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dir", help="directory of the stored sessions (ULTIMATE_THINKING_DIR)")


def add_workspace_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--workspace", help="the project's folder (default: the working directory)")


def add_recall_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--recall", metavar="on|off", help="offer earlier work unasked (default: on)"
    )


def add_tool_options(parser: argparse.ArgumentParser) -> None:
    add_recall_option(parser)
    parser.add_argument(
        "--toolsets", metavar="NAMES", help="default: core,session,analysis,cognitive"
    )
    parser.add_argument("--disabled-checks", metavar="CODES", help="checks to leave out")
    for name, meaning in (
        ("max_history_size", "thoughts in a session's window"),
        ("max_branches", "branches listed for a session"),
        ("max_sessions", "sessions kept in memory"),
        ("max_reply_bytes", "size of a reply"),
    ):
        parser.add_argument(
            f"--{name.replace('_', '-')}",
            metavar="N",
            help=f"{meaning} (default: {getattr(Settings, name)})",
        )


def checked_port(port: int) -> int:
    if not 0 <= port <= 65535:
        raise Refusal(f"--port must be from 0 to 65535, not {port}.")
    return port


def stored_settings(args: argparse.Namespace) -> Settings:
    """For commands that read sessions: `--dir`, else the variables, else the home directory's."""
    # A script's unset variable must not turn `prune` on another store, or on every workspace.
    for flag in ("dir", "workspace"):
        if (value := getattr(args, flag)) is not None and not value.strip():
            raise Refusal(f"--{flag} is blank: give it a value, or leave it out.")
    settings = load_settings(vars(args))
    if settings.directory or settings.database_url or not home_directory().is_dir():
        return settings
    return dataclasses.replace(settings, directory=home_directory())
