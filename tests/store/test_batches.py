"""However much text a call brings, a store indexes only so much of it under one lock."""

import sqlite3
from contextlib import closing

import pytest

from tests.store.commits import KEY, append, found, row
from tests.store.test_cards import card
from ultimatethinking.config import Settings
from ultimatethinking.prose.terms import terms
from ultimatethinking.store.cards.model import (
    ANY_TERM,
    BATCH_BYTES,
    WAITING_BYTES,
    CardChanges,
    Selection,
)
from ultimatethinking.store.factory import open_store
from ultimatethinking.store.sqlite import index

TEXT = "zebra " * 4000
A_BATCH = BATCH_BYTES // len(TEXT) + 1
CARDS = [card(number, TEXT) for number in range(1, 81)]


@pytest.fixture(params=["sqlite", "postgres"])
def store(request, tmp_path):
    if request.param == "postgres":
        settings = Settings(database_url=request.getfixturevalue("database_url"))
    else:
        settings = Settings(directory=tmp_path)
    with closing(open_store(settings)) as opened:
        yield opened


on_sqlite = pytest.mark.parametrize("store", ["sqlite"], indirect=True)


def indexed(store):
    with store.cards([KEY.workspace]) as reader:
        return reader.counts([ANY_TERM]).get(ANY_TERM, 0)


def waiting(store):
    with store.cards([KEY.workspace]) as reader:
        return [stored.card.id for stored in reader.select(Selection(waiting=True))]


def test_a_huge_call_is_indexed_a_batch_at_a_time_and_in_the_end_whole(store):
    append(store, cards=CardChanges(CARDS))
    assert indexed(store) == A_BATCH
    assert waiting(store) == [f"t{80 - n}" for n in range(WAITING_BYTES // len(TEXT) + 1)]
    while (before := indexed(store)) < len(CARDS):
        append(store, cards=CardChanges(starts_chain=True))
        assert 0 < indexed(store) - before <= A_BATCH
    with store.cards([KEY.workspace]) as reader:
        assert {s.indexed_terms for s in reader.select(Selection())} == {" ".join(terms(TEXT))}
    store.delete(KEY)
    assert indexed(store) == 0


def test_long_thoughts_are_indexed_before_a_query_would_miss_any(store):
    for number, step in enumerate(CARDS[:40], 1):
        append(store, added=[row(number, TEXT)], cards=CardChanges([step]))
        assert indexed(store) == number - number % A_BATCH
        assert indexed(store) + len(waiting(store)) == number


def test_an_import_is_indexed_whole(store):
    append(store, cards=CardChanges(CARDS), imported=True)
    assert indexed(store) == len(CARDS)


def rows_with_trigram(directory, trigram):
    with closing(sqlite3.connect(directory / "ledger.db")) as db:
        return len(db.execute("SELECT rowid FROM trigrams(?)", [trigram]).fetchall())


@on_sqlite
def test_long_thoughts_get_their_trigrams_in_smaller_batches(store, tmp_path):
    for number in range(1, 31):
        append(store, added=[row(number, TEXT)])
    assert 0 < rows_with_trigram(tmp_path, "zeb") < 30


@on_sqlite
@pytest.mark.parametrize("as_in_format_1", [False, True])
def test_a_huge_thought_is_found_and_erased_with_or_without_trigrams(
    store, tmp_path, monkeypatch, as_in_format_1
):
    with monkeypatch.context() as patch:
        if as_in_format_1:
            patch.setattr(index, "_LONGEST_INDEXED", 10**9)
        append(store, added=[row(1, "A big one"), row(2, TEXT * 30 + "needle")])
    assert rows_with_trigram(tmp_path, "zeb") == as_in_format_1
    assert (found(store, keyword="needle"), found(store, keyword="BIG")) == ([2], [1])
    store.delete(KEY)
    assert rows_with_trigram(tmp_path, "zeb") == rows_with_trigram(tmp_path, "BIG") == 0
