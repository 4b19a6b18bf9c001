"""Seeded sessions of random calls, with the live ledger open to inspection."""

import random

import orjson

from tests.harness import thought
from ultimatethinking import Refusal
from ultimatethinking.config import Settings
from ultimatethinking.sessions.dispatcher import Dispatcher
from ultimatethinking.sessions.registry import Registry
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
    def __init__(self, window=1000, workspace=KEY.workspace, runs_in=None):
        self.store = MemoryStore()
        settings = Settings(directory=runs_in, workspace=str(workspace), max_history_size=window)
        self.key = SessionKey(settings.workspace, KEY.id)
        self.dispatcher = Dispatcher(settings, self.store, REGISTRY)

    def call(self, tool, arguments):
        try:
            return orjson.loads(self.dispatcher.call(tool, arguments, KEY.id))
        except Refusal as refusal:
            assert "internal" not in str(refusal)
            return {}

    @property
    def ledger(self):
        with self.dispatcher._cache.use(self.key) as session:
            return session.ledger
