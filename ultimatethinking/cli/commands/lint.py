"""`lint FILE...`: run the checks over recorded thoughts."""

import argparse
import sys

from ultimatethinking.cli import stored
from ultimatethinking.config import load_settings
from ultimatethinking.ledger.model import Json
from ultimatethinking.prose.text import well_formed
from ultimatethinking.render.listings import counted
from ultimatethinking.render.terminal import json_text, note, say, track

EXAMPLE = "lint ~/.claude/projects"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        metavar="FILE",
        nargs="+",
        help="an export, tool arguments, a client's transcript or a folder of them; - for stdin",
    )
    parser.add_argument(
        "--workspace",
        help="where cited files are (default: a transcript's folder, else the working directory)",
    )
    parser.add_argument("--disabled-checks", metavar="CODES", help="checks to leave out")
    stored.add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    from ultimatethinking.cli.inputs.recordings import find_sources
    from ultimatethinking.cli.lint.linter import Linter

    sources = list(find_sources(args.files))
    # One bar at a time: over the files if there are several, else over the one file's thoughts.
    linter = Linter(
        load_settings(vars(args)),
        workspace_given=bool(args.workspace),
        track=track if len(sources) == 1 else lambda steps, _: steps,
    )
    reports = [linter.lint(source) for source in track(sources, "Linting")]
    findings = [finding for report in reports for finding in report.findings]
    faults = [fault for report in reports for fault in report.faults]
    if args.json:
        sys.stdout.write(json_text([f | {"file": well_formed(f["file"])} for f in findings]))
    else:
        for finding in findings:
            say(_line(finding))
    for remark in (*faults, *(remark for report in reports for remark in report.notes)):
        note(remark)
    thoughts = sum(report.thoughts for report in reports)
    if not thoughts and not faults:  # or silence would pass for a clean result
        note("No thoughts were found, so nothing was checked.")
    elif thoughts and sys.stderr.isatty():
        note(f"{counted(len(findings), 'finding')} in {counted(thoughts, 'thought')}.")
    return 2 if faults else int(bool(findings))


def _line(finding: Json) -> str:
    fate = f" (Later {finding['later']}.)" if "later" in finding else ""
    return f"{finding['file']}:{finding['line']}: {finding['code']} {finding['message']}{fate}"
