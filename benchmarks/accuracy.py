"""How often the checks are right on public data, through a real server and the SDK's client.

    python -m benchmarks.accuracy DATA_FOLDER [--only PART ...] [--show]

Each part reads one JSON Lines file of the folder. A trace, line, paragraph or run is a chain of
its own.

traces       mistakes.jsonl: `steps`, and `mistake`, the first wrong step from 0, or null. From the
             multistep arithmetic of BIG-Bench Mistake (Tyen et al.; Apache-2.0).
lines        solution-lines.jsonl: `text`; for some also `planted`, with a wrong result, and the
             `right` value. From the GSM8K training set (Cobbe et al.; MIT).
science      science-solutions.jsonl: `steps` and `mistake`, as above. Model-written maths, physics
             and chemistry from MR-Ben (Zeng et al.; MIT).
prose        design-prose.jsonl: `text`, a paragraph in which any finding is presumed a false
             alarm. From the Rust RFCs (MIT or Apache-2.0).
agents       agent-thoughts.jsonl: a SWE-bench run's `id`, its `thoughts`, and whether it
             `resolved` its task. From Gemini 3 Pro under mini-swe-agent (MIT).
calls        thinking-calls.jsonl: a run's `calls`, each sent as it is. From the Trae runs in
             ISO-Bench (Apache-2.0).
comparisons  The texts of every file in the folder, as written and with a wrong ratio planted.
"""

import argparse
import asyncio
from pathlib import Path

from benchmarks.checks import comparisons, real_use, solutions
from benchmarks.checks.reader import new_reader

PARTS = {
    "traces": (solutions.traces, "mistakes.jsonl"),
    "lines": (solutions.lines, "solution-lines.jsonl"),
    "science": (solutions.science, "science-solutions.jsonl"),
    "prose": (real_use.prose, "design-prose.jsonl"),
    "agents": (real_use.agents, "agent-thoughts.jsonl"),
    "calls": (real_use.calls, "thinking-calls.jsonl"),
    "comparisons": (comparisons.comparisons, "."),
}


async def measure(folder, parts, show):
    for part in parts:
        method, name = PARTS[part]
        async with new_reader(show) as reader:
            await method(reader, folder / name)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="the folder with the data files")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS), metavar="PART")
    parser.add_argument("--show", action="store_true", help="print each flagged or missed text")
    options = parser.parse_args()
    names = [PARTS[part][1] for part in options.only]
    if missing := [name for name in names if not (options.folder / name).exists()]:
        parser.error(f"{options.folder} lacks {', '.join(missing)}")
    asyncio.run(measure(options.folder, options.only, options.show))


if __name__ == "__main__":
    main()
