"""The checks that `doctor` runs on one entry."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from ultimatethinking.cli.clients.hooks import Hook
from ultimatethinking.cli.clients.launch import Launch
from ultimatethinking.cli.clients.probe import Probe, ProbeFailure
from ultimatethinking.config import Settings
from ultimatethinking.errors import Refusal
from ultimatethinking.store.factory import open_store

# Clients were seen to go ahead without a server that took 4 s, and to wait for one of 1.8 s.
_SLOW_SECONDS = 2.0
_THOUGHT = {
    "thought": "A trial.",
    "thoughtNumber": 1,
    "totalThoughts": 1,
    "nextThoughtNeeded": False,
}
_TRIAL_CALLS: dict[str, dict[str, Any]] = {
    "sequential_thinking": _THOUGHT,
    "sequentialthinking": _THOUGHT,
    "sequentialthinking_tools": {
        "thought": "A trial.",
        "thought_number": 1,
        "total_thoughts": 1,
        "next_thought_needed": False,
    },
    "create_thinking_session": {},
    "get_reasoning_template": {},
    "plan_decomposition": {"problem": "A trial."},
}
_HARMLESS_CALL = "search_thoughts", {"keyword": "doctor", "allSessions": True}


@dataclass(frozen=True)
class Result:
    check: str
    status: Literal["ok", "warning", "failed"]
    message: str
    fix: str | None = None


def check_command(launch: Launch, reinstall: str) -> Result:
    if not launch.words:
        return Result("command", "failed", "The entry has no command.", reinstall)
    if fault := _fault_of(launch.words[0], launch):
        return Result("command", "failed", fault, reinstall)
    return Result("command", "ok", launch.words[0])


def check_server(launch: Launch, reinstall: str) -> Iterator[Result]:
    stage = "start"
    try:
        with Probe(launch.words, launch.env, launch.cwd) as probe:
            tools, seconds = probe.connect()
            listed = f"{len(tools)} tool{'s' * (len(tools) != 1)} listed after {seconds:.2f} s"
            if seconds < _SLOW_SECONDS:
                yield Result(stage, "ok", listed)
            else:
                slow = f"{listed}. A client may begin its first turn without them."
                yield Result(stage, "warning", slow, f"{reinstall} It compiles missing bytecode.")
            stage = "call"
            if _HARMLESS_CALL[0] in tools:
                probe.call(*_HARMLESS_CALL)
                yield Result(stage, "ok", f"{_HARMLESS_CALL[0]} answered")
                return
        # Other calls may write, so they go to a second server that keeps nothing.
        tool = next((name for name in _TRIAL_CALLS if name in tools), None)
        if tool is None:
            yield Result(stage, "warning", "None of its tools is one that doctor can call.")
            return
        launch = launch.in_memory()
        with Probe(launch.words, launch.env, launch.cwd) as probe:
            probe.connect()
            probe.call(tool, _TRIAL_CALLS[tool])
        yield Result(stage, "ok", f"{tool} answered")
    except ProbeFailure as failure:
        fix = f"Correct the entry's command, args or env. {reinstall}" if stage == "start" else None
        yield Result(stage, "failed", f"The server {failure}", fix)


def check_store(launch: Launch) -> Result:
    directory = launch.directory
    if not (directory or launch.database_url):
        return Result("store", "ok", "in memory: sessions end with the client")
    if directory and (cause := _why_unwritable(directory)):
        fix = "Make it a folder that you can write to, or install again with another --dir."
        return Result("store", "failed", f"{directory} is not writable: {cause}.", fix)
    settings = Settings(directory=directory, database_url=launch.database_url)
    try:
        with closing(open_store(settings)) as store:
            count = len(store.sessions(None))
    except Refusal as refusal:
        return Result("store", "failed", str(refusal))
    return Result(
        "store", "ok", f"{directory or 'PostgreSQL'}, {count} session{'s' * (count != 1)}"
    )


def check_hooks(hooks: list[Hook], launch: Launch, reinstall: str) -> Result:
    """Reads the hooks without running them: a shell command is more than was asked for."""
    matching = [hook for hook in hooks if hook.directory == launch.directory]
    if launch.database_url:
        matching = [hook for hook in hooks if not hook.names_directory]
    if not matching:
        kept = launch.directory or ("PostgreSQL" if launch.database_url else "memory")
        message = f"It reads {hooks[0].directory}, but the server keeps its sessions in {kept}."
        return Result("hook", "failed", message, reinstall)
    hook = matching[0]
    if fault := _fault_of(os.path.expanduser(hook.words[0]), launch):  # noqa: PTH111
        return Result("hook", "failed", fault, reinstall)
    if "--hook" not in hook.words:
        message = "It lacks --hook, and plain text does not reach every client's model."
        return Result("hook", "warning", message, reinstall)
    return Result("hook", "ok", "reads the server's store")


def _fault_of(command: str, launch: Launch) -> str | None:
    if Path(command).name == command:
        found = shutil.which(command, path=launch.env.get("PATH"))
        return None if found else f"{command} is not on the PATH."
    path = Path(launch.cwd, command)
    if any(shutil.which(f"{path}{suffix}") for suffix in ("", ".exe")):
        return None
    if command.startswith("~"):
        return f"{command} starts with ~, which clients do not expand."
    exists = os.path.exists(path)  # noqa: PTH110 - pathlib raises in a folder that is closed to us
    return f"{command} {'is not an executable file' if exists else 'does not exist'}."


def _why_unwritable(directory: Path) -> str | None:
    """Found by trying, since mode bits tell nothing of root, ACLs or a read-only mount."""
    nearest = next(path for path in (directory, *directory.parents) if os.path.lexists(path))
    try:
        if not nearest.is_dir():
            return f"{nearest} is not a folder"
        with tempfile.TemporaryFile(dir=nearest) as trial:
            trial.write(b"trial")
        for path in directory.glob("*.db*"):
            if not os.access(path, os.W_OK):
                return f"{path.name} is read-only"
    except OSError as error:
        return f"no file can be created in {nearest} ({error.strerror})"
    return None
