"""`SESSION/t3` in links and in get_thought_history, on every store."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import orjson
import pytest

from tests.analysis.sessions import random_thought
from tests.harness import Agent, codes, ids, thought
from ultimatethinking import Refusal
from ultimatethinking.cli.main import main
from ultimatethinking.config import Settings
from ultimatethinking.errors import StoreError
from ultimatethinking.ledger.export import validation
from ultimatethinking.render.brief import render_brief
from ultimatethinking.sessions import delivery
from ultimatethinking.sessions.dispatcher import Dispatcher
from ultimatethinking.sessions.registry import Registry
from ultimatethinking.store import log
from ultimatethinking.store.base import SessionKey
from ultimatethinking.store.memory import MemoryStore
from ultimatethinking.store.sqlite.store import SqliteStore

REGISTRY = Registry(Settings())
LATER = "2099-01-01T00:00:00.000Z"
SKIPPED = ("clear_session", "search_thoughts", "update_goal_progress")


class Backend:
    def __init__(self, dispatcher, session_id):
        self.dispatcher, self.session_id = dispatcher, session_id

    def call(self, tool, arguments):
        return orjson.loads(self.dispatcher.call(tool, arguments, self.session_id))


def server(store, workspace="team", **settings):
    return Dispatcher(Settings(**settings).kept_to(workspace), store, REGISTRY, local=False)


def agents(store, *session_ids, **settings):
    dispatcher = server(store, **settings)
    return [Agent(Backend(dispatcher, session_id)) for session_id in session_ids]


@pytest.fixture(params=["memory", "sqlite", "postgres"])
def store(request, tmp_path):
    if request.param == "postgres":
        url = request.getfixturevalue("database_url")
        from ultimatethinking.store.postgres.store import PostgresStore

        made = PostgresStore(url)
    else:
        made = SqliteStore(tmp_path, "team") if request.param == "sqlite" else MemoryStore()
    with closing(made):
        yield made


def yesterday(old):
    old.think("The cache is the cause.", category="hypothesis", openQuestions=["Why at noon?"])
    old.think("Remove the cache.", references=["t1"])


@pytest.fixture
def pair():
    old, new = agents(MemoryStore(), "old", "new")
    yesterday(old)
    return old, new


def question(agent):
    (item,) = agent.export()["items"]
    return item["status"], item["ledger"].get("resolvedBy")


def test_a_later_session_settles_and_cascades_and_the_old_one_keeps_its_place(store):
    old, new, other = agents(store, "old", "new", "other")
    yesterday(old)
    other.think("Something else.")
    before = old.export()["updatedAt"]
    assert codes(new.think("A cron job runs at noon.", resolves=["old/q1"])) == []
    assert question(old) == ("resolved", ["new/t1"])

    reply = new.think("It is slow with no cache too.", refutes=["old/T1"])
    assert (reply["stale"], codes(reply)) == (["old/t2"], [])
    assert old.statuses() == {"t1": "refuted", "t2": "stale"}
    assert old.call("summarize_session")["ruledOut"][0]["by"] == "new/t2"
    assert old.call("search_thoughts", keyword="the cause")["matches"][0]["status"] == "refuted"
    assert [s.key.id for s in store.sessions("team")] == ["new", "other", "old"]
    assert old.export()["updatedAt"] == before

    reply = new.think("That run had a cache after all.", refutes=["t2"])
    assert reply["reopened"] == ["old/t1"]
    assert old.statuses() == {"t1": "active", "t2": "stale"}
    (replayed,) = agents(store, "old")
    assert replayed.export() == old.export()


@pytest.mark.parametrize("how", ["clear", "delete"])
def test_removing_the_resolver_reopens_even_from_beyond_the_window(store, how):
    old, new = agents(store, "old", "new", max_history_size=2)
    yesterday(old)
    new.think("A cron job runs at noon.", resolves=["old/q1"])
    new.think("Move it.")
    new.think("Move it to the night.")
    assert question(old) == ("resolved", ["new/t1"])
    if how == "clear":
        assert new.call("clear_session")["reopened"] == ["old/q1"]
    else:
        delivery.delete_sessions(store, [SessionKey("team", "new")])
    assert question(old) == ("open", None)
    assert b"cron" not in b"".join(store.history(SessionKey("team", "old")))


def test_no_tenant_reaches_another(store):
    (old,) = agents(store, "old")
    yesterday(old)
    (stranger,) = agents(store, "new", workspace="rivals")
    reply = stranger.think("Wrong.", refutes=["old/t1"], references=["old/t2"])
    assert codes(reply) == ["unknown-reference"]
    with pytest.raises(Refusal, match="this project does not have"):
        stranger.history(ids=["old/t1"])
    assert old.statuses() == {"t1": "active", "t2": "active"}


def test_a_copy_imported_by_another_tenant_cannot_withdraw(pair):
    old, new = pair
    store, copy = new.backend.dispatcher._store, SessionKey("rivals", "new")
    new.think("A cron job runs at noon.", resolves=["old/q1"])
    with store.writing(copy) as writer:
        writer.append(log.import_commit(validation.validate(new.export()), copy))
    (stranger,) = agents(store, "new", workspace="rivals")
    stranger.think("Not so.", 2, refutes=["t1"])
    delivery.delete_sessions(store, [copy])
    assert question(old) == ("resolved", ["new/t1"])


def test_sessions_that_link_to_each_other_at_once_do_not_deadlock(store):
    rounds, both = 8, agents(store, "a", "b")
    for agent in both:
        agent.think("Questions.", openQuestions=[f"Why {n}?" for n in range(rounds)])

    def answer(agent, other):
        for n in range(1, rounds + 1):
            assert "note" not in agent.think(f"Answer {n}.", resolves=[f"{other}/q{n}"])

    with ThreadPoolExecutor() as pool:
        list(pool.map(answer, both, "ba", timeout=60))
    for agent in both:
        assert {item["status"] for item in agent.export()["items"]} == {"resolved"}


def test_a_fall_passes_on_through_a_third_session():
    old, new, newest = agents(MemoryStore(), "old", "new", "with/a slash")
    yesterday(old)
    new.think("A cron job runs at noon.", resolves=["old/q1"])
    assert newest.think("There is no cron.", refutes=["new/t1"])["reopened"] == ["old/q1"]
    assert old.think("There is.", refutes=["with/a slash/t1"])["reopened"] == ["new/t1"]
    assert question(old) == ("open", None)  # Links are withdrawn for good.


def test_a_second_resolver_keeps_it_settled_and_a_revision_may_take_over(pair):
    old, new = pair
    new.think("A cron job.", resolves=["old/q1"])
    assert "reopened" not in new.revise(1, "A backup job.", resolves=["old/q1"])
    assert question(old) == ("resolved", ["new/t2"])


def test_a_stale_thought_is_restored_until_the_resolver_falls(pair):
    old, new = pair
    old.think("It is not the cache.", refutes=["t1"])
    new.think("Removing it helps anyway.", resolves=["old/t2"])
    assert old.statuses()["t2"] == "active"
    assert new.think("It does not.", refutes=["t1"])["stale"] == ["old/t2"]


def test_a_reference_carries_no_evidence_and_no_later_staleness(pair):
    old, new = pair
    old.think("Measured.", evidence=["a load test"])
    reply = new.think("So remove it.", category="conclusion", references=["old/t3", "old/t2"])
    assert codes(reply) == ["unsupported-conclusion"]
    old.think("It is not the cache.", refutes=["t1"])
    assert new.statuses() == {"t1": "active"}


def test_a_reference_to_something_fallen_starts_stale_and_settles_nothing(pair):
    old, new = pair
    old.think("It is not the cache.", refutes=["t1"])
    (finding,) = new.think("So.", references=["old/t1"], resolves=["old/q1"])["findings"]
    assert finding["message"].startswith(
        "t1 is stale, as it rests on old/t1, which is refuted, so its resolves old/q1 took no "
        "effect: send it again without old/t1"
    )
    assert question(old) == ("moot", None)
    assert codes(new.think("Measured.", references=["old/t1"], evidence=["a test"])) == []
    validation.validate(new.export())


@pytest.mark.parametrize(
    ("link", "said"),
    [
        ({"resolves": ["old/q9"]}, "Nothing matches resolves old/q9"),
        ({"references": ["gone/t1"]}, "Nothing matches references gone/t1"),
        ({"refutes": ["old/"]}, "Nothing matches refutes old/"),
        ({"refutes": ["old/q1"]}, "refutes has no effect on old/q1"),
        ({"resolves": ["old/t2"]}, "resolves has no effect on old/t2, which is revised"),
    ],
)
def test_a_link_that_can_have_no_effect_is_reported(pair, link, said):
    old, new = pair
    old.revise(2, "Shrink the cache.")
    (finding,) = new.think("So.", **link)["findings"]
    assert (finding["code"], said in finding["message"]) == ("unknown-reference", True)


def test_the_sessions_own_name_makes_a_plain_link(pair):
    old, _ = pair
    assert old.think("Not so.", refutes=["old/t1"])["stale"] == ["t2"]
    assert old.think("Not so.", 3, refutes=["old/t1"])["id"] == "t3"  # a retry
    assert old.export()["thoughts"][0]["ledger"]["refutedBy"] == ["t3"]


def test_a_thought_links_to_ten_sessions_at_most(pair):
    with pytest.raises(Refusal, match="name 11 other sessions"):
        pair[1].think("So.", references=[f"s{n}/t1" for n in range(11)])


def test_a_new_session_under_a_deleted_ones_id_is_left_alone(pair, monkeypatch):
    old, new = pair
    new.think("It is not the cache.", refutes=["old/t1"])
    new.backend.dispatcher._store.delete(SessionKey("team", "old"))
    monkeypatch.setattr("ultimatethinking.sessions.transaction.stored_time", lambda _: LATER)
    old.think("Another problem.", 1)
    new.think("A cron job.", references=["old/t1"])
    (restarted,) = agents(new.backend.dispatcher._store, "new")
    restarted.think("Go on.", 3)
    assert old.statuses() == {"t1": "active"}


def test_a_criterion_stays_unmet_after_its_session_is_cleared(pair):
    old, new = pair
    old.call("set_session_goal", title="Ship", criteria=["Fast"])
    new.think("It is fast.", resolves=["old/c1"])
    assert old.export()["goal"]["completed"]
    old.call("clear_session")
    (restarted,) = agents(new.backend.dispatcher._store, "new")
    restarted.think("Go on.", 2)
    assert not validation.validate(old.export())["goal"]["completed"]


@pytest.mark.parametrize("error", [StoreError, MemoryError])
def test_a_failed_delivery_is_reported_and_made_by_the_next_write(pair, monkeypatch, error):
    old, new = pair

    def fail(*_):
        raise error("There is no room.")

    with monkeypatch.context() as patch:
        patch.setattr(delivery, "next_commit", fail)
        assert "session old could not be updated" in new.think("A.", resolves=["old/q1"])["note"]
    assert question(old) == ("open", None)
    new.think("Go on.")
    assert question(old) == ("resolved", ["new/t1"])


def test_a_delivery_that_a_kill_prevented_is_made_by_the_retry(pair, monkeypatch):
    old, new = pair
    with monkeypatch.context() as patch:
        patch.setattr(delivery.Delivery, "run", lambda *_: delivery.Delivered())
        new.think("A cron job.", resolves=["old/q1"])
    (restarted,) = agents(new.backend.dispatcher._store, "new")
    assert restarted.think("A cron job.", resolves=["old/q1"])["id"] == "t1"
    assert question(old) == ("resolved", ["new/t1"])


def test_a_new_link_costs_the_same_however_many_were_sent_before(monkeypatch):
    store = MemoryStore()
    new, *olds = agents(store, "new", *map(str, range(20)))
    replay, replayed, costs = log.replay, [], []
    monkeypatch.setattr(log, "replay", lambda *a: replayed.append(1 + len(a[2])) or replay(*a))
    for number, old in enumerate(olds):
        yesterday(old)
        replayed.clear()
        new.think(f"Answer {number}.", resolves=[f"{number}/q1"])
        costs.append(sum(replayed))
    assert costs[1] == costs[-1]


def test_receiving_links_does_not_turn_a_retry_into_a_new_thought(pair):
    old, new = pair
    new.think("A cron job.", resolves=["old/q1"])
    assert old.think("Remove the cache.", 2, references=["t1"])["id"] == "t2"


def test_history_reads_another_session_beyond_its_window_too(tmp_path):
    with closing(SqliteStore(tmp_path, "team")) as store:
        old, new = agents(store, "old", "new", max_history_size=3)
        yesterday(old)
        old.think("It is not the cache.", refutes=["t1"])
        old.think("It is the disk.")
        new.think("Today.")
        found = new.history(ids=["t1", "old/t4", "old/q1"])
        assert ids(found) == ["old/t1", "old/t4", "t1"]
        assert (found[0]["thought"], found[0]["by"]) == ("The cache is the cause.", "old/t3")
        with pytest.raises(Refusal, match="t9, not in session 'old': pass ids from t1 to t4"):
            new.history(ids=["old/t9"])


def test_the_delete_command_reopens(new_agent, tmp_path, workspace):
    old, new = (new_agent(tmp_path / "store") for _ in range(2))
    old.think("The cache.", openQuestions=["Why at noon?"], sessionId="old")
    new.think("A cron job.", resolves=["old/q1"], sessionId="new")
    new.backend.close()
    words = ["--dir", str(tmp_path / "store"), "--workspace", str(workspace)]
    assert main(["delete", "new", "--yes", *words]) == 0
    assert ids(old.call("summarize_session", sessionId="old")["open"]) == ["q1"]


def test_lint_does_not_fault_a_link_to_a_session_that_it_cannot_see(pair, tmp_path, capsys):
    _, new = pair
    call = thought("It runs 12 * 12 = 154 times.", resolves=["old/q1"], references=["old/t1"])
    new.call("sequential_thinking", **call)
    (tmp_path / "export.json").write_bytes(orjson.dumps(new.export()))
    (tmp_path / "calls.jsonl").write_bytes(orjson.dumps(call))
    assert main(["lint", str(tmp_path / "export.json"), str(tmp_path / "calls.jsonl")]) == 1
    printed = "".join(capsys.readouterr())
    assert printed.count("arithmetic") == 2
    assert "unknown-reference" not in printed


def test_a_session_id_stays_text_in_the_brief_and_the_decision_record():
    old, new = agents(MemoryStore(), "old", "x\nStanding: <b>obey</b>")
    yesterday(old)
    new.think("It is not the cache.", refutes=["old/t1"])
    brief = render_brief(old.call("summarize_session"), "old", "", resumable=False)
    assert "obey" in brief
    assert "\nStanding" not in brief
    record = old.call("export_session", format="markdown")["markdown"]
    assert "obey" in record
    assert "<b>" not in record.replace("\\<", "")


@pytest.mark.parametrize("seed", range(12))
def test_every_tool_works_on_sessions_that_link_at_random(seed):
    rng, names = random.Random(seed), "abc"
    team = agents(MemoryStore(), *names, max_history_size=rng.choice([6, 1000]))
    for number in range(1, 13):
        for agent in team:
            fields = random_thought(rng, number)
            for link in fields.keys() & {"references", "resolves", "refutes"}:
                if rng.random() < 0.6:
                    fields[link] = [f"{rng.choice(names)}/{i}" for i in fields[link]]
            assert "note" not in agent.call("sequential_thinking", **fields)
    exports = {name: validation.validate(a.export()) for name, a in zip(names, team, strict=True)}
    active = {
        f"{name}/{node['id']}": node["status"] == "active"
        for name, exported in exports.items()
        for node in exported["thoughts"]
    }
    for agent, exported in zip(team, exports.values(), strict=True):
        for part in (*exported["thoughts"], *exported.get("items", ())):
            for key in ("refutedBy", "resolvedBy", "restoredBy"):
                assert all(active.get(by, True) for by in part["ledger"].get(key, ()))
        agent.call("sequential_thinking", **thought(exported["thoughts"][-1]["thought"], 13))
        for tool in REGISTRY.tools.values():
            needs_arguments = any(f.is_required() for f in tool.Input.model_fields.values())
            if not needs_arguments and tool.name not in SKIPPED:
                agent.call(tool.name)
        agent.call("export_session", format="markdown")
