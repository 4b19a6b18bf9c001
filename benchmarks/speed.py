"""Measures cost, speed and faults beside the reference server: python -m benchmarks.speed"""

import argparse
import compileall
import tempfile
from pathlib import Path

import ultimatethinking
from benchmarks import beside_reference, faults, growth
from benchmarks.peers import reference_command

PARTS = {
    "listing": beside_reference.listing,
    "latency": beside_reference.latency,
    "slowest": beside_reference.slowest_replies,
    "startup": beside_reference.startup,
    "growth": growth.long_sessions,
    "tools": growth.tools,
    "kills": faults.kills,
    "stopping": faults.stopping,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append", help="default: every part")
    parser.add_argument("--node-modules", type=Path, help="one that has the reference already")
    args = parser.parse_args()
    # As `install` does. Without bytecode, start-up takes twice as long.
    compileall.compile_dir(Path(ultimatethinking.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        reference = reference_command(args.node_modules, Path(folder))
        for name in args.only or PARTS:
            print(f"\n# {name}", flush=True)
            PARTS[name](reference, Path(folder))


if __name__ == "__main__":
    main()
