"""Reads what each client tells its hook after a shell command."""

import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote

Payload = Mapping[str, Any]

_TRANSCRIPT_BYTES = 4 << 20  # The command has just ended, so its line is near the end.
_SAVED_OUTPUT_BYTES = 1 << 16
_CLAUDE_LONGEST_OUTPUT = 30_000
_CLAUDE_CUT = re.compile(r"\.\.\. \[\d+ (?:characters|lines) truncated\] \.\.\.")
_CODEX_CUT = re.compile(r"\AWarning: truncated output|…\d+ (?:tokens|chars) truncated…")
_OPENING_ECHO = re.compile(r"""echo ["']?(?P<text>\w[\w .:]*+)["']? *+(?:;|&&|\n)""")
_WAITS = re.compile(r"\b(?:sleep|wait)\b")
# Unless the model asks otherwise, Codex hands over a first chunk after ten seconds.
_TOOK_LONG = re.compile(r"(?<![\d.])[1-9]\d++(?:\.\d++)? ?s(?:ec(?:ond)?s?)?\b|\dm ?[\d.]++s\b")
_GEMINI_CUT = re.compile(r"\[GEMINI_CLI_WARNING: Output truncated|\[Binary output detected")
_GEMINI_FOOTER = re.compile(
    r"(?:\nExit Code: (?P<exit>-?\d{1,10}))?(?:\nSignal: (?P<signal>\w+))?"
    r"(?:\nBackground PIDs: (?P<background>[\d, ]+))?(?:\nProcess Group PGID: \d+)?\Z"
)


@dataclass(frozen=True)
class Report:
    """A client's account of one command. Nothing in it is redacted yet."""

    command: str
    output: str | None = None  # None if it has no outcome: it was still running, or was stopped
    exit: int | None = None
    whole: bool = False  # whether `output` is all that it printed
    seconds: float | None = None
    folder: str = ""  # where the client was told to run it, if not in the agent's own folder


def read_report(payload: Payload) -> Report | None:
    """None for anything but the end of a shell command."""
    given = payload.get("tool_input")
    command = given.get("command") if isinstance(given, dict) else None
    if not isinstance(command, str) or not command.strip():
        return None
    match payload.get("hook_event_name"), payload.get("tool_name"), payload.get("tool_response"):
        case "PostToolUse", "Bash", dict(response):
            return _claude_success(command, payload, response)
        case "PostToolUseFailure", "Bash", _:
            return _claude_failure(command, payload)
        case "PostToolUse", "Bash", str(response):
            return _codex(command, payload, response)
        case "AfterTool", "run_shell_command", {"llmContent": str(content)}:
            folder = payload["tool_input"].get("dir_path")
            report = _gemini(command, content)
            return replace(report, folder=folder) if isinstance(folder, str) else report
    return None


def _claude_success(command: str, payload: Payload, response: Payload) -> Report:
    if any(response.get(key) for key in ("backgroundTaskId", "timedOutAfterMs", "interrupted")):
        return Report(command)
    streams = [response.get("stdout"), response.get("stderr")]
    output = "\n".join(stream for stream in streams if stream and isinstance(stream, str))
    saved = response.get("persistedOutputPath")
    whole = not (saved or response.get("isImage") or _claude_cut(output))
    if tail := _end_of_file(saved, _SAVED_OUTPUT_BYTES).partition(b"\n")[2]:
        output += "\n…\n" + tail.decode(errors="replace")
    # It reports as a success a status that it can explain, such as grep's 1, and omits the number.
    explained = response.get("returnCodeInterpretation") or response.get("exitMeaning")
    return Report(command, output, None if explained else 0, whole, _claude_seconds(payload))


def _claude_failure(command: str, payload: Payload) -> Report:
    error = payload.get("error")
    ended = re.match(r"Exit code (-?\d{1,10})(?:\n|\Z)", error) if isinstance(error, str) else None
    if not ended or payload.get("is_interrupt"):
        return Report(command)
    output = ended.string[ended.end() :]
    if output.startswith("Command timed out after"):
        return Report(command)
    return Report(command, output, int(ended[1]), not _claude_cut(output), _claude_seconds(payload))


def _claude_cut(output: str) -> bool:
    return len(output) >= _CLAUDE_LONGEST_OUTPUT or bool(_CLAUDE_CUT.search(output))


def _claude_seconds(payload: Payload) -> float | None:
    milliseconds = payload.get("duration_ms")
    return milliseconds / 1000 if isinstance(milliseconds, int) else None


def _codex(command: str, payload: Payload, response: str) -> Report:
    """Its payload has no exit status, and of a slow command only the last chunk of output."""
    report = Report(command, response, whole=not _CODEX_CUT.search(response))
    item = _codex_item(payload)
    if "aggregated_output" not in item and _may_be_last_chunk(command, response):
        report = replace(report, whole=False)
    if isinstance(output := item.get("aggregated_output"), str) and output != response:
        # Where the transcript does not extend the payload, one of them has lost something.
        extends = output.endswith(response) and not _CODEX_CUT.search(output)
        report = replace(report, output=output if extends else response, whole=extends)
    if isinstance(status := item.get("exit_code"), int):
        report = replace(report, exit=status)
    if isinstance(folder := item.get("cwd"), str) and folder.startswith("file:///"):
        path = unquote(folder.removeprefix("file://"))
        report = replace(report, folder=path.lstrip("/") if os.name == "nt" else path)
    match item.get("duration"):
        case {"secs": int(seconds), "nanos": int(nanoseconds)}:
            report = replace(report, seconds=seconds + nanoseconds / 1e9)
    return report


def _may_be_last_chunk(command: str, output: str) -> bool:
    """Nothing marks a last chunk, so this goes by signs that it was slow, or has lost its start."""
    opening = _OPENING_ECHO.match(command)
    lost_start = opening and opening["text"].strip() not in output
    return bool(lost_start or _WAITS.search(command) or _TOOK_LONG.search(output[-2000:]))


def _codex_item(payload: Payload) -> Payload:
    """The transcript's record of this command, or an empty one."""
    call = payload.get("tool_use_id")
    if not call or not isinstance(call, str):
        return {}
    lines = _end_of_file(payload.get("transcript_path"), _TRANSCRIPT_BYTES).split(b"\n")
    wanted = call.encode(errors="replace")
    for line in (line for line in reversed(lines) if wanted in line):
        with suppress(ValueError, RecursionError):
            match json.loads(line):
                case {"payload": {"item": {"type": "CommandExecution"} as item}}:
                    if item.get("id") == call and item.get("status") != "in_progress":
                        return dict(item)
    return {}


def _gemini(command: str, content: str) -> Report:
    content = content.removeprefix("<untrusted_context>\n").removesuffix("\n</untrusted_context>")
    # A command that was moved to the background, timed out or cancelled gets a sentence instead.
    if not content.startswith("Output: "):
        return Report(command)
    footer = _GEMINI_FOOTER.search(content, max(0, len(content) - 1000))
    assert footer  # Every part of it is optional.
    if footer["signal"] not in (None, "0"):
        return Report(command)
    output = content[len("Output: ") : footer.start()]
    whole = not (footer["background"] or _GEMINI_CUT.search(output))
    return Report(command, "" if output == "(empty)" else output, int(footer["exit"] or 0), whole)


def _end_of_file(path: object, most_bytes: int) -> bytes:
    with suppress(OSError, ValueError):
        if isinstance(path, str) and Path(path).is_file():
            with Path(path).open("rb") as file:
                file.seek(max(0, os.fstat(file.fileno()).st_size - most_bytes))
                return file.read(most_bytes)
    return b""
