"""What must hold after any sequence of calls."""

import random

import orjson
import pytest

from tests.harness import thought
from ultimatethinking import Refusal
from ultimatethinking.config import Settings
from ultimatethinking.ledger.export import document, validation
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.sessions.dispatcher import Dispatcher
from ultimatethinking.sessions.registry import Registry
from ultimatethinking.store import log
from ultimatethinking.store.base import SessionKey
from ultimatethinking.store.memory import MemoryStore

KEY = SessionKey("here", "s")
LINKS = ("references", "resolves", "refutes")
REGISTRY = Registry(Settings())


def random_calls(seed, count=45):
    rng = random.Random(seed)
    calls = [("set_session_goal", {"title": "Goal", "criteria": ["One", "Two"]})]
    number = 0
    for made in range(count):
        number = 1 if rng.random() < 0.04 else number + 1
        names = [f"t{n}" for n in range(max(1, made - 9), made + 1)] * 2
        names += [f"{kind}{n}" for kind in "aodqcfr" for n in (1, 2)]
        fields = {"category": rng.choice([None, "hypothesis", "conclusion", "verification"])}
        for link, chance in zip(LINKS, (0.7, 0.45, 0.25), strict=True):
            if rng.random() < chance:
                fields[link] = rng.sample(names, rng.randint(1, 3))
        for name in ("assumptions", "counterArguments", "disconfirmingEvidence", "evidence"):
            if rng.random() < 0.15:
                fields[name] = [f"Text {rng.randint(1, 3)}"]
        if number > 1 and rng.random() < 0.12:
            fields |= {"isRevision": True, "revisesThought": rng.randint(1, number - 1)}
        calls.append(("sequential_thinking", thought(f"Step {made}", number, **fields)))
        if rng.random() < 0.05:
            calls.append(("update_goal_progress", {"criteriaId": rng.choice(["c1", "c2"])}))
        if rng.random() < 0.05:
            calls.append(("adversarial_review", {"objections": [f"Text {rng.randint(1, 3)}"]}))
    return calls


class Session:
    def __init__(self, window=1000):
        self.store = MemoryStore()
        settings = Settings(workspace=KEY.workspace, max_history_size=window)
        self.dispatcher = Dispatcher(settings, self.store, REGISTRY)

    def call(self, tool, arguments):
        try:
            return orjson.loads(self.dispatcher.call(tool, arguments, KEY.id))
        except Refusal as refusal:
            assert "internal" not in str(refusal)
            return {}

    @property
    def ledger(self):
        with self.dispatcher._cache.use(KEY.id) as session:
            return session.ledger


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
                assert node.id in reply["stale"]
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
