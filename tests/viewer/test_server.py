"""The `view` command over plain HTTP."""

import json
import signal
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlencode, urlsplit

import pytest

from tests.harness import run_command


def request(view, target, method="GET", **headers):
    with closing(HTTPConnection(urlsplit(view.url).netloc, timeout=20)) as connection:
        connection.request(method, target.format(token=urlsplit(view.url).query), headers=headers)
        response = connection.getresponse()
        return response.status, response.read().decode()


def state(view, **query):
    return json.loads(request(view, "/state?{token}&" + urlencode(query))[1])


@pytest.fixture
def writer(new_agent, store):
    agent = new_agent(store)
    agent.think("A private thought.", sessionId="first")
    return agent


def test_only_the_token_and_a_loopback_host_get_in(writer, start_view):
    view = start_view()
    assert view.url.startswith("http://127.0.0.1:")
    for path in ("/", "/state", "/sessions", "/project", "/search"):
        assert request(view, path + "?{token}")[0] == 200
        assert request(view, path + "?{token}", Host="localhost:9000")[0] == 200
        refused = [request(view, path + query) for query in ("", "?token=", "?token=%C3%A9")]
        refused.append(request(view, path + "?{token}x"))
        for host in ("example.test", "127.0.0.1.example.test", "localhost.example.test:80", ""):
            refused.append(request(view, path + "?{token}", Host=host))
        assert {status for status, _ in refused} == {403}
        assert not any("private" in body for _, body in refused)
    assert request(view, "/../ledger.db?{token}")[0] == 404
    for method in ("POST", "PUT", "DELETE"):
        assert request(view, "/state?{token}", method)[0] == 405
    assert urlsplit(start_view().url).query != urlsplit(view.url).query


def test_a_session_is_sent_again_only_when_it_has_changed(writer, serve):
    view = SimpleNamespace(url=serve())
    shown = state(view)["shown"]
    asking = {"workspace": shown["workspace"], "id": "first", "since": shown["position"]}
    assert "data" not in state(view, **asking)
    assert "data" in state(view, **asking | {"since": "junk"})
    writer.think("Another.", sessionId="first")
    assert len(state(view, **asking)["data"]["nodes"]) == 2
    writer.call("clear_session", sessionId="first")
    assert state(view, **asking)["data"]["nodes"] == []
    assert "no longer stored" in state(view, **asking | {"id": "gone"})["notice"]


def test_which_sessions_it_shows(writer, new_agent, store, workspace, start_view):
    writer.think("Later.", 1, sessionId="second")
    new_agent(store, workspace="elsewhere").think(
        "Latest of all.", sessionId="third", tags=["pinned"]
    )
    everything = state(start_view())
    assert everything["shown"]["id"] == "second"
    assert [session["id"] for session in everything["sessions"]] == ["third", "second", "first"]
    assert state(start_view("fir"))["shown"]["id"] == "first"
    view = start_view("--workspace", workspace)
    kept = state(view, workspace="elsewhere", id="third")
    assert "shown" not in kept  # another session would then stand under this one's address
    answers = [kept, state(view, id="third"), state(view, id="third", near="elsewhere")]
    for target in ("/sessions?", "/project?name=elsewhere&", "/search?text=latest&limit=x&"):
        answers.append(json.loads(request(view, target + "{token}")[1]))
    assert "Latest of all" not in json.dumps(answers)
    assert answers[-1] == {"total": 0, "matches": []}


def test_wrong_calls_are_refused(writer, store, start_view):
    taken = urlsplit(start_view().url).port
    for words, cause in (
        (["--port", taken], "another --port"),
        (["--port", 70000], "--port must be"),
        (["nothing"], "No session's id"),
    ):
        result = run_command("view", "--dir", store, *words)
        assert (result.returncode, result.stdout) == (2, "")
        assert cause in result.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send SIGINT to one process.")
def test_it_creates_no_store_and_stops_on_ctrl_c(store, start_view):
    view = start_view()
    assert "No sessions are stored" in state(view)["notice"]
    view.send_signal(signal.SIGINT)
    assert view.wait(20) == 0
    assert not store.exists()


def test_it_does_not_import_the_sdk():
    code = "import sys, ultimatethinking.cli.commands.view; print('mcp' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
