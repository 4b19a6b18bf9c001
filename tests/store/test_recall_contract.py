"""Ranked search and recall through the tools, on each store."""

import orjson
import pytest

from tests.harness import Agent, codes
from tests.ledger.random_sessions import REGISTRY
from tests.recall.days import CAUSE, GUESS, PROBLEM, debug, found, note, related
from tests.store.test_contract import new_store, store  # noqa: F401
from ultimatethinking.config import Settings
from ultimatethinking.recall.project import Recall
from ultimatethinking.sessions.dispatcher import Dispatcher
from ultimatethinking.store.base import SessionKey
from ultimatethinking.store.cards.model import Role
from ultimatethinking.store.log import import_commit
from ultimatethinking.store.scope import Scope

# ruff: noqa: F811


class Tenant:
    def __init__(self, store, name):
        settings = Settings(workspace=name)
        self._dispatcher = Dispatcher(settings, store, REGISTRY, local=False)
        self.recall = Recall(Scope(store, settings), settings)

    def call(self, tool, arguments):
        return orjson.loads(self._dispatcher.call(tool, arguments))


@pytest.fixture
def agent(store):
    return Agent(Tenant(store, "ours"))


def test_a_query_finds_word_forms_parts_of_names_and_cjk_best_first(agent):
    note(agent, "The cache is cold.", "a")
    note(agent, "Caching getFileStatus() saves a round trip.", "b")
    note(agent, "数据库连接池已满", "c")
    assert found(agent, "why are file statuses cached?") == ["b/t1", "a/t1"]
    assert found(agent, "连接池") == ["c/t1"]
    for nothing in ("zeppelin", "the", '" OR * -(', "\0"):
        assert found(agent, nothing) == []
    assert agent.call("search_thoughts", keyword="cached", allSessions=True)["total"] == 0


def test_a_query_covers_items_goals_and_decisions_with_their_status(agent):
    debug(agent)
    agent.call("set_session_goal", title="Tame latency", criteria=["Budget met"], sessionId="old")
    options = [{"name": "Memcached", "scores": [1]}, {"name": "Valkey", "scores": [2]}]
    agent.call("decision_matrix", criteria=[{"name": "Licence"}], options=options, sessionId="old")
    for query, expected in {
        "resolvers": ("q1", "open"),
        "exhausting": ("t2", "refuted"),
        "latencies": ("goal", "active"),
        "budgets": ("c1", "open"),
        "valkey licence": ("r1", "active"),
    }.items():
        match = agent.call("search_thoughts", query=query)["matches"][0]
        assert (match["sessionId"], match["id"], match["status"]) == ("old", *expected)
    agent.call("set_session_goal", title="Ship", criteria=["Out"], sessionId="old")
    assert found(agent, "latency budget") == []


def test_filters_narrow_a_query_and_pages_follow_its_order(agent):
    for number in range(12):
        note(agent, "Retry storm" + " and noise" * number, f"s{number}", tags=[f"n{number % 2}"])
    pages = agent.pages("search_thoughts", query="retries")
    assert [m["sessionId"] for p in pages for m in p["matches"]] == [f"s{n}" for n in range(12)]
    assert found(agent, "retries", tag="n1") == [f"s{n}/t1" for n in range(1, 12, 2)]


def test_no_other_tenant_sees_an_entry_or_moves_a_score(store, agent):
    debug(agent)
    scores = [each.shared for each in agent.backend.recall.search("connection request")]
    other = Agent(Tenant(store, "theirs"))
    reply = other.think(f"{PROBLEM} {GUESS}", 1, sessionId="new")
    assert (related(reply), codes(reply), found(other, "dns lookup")) == ([], [], [])
    assert other.backend.recall.find("old/t2") is None
    assert other.backend.recall.outcomes() == []
    for number in range(5):
        note(other, "Connections everywhere.", f"s{number}")
    assert [each.shared for each in agent.backend.recall.search("connection request")] == scores
    reply = agent.think(f"{PROBLEM} {GUESS}", 1, sessionId="new")
    assert (len(related(reply)), codes(reply)) == (3, ["already-refuted"])


@pytest.mark.parametrize("removal", ["clear", "delete"])
def test_a_removed_session_is_never_recalled_and_leaves_no_term(store, agent, removal, tmp_path):
    agent.call("set_session_goal", title="Moor the zeppelin", sessionId="old")
    debug(agent)
    note(agent, "Unrelated.", "other")
    if removal == "clear":
        agent.call("clear_session", sessionId="old")
    else:
        store.delete(SessionKey("ours", "old"))
    assert found(agent, "zeppelin dns resolver") == []
    with store.cards(["ours"]) as reader:
        assert reader.counts(["zeppelin", "resolv", "lookup"]) == {}
    assert not any(b"lookup" in file.read_bytes() for file in tmp_path.glob("store/ledger.db*"))
    reply = agent.think(f"{PROBLEM} {GUESS}", 1, sessionId="new")
    assert (related(reply), codes(reply)) == ([], [])


def test_a_conclusion_refuted_from_another_session_is_a_dead_end_while_that_stands(agent):
    debug(agent)
    agent.think("Start.", 1, sessionId="later")
    agent.think("Lookups take 1 ms.", refutes=["old/t4"], sessionId="later")
    reply = agent.think(CAUSE, 1, sessionId="new")
    assert (reply["related"][0]["by"], codes(reply)) == ("later/t2", ["already-refuted"])
    assert "Lookups take 1 ms." in reply["findings"][0]["message"]
    agent.call("clear_session", sessionId="later")
    assert codes(agent.think(CAUSE, 1, sessionId="newer")) == []


def test_a_projects_pins_and_outcomes_are_listed_newest_first(store, agent):
    debug(agent)
    for text in ("Run the tests with make check.", "Never edit vendor."):
        agent.think(text, 1, tags=["Pinned"], sessionId="rules")
    key = SessionKey("ours", "imported")
    with store.writing(key) as writer:
        writer.append(import_commit(agent.export(sessionId="rules"), key))
    recall = agent.backend.recall
    assert [pin.id for pin in recall.pins()] == ["rules/t2", "rules/t1"]
    agent.revise(1, "Edit it freely.", sessionId="rules")
    assert [pin.id for pin in recall.pins()] == ["rules/t1"]
    assert {each.id for each in recall.outcomes()} == {"old/t4", "old/q1", "old/t2"}
    (dead_end,) = recall.outcomes([Role.DEAD_END])
    assert (dead_end.by, dead_end.reason[:6]) == ("old/t3", "Only 3")
