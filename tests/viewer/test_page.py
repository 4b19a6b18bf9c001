"""The exported page, in a real browser with the network off."""

import pytest

from tests.viewer.reading import card, chosen, expect, ids_of, row
from tests.viewer.shapes import think_in_shape


@pytest.fixture
def story(agent):
    agent.call("create_thinking_session", goalTitle="Fix the cache", criteria=["Cause", "Fix"])
    agent.think("The cache key lacks the locale.", resolves=["c1"])
    agent.think("So 缓存 misses in c++ (100%).", references=["t1"], tags=["latency"])
    agent.think("Add the locale.", references=["t2"], category="conclusion")
    agent.think("Or the TTL: 2 + 2 = 5.", branchFromThought=1, branchId="ttl")
    agent.think("The key has it.", refutes=["t1"], evidence=["Café log"], resolves=["c2"])
    return agent.export()


def test_the_demo_is_drawn_offline_with_no_request(demo, visit):
    url, document = demo
    page = visit(url, offline=True)
    nodes = {entry["id"] for entry in document["thoughts"] + document["records"]}
    assert set(ids_of(page, ".row")) == nodes
    assert set(ids_of(page, ".card")) >= nodes
    assert page.locator("#links .link").count() >= len(nodes) - 1
    expect(page.locator("#title")).to_have_text(document["goal"]["title"])
    for entry_id in sorted(nodes):
        card(page, entry_id).dispatch_event("click")
        assert chosen(page) == entry_id
    assert page.requested == [url]


def test_the_demos_stale_conclusion_shows_the_premise_that_fell(demo, visit):
    url, document = demo
    stale = next(
        t for t in document["thoughts"] if (t["status"], t["category"]) == ("stale", "conclusion")
    )
    entries = document["thoughts"] + document["items"]
    premise = next(entry for entry in entries if entry["id"] == stale["ledger"]["staleFrom"])
    page = visit(url)
    row(page, stale["id"]).click()
    assert ids_of(page, ".downfall .mention") == [premise["id"], *premise["ledger"]["refutedBy"]]
    expect(page.locator(".downfall")).to_contain_text(premise.get("text") or premise["thought"])
    assert ids_of(page, ".card[data-part=cause]") == [premise["id"]]
    expect(card(page, premise["id"])).to_be_in_viewport()


def test_choosing_lights_what_it_rests_on_and_what_rests_on_it(story, show):
    page = show(story)
    card(page, "t2").click()
    assert ids_of(page, ".card[data-part=cause]") == ["t1"]
    assert ids_of(page, ".card[data-part=dependent]") == ["t3"]
    assert ids_of(page, ".card:not([data-part])") == ["t4"]
    card(page, "t3").click()
    assert ids_of(page, ".row[data-part=support]") == ["t2"]
    page.locator(".downfall .mention").first.click()
    expect(page.locator("#side")).to_contain_text("Resolves (withdrawn when it fell)")
    page.reload()
    assert chosen(page) == "t1"


def test_goal_and_findings_are_shown(story, show):
    page = show(story)
    expect(page.locator("#percent")).to_have_text("50%")
    expect(page.locator(".task.resolved")).to_contain_text("Fixmet by t5")
    page.locator(".finding .id-link").first.click()
    assert chosen(page) == "t4"
    expect(page.locator(".finding.error")).to_contain_text(
        story["thoughts"][3]["findings"][0]["message"]
    )


def test_fallen_thoughts_differ_by_more_than_colour(story, show):
    page = show(story)
    for entry_id, status in (("t1", "refuted"), ("t3", "stale")):
        expect(card(page, entry_id)).to_contain_text(status)
        expect(card(page, entry_id)).to_have_css("border-top-style", "dashed")
    expect(card(page, "t1").locator(".text")).to_have_css("text-decoration-line", "line-through")
    expect(card(page, "t5")).to_have_css("border-top-style", "solid")


def test_search_is_literal_and_covers_every_field(story, show):
    page = show(story)
    for query, found in {
        "缓存": ["t2"],
        "C++ (100%)": ["t2"],
        "LOCALE": ["t1", "t3"],
        "cafe\u0301": ["t5"],
        "latency": ["t2"],
        "stale": ["t2", "t3"],
        ".*": [],
    }.items():
        page.fill("#search", query)
        assert ids_of(page, ".row:visible") == ids_of(page, ".card.match") == found, query
    expect(page.locator("#no-rows")).to_have_text("Nothing matches.")


def test_the_keyboard_reaches_everything(story, show):
    page = show(story)
    for key, expected in (
        *(("j", "t1"), ("ArrowDown", "t2"), ("ArrowRight", "t3"), ("ArrowLeft", "t1")),
        *(("End", "t5"), ("k", "t4"), ("ArrowUp", "t3"), ("Home", "t1"), ("Escape", "")),
    ):
        page.keyboard.press(key)
        assert chosen(page) == expected, key
    page.keyboard.type("/locale")
    expect(page.locator("#match-count")).to_have_text("2 matches")
    for expected in ("t1", "t3", "t1"):
        page.keyboard.press("Enter")
        assert chosen(page) == expected
    page.keyboard.press("Escape")
    assert len(ids_of(page, ".row:visible")) == 5
    page.locator("#theme").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("j")
    expect(row(page, "t2")).to_be_focused()


def test_zoom_and_theme(story, show):
    page = show(story, color_scheme="dark")
    width = card(page, "t1").bounding_box()["width"]
    page.click("#zoom-out")
    assert card(page, "t1").bounding_box()["width"] == pytest.approx(width * 0.8, abs=1)
    expect(page.locator("#top")).not_to_have_css("background-color", "rgb(255, 255, 255)")
    page.click("#theme")
    expect(page.locator("#top")).to_have_css("background-color", "rgb(255, 255, 255)")


def test_a_phone_gets_tabs_and_never_scrolls_sideways(demo, visit):
    page = visit(demo[0], width=360, height=720, is_mobile=True, has_touch=True)
    expect(page.locator(".goal")).to_be_in_viewport()
    for tab, entry in (("timeline", ".row"), ("graph", ".card")):
        page.tap(f"#tabs [data-tab={tab}]")
        page.locator(f"{entry}.stale.concludes").first.tap()
        expect(page.locator(".downfall")).to_be_in_viewport()
        expect(page.locator(f"{entry}[data-part=chosen]")).to_be_in_viewport()
        assert page.evaluate("() => document.body.scrollWidth") == 360


def test_a_thousand_thoughts_are_usable(agent, show):
    think_in_shape(agent, "tangled", 1000)
    page = show(agent.export())
    assert page.locator(".card").count() == 1000
    page.keyboard.press("End")
    expect(card(page, "t1000")).to_be_in_viewport(ratio=1)
    expect(row(page, "t1000")).to_be_in_viewport()
    assert card(page, "t1000").bounding_box()["width"] > 200
    page.keyboard.type("/shard-522.")
    page.keyboard.press("Enter")
    assert chosen(page) == "t522"
    expect(card(page, "t522")).to_be_in_viewport(ratio=1)


def test_a_session_with_no_thoughts(agent, show):
    agent.call("create_thinking_session", goalTitle="Not begun")
    page = show(agent.export())
    page.keyboard.press("End")
    expect(page.locator("#no-rows")).to_have_text("No thoughts yet.")
