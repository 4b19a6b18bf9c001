"""Listing size, time a call and start-up, interleaved with the reference server."""

import random
import subprocess
import time
from contextlib import ExitStack, chdir
from pathlib import Path
from statistics import median, quantiles

import orjson

from benchmarks.peers import BARE, OURS, QUIET, Peer, clean_environment, thought_text

_CALLS = 3000
_WARM_UP = 200
_TURN = 50  # calls to one server before the next has its turn
_STARTS = 15
_FRESH_PROCESSES = 5
_WRONG = "900 req/s × 0.35 s = 215. 3 hours = 200 minutes. It went 1330 -> 646 ms, 4.1x faster."
_DEMANDING = {
    "prose": ("", {}),
    "a conversion": ("Copying takes 2 GB / 100 MB/s = 20 s.", {}),
    "everything wrong": (
        f"{_WRONG} See src/pool.py:4. All tests pass.",
        {"evidence": ["src/pool.py:900", "pytest: 7 failed, 113 passed"], "assumptions": ["Warm"]},
    ),
}


def listing(reference: list[str], scratch: Path) -> None:
    for name, command in (
        ("reference", reference),
        ("ours", OURS),
        ("ours, core", [*OURS, "--toolsets", "core"]),
    ):
        with Peer(command) as peer:
            print(f"{name:32} {len(orjson.dumps(peer.listing)):7,} bytes")


def latency(reference: list[str], scratch: Path) -> None:
    for title, env, calculation in (
        ("prose", QUIET, False),
        ("a calculation in every thought", QUIET, True),
        ("prose, banners on", {}, False),
    ):
        commands = {
            "reference": reference,
            "bare SDK": BARE,
            "ours, memory": OURS,
            "ours, SQLite": [*OURS, "--dir", str(scratch / title)],
        }
        rng = random.Random(1)
        times: dict[str, list[float]] = {name: [] for name in commands}
        with ExitStack() as stack:
            peers = {n: stack.enter_context(Peer(command, env)) for n, command in commands.items()}
            for _ in range((_WARM_UP + _CALLS) // _TURN):
                texts = [thought_text(rng, calculation=calculation) for _ in range(_TURN)]
                for name, peer in peers.items():
                    for text in texts:
                        peer.think(text)
                        times[name].append(peer.last_seconds * 1000)
        print(title)
        cuts = {name: quantiles(taken[_WARM_UP:], n=100) for name, taken in times.items()}
        for name, cut in cuts.items():
            p50, p99 = (f"{cut[i]:.3f} ms ({cut[i] / cuts['reference'][i]:.2f}×)" for i in (49, 98))
            print(f"  {name:30} p50 {p50}  p99 {p99}")


def slowest_replies(reference: list[str], scratch: Path) -> None:
    """400-word thoughts that make a new process load each of its readers."""
    project = scratch / "project"
    (project / "src").mkdir(parents=True)
    (project / "src" / "pool.py").write_text("".join(f"size_{n} = {n}\n" for n in range(200)))
    subprocess.run(["git", "init", "-q", project], check=True)
    rng = random.Random(3)
    for store in ([], ["--dir", str(scratch / "slowest")]):
        for name, (opening, fields) in _DEMANDING.items():
            firsts, later = [], []
            for _ in range(_FRESH_PROCESSES):
                with chdir(project), Peer([*OURS, *store]) as peer:
                    for number in range(1, 6):
                        filling = " ".join(thought_text(rng) for _ in range(6)).split()[:400]
                        peer.think(" ".join([opening, *filling]), **fields)
                        (firsts if number == 1 else later).append(peer.last_seconds * 1000)
            print(
                f"{'SQLite' if store else 'memory'}, {name:18} first: median {median(firsts):.0f} "
                f"ms, slowest {max(firsts):.0f} ms; later: slowest {max(later):.0f} ms"
            )


def startup(reference: list[str], scratch: Path) -> None:
    store = ["--dir", str(scratch / "many")]
    rng = random.Random(2)
    with Peer([*OURS, *store]) as peer:
        for session in range(1000):
            for number in range(1, 6):
                peer.think(thought_text(rng), sessionId=f"s{session}", thoughtNumber=number)
    servers = {
        "reference": reference,
        "bare SDK": BARE,
        "ours": OURS,
        "ours, 1,000 stored sessions": [*OURS, *store],
    }
    commands = {"brief": ["brief", *store], "sessions": ["sessions", *store], "--help": ["--help"]}
    times: dict[str, list[float]] = {name: [] for name in servers | commands}
    for _ in range(_STARTS):
        for name, command in servers.items():
            with Peer(command) as peer:
                times[name].append(peer.startup_seconds)
        for name, words in commands.items():
            started = time.perf_counter()
            subprocess.run(
                [*OURS, *words], env=clean_environment(), capture_output=True, check=True
            )
            times[name].append(time.perf_counter() - started)
    for name, taken in times.items():
        base = "reference" if name in servers else "ours"
        ratio = median(taken) / median(times[base])
        print(f"{name:32} {median(taken) * 1000:5.0f} ms ({ratio:.2f}× {base})")
