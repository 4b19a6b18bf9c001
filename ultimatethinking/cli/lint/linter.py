"""Replays a recording of any kind, and reports what the checks find."""

import dataclasses
import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ultimatethinking.cli.inputs.decoding import BadFile
from ultimatethinking.cli.inputs.exports import checked_export
from ultimatethinking.cli.inputs.json_file import JsonFile, Located
from ultimatethinking.cli.inputs.recordings import Recording, Source, is_local_path, read_recording
from ultimatethinking.cli.inputs.transcripts import Call, Transcript
from ultimatethinking.cli.lint.calls import (
    OWN_TOOL,
    THINKING_TOOLS,
    Replay,
    by_server,
    replay_registry,
    replay_settings,
)
from ultimatethinking.cli.lint.exports import ExportReplay
from ultimatethinking.cli.lint.report import Report
from ultimatethinking.config import MAX_INTEGER, Settings, workspace_name

# Goes through steps, and may show how far it has got.
Track = Callable[[Sequence[Any], str], Iterable[Any]]

_CITATION_CODE = "broken-citation"
_MOST_FINDINGS_A_THOUGHT = 10_000


class Linter:
    def __init__(self, settings: Settings, *, workspace_given: bool, track: Track) -> None:
        self._hidden = settings.disabled_checks
        self._workspace_given, self._track = workspace_given, track
        self._settings = replay_settings(settings, window=MAX_INTEGER)
        self._registry = replay_registry(self._settings)
        self._registry.checks.most_logged = _MOST_FINDINGS_A_THOUGHT

    def lint(self, source: Source) -> Report:
        report = Report(source.name)
        try:
            recording = read_recording(source.name, (*THINKING_TOOLS, *self._registry.tools))
            self._lint(recording, report, was_named=source.was_named)
        except BadFile as fault:
            remarks = [self._registry.checks.redact(str(fault))[0]]
            report = Report(source.name)
            (report.faults if source.was_named else report.notes).extend(remarks)
        report.findings = [found for found in report.findings if found["code"] not in self._hidden]
        report.findings.sort(key=lambda finding: finding["line"])
        return report

    def _lint(self, recording: Recording, report: Report, *, was_named: bool) -> None:
        file = recording.file
        report.notes += recording.skipped
        for located in recording.exports:
            self._lint_export(file, located, report)
        arguments = [Call(file.line_of(other), OWN_TOOL, other.value) for other in recording.others]
        if recording.transcript:
            self._lint_transcript(recording.transcript, report)
        if recording.transcript or not was_named:  # What else it has is not for us to refuse.
            arguments = [call for call in arguments if _has_thought(call)]
        elif arguments and not any(map(_has_thought, arguments)):
            raise BadFile(
                file.name,
                "is not an export, a transcript, or tool arguments with a thought.",
                arguments[0].line,
            )
        for line, cause in self._lint_calls(arguments, self._settings, report):
            report.faults.append(f"{file.name}:{line}: {cause}")

    def _lint_export(self, file: JsonFile, located: Located, report: Report) -> None:
        replay = ExportReplay(checked_export(file, located), self._settings, self._registry.checks)
        entries = file.parts(file.parts(located)["thoughts"]).values()
        lines = {entry.value["id"]: file.line_of(entry) for entry in entries}
        for node in self._track(list(replay.final.nodes.values()), file.name):
            replay.send(node, lines.get(node.id, 0), report)

    def _lint_transcript(self, transcript: Transcript, report: Report) -> None:
        """Citations are looked up in the project that it was recorded in."""
        settings, folder = self._settings, None if self._workspace_given else transcript.folder
        is_here = bool(folder and is_local_path(folder) and os.path.isdir(folder))  # noqa: PTH112 - pathlib may raise
        if folder and is_here:
            settings = dataclasses.replace(settings, workspace=workspace_name(folder))
        for line, cause in self._lint_calls(transcript.calls, settings, report):
            report.notes.append(f"{report.file}:{line}: a call was not checked: {cause}")
        if folder and not is_here:
            report.findings = [f for f in report.findings if f["code"] != _CITATION_CODE]

    def _lint_calls(
        self, calls: Sequence[Call], settings: Settings, report: Report
    ) -> list[tuple[int, str]]:
        """Returns the line and the cause of each thought that was refused."""
        refused = []
        for group in by_server(calls, self._registry):
            replay = Replay(group, settings, self._registry)
            for call in self._track(group, report.file):
                if cause := replay.send(call):
                    refused.append((call.line, cause))
            replay.finish(report)
        return refused


def _has_thought(call: Call) -> bool:
    return isinstance(call.arguments, dict) and "thought" in map(str.lower, call.arguments)
