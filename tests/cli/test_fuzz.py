"""Whatever `import` accepts, everything else must work on. Set FUZZ_ROUNDS for a longer run."""

import copy
import json
import logging
import os
import random
from contextlib import suppress

import orjson
import pytest

from tests.cli.lint.test_lint import write
from tests.cli.lint.test_transcripts import CLIENTS, SLIP
from tests.cli.support import STORY, record, run
from tests.harness import thought
from tests.ledger.test_properties import random_calls
from ultimatethinking import Refusal
from ultimatethinking.cli.commands.export import FORMATS, rendered
from ultimatethinking.cli.lint.exports import ExportReplay
from ultimatethinking.cli.lint.report import Report
from ultimatethinking.config import Settings
from ultimatethinking.ledger.export.document import whole_ledger
from ultimatethinking.ledger.export.kinship import Kinship, kinship, normalized
from ultimatethinking.ledger.export.validation import validate
from ultimatethinking.render.listings import sessions_table
from ultimatethinking.render.tree import Tree
from ultimatethinking.sessions.dispatcher import Dispatcher
from ultimatethinking.sessions.registry import Registry
from ultimatethinking.store import log
from ultimatethinking.store.base import SessionKey
from ultimatethinking.store.memory import MemoryStore
from ultimatethinking.tools.catalog import TOOLS

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "60"))
KEY = SessionKey("here", "s")
REGISTRY = Registry(Settings(toolsets=tuple({tool.toolset for tool in TOOLS})))
ODD = [
    None,
    True,
    0,
    -1,
    1,
    3,
    101,
    1.5,
    10**12,
    10**30,
    "",
    " ",
    "x",
    "\0",
    "\ud800",
    [],
    {},
    [[]],
]
ODD += ["0001-01-01T00:00:00.000Z", "9999-12-31T23:59:59.999Z", "2026-13-01T00:00:00.000Z"]
IDS = [f"{kind}{number}" for kind in "tttraodqcmpf" for number in (1, 2, 3, 5, 7, 9)]
LINKS = ["dependsOn", "suspended", "settles", "references", "revises", "refutes", "resolves"]
LINKS += ["items", "refutedBy", "resolvedBy", "restoredBy", "plan", "stale", "opened", "thoughts"]
MATRIX = {
    "criteria": [{"name": "Speed"}, {"name": "Cost"}],
    "options": [{"name": "A", "scores": [9, 2]}, {"name": "B", "scores": [3, 7]}],
}
# Arguments for the tools that need some. Every other tool is called with none.
ARGUMENTS = {
    "set_session_goal": {"title": "New", "criteria": ["Cause known", "More"]},
    "update_goal_progress": {"markAllComplete": True},
    "search_thoughts": {"keyword": "e"},
    "recommend_strategy": {"problem": "Why does it fail?"},
    "plan_decomposition": {"problem": "Fix it", "steps": [{"title": "Look"}, {"title": "Mend"}]},
    "adversarial_review": {"objections": ["It costs memory"]},
    "decision_matrix": MATRIX,
    "get_thinking_history": {"session_id": "s"},
    "clear_thinking_history": {"session_id": "other"},
}


def places(value):
    """Every (container, key) within a JSON value."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def mutate(document, rng):
    spots = list(places(document))
    for _ in range(rng.choice([1, 1, 2, 3])):
        (container, key), (source, source_key) = rng.choice(spots), rng.choice(spots)
        with suppress(LookupError):  # an earlier change took the place away
            move = rng.randrange(6)
            if move == 0:
                del container[key]
            elif move == 1:
                container[key] = copy.deepcopy(rng.choice(ODD))
            elif move == 2:
                container[key] = rng.choice(IDS)
            elif move == 3 and isinstance(container, dict) and isinstance(source_key, str):
                container[source_key] = copy.deepcopy(source[source_key])
            elif move == 4 and isinstance(container, dict):
                container[rng.choice(LINKS)] = rng.choices(IDS, k=rng.randint(1, 2))
            elif isinstance(container, list):
                container.insert(rng.randrange(len(container) + 1), copy.deepcopy(container[key]))
            else:
                container[key] = copy.deepcopy(source[source_key])
    return document


def next_accepted(clean, rng):
    while True:
        with suppress(Refusal):
            if (mutant := mutate(json.loads(clean), rng)) != json.loads(clean):
                return normalized(validate(mutant))


def read_in_every_way(document):
    assert all(rendered(document, name) for name in FORMATS)
    assert list(Tree(whole_ledger(document), KEY).lines())
    assert kinship(document, document) is Kinship.CONTAINED
    replay = ExportReplay(document, Settings(), REGISTRY.checks)
    for node in replay.final.nodes.values():
        replay.send(node, 1, Report("f"))


def work_on(document, rng):
    store = MemoryStore()
    with store.writing(KEY) as writer:
        writer.append(log.import_commit(document, KEY))
    assert list(sessions_table(store.sessions(None)))
    dispatcher = Dispatcher(Settings(workspace="here", max_history_size=8), store, REGISTRY)
    tools = [(name, ARGUMENTS.get(name, {})) for name in REGISTRY.tools if name != "clear_session"]
    tools += [("create_thinking_session", {"resume": "s"}), ("get_thought_graph", {"focus": "t5"})]
    tools += [("export_session", {"format": "markdown"}), ("get_thought_history", {"ids": "a1"})]
    thoughts = []
    for number in range(8, 18):
        links = {
            name: rng.sample(IDS, 2)
            for name in rng.sample(["resolves", "refutes", "references"], 2)
        }
        links |= {"isRevision": True, "revisesThought": rng.randint(1, 9)} if number % 3 else {}
        thoughts.append(("sequential_thinking", thought(f"More {number}", number, **links)))
    for name, arguments in (*tools, *thoughts[:4], *tools, *thoughts[4:]):
        with suppress(Refusal):  # a crash is logged, which the test looks for
            dispatcher.call(name, arguments, KEY.id)
    assert log.load(store, KEY).last_thought.text == "More 17"
    read_in_every_way(log.whole_document(store, KEY))
    dispatcher.call("clear_session", {}, KEY.id)


@pytest.mark.parametrize("window", [1000, 4])
@pytest.mark.parametrize("calls", [STORY, random_calls(3, 12)], ids=["story", "tangle"])
def test_whatever_import_accepts_works(store, caplog, calls, window):
    extras = [
        (n, ARGUMENTS.get(n, {})) for n, t in REGISTRY.tools.items() if t.toolset == "cognitive"
    ]
    record(store, "s", calls + extras, max_history_size=window)
    clean = run("export", "s").out
    for seed in range(ROUNDS // 4):
        rng = random.Random(seed)
        document = next_accepted(clean, rng)
        read_in_every_way(orjson.loads(orjson.dumps(document)))
        work_on(document, rng)
        assert not [r.message for r in caplog.records if r.levelno >= logging.ERROR], seed


def test_spoilt_bytes_are_imported_or_named(store):
    record(store, "s", STORY)
    clean, rng = run("export", "s").out.encode(), random.Random(0)
    for seed in range(ROUNDS):
        start = rng.randrange(len(clean))
        data = clean[:start] + rng.randbytes(rng.randrange(3)) + clean[start + rng.randrange(9) :]
        result = run("import", "-", "--workspace", f"w{seed}", stdin=data)
        assert result.status == 0 or (result.status == 2 and result.err.startswith("-:"))


def test_no_transcript_makes_lint_crash(store, caplog):
    reply = {"sessionId": "s", "id": "t4", "opened": [{"id": "a2"}]}
    for seed in range(ROUNDS):
        rng = random.Random(seed)
        entries = rng.choice(CLIENTS)("1", "sequential_thinking", copy.deepcopy(SLIP), reply)
        file = write([json.loads(json.dumps(mutate(entries, rng)).replace("\\ud800", "x"))])
        assert run("lint", file).status in (0, 1, 2)
    assert not caplog.records
