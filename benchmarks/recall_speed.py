"""What recall costs in a project of 10,000 stored thoughts, and in one of 100,000.

    python -m benchmarks.recall_speed [--database-url URL]

The stores are SQLite, or two workspaces of an empty PostgreSQL database. Each stored session has
20 thoughts and a conclusion, and one in five has a dead end. Half of each thought is stock prose,
and half is words drawn from 30,000 by Zipf's law. The two servers take turns.
"""

import argparse
import itertools
import random
import tempfile
from contextlib import closing
from pathlib import Path
from statistics import median, quantiles

from benchmarks.peers import OURS, QUIET, Peer, thought_text
from ultimatethinking import SessionManager
from ultimatethinking.config import PREFIX, Settings
from ultimatethinking.store.base import SessionKey
from ultimatethinking.store.factory import open_store
from ultimatethinking.store.log import import_commit

_SIZES = (10_000, 100_000)
_SESSION_LENGTH = 20
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aiou"]
_WORDS = ["".join(parts) for parts in itertools.product(_SYLLABLES, repeat=3)][:30_000]
_ZIPF = list(itertools.accumulate(1 / rank for rank in range(1, len(_WORDS) + 1)))


def _words(rng: random.Random, count: int) -> str:
    return " ".join(rng.choices(_WORDS, cum_weights=_ZIPF, k=count))


def _text(rng: random.Random) -> str:
    return f"{thought_text(rng)[:200]} {_words(rng, 28)}."


def _template(*, dead_end: bool) -> dict:
    """An exported session, whose texts are replaced before each import."""
    with SessionManager(workspace="template") as manager:
        for number in range(1, _SESSION_LENGTH + 1):
            fields = {"thoughtNumber": number, "totalThoughts": _SESSION_LENGTH}
            fields["nextThoughtNeeded"] = number < _SESSION_LENGTH
            links = {"refutes": ["t2"]} if dead_end and number == 3 else {}
            manager.call("sequential_thinking", {"thought": f"Step {number}", **fields, **links})
        return manager.call("export_session", {})


def _fill(settings: Settings, thoughts: int) -> list[str]:
    """Returns each session's first thought."""
    rng, openings = random.Random(thoughts), []
    templates = [_template(dead_end=True), *[_template(dead_end=False)] * 4]
    with closing(open_store(settings)) as store:
        for number in range(thoughts // _SESSION_LENGTH):
            key, exported = SessionKey(settings.workspace, f"s{number}"), templates[number % 5]
            for thought in exported["thoughts"]:
                is_guess = thought["status"] == "refuted"
                thought["thought"] = f"Maybe {_words(rng, 10)}." if is_guess else _text(rng)
            openings.append(exported["thoughts"][0]["thought"])
            with store.writing(key) as writer:
                writer.append(import_commit(exported | {"sessionId": key.id}, key))
    return openings


def _take_turns(peers: list[Peer], openings: list[list[str]]) -> None:
    rng = random.Random(1)
    times: dict[str, list[list[float]]] = {}
    recalled = [0] * len(peers)
    for turn in range(100):
        for place, peer in enumerate(peers):

            def timed(label: str, peer: Peer = peer, place: int = place) -> None:
                times.setdefault(label, [[], []])[place].append(peer.last_seconds * 1000)

            peer.number, session = 0, f"new{turn}"
            words = rng.choice(openings[place]).split()
            like_an_old_one = " ".join(rng.sample(words, len(words) * 3 // 4))
            recalled[place] += "related" in peer.think(like_an_old_one, sessionId=session)
            timed("first thought")
            for _ in range(9):
                peer.think(_text(rng), sessionId=session)
                timed("other thought")
            peer.call("search_thoughts", query=_words(rng, 4))
            timed("query")
    for label, (few, many) in times.items():
        print(
            f"{label}: p50 {median(few):.2f} ms at 10,000, {median(many):.2f} ms at 100,000 "
            f"({median(many) / median(few):.2f}×); p95 {quantiles(many, n=20)[-1]:.2f} ms, "
            f"the process's first {many[0]:.0f} ms"
        )
    print(f"related spoke for {recalled[0]} and {recalled[1]} of 100 first thoughts")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--database-url")
    url = parser.parse_args().database_url
    with tempfile.TemporaryDirectory() as scratch:
        commands, openings = [], []
        for size in _SIZES:
            workspace, directory = f"project-{size}", None if url else Path(scratch, str(size))
            openings.append(_fill(Settings(directory, url, workspace), size))
            store = ["--dir", str(directory)] if directory else []
            commands.append([*OURS, "--workspace", workspace, *store])
        env = QUIET | ({f"{PREFIX}DATABASE_URL": url} if url else {})
        with Peer(commands[0], env) as small, Peer(commands[1], env) as large:
            _take_turns([small, large], openings)


if __name__ == "__main__":
    main()
