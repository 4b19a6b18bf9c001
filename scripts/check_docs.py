"""Writes docs/checks.md from the checks' own descriptions and examples.

Run `python -m scripts.check_docs`. Each message on the page comes from running its example.
"""

import json
import re
import subprocess
from collections.abc import Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ultimatethinking import Check, SessionManager
from ultimatethinking.checks.catalog import CHECKS
from ultimatethinking.plugin import Example
from ultimatethinking.plugin.builtin import Watching
from ultimatethinking.project.examples import FILES, FILES_LATER, RUNS
from ultimatethinking.project.runs.payloads import Report
from ultimatethinking.project.runs.recording import record
from ultimatethinking.project.runs.store import RunStore
from ultimatethinking.prose.credentials import redact

PAGE = Path(__file__).parent.parent / "docs" / "checks.md"

_INTRODUCTION = """\
<!-- Made by `python -m scripts.check_docs`. Edit the checks, not this page. -->

# Checks

Checks run on each thought as it arrives, and on its `reasoning` and `evidence`. A finding is
`{id, code, level, about, message}`. It never refuses a thought. A reply has at most three, errors
first. A finding lapses when its thought is revised, refuted or stale, when a later thought lists
its id in `resolves`, or when its cause is [repaired](ledger.md#what-is-open).

To turn checks off, list their codes in `ULTIMATE_THINKING_DISABLED_CHECKS`, separated by commas.
To add your own, see [plugins.md](plugins.md).

## What the checks cannot see

**Silence is not verification.** A thought with no finding may be wrong. There is no model in the
server: a check matches forms of text and follows the links that were declared. A false alarm
costs more than a miss, so where an ordinary reading makes the text right, a check says nothing.

No check sees:

- whether a claim is true, or a conclusion follows from its premises;
- whether a right calculation starts from the right numbers;
- a sum that is not written out;
- whether evidence was really observed, apart from cited lines and [watched runs](runs.md);
- a dependency that the thought does not declare;
- reasoning that was never sent to the server.

The words that the checks know are English. [figures.md](figures.md) has their measured accuracy.
"""


def findings_of(check: type[Check], example: Example) -> list[dict[str, Any]]:
    """What the example's last thought gets. For a watching check, what a later resume gets."""
    with (
        TemporaryDirectory() as folder,
        TemporaryDirectory() as store,
        SessionManager(store if cites_runs(example) else None, workspace=folder) as manager,
    ):
        _write(Path(folder), FILES)
        if cites_runs(example):
            _watch_runs(Path(folder).resolve(), RunStore(Path(store)))
        for number, fields in enumerate(_thoughts(example), 1):
            counts = {"thoughtNumber": number, "totalThoughts": number, "nextThoughtNeeded": True}
            # A message may name the session, and the page must be the same each time.
            arguments = {**counts, "sessionId": "k7mq2xwd", **fields}
            reply = manager.call("sequential_thinking", arguments)
        if issubclass(check, Watching):
            _write(Path(folder), FILES_LATER)
            reply = manager.call("create_thinking_session", {"resume": reply["sessionId"]})
    return list(reply.get("findings", []))


def page() -> str:
    rows = [f"| [`{check.code}`](#{check.code}) | {check.level} |" for check in CHECKS]
    parts = [_INTRODUCTION, "## The checks", "\n".join(["| Code | Level |", "|---|---|", *rows])]
    parts.append("In the examples, `t1` is a thought, and `=>` is the message that it gets.")
    for check in CHECKS:
        parts += _section(check)
    return "\n\n".join(part.strip() for part in parts) + "\n"


def _section(check: type[Check]) -> Iterator[str]:
    yield f"### {check.code}"
    yield check.description
    if any(path in str(check.fires_on) for path in FILES):
        watching = issubclass(check, Watching)
        for path, text in (FILES_LATER if watching else FILES).items():
            yield f"Here `{path}` {'has since become' if watching else 'is'}:"
            yield f"```text\n{text}```"
    if any(map(cites_runs, check.fires_on)):
        first, second = (f"`{command}` printed `{output}`" for command, output in RUNS)
        edited = next(iter(FILES))
        yield f"Before these examples, {first}, then `{edited}` was edited, then {second}."
    for title, examples in (("Fires on:", check.fires_on), ("Silent on:", check.silent_on)):
        shown = ["\n".join(_lines(check, example)) for example in examples]
        gap = "\n\n" if any("\n" in example for example in shown) else "\n"
        yield f"{title}\n\n```text\n{gap.join(shown)}\n```"


def _lines(check: type[Check], example: Example) -> Iterator[str]:
    for number, fields in enumerate(_thoughts(example), 1):
        yield f"t{number}  {redact(fields['thought'])[0]}"  # as stored
        if rest := [f"{name}: {json.dumps(v)}" for name, v in fields.items() if name != "thought"]:
            yield f"    {', '.join(rest)}"
    for finding in findings_of(check, example):
        if finding["code"] == check.code:
            yield "=>  " + re.sub(r"\d\d:\d\d:\d\d UTC", "09:30:00 UTC", finding["message"])


def _thoughts(example: Example) -> list[Mapping[str, Any]]:
    return [{"thought": example}] if isinstance(example, str) else list(example)


def cites_runs(example: Example) -> bool:
    programs = ("$ ", "fuzz.py:", "mypy:")
    entries = (entry for fields in _thoughts(example) for entry in fields.get("evidence", ()))
    return any(entry.startswith(programs) for entry in entries)


def _watch_runs(folder: Path, store: RunStore) -> None:
    subprocess.run(["git", "init", "-q", folder], check=True)
    for (command, output), files in zip(RUNS, (FILES, FILES_LATER), strict=True):
        _write(folder, files)
        record(store, Report(command, output, exit=0, whole=True), folder, folder)


def _write(folder: Path, files: Mapping[str, str]) -> None:
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
