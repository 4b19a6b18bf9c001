"""A decision matrix can be checked by hand, and each sentence about it is true as shown."""

import re

import pytest

from tests.viewer.reading import catch_up, expect, row

DEMO_CRITERIA = {"Removes the cause": 3, "Days of work": (1, "cost"), "Safe to ship": 2}
DEMO_OPTIONS = {"Commit": [9, 2, 6], "Pooler": [4, 3, 7], "Larger": [3, 1, 9]}


def decide(agent, criteria, options):
    """A criterion is given by its weight, or by its weight and kind."""
    described = [
        dict(zip(("name", "weight", "kind"), (name, *each), strict=False))
        for name, given in criteria.items()
        for each in [given if isinstance(given, tuple) else (given,)]
    ]
    scored = [{"name": name, "scores": scores} for name, scores in options.items()]
    return agent.call("decision_matrix", criteria=described, options=scored)


def table(page):
    return page.locator("tbody tr").evaluate_all(
        "(rows) => rows.map((row) => [...row.cells].map((cell) => cell.innerText.trim()))"
    )


def as_format_1(document):
    for record in document["records"]:
        del record["data"]["scaled"], record["data"]["thresholds"]
    return document


def test_a_decision_is_a_table_with_its_flip_points(agent, show):
    decide(agent, {"Speed": 2, "Cost": 1}, {"Cheap": [4, 9], "Fast": [9, 3], "Poor": [1, 1]})
    page = show(agent.export(), "#entry=r1")
    expect(page.locator(".lead")).to_have_text("Fast wins, 1.33 ahead of Cheap.")
    assert table(page) == [
        ["Fast\n✓ winner", "9", "3", "7"],
        ["Cheap", "4", "9", "5.67"],
        ["Poor\ndominated", "1", "1", "1"],
    ]
    assert page.locator(".flips li").all_text_contents() == [
        "“Speed”, now 2. Below 1.2, Cheap leads.",
        "“Cost”, now 1. Above 1.67, Cheap leads.",
    ]


@pytest.mark.parametrize("stored", [dict, as_format_1])
def test_costs_are_scaled_and_a_rerun_at_a_flip_changes_the_winner(agent, show, stored):
    decide(agent, DEMO_CRITERIA, DEMO_OPTIONS)
    page = show(stored(agent.export()), "#entry=r1")
    assert table(page) == [
        ["Commit\n✓ winner", "9", "5\nfrom 2", "6", "7.33"],
        ["Larger", "3", "10\nfrom 1", "9", "6.17"],
        ["Pooler", "4", "0\nfrom 3", "7", "4.33"],
    ]
    flips = page.locator(".flips li").all_text_contents()
    assert flips[-1] == "“Safe to ship”, now 2. Above 4.34, Larger leads."
    shown_weight = float(re.search(r"Above ([\d.]+),", flips[-1])[1])
    rerun = decide(agent, DEMO_CRITERIA | {"Safe to ship": shown_weight}, DEMO_OPTIONS)
    assert rerun["winner"] == "Larger"
    assert flips[0] == "“Removes the cause”, now 3. Below 1.83, Larger leads."


def test_a_narrow_win_a_tie_and_no_flips_each_have_their_words(agent, show):
    weights = {"A": 2, "B": 1}
    no_flip = "No change to one weight puts another option ahead of X."
    cases = [
        ({"X": [7, 8.003], "Y": [8, 6]}, "X wins narrowly, 0.001 ahead of Y.", ["7.334", "7.333"]),
        (
            {"X": [7, 8.00000003], "Y": [8, 6]},
            "X wins narrowly, 0.00000001 ahead of Y.",
            ["7.33", "7.33"],
        ),
        ({"X": [7, 8], "Y": [8, 6]}, "A tie: X and Y have exactly the same score.", ["7.33"] * 2),
        ({"X": [9, 9], "Y": [1, 1]}, "X wins, 8 ahead of Y.", ["9", "1"]),
        ({"X": [9, 9]}, "X is the only option.", ["9"]),
    ]
    for options, _, _ in cases:
        decide(agent, weights, options)
    document = agent.export()
    document["records"][0]["summary"] = "Decision: X wins (X 7.33, Y 7.33)."  # as in format 1
    page = show(document)
    assert page.locator(".row .text").all_text_contents()[:4] == [
        *(f"Decision: {outcome}" for _, outcome, _ in cases[:2]),
        *(record["summary"] for record in document["records"][2:4]),
    ]
    for _, outcome, scores in cases:
        page.keyboard.press("j")
        assert page.text_content(".lead") == outcome
        assert page.locator("td b").all_text_contents() == scores
    row(page, "r2").click()
    assert table(page)[1][-1] == "7.33\n0.00000001 behind"
    row(page, "r3").click()
    assert [cells[0] for cells in table(page)] == ["X\ntied", "Y\ntied"]
    expect(page.locator(".flips p")).to_have_text("With a tie, there is no lead to change.")
    row(page, "r4").click()
    expect(page.locator(".flips p")).to_have_text(no_flip)


def test_six_criteria_are_all_in_view_and_more_scroll_by_key_and_stay_there(writer, watch):
    criteria = {f"Maintainability {n}": n for n in range(1, 7)}
    options = {f"PostgreSQL {n}": [(n * at) % 10 for at in range(6)] for n in range(8)}
    writer.think("Pick a store.")
    decide(writer, criteria, dict(list(options.items())[:3]))
    decide(writer, criteria, options)
    page = watch("#entry=r1", width=1280)
    scroller = page.locator(".scroller")
    hidden_part = "(each) => each.scrollWidth - each.clientWidth - each.scrollLeft"
    assert scroller.evaluate(hidden_part) == 0
    assert len(table(page)) == 6 + 1

    page.keyboard.type("jr")
    assert scroller.evaluate(hidden_part) > 0
    for _ in range(8):
        page.keyboard.press("ArrowRight")
    assert scroller.evaluate(hidden_part) == pytest.approx(0, abs=1)
    scroller.focus()
    writer.think("So it is the first.", references=["r2"])
    catch_up(page)
    expect(page.locator("#side .dependent")).to_contain_text("So it is the first.")
    assert scroller.evaluate(hidden_part) == pytest.approx(0, abs=1)
    expect(scroller).to_be_focused()
