"""Folders whose names are not UTF-8 work like any other."""

import json
import sys

import pytest

from tests.cli.support import run
from tests.harness import Agent, codes, ids
from tests.repository import Repository

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has such names")

ODD, OTHER = "caf\udce9", "caf\udce8"  # as Python reads the bytes E9 and E8 in a name


@pytest.fixture(params=["sqlite", "postgres"])
def project(request, tmp_path, monkeypatch):
    root = tmp_path / ODD
    root.mkdir()
    Repository(root, {f"{ODD}/src/a.py": "x = 1\n"})
    monkeypatch.chdir(root / ODD)
    if request.param == "sqlite":
        monkeypatch.setenv("ULTIMATE_THINKING_DIR", str(root / "store"))
    else:
        monkeypatch.setenv(
            "ULTIMATE_THINKING_DATABASE_URL", request.getfixturevalue("database_url")
        )
    return root


def test_a_session_is_stored_checked_and_found_there(project, new_server, monkeypatch):
    agent = Agent(new_server(cwd=project / ODD))
    reply = agent.think("A zebra.", evidence=["src/a.py:1", "src/a.py:9"], openQuestions=["Why?"])
    assert codes(reply) == ["broken-citation"]
    assert ids(agent.call("search_thoughts", query="zebra")["matches"]) == ["t1"]
    assert agent.call("get_session_info")["sessionId"] == reply["sessionId"]
    assert "Traceback" not in agent.backend.finish()

    monkeypatch.chdir(project)
    (project / ODD / "src" / "a.py").write_text("x = 2\n")
    assert "A zebra." in run("brief").out
    (question,) = run("why", f"{ODD}/src/a.py", "--json").json
    assert question["changed"]
    resumed = run("call", "create_thinking_session", json.dumps({"resume": "latest"})).json
    assert codes(resumed) == ["changed-citation"]
    for words in (["sessions"], ["search", "zebra"], ["runs"]):
        assert run(*words, "--json").status == 0
    assert run("export", "latest", "-o", f"{ODD}.html").status == 0

    (project.parent / OTHER).mkdir()
    monkeypatch.chdir(project.parent / OTHER)
    assert run("brief").out == ""
    assert run("call", "set_session_goal", '{"title": "G"}', "--workspace", "no" + ODD).status == 0
