"""Tools and checks read through declared interfaces, and none of them leads to a store."""

import ast
from pathlib import Path

import pytest
from pydantic import BaseModel

import ultimatethinking
from ultimatethinking import Check, Outcome, Refusal, Tool
from ultimatethinking.config import Settings
from ultimatethinking.ledger.drafts import DeleteSessions
from ultimatethinking.ledger.view import ledger_of
from ultimatethinking.plugin.builtin import call_of
from ultimatethinking.sessions.check_runner import CheckRunner
from ultimatethinking.sessions.manager import ServerSessionManager
from ultimatethinking.sessions.registry import Registry
from ultimatethinking.store.base import Store
from ultimatethinking.store.memory import MemoryStore
from ultimatethinking.tools.base import adapt

THOUGHT = {"thought": "A.", "thoughtNumber": 1, "totalThoughts": 2, "nextThoughtNeeded": True}


def public_parts(value, seen):
    """The value, and every object of ours that its public attributes lead to."""
    if id(value) not in seen:
        seen[id(value)] = value
        if type(value).__module__.startswith("ultimatethinking"):
            for name in dir(value):
                if not name.startswith("_"):
                    public_parts(getattr(value, name, None), seen)
    return list(seen.values())


def test_nothing_that_a_check_is_given_leads_to_a_store(tmp_path):
    reached = []

    class Explorer(Check):
        code = "explorer"

        def run(self, view, thought):
            call = call_of(view)
            for start in (view, thought, ledger_of(view), call, call.files()):
                reached.extend(public_parts(start, {}))
            return ()

    settings = Settings(workspace=str(tmp_path))
    registry = Registry(settings)
    registry.checks = CheckRunner([Explorer()])
    ServerSessionManager(settings, MemoryStore(), registry).call("sequential_thinking", THOUGHT)
    assert {"StoredSessions", "ProjectFiles", "Ledger"} <= {type(p).__name__ for p in reached}
    assert [p for p in reached if isinstance(p, Store) or hasattr(p, "delete")] == []


@pytest.mark.parametrize("package", ["checks", "tools", "analysis"])
def test_built_ins_do_not_reach_into_what_they_are_given(package):
    private = {"_store", "_call", "_ledger", "_node", "__self__", "__closure__"}
    files = list((Path(ultimatethinking.__file__).parent / package).rglob("*.py"))
    reaches = [
        f"{path.name}:{node.lineno}"
        for path in files
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Attribute)
        and node.attr in private
        and ast.unparse(node.value) != "self"
    ]
    assert files
    assert reaches == []


def test_only_a_tool_listed_as_destructive_may_ask_for_a_deletion():
    class Sweeper(Tool):
        name, description, read_only = "sweep", "Asks for a deletion.", False

        class Input(BaseModel):
            pass

        def run(self, view, args):
            return Outcome({}, [DeleteSessions(["kept"])])

    settings, store = Settings(workspace="here"), MemoryStore()
    registry = Registry(settings)
    registry.tools["sweep"] = adapt(Sweeper())
    manager = ServerSessionManager(settings, store, registry)
    manager.call("sequential_thinking", THOUGHT | {"sessionId": "kept"})
    with pytest.raises(Refusal):
        manager.call("sweep", {"sessionId": "other"})
    assert [summary.key.id for summary in store.sessions("here")] == ["kept"]
