"""The live page's search covers every session."""

import json

from tests.harness import run_command
from tests.viewer.reading import catch_up, chosen, expect, expect_entry, ids_of
from tests.viewer.test_reading import LONG


def test_a_phrase_in_one_of_forty_sessions_opens_at_its_match(writer, watch):
    for number in range(40):
        writer.think(f"Task {number} begins.", 1, sessionId=f"s{number}")
        if number == 7:
            writer.think(f"{LONG}\n\nThe Zeppelin is moored.", 2, sessionId="s7")
    page = watch()
    expect(page.locator("#title")).to_have_text("Task 39 begins.")
    page.keyboard.type("/zeppelin is")
    expect(page.locator("#hits")).to_contain_text("1 match in other sessionsTask 7 begins.")
    page.keyboard.press("Enter")
    expect_entry(page, "The Zeppelin is moored.")
    expect(page.locator("#side mark")).to_be_in_viewport()
    assert chosen(page) == "t2"
    expect(page.locator("#hits")).to_have_text("No match in any other session.")
    page.go_back()
    expect(page.locator(".hit mark")).to_have_text("Zeppelin is")
    expect(page.locator("#title")).to_have_text("Task 39 begins.")


def test_it_finds_what_the_command_finds_a_page_at_a_time(writer, new_agent, store, watch):
    other = new_agent(store, workspace="elsewhere")
    for number in range(1, 61):
        other.think(f"Straße {number} is closed.")
    other.think("All are open.", refutes=["t1"])
    for number in range(1, 56):
        writer.think(f"Straße {number} is on the screen.")
    page = watch("#search=STRASSE")
    expect(page.locator("#hits h2")).to_have_text("60 matches in other sessions")
    expect(page.locator("#match-count")).to_have_text("55 matches")
    assert len(json.loads(run_command("search", "STRASSE", "--json", "--dir", store).stdout)) == 115
    expect(page.locator(".hit").first).to_contain_text("refuted")
    expect(page.locator(".hit")).to_have_count(50)
    page.click("#hits .more")
    expect(page.locator(".hit")).to_have_count(60)
    other.think("Straße 61 is new.")
    catch_up(page)
    expect(page.locator(".hit")).to_have_count(61)


def test_the_goal_and_its_criteria_are_found_in_the_session_on_the_screen(agent, show):
    agent.call(
        "create_thinking_session",
        goalTitle="Speed up the import",
        goalDescription="Reported by the warehouse",
        criteria=["The import takes a minute"],
    )
    agent.think("Profile it.", openQuestions=["Is the import cached?"])
    page = show(agent.export())
    page.fill("#search", "the import")
    assert ids_of(page, ".row:visible") == ["goal", "c1", "t1"]
    page.fill("#search", "warehouse")
    page.keyboard.press("Enter")
    expect_entry(page, "Speed up the import")
    expect(page.locator("#side mark")).to_have_text("warehouse")


def test_the_goal_and_criteria_of_another_session_are_found_and_opened(writer, watch):
    goal = {"goalTitle": "Speed up the import", "criteria": ["The IMPORT takes a minute"]}
    writer.call("create_thinking_session", sessionId="old", **goal)
    writer.think("Profile the import.", sessionId="old")
    writer.think("Something else.", 1, sessionId="new")
    page = watch("#search=the import")
    expect(page.locator(".hit .head")).to_have_text(["goal", "c1criterion", "t1"])
    page.click(".hit:has-text('minute')")
    expect(page.locator("#side mark")).to_have_text("The IMPORT")
    assert chosen(page) == "c1"
