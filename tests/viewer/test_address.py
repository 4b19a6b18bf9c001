"""An address means one entry of one session, whatever the tab showed before."""

import pytest

from tests.viewer.reading import catch_up, chosen, expect, expect_entry, row


@pytest.fixture
def two_sessions(writer):
    for name in ("B", "A"):
        for number in range(1, 5):
            writer.think(f"Session {name}, step {number}.", number, sessionId=name)


def test_a_reload_shows_the_same_thought_after_a_write_elsewhere(two_sessions, writer, watch):
    page = watch()
    row(page, "t4").click()
    writer.think("Session B, step 5.", 5, sessionId="B")
    page.reload()
    expect_entry(page, "Session A, step 4.")


def test_a_pasted_address_shows_its_own_sessions_thought(two_sessions, watch):
    page = watch("#session=B&entry=t2")
    expect_entry(page, "Session B, step 2.")
    address_of_b = page.url
    assert "workspace=" in address_of_b
    page.click("#sessions summary")
    page.click("#session-list a:has-text('Session A')")
    expect(page.locator("#title")).to_have_text("Session A, step 1.")
    row(page, "t3").click()
    page.goto(address_of_b)
    expect_entry(page, "Session B, step 2.")
    assert page.url == address_of_b
    page.go_back()
    expect_entry(page, "Session A, step 3.")


def test_back_and_forward_go_through_the_entries_chosen(two_sessions, writer, watch, show):
    for page in (watch(), show(writer.export(sessionId="A"))):
        row(page, "t1").click()
        row(page, "t3").click()
        row(page, "t3").click()
        page.keyboard.press("j")
        for move, step in ((page.go_back, 3), (page.go_back, 1), (page.go_forward, 3)):
            move()
            expect_entry(page, f"step {step}.")
        page.go_back()
        page.go_back()
        expect(page.locator("#side h2")).to_have_text("Overview")


def test_an_unknown_entry_or_session_is_reported(two_sessions, writer, watch):
    page = watch("#session=A&entry=t5")
    expect(page.locator("#notice")).to_have_text("Session A has no entry t5.")
    writer.think("It has come since.", 5, sessionId="A")
    catch_up(page)
    expect_entry(page, "It has come since.")
    expect(page.locator("#notice")).to_be_hidden()
    page.goto(page.url.replace("session=A", "session=C"))
    expect(page.locator("#notice")).to_contain_text("Session C is no longer stored")
    assert (chosen(page), page.locator(".row").count()) == ("", 0)


def test_an_exported_page_reports_an_address_that_is_not_its_own(two_sessions, writer, show):
    page = show(writer.export(sessionId="A"), "#entry=<b>t9")
    expect(page.locator("#notice")).to_have_text("Session A has no entry <b>t9.")
    row(page, "t2").click()
    expect(page.locator("#notice")).to_be_hidden()
    page.goto(page.url.replace("#", "#session=B&"))
    expect(page.locator("#notice")).to_have_text("This page holds session A, not B.")
    assert chosen(page) == ""
