"""Orders the steps of a plan. A step is known by its index."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction


class Cycle(Exception):
    def __init__(self, steps: list[int]) -> None:
        self.steps = steps  # each needs the next, and the last needs the first


@dataclass(frozen=True)
class Schedule:
    order: list[int]
    waves: list[list[int]]
    critical_path: list[int]
    effort: Fraction


def schedule(
    needs: Sequence[Sequence[int]], efforts: Sequence[Fraction], risks: Sequence[int]
) -> Schedule:
    import networkx as nx

    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_nodes_from(range(len(needs)))
    graph.add_edges_from((needed, step) for step, each in enumerate(needs) for needed in each)
    if not nx.is_directed_acyclic_graph(graph):
        raise Cycle([edge[0] for edge in nx.find_cycle(graph.reverse())])
    order = list(nx.lexicographical_topological_sort(graph, key=lambda step: -risks[step]))
    waves = [sorted(wave) for wave in nx.topological_generations(graph)]

    # networkx's longest path weighs edges, and here the effort is on the steps.
    heaviest: dict[int, tuple[Fraction, list[int]]] = {}
    for step in order:
        before = (heaviest[needed] for needed in sorted(needs[step]))
        effort, path = max(before, key=_weight, default=(Fraction(0), []))
        heaviest[step] = effort + efforts[step], [*path, step]
    effort, path = max(heaviest.values(), key=_weight)
    return Schedule(order, waves, path, effort)


def _weight(route: tuple[Fraction, list[int]]) -> tuple[Fraction, int]:
    effort, path = route
    return effort, len(path)
