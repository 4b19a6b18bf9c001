"""The checks that `doctor` runs on one entry."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from ultimatethinking.cli.clients.command_line import take_flag
from ultimatethinking.cli.clients.entries import variable
from ultimatethinking.cli.clients.hooks import Hook
from ultimatethinking.cli.clients.launch import Launch
from ultimatethinking.cli.clients.probe import Probe, ProbeFailure
from ultimatethinking.cli.clients.profiles import Profile
from ultimatethinking.cli.clients.skill import Skill
from ultimatethinking.config import Settings, home_directory
from ultimatethinking.errors import Refusal
from ultimatethinking.store.factory import open_store

# Clients were seen to go ahead without a server that took 4 s, and to wait for one of 1.8 s.
_SLOW_SECONDS = 2.0
# The checks load their calculator only once a thought has a calculation in it.
_TRIAL_TEXT = "A trial: 40 MB/s * 2 min = 480 MB."
_THOUGHT = {
    "thought": _TRIAL_TEXT,
    "thoughtNumber": 1,
    "totalThoughts": 1,
    "nextThoughtNeeded": False,
}
_TRIAL_CALLS: dict[str, dict[str, Any]] = {
    "sequential_thinking": _THOUGHT,
    "sequentialthinking": _THOUGHT,
    "sequentialthinking_tools": {
        "thought": _TRIAL_TEXT,
        "thought_number": 1,
        "total_thoughts": 1,
        "next_thought_needed": False,
    },
    "create_thinking_session": {},
    "get_reasoning_template": {},
    "plan_decomposition": {"problem": "A trial."},
}
# A server outlives a broken check or plug-in, and only says so on stderr.
_SKIPPED = re.compile(r"The (?:check|plug-in) .* was skipped.*")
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
        with ExitStack() as running:
            probe = running.enter_context(Probe(launch.words, launch.env, launch.cwd))
            tools, seconds = probe.connect()
            yield _judge_start(len(tools), seconds, reinstall)
            stage = "call"
            called = []
            if _HARMLESS_CALL[0] in tools:
                probe.call(*_HARMLESS_CALL)
                called.append(_HARMLESS_CALL[0])
            if tool := next((name for name in _TRIAL_CALLS if name in tools), None):
                if (trial := launch.in_memory()) != launch:
                    # This call may write, so it goes to a second server, which stores nothing.
                    probe = running.enter_context(Probe(trial.words, trial.env, trial.cwd))
                    probe.connect()
                probe.call(tool, _TRIAL_CALLS[tool])
                called.append(tool)
            if called:
                yield Result(stage, "ok", f"{' and '.join(called)} answered")
            else:
                yield Result(stage, "warning", "None of its tools is one that doctor can call.")
            fix = "Install this package again with its dependencies, or mend the plug-in."
            for skipped in filter(None, map(_SKIPPED.search, probe.log())):
                yield Result("checks", "failed", skipped[0], fix)
    except ProbeFailure as failure:
        advice = f"Correct the entry's command, args or env. {reinstall}"
        yield Result(stage, "failed", f"The server {failure}", advice if stage == "start" else None)


def _judge_start(tool_count: int, seconds: float, reinstall: str) -> Result:
    listed = f"{tool_count} tool{'s' * (tool_count != 1)} listed after {seconds:.2f} s"
    if seconds < _SLOW_SECONDS:
        return Result("start", "ok", listed)
    slow = f"{listed}. A client may begin its first turn without them."
    return Result("start", "warning", slow, f"{reinstall} It compiles missing bytecode.")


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


def check_hooks(hooks: list[Hook], launch: Launch, profile: Profile, reinstall: str) -> Result:
    """Examine the hooks that one option of `install` adds.

    They are read and not run, because they are shell commands that may come with a clone.
    """
    option = hooks[0].trigger.option
    verb = "reads" if option == "hook" else "writes to"
    # A server that has no directory looks for runs in the default one.
    expected = launch.directory or (home_directory() if option == "watch" else None)
    matching = [hook for hook in hooks if hook.directory == expected]
    if launch.database_url and option == "hook":
        matching = [hook for hook in hooks if not hook.names_directory]
    served = {hook.trigger for hook in matching}
    if astray := [hook for hook in hooks if hook.trigger not in served]:
        kept = launch.directory or ("PostgreSQL" if launch.database_url else "memory")
        message = f"It {verb} {astray[0].directory}, but the server keeps its sessions in {kept}."
        return Result(option, "failed", message, reinstall)
    for hook in matching:
        if fault := _fault_of(os.path.expanduser(hook.words[0]), launch):  # noqa: PTH111
            return Result(option, "failed", fault, reinstall)
        if os.name == "nt" and not profile.hooks_take_args and hook.command[0] in "'\"":
            message = "PowerShell runs it, and needs `& ` before a quoted program."
            return Result(option, "failed", message, reinstall)
        if option == "hook" and "--hook" not in hook.words:
            message = "It lacks --hook, and plain text does not reach every client's model."
            return Result(option, "warning", message, reinstall)
        if option == "hook" and _misses_recall_setting(hook, launch):
            message = "It lacks the server's setting for recall, so it may offer earlier work."
            return Result(option, "warning", message, reinstall)
    missing = [t.title for t in profile.triggers if t.option == option and t not in served]
    if missing and option == "watch":
        message = f"There is no {missing[0]} hook, so some runs are not seen."
        return Result(option, "failed", message, reinstall)
    # Either hook of the brief is of use without the other.
    aside = f" (no {missing[0]} hook: `install --hook` adds it)" if missing else ""
    return Result(option, "ok", f"{verb} the server's store{aside}")


def _misses_recall_setting(hook: Hook, launch: Launch) -> bool:
    """A hook gets its flags and the user's environment, but not the entry's variables."""
    its_own = take_flag(hook.words, "--recall")[0] or os.environ.get(variable("recall"))
    return launch.setting("recall") not in (None, "on", its_own)


def check_skill(skill: Skill, reinstall: str) -> Result:
    if not skill.is_ours:
        return Result("skill", "ok", f"{skill.path}, with your own text")
    if not skill.is_current:
        return Result("skill", "warning", f"{skill.path} is from another version.", reinstall)
    return Result("skill", "ok", str(skill.path))


def _fault_of(command: str, launch: Launch) -> str | None:
    if Path(command).name == command:
        found = shutil.which(command, path=launch.env.get("PATH"))
        return None if found else f"{command} is not on the PATH."
    path = Path(launch.cwd, command)
    if any(_is_executable(f"{path}{suffix}") for suffix in ("", ".exe")):
        return None
    if command.startswith("~"):
        return f"{command} starts with ~, which clients do not expand."
    exists = os.path.exists(path)  # noqa: PTH110 - pathlib raises in a folder that is closed to us
    return f"{command} {'is not an executable file' if exists else 'does not exist'}."


def _is_executable(path: str) -> bool:
    """Windows has no mode bit for it, and goes by the name's ending."""
    named_so = os.name != "nt" or path.lower().endswith((".exe", ".com", ".cmd", ".bat"))
    return named_so and bool(shutil.which(path))


def _why_unwritable(directory: Path) -> str | None:
    """It tries a write, since mode bits do not account for root, ACLs or a read-only mount."""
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
