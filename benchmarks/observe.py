"""Times the hook in a checkout of 20,000 files: python -m benchmarks.observe

The bar is twice the time of `brief --hook` plus one `git status`.
"""

import argparse
import compileall
import json
import shutil
import statistics
import subprocess
import sysconfig
import tempfile
import time
from pathlib import Path

import ultimatethinking
from tests.hook_payloads import claude
from tests.repository import Repository
from ultimatethinking import SessionManager
from ultimatethinking.project.runs.store import MOST_RUNS, Run, RunStore

EXECUTABLE = shutil.which("ultimatethinking", path=sysconfig.get_path("scripts"))
OUTPUT = "tests/test_module.py::test_case PASSED\n" * 200 + "200 passed in 1.02s"
EDITED_FILES = 20


def build_checkout(root: Path, files: int) -> None:
    source = {f"p{n // 100}/m{n}.py": f"VALUE = {n}\n" * 80 for n in range(files)}
    repository = Repository(root, source)
    time.sleep(1.1)  # Git reads every file whose time is that of its index, until that has aged.
    repository.git("status")
    for number in range(EDITED_FILES):
        repository.write(f"p0/m{number}.py", "VALUE = None\n" * 80)


def fill_store(directory: Path, root: Path) -> None:
    """With as many runs as are kept, so that each new one also expels an old one."""
    for number in range(MOST_RUNS):
        command = f"pytest -q tests/test_{number}.py"
        run = Run(str(root), str(root), command, time.time(), True, 0, True, 1.0)
        RunStore(directory).add(run, OUTPUT, None)


def milliseconds(words: list[object], root: Path, sent: object = None) -> float:
    started = time.perf_counter()
    subprocess.run(
        [*map(str, words)],
        cwd=root,
        input=json.dumps(sent).encode(),
        capture_output=True,
        check=True,
    )
    return (time.perf_counter() - started) * 1000


def thought_milliseconds(manager: SessionManager, number: int, evidence: str) -> float:
    counts = {"thoughtNumber": number, "totalThoughts": 99, "nextThoughtNeeded": True}
    started = time.perf_counter()
    manager.call("sequential_thinking", {"thought": f"{number}", "evidence": [evidence], **counts})
    return (time.perf_counter() - started) * 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=20_000)
    parser.add_argument("--rounds", type=int, default=15)
    args = parser.parse_args()
    compileall.compile_dir(Path(ultimatethinking.__file__).parent, quiet=1)  # as `install` does
    with tempfile.TemporaryDirectory() as folder:
        root, directory = Path(folder).resolve() / "project", Path(folder) / "store"
        build_checkout(root, args.files)
        fill_store(directory, root)
        start = {"hook_event_name": "SessionStart", "source": "startup", "cwd": str(root)}
        commands = {
            "observe": (
                [EXECUTABLE, "observe", "--dir", directory],
                claude("pytest", OUTPUT, cwd=root),
            ),
            "brief --hook": ([EXECUTABLE, "brief", "--hook", "--dir", directory], start),
            "git status": (["git", "status"], None),
        }
        citations = {
            "a thought that cites a run": "$ pytest => 200 passed",
            "a thought that misquotes every run": "$ pytest => 9999 passed",
        }
        times: dict[str, list[float]] = {name: [] for name in (*commands, *citations)}
        with SessionManager(directory, workspace=root) as manager:
            thought_milliseconds(manager, 1, "There is a session for the brief to print.")
            # In turns, so that a busy moment slows all of them alike.
            for turn in range(1, args.rounds + 1):
                for name, (words, sent) in commands.items():
                    times[name].append(milliseconds(words, root, sent))
                for number, (name, evidence) in enumerate(citations.items(), 2 * turn):
                    times[name].append(thought_milliseconds(manager, number, evidence))
        store = RunStore(directory)
        newest = store.snapshot(store.files()[0])
        assert newest and len(newest.files) == EDITED_FILES, "the hook did not do its work"
    medians = {name: statistics.median(taken) for name, taken in times.items()}
    for name, median in medians.items():
        print(f"{name}: {median:.0f} ms")
    ratio = medians["observe"] / (medians["brief --hook"] + medians["git status"])
    print(f"observe / (brief --hook + git status): {ratio:.2f} (the bar is 2)")


if __name__ == "__main__":
    main()
