"""What every store must do with cards, run on each of them."""

import pytest

from tests.harness import thought
from tests.ledger.random_sessions import REGISTRY, random_calls
from tests.store.commits import KEY, NOON, append
from tests.store.test_contract import FOREIGN, OTHER, new_store, store  # noqa: F401
from ultimatethinking import Refusal
from ultimatethinking.config import Settings
from ultimatethinking.sessions.dispatcher import Dispatcher
from ultimatethinking.store.cards.model import ANY_TERM, BATCH, Card, CardChanges, Role, Selection
from ultimatethinking.store.derived import derive

# ruff: noqa: F811


def card(number, text, **parts):
    return Card(f"t{number}", 1, NOON, text, "active")._replace(**parts)


def add(store, *cards, key=KEY):
    """With their terms indexed, as they are once another chain has started."""
    append(store, key=key, cards=CardChanges(cards))
    append(store, key=key, cards=CardChanges(starts_chain=True))


def selected(store, **conditions):
    with store.cards([KEY.workspace]) as reader:
        return [stored.full_id for stored in reader.select(Selection(**conditions))]


def test_cards_are_selected_newest_first_within_their_workspace(store):
    anchors = [{"path": "a\0.py"}]
    add(store, card(1, "Pool", role=Role.DEAD_END), card(2, "Rule", pinned=True, anchors=anchors))
    add(store, card(1, "Imported", pinned=True, imported=True, chain=2), key=OTHER)
    add(store, card(1, "Secret", role=Role.DEAD_END, pinned=True, anchors=anchors), key=FOREIGN)
    add(store, card(1, "Imported", pinned=True, chain=2), key=OTHER)
    assert selected(store) == ["two/t1", "one/t2", "one/t1"]
    assert selected(store, most=1) == selected(store, chain=2) == ["two/t1"]
    assert selected(store, roles=[Role.DEAD_END]) == ["one/t1"]
    assert selected(store, pinned=True) == selected(store, path="a\0.py") == ["one/t2"]
    assert selected(store, session=KEY, ids=["t2", "t9"]) == ["one/t2"]
    assert selected(store, session=FOREIGN) == []
    assert selected(store, rows=range(100)) == selected(store)
    add(store, card(3, "Part of the goal", id="c1", chain=None))
    assert selected(store, of_goal=True) == ["one/c1"]


def test_terms_are_counted_for_one_workspace_and_leave_with_their_session(store):
    add(store, card(1, "The pool leaks"), card(2, "Pools and 连接池 4.1.2"))
    add(store, card(1, "A pool"), key=OTHER)
    add(store, card(1, "Their pool leaks too"), key=FOREIGN)
    wanted = [ANY_TERM, "pool", "leak", "连接", "4.1.2", "absent"]
    with store.cards([KEY.workspace]) as reader:
        assert reader.counts(wanted) == {ANY_TERM: 3, "pool": 3, "leak": 1, "连接": 1, "4.1.2": 1}
        assert len(reader.rows_with(["pool", "leak"], 10)) == 1
        assert len(reader.rows_with(["连接", "4.1.2"], 10)) == 1
        assert reader.rows_with(["pool"], 2) == reader.rows_with(["pool"], 3)[:2]
    store.delete(KEY)
    with store.cards([KEY.workspace]) as reader:
        assert reader.counts(wanted) == {ANY_TERM: 1, "pool": 1}
        assert reader.rows_with(["leak"], 10) == []
    with store.cards(None) as reader:
        assert reader.counts(["pool"]) == {"pool": 2}


def test_the_stamp_tells_of_a_new_dead_end_and_of_a_removal(store):
    add(store, card(1, "Pool"))
    stamps = [store.dead_end_stamp([KEY.workspace])]
    add(store, card(2, "Cache"))
    assert store.dead_end_stamp([KEY.workspace]) == stamps[0]
    add(store, card(1, "Pool", role=Role.DEAD_END))
    stamps.append(store.dead_end_stamp([KEY.workspace]))
    store.delete(KEY)
    assert stamps[0] != stamps[1] != store.dead_end_stamp([KEY.workspace])


@pytest.mark.parametrize("seed", range(3))
def test_cards_kept_call_by_call_are_those_that_the_log_gives(store, seed):
    dispatcher = Dispatcher(Settings(workspace=KEY.workspace), store, REGISTRY)
    new_goal = ("set_session_goal", {"title": "Other", "criteria": ["Two", "Three"]})
    for call in (*random_calls(seed, 30), new_goal, ("clear_session", {})):
        try:
            dispatcher.call(*call, KEY.id)
        except Refusal as refusal:
            assert "internal" not in str(refusal)
        with store.cards([KEY.workspace]) as reader:
            kept = {stored.card.id: stored.card for stored in reader.select(Selection())}
        assert kept == {made.id: made for made in derive(KEY, store.history(KEY)).cards.cards}
    assert not kept


def test_plain_steps_are_found_before_and_after_a_batch_and_a_deletion(store):
    dispatcher = Dispatcher(Settings(workspace=KEY.workspace), store, REGISTRY)
    for number in range(1, BATCH + 4):
        dispatcher.call("sequential_thinking", thought(f"Step {number}", number), KEY.id)
        if number < 3:
            dispatcher.call("sequential_thinking", thought("Doomed", number), OTHER.id)
        if number == 2:
            store.delete(OTHER)
    assert selected(store) == [f"one/t{number}" for number in range(BATCH + 3, 0, -1)]
    with store.cards([KEY.workspace]) as reader:
        indexed, waiting = reader.counts(["step"])["step"], reader.select(Selection(waiting=True))
    assert len(waiting) == BATCH + 3 - indexed < BATCH
