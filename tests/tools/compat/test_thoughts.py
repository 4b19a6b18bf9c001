"""What the stand-ins store is an ordinary session to everything else."""

import json
from contextlib import closing

import pytest

from tests.harness import codes, run_command, thought
from tests.team.replica import Replica
from tests.tools.compat.planning import history, plan, step
from ultimatethinking import Refusal
from ultimatethinking.ledger.export.validation import validate
from ultimatethinking.tools.catalog import TOOLS

EVERY_TOOLSET = sorted({tool.toolset for tool in TOOLS})
# Each tool that reads a session and needs no argument.
READERS = [
    tool.name
    for tool in TOOLS
    if tool.uses_session
    and not (tool.stand_in or tool.destructive)
    and not any(field.is_required() for field in tool.Input.model_fields.values())
    and not any(tool.Input.conflicts({}))
]


@pytest.fixture
def agent(new_agent):
    return new_agent(toolsets=EVERY_TOOLSET)


def plan_oddly(agent):
    recommended = [{"tool_name": "psql", "alternatives": [], "suggested_inputs": {"args": []}}]
    plan(agent, "", branch_id="", remaining_steps=[], recommended_tools=recommended)
    plan(agent, " ", 1.5, branch_id="__proto__", revises_thought=1.5, remaining_steps=[""])
    plan(agent, "Add an index.", 9, is_revision=True, remaining_steps=["Measure the vacuum"])
    plan(agent, "", 3, branch_from_thought=7, revises_thought=1, next_thought_needed=False)
    return "default"


def think_oddly(agent):
    for call in (
        thought(""),
        thought(" ", 2, branchId="unlisted", isRevision=True),
        thought("Add an index.", 9, branchId=" ", branchFromThought=99),
        thought("", 3, revisesThought=1, nextThoughtNeeded=False),
    ):
        agent.call("sequentialthinking", **call)
    return agent.call("get_session_info")["sessionId"]


@pytest.mark.parametrize("write", [plan_oddly, think_oddly])
def test_every_other_tool_takes_the_session(agent, write):
    session = write(agent)
    calls = [(name, {}) for name in READERS]
    calls += [("export_session", {"format": "markdown"})]
    calls += [("get_thought_graph", {"format": name}) for name in ("mermaid", "dot")]
    for name, arguments in calls:
        assert agent.call(name, sessionId=session, **arguments)["sessionId"] == session
    assert agent.call("search_thoughts", sessionId=session, keyword="index")["total"] == 1
    assert agent.think("Build on it.", 4, sessionId=session, references=["t3"])["id"] == "t5"
    validate(agent.export(sessionId=session))


def test_remaining_steps_are_next_steps(agent):
    plan(agent, remaining_steps=["Measure the vacuum"])
    assert agent.call("search_thoughts", keyword="vacuum")["total"] == 1
    assert "Measure the vacuum" in str(agent.call("summarize_session")["nextSteps"])


def test_a_plan_survives_export_and_import(agent, new_agent, tmp_path, workspace):
    exported = agent.export(sessionId=plan_oddly(agent))
    (tmp_path / "export.json").write_text(json.dumps(exported))
    run_command(
        "import", tmp_path / "export.json", "--dir", tmp_path / "store", cwd=workspace, check=True
    )
    imported = new_agent(tmp_path / "store", toolsets=["tool-planner"])
    assert imported.call("get_thinking_history") == agent.call("get_thinking_history")
    assert imported.call("clear_thinking_history", all_sessions=True)["cleared_thoughts"] == 4

    exported["thoughts"][0]["asSent"] = "not an object"
    with pytest.raises(Refusal, match="asSent"):
        validate(exported)


def test_credentials_are_replaced_wherever_they_are(agent):
    url = "postgres://app:" + "k8Zq2vXw91mT" + "@db.internal/app"
    recommended = [{"tool_name": "psql", "suggested_inputs": {"urls": [url]}}]
    replies = [
        plan(agent, recommended_tools=recommended),
        agent.call("sequentialthinking", **thought(f"Connect to {url}")),
    ]
    assert [codes(reply) for reply in replies] == [["secret"], ["secret"]]
    assert "k8Zq2vXw91mT" not in str([replies, history(agent), agent.export()])


@pytest.fixture
def replica():
    with closing(Replica("--toolsets", "reference,tool-planner")) as server:
        yield server


def test_over_http_the_url_names_the_session(replica):
    def call(tool, arguments, session):
        return replica.agent(session=session).call(tool, **arguments)

    replies = [call("sequentialthinking", thought("Go.", 2), name) for name in "aba"]
    assert [reply["thoughtHistoryLength"] for reply in replies] == [1, 1, 2]
    with pytest.raises(Refusal, match=r"\?session="):
        call("sequentialthinking", thought("Go.", 2), None)

    planned = [(step(), "c"), (step(session_id=" "), "c"), (step(session_id="d"), "c")]
    replies = [call("sequentialthinking_tools", *pair) for pair in (*planned, (step(), None))]
    assert [reply["session_id"] for reply in replies] == ["c", "c", "d", "default"]
    assert call("get_thinking_history", {}, "c")["history_length"] == 2
    assert call("clear_thinking_history", {"all_sessions": True}, "a")["cleared_thoughts"] == 4
    assert call("sequentialthinking", thought("Go.", 2), "a")["thoughtHistoryLength"] == 3
