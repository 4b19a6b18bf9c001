"""`doctor`: test each client's entry, and say how to fix what fails."""

import argparse
import json
from typing import Any

from ultimatethinking.cli.clients.diagnosis import Report, diagnose
from ultimatethinking.cli.clients.profiles import PROFILES

EXAMPLE = "doctor codex"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "client",
        metavar="CLIENT",
        nargs="?",
        choices=PROFILES,
        help=f"{', '.join(PROFILES)} (default: all)",
    )
    parser.add_argument(
        "--trust-project",
        action="store_true",
        help="also start an entry in this project's settings that does more than run this server",
    )
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> int:
    profiles = [PROFILES[args.client]] if args.client else list(PROFILES.values())
    reports = []
    for profile in profiles:
        for report in diagnose(profile, trust_project=args.trust_project):
            reports.append(report)
            if not args.json:
                _print(report)
    statuses = [result.status for report in reports for result in report.results]
    healthy = bool(reports) and "failed" not in statuses
    if args.json:
        print(json.dumps({"ok": healthy, "entries": [_as_json(r) for r in reports]}, indent=2))
    elif not reports:
        print("No entry for this server was found. Your own settings would be in:")
        for profile in profiles:
            print(f"  {profile.name:<15}{profile.servers.user_path}")
        install = f"install {args.client}" if args.client else "install"
        print(f"Run `ultimatethinking {install}`.")
    return 0 if healthy else 1


def _print(report: Report) -> None:
    entry = f"{report.name} in " if report.name else ""
    lines = [f"{report.profile.title}: {entry}{report.config}"]
    for result in report.results:
        lines.append(f"  {result.status:<8}{result.check:<8} {result.message}")
        if result.fix:
            lines.append(f"{'fix':>13}      {result.fix}")
    for line in lines:
        # Names and a failed server's last words come from outside, and must not steer a terminal.
        print("".join(c if c.isprintable() else "\ufffd" for c in line), flush=True)


def _as_json(report: Report) -> dict[str, Any]:
    checks = [{k: v for k, v in vars(result).items() if v} for result in report.results]
    return {
        "client": report.profile.name,
        "config": str(report.config),
        "name": report.name,
        "checks": checks,
    }
