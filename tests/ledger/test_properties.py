"""What must hold after any sequence of calls."""

import orjson
import pytest

from tests.ledger.random_sessions import KEY, LINKS, Session, random_calls
from ultimatethinking.ledger.export import document, validation
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.store import log


def exported(ledger):
    return orjson.loads(orjson.dumps(document.to_document(ledger, KEY.id)))


def standing(ledger):
    nodes = {n.id: (n.status, n.depends_on, n.stale_from) for n in ledger.nodes.values()}
    return nodes | {item.id: ledger.item_status(item) for item in ledger.items.values()}


@pytest.mark.parametrize("seed", range(60))
def test_nothing_active_depends_on_or_is_settled_by_anything_fallen(seed):
    session = Session()
    for tool, arguments in random_calls(seed):
        before = {node.id: node.status for node in session.ledger.nodes.values()}
        reply = session.call(tool, arguments)
        ledger = session.ledger
        for node in ledger.nodes.values():
            assert not (node.active and any(map(ledger.has_fallen, node.depends_on)))
            assert not any(map(ledger.has_fallen, node.refuted_by + node.restored_by))
            if before.get(node.id) == "active" and node.status == "stale":
                is_told = node.is_thought or node.id in ledger.dependents
                assert (node.id in reply.get("stale", ())) == is_told
            if before.get(node.id) == "refuted" and node.active:
                assert node.id in reply["reopened"]
            assert before.get(node.id) != "revised" or node.status == "revised"
        for item in ledger.items.values():
            assert not any(map(ledger.has_fallen, item.resolved_by + item.refuted_by))


@pytest.mark.parametrize("window", [1000, 7])
@pytest.mark.parametrize("seed", range(25))
def test_replay_equals_live_state(seed, window):
    session = Session(window)
    for call in random_calls(seed):
        session.call(*call)
    assert exported(log.load(session.store, KEY)) == exported(session.ledger)


@pytest.mark.parametrize("seed", range(25))
def test_the_order_of_a_list_of_ids_changes_nothing(seed):
    plain, reordered = Session(), Session()
    for tool, arguments in random_calls(seed):
        backwards = {link: arguments[link][::-1] for link in LINKS if link in arguments}
        one, other = plain.call(tool, arguments), reordered.call(tool, arguments | backwards)
        assert [one.get(k) for k in ("stale", "reopened")] == [
            other.get(k) for k in ("stale", "reopened")
        ]
    assert standing(plain.ledger) == standing(reordered.ledger)


@pytest.mark.parametrize("window", [1000, 7])
@pytest.mark.parametrize("seed", range(25))
def test_a_restored_session_goes_on_as_the_original_does(seed, window):
    original, copy = Session(window), Session(window)
    calls = random_calls(seed)
    for call in calls[:25]:
        original.call(*call)
    snapshot = validation.validate(exported(original.ledger))
    with copy.store.writing(KEY) as writer:
        writer.append(log.import_commit(snapshot, KEY))
    for call in calls[25:]:
        assert copy.call(*call) == original.call(*call)
    assert standing(copy.ledger) == standing(original.ledger)


@pytest.mark.parametrize("seed", range(10))
def test_a_document_with_evicted_entries_restores_to_itself(seed):
    session = Session(window=7)
    for call in random_calls(seed):
        session.call(*call)
    session.store.persistent = True  # it has every entry still, as a store on disk would
    whole = orjson.dumps(log.whole_document(session.store, KEY))
    ledger = Ledger(keep_evicted=True)
    document.restore(ledger, validation.validate(orjson.loads(whole)))
    assert len(orjson.loads(whole)["thoughts"]) == 45
    assert exported(ledger) == orjson.loads(whole)
