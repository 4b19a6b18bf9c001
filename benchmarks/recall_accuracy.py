"""How often ranked search and `related` find a bug report's original, through a real server.

    python -m benchmarks.recall_accuracy BUG_REPORTS.jsonl [--show]

Each line has `id`, `title`, `text` and a `role`: `stored`, `same` (with `as`, the ids of the stored
reports that it duplicates) or `unrelated`. We use Hadoop's from GitBugs (Patil 2025; CC BY 4.0).

Each stored report becomes a finished session of one thought. Each other one is sent as a query,
and as the first thought of a new session, which is then cleared.
"""

import argparse
import json
import tempfile
from pathlib import Path

from benchmarks.peers import OURS, Peer


def _text(report: dict) -> str:
    return f"{report['title']}\n{report['text']}"


def _first_thought(peer: Peer, report: dict, *, finished: bool) -> dict:
    numbers = {"thoughtNumber": 1, "totalThoughts": 1, "nextThoughtNeeded": not finished}
    return peer.call(
        "sequential_thinking", thought=_text(report), sessionId=report["id"], **numbers
    )


def _offered(peer: Peer, report: dict, show: bool) -> set[str]:
    related = _first_thought(peer, report, finished=False).get("related", [])
    peer.call("clear_session", sessionId=report["id"])
    for entry in related if show else ():
        print(f"{report['role']}: {report['title']}\n    {entry['text']} ({entry['why']})")
    return {entry["id"].rpartition("/")[0] for entry in related}


def _share(label: str, outcomes: list[bool]) -> None:
    print(f"{label}: {sum(outcomes)} of {len(outcomes)} ({sum(outcomes) / len(outcomes):.1%})")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("reports", type=Path)
    parser.add_argument("--show", action="store_true", help="print what `related` offers")
    args = parser.parse_args()
    reports: dict[str, list[dict]] = {"stored": [], "same": [], "unrelated": []}
    for line in args.reports.read_text(encoding="utf-8").splitlines():
        report = json.loads(line)
        reports[report["role"]].append(report)
    with (
        tempfile.TemporaryDirectory() as scratch,
        Peer([*OURS, "--dir", f"{scratch}/store", "--workspace", scratch]) as peer,
    ):
        for report in reports["stored"]:
            _first_thought(peer, report, finished=True)
        in_top_three, offered = [], []
        for report in reports["same"]:
            matches = peer.call("search_thoughts", query=_text(report)).get("matches", [])
            in_top_three.append(any(match["sessionId"] in report["as"] for match in matches[:3]))
            offered.append(not _offered(peer, report, args.show).isdisjoint(report["as"]))
        spoke = [bool(_offered(peer, report, args.show)) for report in reports["unrelated"]]
    _share("query has the original in its top three", in_top_three)
    _share("related offers the original", offered)
    _share("related speaks for an unrelated report", spoke)


if __name__ == "__main__":
    main()
