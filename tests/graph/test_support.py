"""The one-pass answers agree with networkx's graph searches."""

import random

import networkx as nx
import pytest

from ultimatethinking.graph.builder import dependency_graph
from ultimatethinking.graph.support import bottlenecks, shared_premises, with_several
from ultimatethinking.ledger import event_builders, fold
from ultimatethinking.ledger.drafts import NewThought
from ultimatethinking.ledger.effects import Effects
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.ledger.support import resting_on


@pytest.mark.parametrize("seed", range(60))
def test_against_networkx(seed):
    rng, ledger = random.Random(seed), Ledger()
    for number in range(1, 15):
        earlier = list(ledger.nodes)[-4:]
        references = rng.sample(earlier, min(len(earlier), rng.choice((0, 1, 1, 1, 2, 2))))
        fields = {"thought": str(number), "thoughtNumber": number, "references": references}
        fold.apply(ledger, event_builders.thought_event(ledger, NewThought(fields)), Effects())
    graph = dependency_graph(ledger)
    chosen = set(rng.sample(sorted(graph), 4))
    beneath = {name: chosen & {name, *nx.ancestors(graph, name)} for name in graph}

    assert resting_on(ledger, lambda n: n.id in chosen) == {n for n in graph if beneath[n]}
    several = {name for name in graph if len(beneath[name]) > 1}
    assert with_several(ledger, lambda node: chosen & {node.id}) == several
    shared = {name for name in graph if len(chosen & nx.descendants(graph, name)) > 1}
    assert set(shared_premises(ledger, ledger.nodes_of(chosen))) == shared

    support = ledger.support(ledger.last_thought)
    flow = nx.DiGraph(graph.subgraph(node.id for node in support))
    flow.add_edges_from([("ground", name) for name in flow if not flow.in_degree(name)])
    dominator, expected = nx.immediate_dominators(flow, "ground"), ["t14"]
    while dominator[expected[0]] != "ground":
        expected.insert(0, dominator[expected[0]])
    assert [node.id for node in bottlenecks(support)] == expected
