import argparse
import os
import sys
from typing import NoReturn

from ultimatethinking.cli import options
from ultimatethinking.config import PREFIX, Settings, load_settings
from ultimatethinking.errors import Refusal

EXAMPLE = "serve --dir ~/.ultimatethinking"

_HOST, _PORT = "127.0.0.1", 8000
_TEAM_SESSIONS = 200  # a workspace has many agents at work, where a stdio server has one


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_store_options(parser)
    options.add_workspace_option(parser)
    options.add_tool_options(parser)
    parser.add_argument(
        "--auto-save-interval", metavar="N", help="accepted and unused: every call is saved"
    )
    team = parser.add_argument_group("team server")
    team.add_argument("--http", action="store_true", help="serve Streamable HTTP at /mcp")
    team.add_argument(
        "--host", help=f"address to listen on (default: {_HOST}); a public one needs {PREFIX}TOKENS"
    )
    team.add_argument("--port", type=int, help=f"0 picks a free one (default: {_PORT})")


def run(args: argparse.Namespace) -> int:
    if args.http:
        _serve_http(args)
    elif args.host is not None or args.port is not None:
        raise Refusal("--host and --port need --http.")
    else:
        _serve_stdio(load_settings(vars(args)))
    return 0


def _serve_http(args: argparse.Namespace) -> None:
    from ultimatethinking.server.http.main import serve_http
    from ultimatethinking.server.stderr import Stderr

    port = options.checked_port(_PORT if args.port is None else args.port)
    settings = _team_settings(args)
    stderr = Stderr()
    stderr.take_over(quiet=False)
    try:
        serve_http(settings, _HOST if args.host is None else args.host, port, os.environ)
    finally:
        stderr.drain()
        sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__


def _team_settings(args: argparse.Namespace) -> Settings:
    if args.workspace and os.environ.get(f"{PREFIX}TOKENS", "").strip():
        raise Refusal(
            f"--workspace cannot go with {PREFIX}TOKENS: a token's name is its workspace."
        )
    given = {name: value for name, value in os.environ.items() if value.strip()}
    environ = {f"{PREFIX}MAX_SESSIONS": str(_TEAM_SESSIONS), **given}
    return load_settings(vars(args), environ, team=True)


def _serve_stdio(settings: Settings) -> NoReturn:
    from ultimatethinking.server.pipes import Pipes
    from ultimatethinking.server.startup import quick_imports
    from ultimatethinking.server.stderr import Stderr

    pipes, stderr = Pipes(), Stderr()
    pipes.stop_on_signals()
    stderr.take_over(quiet=not settings.log_thoughts)
    status = 0
    try:
        with quick_imports():
            from ultimatethinking.server.local import serve_local
        serve_local(settings, pipes, stderr.banner if settings.log_thoughts else None)
        if pipes.failure:
            raise pipes.failure
    except Refusal as refusal:
        stderr.write(f"ultimatethinking: {refusal}\n")
        status = 2
    except Exception:
        import traceback

        stderr.write(traceback.format_exc())
        status = 1
    stderr.drain()
    os._exit(status)  # taking the interpreter down module by module only keeps the client waiting
