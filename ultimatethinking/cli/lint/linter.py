"""Tells what kind of recording a file is, and replays it."""

import dataclasses
import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ultimatethinking.cli.inputs.decoding import BadFile
from ultimatethinking.cli.inputs.exports import checked_export, is_export
from ultimatethinking.cli.inputs.json_file import JsonFile, Located
from ultimatethinking.cli.inputs.transcripts import Call, Transcript, is_transcript_entry
from ultimatethinking.cli.lint.calls import OWN_TOOL, RecordedThought, Replay, by_server
from ultimatethinking.cli.lint.exports import ExportReplay
from ultimatethinking.cli.lint.report import SECRET_CODE, Report
from ultimatethinking.config import MAX_INTEGER, Settings, workspace_name
from ultimatethinking.sessions.registry import Registry

# Goes through steps, and may show how far it has got.
Track = Callable[[Sequence[Any], str], Iterable[Any]]

_CITATION_CODE = "broken-citation"
_MOST_FINDINGS_A_THOUGHT = 10_000


class Linter:
    def __init__(self, settings: Settings, *, workspace_given: bool, track: Track) -> None:
        self._hidden = settings.disabled_checks
        self._workspace_given, self._track = workspace_given, track
        self._settings = dataclasses.replace(
            settings,
            toolsets=None,
            # Messages quote thoughts, so credentials are replaced even when they go unreported.
            disabled_checks=settings.disabled_checks - {SECRET_CODE},
            max_history_size=MAX_INTEGER,
            max_branches=MAX_INTEGER,
            max_sessions=MAX_INTEGER,
        )
        self._registry = Registry(self._settings)
        self._registry.tools[RecordedThought.name] = RecordedThought()
        self._registry.checks.most_logged = _MOST_FINDINGS_A_THOUGHT

    def lint(self, name: str) -> Report:
        report = Report(name)
        try:
            self._lint(JsonFile.read(name), report)
        except BadFile as fault:
            return Report(name, faults=[self._registry.checks.redact(str(fault))[0]])
        report.findings = [found for found in report.findings if found["code"] not in self._hidden]
        report.findings.sort(key=lambda finding: finding["line"])
        return report

    def _lint(self, file: JsonFile, report: Report) -> None:
        transcript, is_transcript = Transcript(), False
        arguments: list[Call] = []
        for located in file.records():
            value, line = located.value, file.line_of(located)
            if is_export(value):
                self._lint_export(file, located, report)
            elif is_transcript_entry(value) and "thought" not in value:
                transcript.add(value, line)
                is_transcript = True
            elif value != []:
                arguments.append(Call(line, OWN_TOOL, value))
        if is_transcript:  # what else it holds is the client's own, and is not for us to refuse
            self._lint_transcript(transcript, report)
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
        # A network path is not opened on a file's word.
        is_here = bool(folder and not folder.startswith(("//", "\\\\")) and os.path.isdir(folder))  # noqa: PTH112 - pathlib may raise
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
