import json
import random
from itertools import combinations, islice, pairwise, product

import pytest

from tests.harness import run_command
from tests.viewer.shapes import SHAPES, think_in_shape
from ultimatethinking.ledger.export.document import whole_ledger
from ultimatethinking.render.layout import lay_out
from ultimatethinking.render.wiring import CARD_HEIGHT, CARD_WIDTH


def layout_of(agent):
    return lay_out(whole_ledger(agent.export()))


def kinds(layout):
    return {(link["from"], link["to"]): link["kind"] for link in layout["links"]}


def cards_are_apart(layout):
    """Only cards that stand at one height need to be compared."""
    cards = sorted(layout["cards"].values(), key=lambda corner: corner[1])
    for at, (x, y) in enumerate(cards):
        for other_x, other_y in islice(cards, at + 1, None):
            if other_y - y >= CARD_HEIGHT:
                break
            if abs(other_x - x) < CARD_WIDTH:
                return False
    return True


def overlap(first, second):
    """The width and height that two boxes share, each given by two opposite corners."""
    return [
        min(max(a), max(b)) - max(min(a), min(b))
        for a, b in zip(zip(*first, strict=True), zip(*second, strict=True), strict=True)
    ]


def test_each_line_is_a_column_and_branches_stand_side_by_side(agent):
    agent.think("Fork here.")
    for branch in (None, "left", "right"):
        fork = {"branchFromThought": 1, "branchId": branch} if branch else {}
        agent.think(f"First on {branch}.", **fork)
        agent.think(f"Second on {branch}.", **fork)
    layout = layout_of(agent)
    cards = layout["cards"]
    firsts, seconds = ([cards[f"t{n}"] for n in line] for line in ((2, 4, 6), (3, 5, 7)))
    assert len({y for _, y in firsts}) == 1
    assert len({x for x, _ in firsts}) == 3
    assert [x for x, _ in firsts] == [x for x, _ in seconds]
    assert [pair for pair, kind in kinds(layout).items() if kind == "branch"] == [
        ("t1", "t4"),
        ("t1", "t6"),
    ]


def test_only_a_fallen_assumption_gets_a_card(agent):
    agent.think("It is the disk.", assumptions=["The disk is full", "Logs are on"])
    agent.think("It has room.", refutes=["a1"])
    layout = layout_of(agent)
    assert list(layout["cards"]) == ["a1", "t1", "t2"]
    assert kinds(layout) == {
        ("a1", "t1"): "reference",
        ("t1", "t2"): "order",
        ("a1", "t2"): "refutes",
    }
    assert all("points" in link for link in layout["links"])


@pytest.mark.parametrize("seed", range(20))
def test_a_route_joins_its_cards_and_runs_over_no_card_and_along_no_other_route(agent, seed):
    chance = random.Random(seed)
    agent.think("Thought 1 opens the question.")
    for n in range(2, 15):
        fields = {chance.choice(("references", "refutes")): [f"t{chance.randrange(1, n)}"]}
        if chance.random() < 0.5:
            fields |= {"branchFromThought": chance.randrange(1, n), "branchId": f"b{n % 4}"}
        agent.think(f"Thought {n} looks at shard-{n}.", **fields)
    layout = layout_of(agent)
    assert cards_are_apart(layout)
    boxes = {
        card: ((x, y), (x + CARD_WIDTH, y + CARD_HEIGHT))
        for card, (x, y) in layout["cards"].items()
    }
    for link in layout["links"]:
        points = link["points"]
        assert min(overlap([points[0]] * 2, boxes[link["from"]])) == 0
        assert min(overlap([points[-1]] * 2, boxes[link["to"]])) == 0
        assert all(0 < x < layout["size"][0] and 0 < y < layout["size"][1] for x, y in points)
        for (x, y), (x2, y2) in boxes.values():
            inside = ((x + 1, y + 1), (x2 - 1, y2 - 1))
            assert all(min(overlap(part, inside)) < 0 for part in pairwise(points))
    for one, other in combinations(layout["links"], 2):
        if one["from"] != other["from"]:  # the branches of one card share their first stretch
            for parts in product(pairwise(one["points"]), pairwise(other["points"])):
                shared = overlap(*parts)
                assert min(shared) < 0 or max(shared) == 0, (one, other)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_thousand_cards_are_apart_in_a_narrow_drawing_that_keeps_every_link(agent, shape):
    think_in_shape(agent, shape, 1000)
    document = agent.export()
    layout = lay_out(whole_ledger(document))
    assert len(layout["cards"]) == 1000
    assert layout["size"][0] < 10 * CARD_WIDTH
    assert cards_are_apart(layout)
    references = {
        (earlier, entry["id"])
        for entry in document["thoughts"]
        for earlier in entry["ledger"].get("references", [])
    }
    assert references <= kinds(layout).keys()


def test_thoughts_that_left_the_window_are_drawn_too(new_agent, store):
    agent = new_agent(store, max_history_size=3)
    think_in_shape(agent, "chain", 8)
    exported = run_command("export", "latest", "--dir", store).stdout
    assert len(lay_out(whole_ledger(json.loads(exported)))["cards"]) == 8
