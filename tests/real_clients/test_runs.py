"""With `install --watch`, a cited command is checked against what the client's shell really ran."""

import json
import re
import sys

from tests.harness import thought
from tests.real_clients.sandbox import Sandbox
from tests.real_clients.walkthrough import ROUTES, SHELL, Walkthrough
from tests.repository import Repository

# These stand in for the user, who lets the shell run and trusts the hook.
FLAGS = {
    "claude-code": ["--allowedTools", "Bash"],
    "codex": ["--dangerously-bypass-hook-trust", "--sandbox", "workspace-write"],
    "gemini": ["--allowed-tools", "run_shell_command"],
}
FILES = {
    "app.py": "def double(n):\n    return n + n\n",
    "test_app.py": "import app\n\n\ndef test_double():\n    assert app.double(4) == 8\n",
}
TEST = (SHELL, f"{sys.executable} -B -m pytest -q")
VERIFY = ("verify_conclusion", {})
# What differs between any two conversations.
VARYING = r"[\d.]+ ?s(?:econds)?\b|PGID: \d+|\"(?:chunk_id|wall_time_seconds)\":[^,]+"


def walk(box, steps, *install_flags):
    Repository(box.project, FILES)
    box.ours("install", box.client, "--allow", *install_flags)
    walked = box.play(Walkthrough(steps), ROUTES, FLAGS[box.client])
    assert len(walked.results) == len(steps), box.log[-3000:]
    return [result.replace('\\"', '"') for result in walked.results]


def think(text, number, evidence, **fields):
    return "sequential_thinking", thought(text, number, evidence=[evidence], **fields)


def test_an_edit_outdates_a_run_and_an_invented_quote_is_caught(box):
    conclusion = {"category": "conclusion", "reasoning": "The test covers it."}
    steps = [
        TEST,
        (SHELL, "sed -i 's/n + n/2 * n/' app.py"),
        think("It still doubles.", 1, "$ pytest -q => 1 passed", **conclusion),
        VERIFY,
        TEST,
        VERIFY,
        think("There are many tests.", 2, "$ pytest -q => 9999 passed"),
        (SHELL, "sed -i 's/2 \\* n/3 * n/' app.py"),
        TEST,
        VERIFY,
    ]
    tested, _, concluded, before, _, after, invented, _, _, broken = walk(box, steps, "--watch")
    assert "1 passed" in tested
    assert "outdated-run" in concluded and "app.py changed" in concluded
    assert '"verdict":"gaps"' in before and "outdated-run" in before
    assert '"verdict":"supported"' in after and '"observed":1' in after
    assert "broken-citation" in invented
    assert '"verdict":"gaps"' in broken and "failed with exit 1" in broken
    assert [run["exit"] for run in json.loads(box.ours("runs", "--json"))] == [1, 0, 0, 0, 0]


def test_the_model_is_given_the_same_results_with_and_without_the_hook(box, tmp_path_factory):
    steps = [TEST, (SHELL, "ls no-such-file"), (SHELL, "true")]
    unwatched = Sandbox(box.client, tmp_path_factory.mktemp("unwatched"), box._bin)
    results = walk(box, steps, "--watch"), walk(unwatched, steps)
    watched, plain = ([re.sub(VARYING, "", result) for result in each] for each in results)
    assert watched == plain and "no-such-file" in plain[1]
    assert len(json.loads(box.ours("runs", "--json"))) == len(steps)
