"""One walk through the viewer in Firefox, and one on a PostgreSQL store."""

import os

import pytest

from tests.harness import Agent
from tests.viewer.firefox import NO_FIREFOX, find_firefox, running_firefox
from tests.viewer.reading import catch_up, expect, expect_entry, row
from ultimatethinking.config import Settings
from ultimatethinking.render.page import to_html
from ultimatethinking.sessions.manager import ServerSessionManager
from ultimatethinking.sessions.registry import Registry
from ultimatethinking.store.factory import open_store


def work_two_days(agent):
    agent.call("create_thinking_session", sessionId="monday", goalTitle="Moor the zeppelin")
    agent.think("The mast is too short.", category="hypothesis", sessionId="monday")
    agent.think("It measures:\n```\nheight = 60\n```", refutes=["t1"], sessionId="monday")
    agent.think("Check the ropes.", 1, sessionId="tuesday")
    agent.think("They hold.", references=["t1"], sessionId="tuesday")


def test_in_firefox(writer, serve, tmp_path):
    if not find_firefox():
        (pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip)(NO_FIREFOX)
    work_two_days(writer)
    exported = tmp_path / "monday.html"
    exported.write_text(to_html(writer.export(sessionId="monday")), encoding="utf-8")
    with running_firefox(tmp_path) as firefox:
        firefox.send("Navigate", url=serve())
        firefox.click(".card[data-id=t2]")
        firefox.expect_text(".chosen .lead", "They hold.")
        firefox.type("#search", "mast")
        firefox.click("a.hit")
        firefox.expect_text(".downfall", "It measures")
        firefox.send("Back")
        firefox.expect_text(".chosen .lead", "They hold.")
        firefox.click("#to-projects")
        firefox.expect_text("#project-list", "Moor the zeppelin")
        firefox.expect_text("#knowledge", "The mast is too short.")

        firefox.send("Navigate", url=f"{exported.as_uri()}#entry=t2")
        assert firefox.css(".lead pre", "white-space") == "pre"
        firefox.click("#theme")
        firefox.send("Refresh")
        assert firefox.css("#top", "background-color") == "rgb(24, 28, 35)"


def test_on_postgresql(database_url, start_view, visit):
    settings = Settings(database_url=database_url, workspace="team")
    with ServerSessionManager(settings, open_store(settings), Registry(settings)) as manager:
        agent = Agent(manager)
        work_two_days(agent)
        page = visit(start_view(database_url=database_url).url)
        expect(row(page, "t2")).to_contain_text("They hold.")
        agent.think("So cast off.", sessionId="tuesday")
    catch_up(page)
    expect(row(page, "t3")).to_contain_text("So cast off.")
    for query, text in (("MAST", "The mast is too short."), ("zeppelin", "Moor the zeppelin")):
        page.fill("#search", query)
        page.click(f"a.hit:has-text('{query}')")
        expect_entry(page, text)
        page.go_back()
        expect(page.locator("#title")).to_have_text("Check the ropes.")
    page.click("#to-projects")
    expect(page.locator("#knowledge")).to_contain_text("The mast is too short.")
    page.close()
