"""Adds an entry through the client's own `mcp add`, where that is safer than editing its file."""

import json
import shutil
import subprocess

from ultimatethinking.cli.clients.config_file import ConfigFile
from ultimatethinking.cli.clients.entries import Entry
from ultimatethinking.cli.clients.installation import Installation
from ultimatethinking.errors import Refusal


def add_through_client(installation: Installation, entry: Entry) -> bool:
    """Returns False if the client was not asked, and the caller must write the file itself.

    A running Claude Code rewrites its file often, so its own command is the safer writer. That
    command reformats the whole file, so it is used only on a file that it would leave as it is.
    """
    profile = installation.profile
    program = profile.adds_servers and profile.program and shutil.which(profile.program)
    if not program or not _in_clients_layout(installation.servers):
        return False
    command = [program, "mcp", "add", "--scope", installation.scope, installation.name]
    for name, value in entry.env.items():
        command += ["--env", f"{name}={value}"]
    try:
        done = subprocess.run(
            [*command, "--", *entry.words],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=60,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Refusal(f"Could not run {program} mcp add: {error}") from None
    if done.returncode:
        raise Refusal(f"{program} mcp add failed: {(done.stderr or done.stdout).strip()}")
    return True


def _in_clients_layout(file: ConfigFile) -> bool:
    if file.original is None:
        return True
    data = ConfigFile(file.path).document.data
    layout = json.dumps(data, indent=2, ensure_ascii=False).encode(errors="replace")
    return file.original == layout
