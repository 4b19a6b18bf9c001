"""Whatever a session holds is shown as text, and breaks nothing."""

from copy import deepcopy

import pytest

from tests.viewer.reading import chosen, expect, row
from ultimatethinking.ledger.export.validation import validate

HOSTILE = (
    "</script><script>alert(1)</script><!--<script> <img src=x onerror=alert(1)></title></style>"
    " \"'`${x}` [a](b) | [red]{{ 7*7 }}{% raw %} &lt;"
)
SHORT = '</script><img src=x onerror="alert(1)">'


@pytest.fixture
def decision(agent):
    agent.think("Pick a queue.")
    agent.call(
        "decision_matrix",
        criteria=[{"name": "Speed", "weight": 2}, {"name": "Cost", "weight": 1}],
        options=[
            {"name": "Cheap", "scores": [4, 9]},
            {"name": "Fast", "scores": [9, 3]},
            {"name": "Poor", "scores": [1, 1]},
        ],
    )
    return agent.export()


def test_markup_stays_text_everywhere(agent, show):
    agent.call(
        "create_thinking_session", goalTitle=HOSTILE, goalDescription=HOSTILE, criteria=[HOSTILE]
    )
    agent.think(f"{HOSTILE}\n\x1b[31m\u202e", assumptions=[HOSTILE], tags=[SHORT])
    agent.think(HOSTILE, branchFromThought=1, branchId=SHORT, refutes=["a1"], evidence=[HOSTILE])
    agent.call(
        "decision_matrix",
        criteria=[{"name": SHORT}],
        options=[{"name": SHORT, "scores": [2]}, {"name": "b", "scores": [1]}],
    )
    agent.call("adversarial_review", objections=[SHORT])
    agent.call("completeness_check")
    page = show(agent.export() | {"sessionId": SHORT})
    assert page.title().startswith(HOSTILE)
    assert page.text_content("#title") == page.text_content(".goal .lead") == HOSTILE
    assert page.text_content(".row .badge.branch") == SHORT
    for entry_id in ("r3", "r2", "r1", "t2", "t1"):
        row(page, entry_id).click()
        expect(page.locator("#side")).to_contain_text(SHORT)
        assert page.locator("img, a, script:not([type])").count() == 0
    assert page.text_content(".lead") == f"{HOSTILE}\n\\x1b[31m\\u202e"
    page.fill("#search", "<img")
    assert set(page.locator("mark").all_text_contents()) == {"<img"}
    assert len(page.requested) == 1


def test_the_policy_stops_markup_and_requests_that_slip_in(decision, show):
    page = show(decision)
    with pytest.raises(Exception, match="TrustedHTML"):
        page.evaluate("() => { document.body.innerHTML = '<b>x</b>' }")
    assert page.evaluate("() => fetch('data:,x').then(() => 'sent', () => 'stopped')") == "stopped"
    page.close()
    page.complaints.clear()


def test_another_record_shows_its_data_with_ids_as_links(decision, show):
    decision["records"][0] |= {"tool": "my_tool", "data": {"weakestLink": {"id": "t1"}, "n": 0}}
    page = show(decision)
    row(page, "r1").click()
    expect(page.locator(".data")).to_have_text("Weakest linkIdt1N0")
    page.click(".data .id-link")
    assert chosen(page) == "t1"


def test_malformed_data_that_import_accepts_breaks_nothing(decision, show):
    odd = [None, 7, "text", [], [None, 1, [2]], {"toString": 1, "constructor": 1}]
    odd += [[dict.fromkeys(("name", "scores", "score", "weight", "criterion"), odd[-1])]]
    model = decision["records"][0]
    changes = [{"data": dict.fromkeys(model["data"], value)} for value in odd]
    # With its criteria intact it is still drawn as a table, from parts of the wrong types.
    intact = {"criteria": model["data"]["criteria"]}
    for value in odd:
        options = [{"name": odd[-2], "scores": value}]
        changes.append(
            {"data": dict.fromkeys(model["data"], value) | intact | {"options": options}}
        )
    told = ("verdict", "gaps", "survived", "note", "qualityBar", "omitted", "weakestLink")
    odd_reasons = [[dict.fromkeys(("code", "about", "message", "id"), value)] for value in odd]
    changes += [
        {"tool": "verify_conclusion", "data": dict.fromkeys(told, value)}
        for value in odd + odd_reasons
    ]
    changes += [{"tool": "my_tool", "data": {"odd": odd}}, {"data": {}}]
    decision["records"] = [deepcopy(model) | change for change in changes]
    for number, record in enumerate(decision["records"], 1):
        record["id"], record["ledger"]["order"] = f"r{number}", number + 1
    decision["ledger"]["counters"]["r"] = len(changes)
    decision["thoughts"][0] |= {"unheardOf": odd, "another": odd[-2]}
    page = show(validate(decision))
    page.keyboard.press("Home")
    for record in decision["records"]:
        page.keyboard.press("j")
        assert chosen(page) == record["id"]
    page.fill("#search", "queue")
    expect(page.locator("#match-count")).to_have_text("1 match")
