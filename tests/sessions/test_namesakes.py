"""Sessions that share an id: whatever is shown leads its reader back to the same entry."""

import pytest

from tests.cli.support import run
from tests.recall.days import note, related
from ultimatethinking import Refusal

GUESS = "The invoice totals are wrong because of banker rounding in the tax step."
AVATAR = "Avatar upload fails for large PNG files."


@pytest.fixture
def tree(repo, tmp_path, start_in):
    """A worktree with a `debug` about avatars. The main checkout's is about invoices."""
    repo.git("worktree", "add", "--detach", str(tmp_path / "tree"))
    main = start_in(repo.root)
    main.think(GUESS, sessionId="debug")
    asks = {"openQuestions": ["Is the currency table stale?"], "nextThoughtNeeded": False}
    main.think("It is half-up, see src/pool.py:4.", refutes=["t1"], sessionId="debug", **asks)
    note(start_in(tmp_path / "tree"), AVATAR, "debug", openQuestions=["Is nginx limiting?"])
    return tmp_path / "tree"


def text_of(agent, full_id):
    return agent.history(ids=[full_id])[0]["thought"]


def open_ids(agent):
    return [e["id"] for e in agent.call("summarize_session", sessionId="debug").get("open", [])]


@pytest.mark.parametrize("reader", ["has a namesake", "is as far from both"])
def test_a_recalled_id_reads_and_settles_what_was_recalled(repo, tree, start_in, reader):
    folder = tree if reader == "has a namesake" else tree.parent / "third"
    repo.git("worktree", "add", "--detach", str(tree.parent / "third"))
    agent = start_in(folder)
    reply = agent.think(GUESS, sessionId="new")
    dead_end, question = (e for e in reply["related"] if e["status"] != "active")
    assert text_of(agent, dead_end["id"]) == GUESS
    assert text_of(agent, dead_end["by"]).startswith("It is half-up")
    assert f'{dead_end["by"]} found: "It is half-up' in reply["findings"][0]["message"]
    assert dead_end["id"] not in related(agent.think(GUESS + " Again.", 1, sessionId="new"))

    agent.think("The table is fresh.", resolves=[question["id"]], sessionId="new")
    assert (open_ids(start_in(repo.root)), open_ids(start_in(tree))) == ([], ["q1"])
    reply = agent.think("That was staging.", refutes=["t3"], sessionId="new")
    assert reply["reopened"] == [question["id"]]
    assert open_ids(start_in(repo.root)) == ["q1"]


@pytest.mark.parametrize(
    "asked",
    [
        {"query": "half-up"},
        {"query": "half-up", "keyword": "half"},
        {"keyword": "half-up", "allSessions": True},
    ],
)
def test_a_match_leads_to_its_own_session(repo, tree, start_in, asked):
    (tree / "src/pool.py").unlink()
    agent = start_in(tree)
    (match,) = agent.call("search_thoughts", **asked)["matches"]
    assert text_of(agent, f"{match['sessionId']}/{match['id']}").startswith("It is half-up")
    assert match["changed"]
    (match,) = start_in(repo.root).call("search_thoughts", **asked)["matches"]
    assert match["sessionId"] == "debug"


def test_a_long_name_is_no_session_to_work_in(tree, start_in):
    agent = start_in(tree)
    own, other = (s["sessionId"] for s in agent.call("get_session_info")["recentSessions"])
    assert (own, text_of(agent, f"{other}/t1")) == ("debug", GUESS)
    with pytest.raises(Refusal, match="shares its id"):
        agent.think("More.", 1, sessionId=other)
    with pytest.raises(Refusal, match="shares its id"):
        agent.call("create_thinking_session", resume=other)


def test_a_namesakes_pin_is_shown_and_can_be_refuted(repo, tree, start_in, tmp_path):
    start_in(repo.root).think("Use tabs.", 1, tags=["pinned"], sessionId="debug")
    agent = start_in(tree)
    (pin,) = agent.call("summarize_session")["pinned"]
    agent.think("Spaces now.", 2, refutes=[pin["id"]], sessionId="debug")
    assert "pinned" not in agent.call("summarize_session")
    main = start_in(repo.root)
    (fallen,) = (
        e for e in run("why", "--json", "--dir", tmp_path / "store").json if "tabs" in e["text"]
    )
    assert fallen["reason"] == text_of(main, fallen["by"]) == "Spaces now."


def test_a_later_namesake_does_not_withdraw_a_logged_refutation(repo, tree, start_in):
    main = start_in(repo.root)
    main.think("The cache key ignores the tenant.", 1, sessionId="cache")
    main.think("It has the tenant.", refutes=["t1"], sessionId="cache")
    agent = start_in(tree)
    agent.think("The cache key ignores the tenant.", 1, sessionId="new")
    note(agent, "The logo is blue.", "cache")
    (finding,) = agent.history(sessionId="new")[0]["findings"]
    assert finding["message"].endswith("It can no longer be shown.")


def test_a_resumed_session_keeps_its_id_in_qualified_ids(repo, tree, start_in):
    note(start_in(repo.root), "The pool leaks.", "leak")
    agent = start_in(tree)
    agent.call("create_thinking_session", resume="leak")
    note(start_in(tree), "The tap leaks.", "leak")
    assert text_of(agent, "leak/t1") == "The pool leaks."


def test_a_siblings_task_is_not_offered_by_an_id_that_means_another(repo, start_in, tmp_path):
    note(start_in(repo.root / "src"), "Done.", "debug")
    start_in(repo.root, workspace=repo.root).think("Unfinished.", sessionId="debug")
    assert start_in(repo.root / "src").history()[0]["thought"] == "Done."
    assert run("brief", "--dir", tmp_path / "store").out == ""
