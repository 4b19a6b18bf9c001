"""Picks the command and runs it. Only that command's module is imported, to start quickly."""

import argparse
import errno
import importlib
import io
import os
import sys
from collections.abc import Sequence
from contextlib import redirect_stderr, suppress
from typing import TextIO

from ultimatethinking.config import VERSION, working_directory
from ultimatethinking.errors import SHORT_OF_MEMORY, Refusal, StoreRepaired, where
from ultimatethinking.prose.text import printable

PROGRAM = "ultimatethinking"

# Each has a module of its name with EXAMPLE, configure(parser) and run(args) -> exit status.
COMMANDS = {
    "serve": "Serve MCP on stdio (the default), or over HTTP",
    "demo": "Watch the server check a debugging story",
    "install": "Register this server with a client",
    "uninstall": "Remove this server from a client",
    "doctor": "Test each client's entry and say how to fix what fails",
    "brief": "Print this project's pins and unfinished session in a few lines",
    "observe": "Keep the shell command that a client's hook reports on stdin",
    "runs": "List or erase the shell commands that were kept",
    "call": "Make one tool call against the store",
    "sessions": "List stored sessions",
    "show": "Show a session as a tree",
    "search": "Find text in stored thoughts",
    "why": "Show what was concluded, ruled out and left open about some code",
    "view": "Follow sessions in a browser",
    "export": "Write a session as JSON, Markdown, a diagram or a page",
    "import": "Add exported sessions, or clients' transcripts, to the store",
    "lint": "Run the checks over recorded thoughts",
    "delete": "Remove a session for good",
    "prune": "Remove old sessions for good",
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "serve")
    if sys.stderr is None:  # Or messages would go to stdout, or to the next file that is opened.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        sys.stderr = os.fdopen(2, "w", closefd=False)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        return _run_in_its_mode(words)
    finally:
        try:
            sys.stderr.flush()
        except OSError:
            _discard(sys.stderr)


def _run_in_its_mode(words: list[str]) -> int:
    if {"-h", "--help"}.isdisjoint(words):
        if words[0] == "observe":
            with redirect_stderr(io.StringIO()):
                return _run_as_hook(words)
        if words[0] == "brief" and "--hook" in words:
            return _run_as_hook(words)
    return _run(words)


def _run_as_hook(words: list[str]) -> int:
    """Always succeeds. After status 2, a client drops the user's prompt or a tool's result."""
    try:
        _run(words)
    except SystemExit:
        pass  # The parser has said what is wrong with the flags.
    except Exception as error:
        with suppress(OSError):
            print(f"{PROGRAM}: {words[0]} failed: {where(error)}", file=sys.stderr)
    return 0


def _run(words: list[str]) -> int:
    try:
        if sys.stdout is None:
            raise Refusal("Standard output is closed: send it to a file or a pipe.")
        try:
            args = _parser(words[0]).parse_args(words)
            try:
                status: int = args.run(args)
            except StoreRepaired:
                if "-" in words:  # Standard input cannot be read a second time.
                    raise
                status = args.run(args)
        finally:
            sys.stdout.flush()
    except (Refusal, OSError, MemoryError) as error:
        if isinstance(error, OSError):
            _discard(sys.stdout)
            if _reader_has_left(error):  # It has all that it wants.
                return 0
        with suppress(OSError):
            print(printable(f"{PROGRAM}: {_explanation(error)}"), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return status


def _reader_has_left(error: OSError) -> bool:
    """Windows reports a write to a closed pipe as an invalid argument."""
    on_windows = os.name == "nt" and error.errno == errno.EINVAL and not error.filename
    return on_windows or isinstance(error, BrokenPipeError)


def _explanation(error: Exception) -> str:
    if not isinstance(error, OSError):
        return SHORT_OF_MEMORY if isinstance(error, MemoryError) else str(error)
    try:
        working_directory()
    except Refusal as refusal:
        return str(refusal)
    if error.filename:
        return f"Cannot use {error.filename} ({error.strerror})."
    return f"Input or output failed ({error.strerror or error}), so the output may be incomplete."


def _discard(stream: TextIO) -> None:
    """Python flushes the stream again at exit, which would fail again, with status 120."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _parser(chosen: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=PROGRAM,
        allow_abbrev=False,  # or adding a flag could break a script that shortened another
        description="An MCP server that keeps a ledger of an agent's reasoning and checks it.",
        epilog=f"example: {PROGRAM} demo",
    )
    parser.add_argument("--version", action="version", version=f"{PROGRAM} {VERSION}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(
            name,
            allow_abbrev=False,
            help=summary,
            description=f"{summary}.",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        if name == chosen:
            module_name = "import_" if name == "import" else name
            module = importlib.import_module(f"ultimatethinking.cli.commands.{module_name}")
            command.epilog = f"example:\n  {PROGRAM} {module.EXAMPLE}"
            module.configure(command)
            command.set_defaults(run=module.run)
    return parser
