"""A first start of the server, before a client has to wait for one."""

import compileall
import os
from collections.abc import Sequence
from pathlib import Path

import ultimatethinking
from ultimatethinking.cli.clients.entries import variable
from ultimatethinking.cli.clients.probe import Probe, ProbeFailure
from ultimatethinking.config import PREFIX
from ultimatethinking.errors import Refusal


class FailedRehearsal(Refusal):
    """The server did not start."""


def rehearse(program: Sequence[str], toolsets: str | None, *, compile_bytecode: bool) -> None:
    """Start the server once, with its store in memory, and refuse if it does not answer.

    Some installers compile no bytecode, and a start without it is too slow for some clients.
    Starting once compiles just those modules of our dependencies that a start needs.
    """
    env = {name: value for name, value in os.environ.items() if not name.startswith(PREFIX)}
    env[variable("toolsets")] = toolsets or ""
    env["PYTHONDONTWRITEBYTECODE"] = "" if compile_bytecode else "1"
    if compile_bytecode:
        compileall.compile_dir(Path(ultimatethinking.__file__).parent, quiet=2)
    try:
        with Probe(program, env, patience=120) as probe:
            probe.connect()
    except ProbeFailure as failure:
        message = f"Nothing was changed. On a trial start, the server {failure}"
        raise FailedRehearsal(message) from None
