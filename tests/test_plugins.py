"""Plug-ins from other packages, found by entry point, in a real server."""

import shutil
import tomllib
from pathlib import Path

import pytest

import ultimatethinking
from tests.harness import Agent, codes
from ultimatethinking import Refusal

EXAMPLE = Path(__file__).parents[1] / "examples" / "plugin"
FAULTY = """
from pydantic import BaseModel
from ultimatethinking import Check, Outcome, Record, Tool

print("noise at import")

class Raises(Check):
    code = "raises"
    def run(self, view, thought):
        print("noise in a check")
        raise ValueError(thought.text)

class Clashes(Check):
    code = "arithmetic"
    def run(self, view, thought):
        return []

class Empty(BaseModel):
    pass

class BadReply(Tool[Empty]):
    name, description, read_only, Input = "bad_reply", "Fails late.", False, Empty
    def run(self, view, args):
        return Outcome({"value": object()}, [Record("Never kept")])
"""


def install(site, entry_points):
    """Lays a package's entry points out as an installer does."""
    metadata = site / "plugin-1.0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: plugin\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text(
        "".join(
            f"[{group}]\n" + "".join(f"{name} = {value}\n" for name, value in entries.items())
            for group, entries in entry_points.items()
        )
    )
    return {"PYTHONPATH": str(site), "DISABLE_THOUGHT_LOGGING": "true"}


@pytest.fixture
def example(tmp_path):
    shutil.copy(EXAMPLE / "loose_ends.py", tmp_path)
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    return install(tmp_path, project["entry-points"])


def test_the_examples_check_fires_and_its_tool_writes_a_record(new_server, example, tmp_path):
    server = new_server("--dir", tmp_path / "store", env=example)
    agent = Agent(server)
    agent.think("About 300 a second. TODO: measure.", evidence=["A guess from the logs"])
    assert codes(agent.think("Two hosts do.", references=[1], category="conclusion")) == [
        "loose-end"
    ]
    reply = agent.call("list_loose_ends", Target=2)
    assert (reply["id"], reply["looseEnds"]) == ("r1", ["t1"])
    with pytest.raises(Refusal, match="target"):
        agent.call("list_loose_ends", target="t9")
    server.finish()

    without_it = Agent(new_server("--dir", tmp_path / "store"))
    assert without_it.revise(1, "Measured: 900.", number=3)["stale"] == ["t2"]
    assert [record["status"] for record in without_it.export()["records"]] == ["stale"]


def test_faulty_plugins_are_reported_and_lose_nothing(new_server, tmp_path):
    (tmp_path / "faulty.py").write_text(FAULTY)
    checks = {"a": "faulty:Raises", "b": "faulty:Clashes", "c": "missing:Check"}
    tools = {"a": "faulty:BadReply", "b": "faulty:Empty"}
    env = install(tmp_path, {"ultimatethinking.checks": checks, "ultimatethinking.tools": tools})
    server = new_server(env=env)
    agent = Agent(server)

    assert codes(agent.think("Privately, 12 * 20 = 220.")) == ["arithmetic"]
    with pytest.raises(Refusal, match="nothing changed"):
        agent.call("bad_reply")

    exported = agent.export()
    assert (len(exported["thoughts"]), "records" in exported) == (1, False)
    printed = server.finish()
    for reported in ("arithmetic is in use", "missing:Check", "faulty:Empty", "raises failed"):
        assert reported in printed
    assert "Privately" not in printed


def test_the_public_names_are_these_and_no_more():
    def public(value):
        return sorted(name for name in dir(value) if not name.startswith("_"))

    assert [getattr(ultimatethinking, name).__name__ for name in ultimatethinking.__all__] == [
        *("Check", "Finding", "Outcome", "Record", "Refusal"),
        *("SessionManager", "Thought", "Tool", "View"),
    ]
    assert public(ultimatethinking.SessionManager) == ["call", "close"]
    assert public(ultimatethinking.View) == ["open_items", "support", "thought", "thoughts"]
    assert public(ultimatethinking.Thought) == ["fields", "id", "passages", "status", "text"]
