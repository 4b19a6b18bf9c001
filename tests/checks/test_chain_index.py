import random

from tests.harness import codes
from ultimatethinking.ledger.chain_index import index_of
from ultimatethinking.ledger.model import Chain, Node

STUCK = "I need to find out why the import fails."


def steps(seed):
    chance = random.Random(seed)
    for number in range(2, 70):
        fields = {"nextThoughtNeeded": chance.random() < 0.7}
        if chance.random() < 0.3:
            fields |= {"isRevision": True, "revisesThought": max(1, number - chance.randint(1, 5))}
        elif chance.random() < 0.3:
            fields |= {"category": "conclusion", "references": [number - 1], "evidence": ["log"]}
        if chance.random() < 0.1:
            fields["counterArguments"] = [f"Objection {number}"]
        figure = chance.choice(["4,750", "9,200", "6,130"])
        yield f"The peak is {figure} requests a second.", number, fields


def test_findings_do_not_depend_on_which_process_saw_what(new_agent, tmp_path):
    seen = set()
    for seed in range(2):
        options = {"max_history_size": 6}
        steady = new_agent(**options)
        pair = [new_agent(tmp_path / str(seed), **options) for _ in range(2)]
        for agent in (steady, pair[0]):
            agent.think("Start.", sessionId="s")
        for text, number, fields in steps(seed):
            if number % 11 == 0:
                pair[0] = new_agent(tmp_path / str(seed), **options)
            expected = steady.think(text, number, sessionId="s", **fields)
            assert pair[number // 3 % 2].think(text, number, sessionId="s", **fields) == expected
            seen.update(codes(expected))
    assert seen >= {"outdated-figure", "repeated-thought", "open-items"}


def test_clearing_forgets(agent):
    agent.think("Start.")
    agent.think(STUCK)
    agent.call("clear_session")
    assert codes(agent.think(STUCK)) == []


def test_a_thought_that_left_the_window_is_forgotten(new_agent):
    agent = new_agent(max_history_size=2)
    for text in (STUCK, "One.", "Two."):
        agent.think(text)
    assert codes(agent.think(STUCK)) == []


def test_each_thought_is_filed_once_and_the_index_stays_within_the_window():
    chain, filed = Chain(1), []

    def file(index, chain, node):
        filed.append(node.order)
        index.add(node, {"all": node.order, node.id: node.order})

    for order in range(1, 101):
        chain.thoughts[f"t{order}"] = Node(f"t{order}", order, 1, "", {})
        chain.thoughts.pop(f"t{order - 4}", None)
        index = index_of(chain, "test", file)
    assert filed == list(range(1, 100))
    assert index.newest("all", 100) == [99, 98, 97]
    assert [order for order in range(101) if f"t{order}" in index] == [97, 98, 99]
