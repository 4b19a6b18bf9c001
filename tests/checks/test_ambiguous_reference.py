import pytest

from tests.harness import codes


@pytest.fixture
def two_agents(agent):
    agent.think("It is the cache.", 1)
    agent.think("It is the pool.", 1)
    return agent


def test_the_revision_goes_where_it_did_and_both_candidates_are_named(two_agents):
    (finding,) = two_agents.revise(1, "It is the index.")["findings"]
    assert (finding["code"], finding["level"]) == ("ambiguous-reference", "warning")
    assert "revisesThought 1 fits t2 and t1" in finding["message"]
    assert "sessionId" in finding["message"]
    assert two_agents.statuses() == {"t1": "active", "t2": "revised", "t3": "active"}


@pytest.mark.parametrize(
    ("links", "warns"),
    [
        ({"references": [1]}, True),
        ({"refutes": ["#1"], "references": ["1"]}, True),
        ({"branchFromThought": 1, "branchId": "b"}, True),
        ({"number": 1, "isRevision": True, "revisesThought": 1}, True),
        ({"references": ["t2"]}, False),
        ({"references": [2]}, False),
        ({}, False),
    ],
)
def test_only_a_link_by_number_is_in_doubt(two_agents, links, warns):
    assert codes(two_agents.think("Next.", **links)).count("ambiguous-reference") == warns


def test_a_chain_at_another_step_is_no_candidate(two_agents):
    two_agents.think("Measure the pool.", 2)
    assert codes(two_agents.revise(1, "It is the index.")) == []


def test_a_finished_chain_is_no_candidate(agent):
    agent.think("It was the cache.", 1, nextThoughtNeeded=False)
    agent.think("It is the pool.", 1)
    assert codes(agent.revise(1, "It is the index.")) == []
