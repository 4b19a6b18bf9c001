import json
from itertools import combinations

import pytest

from tests.harness import run_command
from tests.viewer.shapes import SHAPES, think_in_shape
from ultimatethinking.ledger.export.document import whole_ledger
from ultimatethinking.render.layout import CARD_HEIGHT, CARD_WIDTH, lay_out


def layout_of(agent):
    return lay_out(whole_ledger(agent.export()))


def kinds(layout):
    return {(link["from"], link["to"]): link["kind"] for link in layout["links"]}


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


@pytest.mark.parametrize("shape", SHAPES)
def test_a_thousand_cards_are_apart_in_a_narrow_drawing_that_keeps_every_link(agent, shape):
    think_in_shape(agent, shape, 1000)
    document = agent.export()
    layout = lay_out(whole_ledger(document))
    assert len(layout["cards"]) == 1000
    assert layout["size"][0] < 10 * CARD_WIDTH
    assert not any(
        abs(a[1] - b[1]) < CARD_HEIGHT and abs(a[0] - b[0]) < CARD_WIDTH
        for a, b in combinations(layout["cards"].values(), 2)
    )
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
