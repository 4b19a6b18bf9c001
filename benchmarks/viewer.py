"""Times the live viewer on a large store, in a real browser: python -m benchmarks.viewer

Each time runs from the reader's action until the page shows the result. It includes the server, the
drawing and, for a search, the pause that waits for typing to end.
"""

import argparse
import os
import random
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

from benchmarks.peers import OURS, clean_environment, thought_text
from scripts.screenshot import launch
from tests.team.cluster import Cluster
from ultimatethinking.config import Settings
from ultimatethinking.sessions.manager import ServerSessionManager
from ultimatethinking.sessions.registry import Registry
from ultimatethinking.store.factory import open_store

_PROJECTS = 8
_THOUGHTS = 10  # in each session
_RUNS = 5
_SEARCHES = {
    "a phrase of one thought": "zeppelin is moored",
    "a phrase of one criterion": "airship lands",
    "a word of nearly every thought": "the",
    "two letters, too few for the index": "zq",
}


def fill(settings: Settings, folder: Path, sessions: int) -> None:
    """Each session has a goal, a dead end, an open question and a conclusion."""
    rng = random.Random(6)
    for project in range(_PROJECTS):
        (workspace := folder / f"project-{project}").mkdir()
        # Recall would only slow the filling: it stores nothing that the viewer reads.
        own = replace(settings.kept_to(str(workspace)), recall=False)
        with ServerSessionManager(own, open_store(own), Registry(own)) as manager:
            for number in range(project, sessions, _PROJECTS):
                _write_session(manager, rng, f"s{number}", has_rare_words=number == 0)


def _write_session(
    manager: ServerSessionManager, rng: random.Random, name: str, *, has_rare_words: bool
) -> None:
    criteria = ["The cause is measured", "The airship lands" if has_rare_words else "It is fixed"]
    goal = {"goalTitle": thought_text(rng)[:70], "criteria": criteria}
    manager.call("create_thinking_session", {"sessionId": name, **goal})
    further = {
        3: {"refutes": ["t2"]},
        5: {"openQuestions": [thought_text(rng)[:80]]},
        7: {"evidence": ["The zeppelin is moored at zq"]} if has_rare_words else {},
        _THOUGHTS: {"category": "conclusion", "references": ["t3"]},
    }
    for number in range(1, _THOUGHTS + 1):
        thought = {
            "sessionId": name,
            "thought": thought_text(rng),
            "thoughtNumber": number,
            "totalThoughts": _THOUGHTS,
            "nextThoughtNeeded": number < _THOUGHTS,
        }
        manager.call("sequential_thinking", thought | further.get(number, {}))


def _wait_for(page: Page, selector: str) -> None:
    """Looks at every frame. Playwright's own waiting backs off to half a second."""
    page.wait_for_function("(selector) => document.querySelector(selector)", arg=selector)


def _visit(page: Page, url: str) -> dict[str, float]:
    """The seconds that each step takes."""
    seconds = {}

    def step(name: str, action: Callable[[], object], selector: str) -> None:
        started = time.perf_counter()
        action()
        _wait_for(page, selector)
        seconds[name] = time.perf_counter() - started

    step("open the latest session", lambda: page.goto(url), ".card")
    step("open the Sessions menu", lambda: page.click("#sessions summary"), "#session-list a")
    for name, text in _SEARCHES.items():
        step(f"search for {name}", lambda text=text: page.fill("#search", text), ".hit")
        page.fill("#search", "")
    page.goto("about:blank")
    project_page = f"{url}#page=projects"
    step("list every session", lambda: page.goto(project_page), "#project-list .session")
    page.goto("about:blank")
    step("the whole project page", lambda: page.goto(project_page), "#knowledge .entry")
    step("filter the list", lambda: page.fill("#filter", "s1"), "#project-list mark")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sessions", type=int, default=2000)
    parser.add_argument("--postgres", action="store_true", help="default: SQLite")
    args = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(os.path.realpath(stack.enter_context(tempfile.TemporaryDirectory())))
        if args.postgres:
            url = stack.enter_context(Cluster()).new_database()
            settings, variable = Settings(database_url=url), {"ULTIMATE_THINKING_DATABASE_URL": url}
        else:
            settings = Settings(directory=folder / "store")
            variable = {"ULTIMATE_THINKING_DIR": str(settings.directory)}
        fill(settings, folder, args.sessions)
        view = subprocess.Popen(
            [*OURS, "view"],
            env=clean_environment() | variable,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        stack.enter_context(view)
        stack.callback(view.terminate)
        address = view.stdout.readline().strip()
        browser = launch(stack.enter_context(sync_playwright()))
        runs = []
        for _ in range(_RUNS):
            with browser.new_page(viewport={"width": 1280, "height": 800}) as page:
                runs.append(_visit(page, address))
    print(f"{args.sessions:,} sessions of {_THOUGHTS} thoughts, in {_PROJECTS} projects")
    for name in runs[0]:
        times = [run[name] * 1000 for run in runs]
        print(f"{name:50} median {median(times):5.0f} ms, slowest {max(times):5.0f} ms")


if __name__ == "__main__":
    main()
