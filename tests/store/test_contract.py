"""What every store must do, run on each of them."""

import random
import time
from concurrent.futures import ThreadPoolExecutor

import orjson
import pytest

from tests.harness import thought
from tests.store.commits import KEY, append, commit, entries, found, row, summary
from ultimatethinking.config import Settings
from ultimatethinking.ledger.export.document import to_document
from ultimatethinking.sessions.dispatcher import Dispatcher
from ultimatethinking.sessions.registry import Registry
from ultimatethinking.store import log
from ultimatethinking.store.base import Commit, Place, SessionKey, SessionSummary
from ultimatethinking.store.factory import open_store
from ultimatethinking.store.search import Hit, Query

OTHER = SessionKey(KEY.workspace, "two")
FOREIGN = SessionKey("/elsewhere", KEY.id)
LATER = "2026-01-02T12:00:00.000Z"
ODD_TEXTS = [
    "a\0b",
    "a\0c",
    "a",
    "A",
    "'; DROP TABLE x --",
    "%s %(a)s $1",
    "\\x00",
    "../..",
    "思😀",
]

on_disk = pytest.mark.parametrize("new_store", ["sqlite", "postgres"], indirect=True)


@pytest.fixture(params=["memory", "sqlite", "postgres"])
def new_store(request, tmp_path):
    """Each store that it opens stands for another process."""
    settings = Settings(
        directory=tmp_path / "store" if request.param == "sqlite" else None,
        database_url=request.getfixturevalue("database_url") if request.param == "postgres" else "",
    )
    stores = []

    def make():
        stores.append(open_store(settings))
        if request.param == "sqlite":  # these entries are not events, so there is no JSON for them
            stores[-1]._mirror.mark_changed = lambda *change: None
        return stores[-1]

    yield make
    for store in stores:
        store.close()


@pytest.fixture
def store(new_store):
    return new_store()


def test_an_empty_store_has_nothing(store):
    store.delete(KEY)
    with store.writing(KEY) as writer:
        assert writer.read(None) is None
    assert store.read(KEY) is None
    assert list(store.history(KEY)) == []
    assert store.sessions(None) == []
    assert store.search(Query(None, keyword="any"), 0, 10) == (0, [])


def test_a_reader_gets_just_what_it_lacks(store):
    first, second, third = (append(store, entry) for entry in (b"1", b"2", b"3"))
    assert [first.version, second.version, third.version] == [1, 2, 3]
    assert store.read(KEY).position == store.read(KEY, first).position == third
    assert entries(store) == list(store.history(KEY)) == [b"1", b"2", b"3"]
    assert entries(store, since=first) == [b"2", b"3"]
    assert entries(store, since=third) == []
    with store.writing(KEY) as writer:
        assert list(writer.read(second).entries) == [b"3"]
        assert writer.append(commit(b"4")).version == 4
        last = writer.append(commit(b"5"))
    assert store.read(KEY).position == last
    assert entries(store, since=third) == [b"4", b"5"]


@pytest.mark.parametrize("rewrite", [False, True])
def test_an_exception_undoes_the_write(store, rewrite):
    before = append(store, b"1", added=[row(1, "kept")])
    with pytest.raises(ZeroDivisionError), store.writing(KEY) as writer:
        writer.append(commit(b"2", at=LATER, added=[row(2, "lost")], rewrite=rewrite))
        raise ZeroDivisionError
    assert store.read(KEY).position == before
    assert entries(store) == [b"1"]
    assert store.sessions(None) == [summary()]
    assert (found(store, keyword="kept"), found(store, keyword="lost")) == ([1], [])


def test_a_fresh_reader_starts_at_the_checkpoint(store):
    append(store, b"1")
    append(store, b"2", checkpoint=b"up to 2")
    third = append(store, b"3", checkpoint=b"up to 3")
    append(store, b"4")
    assert entries(store) == [b"up to 3", b"4"]
    assert entries(store, since=third) == [b"4"]
    kept = [b"1", b"2", b"3", b"4"] if store.persistent else [b"up to 3", b"4"]
    assert list(store.history(KEY)) == kept


@pytest.mark.parametrize("how", ["rewrite", "delete"])
def test_a_reader_of_a_replaced_log_starts_afresh(store, how):
    old = append(store, b"old", added=[row(1, "secret")], checkpoint=b"old")
    if how == "delete":
        store.delete(KEY)
        assert store.read(KEY, old) is None
    append(store, b"new 1", rewrite=how == "rewrite")
    assert entries(store, since=old) == [b"new 1"]
    append(store, b"new 2")
    assert entries(store, since=old) == list(store.history(KEY)) == [b"new 1", b"new 2"]
    assert found(store, keyword="secret") == []


def test_delete_takes_only_the_named_sessions(store):
    for key in (KEY, OTHER, FOREIGN):
        append(store, key=key, added=[row(1, "text")])
    store.delete(KEY, OTHER, *(SessionKey("/none", str(n)) for n in range(300)))
    assert [listed.key for listed in store.sessions(None)] == [FOREIGN]
    assert found(store, None, keyword="text") == [1]


def test_sessions_are_listed_in_the_order_of_writes_whatever_the_clock(store, monkeypatch):
    append(store, key=FOREIGN, at=LATER)
    an_hour_ago = time.time_ns() - 3600 * 10**9
    monkeypatch.setattr(time, "time_ns", lambda: an_hour_ago)
    for key in (KEY, OTHER, KEY):
        append(store, key=key)
    assert store.sessions(None) == [summary(KEY), summary(OTHER), summary(FOREIGN, LATER)]
    assert store.sessions(KEY.workspace) == [summary(KEY), summary(OTHER)]
    assert store.sessions(KEY.workspace, 1) == [summary(KEY)]


def test_a_summary_may_lack_its_optional_parts(store):
    bare = SessionSummary(KEY, None, None, LATER, LATER, 0, None, False)
    with store.writing(KEY) as writer:
        writer.append(Commit(b"[]", bare))
    assert store.sessions(None) == [bare]


def test_any_text_is_a_key_of_its_own(store):
    long_path = random.Random(0).randbytes(3000).hex()
    keys = [SessionKey(KEY.workspace, text) for text in ODD_TEXTS]
    keys += [SessionKey(text, "id") for text in (*ODD_TEXTS, long_path)]
    keys += [SessionKey("ab", "c"), SessionKey("a", "bc")]
    for number, key in enumerate(keys, 1):
        append(store, b"\0\xff%d" % number, key, added=[row(number, "text")])
    assert {listed.key for listed in store.sessions(None)} == set(keys)
    for number, key in enumerate(keys, 1):
        assert entries(store, key) == [b"\0\xff%d" % number]
        assert found(store, key.workspace, keyword="text", session_id=key.id) == [number]


def test_search_filters_combine(store):
    append(store, added=[row(1, "The Straße is 100% full", "analysis", ["Roads"])])
    append(store, added=[row(2, "a_b is null", "question", ["road"]), row(3, "axb", "analysis")])
    assert found(store, keyword="STRASSE") == found(store, keyword="%") == [1]
    assert found(store, keyword="a_b") == found(store, tag="ROAD") == [2]
    assert found(store, keyword="roads") == []
    assert found(store, category="analysis") == [1, 3]
    assert found(store, category="analysis", keyword=" is ") == [1, 2, 3]
    assert found(store, category="analysis", keyword=" is ", match_all=True) == [1]


def test_search_agrees_with_its_definition_on_any_text(store):
    chance = random.Random(7)

    def text(length):
        return "".join(chance.choices("ab ß思😀%_\\\"'\n\ufffd", k=length))

    rows = [row(n, text(30), chance.choice([None, "plan"]), [text(1) + "x"]) for n in range(1, 400)]
    append(store, added=rows)
    matched = 0
    for _ in range(120):
        start = chance.randrange(20)
        filters = {
            "keyword": chance.choice(rows).text[start : start + chance.choice([1, 2, 3, 5, 25])],
            "tag": chance.choice([None, text(1) + "x"]),
            "category": chance.choice([None, None, "plan"]),
            "match_all": chance.random() < 0.5,
            "session_id": chance.choice([None, KEY.id]),
        }
        expected = [r.number for r in rows if Query(KEY.workspace, **filters).matches(r)]
        assert found(store, **filters) == expected, filters
        matched += bool(expected)
    assert matched > 60


def test_search_keeps_to_its_scope_and_pages_in_order(store):
    append(store, added=[row(1, "pool"), row(2, "pool", flagged=True)])
    append(store, key=FOREIGN, added=[row(4, "pool")])
    append(store, key=OTHER, at=LATER, added=[row(3, "pool")])
    assert found(store, None, keyword="pool") == [3, 4, 1, 2]
    assert found(store, keyword="pool") == [3, 1, 2]
    assert found(store, keyword="pool", session_id=KEY.id) == [1, 2]
    query = Query(KEY.workspace, keyword="pool")
    assert store.search(query, 2, 1) == (3, [Hit(*KEY, 2, "active", True, "pool")])
    assert store.search(query, 3, 1) == (3, [])


def test_search_follows_statuses(store):
    append(store, added=[row(1, "pool"), row(2, "pool"), row(3, "pool")])
    append(store, key=FOREIGN, added=[row(1, "pool")])
    append(store, added=[row(4, "pool")], statuses={1: "refuted", 2: "stale", 4: "stale"})
    _, hits = store.search(Query(None, keyword="pool"), 0, 10)
    assert [hit.status for hit in hits] == ["refuted", "stale", "active", "stale", "active"]


def test_only_a_persistent_store_finds_what_left_the_window(store):
    append(store, added=[row(1, "pool"), row(2, "pool")], window_start=2)
    assert found(store, keyword="pool") == ([1, 2] if store.persistent else [2])


def test_writers_take_turns_and_may_read_meanwhile(new_store):
    first = new_store()
    stores = [first, new_store() if first.persistent else first]
    append(first, b"0", added=[row(1, "pool")])

    def count_up(number):
        store, key = stores[number % 2], KEY if number % 3 else SessionKey("/own", str(number))
        with store.writing(key) as writer:
            tail = writer.read(None)
            assert store.read(KEY) and store.history(KEY) and store.sessions(KEY.workspace)
            assert found(store, keyword="pool") == [1]
            writer.append(commit(b"%d" % (len(tail.entries) if tail else 0), key))

    with ThreadPoolExecutor(40) as threads:  # more than any store has connections
        list(threads.map(count_up, range(90)))
    assert entries(first) == [b"%d" % count for count in range(61)]


def test_a_ledger_comes_back_whole(store):
    settings = Settings(workspace=KEY.workspace, max_history_size=3)
    dispatcher = Dispatcher(settings, store, Registry(settings))
    for number in range(1, 6):
        links = {"refutes": ["t3"]} if number == 5 else {}
        dispatcher.call("sequential_thinking", thought(f"Step\0{number}", number, **links), KEY.id)
    live = orjson.loads(dispatcher.call("get_thought_history", {}, KEY.id))["thoughts"]
    loaded = to_document(log.load(store, KEY), KEY.id)["thoughts"]
    expected = [("Step\x003", "refuted"), ("Step\x004", "active"), ("Step\x005", "active")]
    for thoughts in (live, loaded):
        assert [(entry["thought"], entry["status"]) for entry in thoughts] == expected
    assert found(store, keyword="step\x005") == [5]

    exported = log.whole_document(store, KEY)
    assert len(exported["thoughts"]) == (5 if store.persistent else 3)
    with store.writing(FOREIGN) as writer:
        writer.append(log.import_commit(exported, FOREIGN))
    assert log.whole_document(store, FOREIGN) == exported


@on_disk
def test_another_process_sees_a_write_only_once_it_is_committed(new_store):
    writer_store, reader = new_store(), new_store()
    append(writer_store, b"1")
    with writer_store.writing(KEY) as writer:
        writer.append(commit(b"2"))
        assert entries(reader) == [b"1"]
    writer_store.close()
    assert entries(reader) == entries(new_store()) == [b"1", b"2"]


@on_disk
def test_a_hold_lasts_until_it_is_released(new_store):
    first, second = new_store(), new_store()
    assert first.hold(KEY) and first.hold(KEY) and first.hold(KEY, alone=True)
    assert not second.hold(KEY, alone=True)
    assert second.hold(FOREIGN, alone=True)
    first.release(KEY)
    assert second.hold(KEY, alone=True)
    assert first.hold(KEY)
    second.close()
    assert first.hold(FOREIGN, alone=True)


def test_an_imported_session_is_listed_by_its_own_date(store):
    def imported(key, at):
        with store.writing(key) as writer:
            writer.append(Commit(b"[]", summary(key, at), imported=True))

    append(store, key=KEY)
    imported(OTHER, "2021-01-01T00:00:00.000Z")
    imported(FOREIGN, "2020-01-01T00:00:00.000Z")
    assert [listed.key for listed in store.sessions(None)] == [KEY, OTHER, FOREIGN]


def test_several_workspaces_are_read_together(store):
    third = SessionKey("third", KEY.id)
    for key in (KEY, OTHER, FOREIGN, third):
        append(store, key=key, added=[row(1, "The pool.")])
    both = (KEY.workspace, "third")
    assert [listed.key for listed in store.sessions(both)] == [third, OTHER, KEY]
    assert [listed.key for listed in store.sessions(both, session_id=KEY.id)] == [third, KEY]
    assert store.search(Query(both, keyword="pool"), 0, 10)[0] == 3
    assert store.search(Query((), keyword="pool"), 0, 10)[0] == 0


def test_a_place_is_kept_while_its_workspace_has_a_session(store):
    assert store.workspaces() == {}
    for key in (KEY, OTHER, FOREIGN):
        append(store, key=key)
    store.set_place(KEY.workspace, Place("/old", "/repo"))
    store.set_place(KEY.workspace, Place("/tree", "/repo"))
    store.delete(OTHER)
    assert store.workspaces() == {KEY.workspace: ("/tree", "/repo"), FOREIGN.workspace: None}
    store.delete(KEY)
    assert store.workspaces() == {FOREIGN.workspace: None}
