"""The live page, in a real browser, while an agent writes to its store."""

import pytest

from tests.harness import run_command
from tests.viewer.reading import card, catch_up, chosen, expect, row
from tests.viewer.shapes import think_in_shape


def test_it_waits_for_the_first_session_and_follows_it(writer, start_view, visit):
    view = start_view()
    page = visit(view.url)
    expect(page.locator("#notice")).to_contain_text("No sessions are stored")
    writer.think("Written after the page loaded.")  # Here alone, the page's own timer finds it.
    expect(card(page, "t1")).to_contain_text("Written after the page loaded.")
    expect(page.locator("#notice")).to_be_hidden()
    for number in range(2, 31):
        writer.think(f"Step {number}.")
    catch_up(page)
    expect(card(page, "t30")).to_be_in_viewport()
    expect(row(page, "t30")).to_be_in_viewport()
    assert all(url.startswith(view.url.partition("?")[0]) for url in page.requested)


def test_an_update_keeps_the_choice_the_search_and_the_place(writer, watch):
    think_in_shape(writer, "chain", 60)
    page = watch()
    expect(card(page, "t1")).to_be_visible()
    page.fill("#search", "shard")
    row(page, "t30").click()
    places = [locate(page, "t30").bounding_box()["y"] for locate in (card, row)]
    # This one moves the layout: a branch comes to stand beside what is on the screen.
    writer.think("Shard 3 was misread.", refutes=["t3"], branchFromThought=28, branchId="other")
    catch_up(page)
    expect(page.locator(".downfall")).to_contain_text("Shard 3 was misread.")
    assert chosen(page) == "t30"
    assert page.input_value("#search") == "shard"
    expect(row(page, "t30")).to_be_focused()
    now = [locate(page, "t30").bounding_box()["y"] for locate in (card, row)]
    assert now == pytest.approx(places, abs=1)


def test_a_reader_who_has_scrolled_is_left_there(writer, watch):
    think_in_shape(writer, "chain", 60)
    page = watch()
    card(page, "t30").scroll_into_view_if_needed()
    before = card(page, "t30").bounding_box()
    writer.think("One more.")
    catch_up(page)
    expect(card(page, "t61")).to_be_attached()
    assert card(page, "t30").bounding_box() == before


def test_sessions_are_listed_followed_and_picked(writer, store, watch):
    hostile = "<img src=x onerror=alert(1)>&id=#"
    writer.think(hostile, sessionId=hostile)
    page = watch()
    expect(page.locator("#title")).to_have_text(hostile)
    writer.think("A new problem.", 1, sessionId="second")
    catch_up(page)
    expect(page.locator("#title")).to_have_text("A new problem.")

    page.click("#sessions summary")
    page.locator("#session-list a", has_text=hostile).click()
    expect(page.locator("#title")).to_have_text(hostile)
    writer.think("A third.", 1, sessionId="third")
    catch_up(page)
    expect(page.locator("#session-count")).to_have_text("3")
    page.reload()
    expect(page.locator("#title")).to_have_text(hostile)

    assert run_command("delete", hostile, "--yes", "--dir", store).returncode == 0
    catch_up(page)
    expect(page.locator("#notice")).to_contain_text("no longer stored")
    expect(page.locator(".card")).to_have_count(0)


def test_a_reader_who_has_scrolled_is_offered_a_new_session_and_not_moved(writer, watch):
    think_in_shape(writer, "chain", 40)
    page = watch()
    row(page, "t25").scroll_into_view_if_needed()
    before = row(page, "t25").bounding_box()
    writer.think("A new problem.", 1, sessionId="second")
    catch_up(page)
    expect(page.locator("#offer")).to_contain_text("An agent is writing “A new problem.”")
    assert row(page, "t25").bounding_box() == before
    page.click("#follow")
    expect(page.locator("#title")).to_have_text("A new problem.")
    expect(page.locator("#offer")).to_be_hidden()
    page.go_back()
    expect(page.locator("#title")).to_have_text("Thought 1 opens the question.")


def test_letting_go_of_an_entry_does_not_bring_the_move_that_was_offered(writer, watch):
    writer.think("Being read.", sessionId="read")
    page = watch()
    row(page, "t1").click()
    writer.think("A new problem.", 1, sessionId="second")
    catch_up(page)
    expect(page.locator("#offer")).to_be_visible()
    page.keyboard.press("Escape")
    writer.think("Still this one.", 2, sessionId="read")
    catch_up(page)
    expect(row(page, "t2")).to_contain_text("Still this one.")
    page.click("#decline")
    expect(page.locator("#offer")).to_be_hidden()


def test_an_idle_page_follows_a_resumed_session_but_does_not_jump_to_and_fro(writer, watch):
    writer.think("Yesterday's work.", sessionId="old")
    writer.think("Today's work.", 1, sessionId="new")
    page = watch()
    expect(page.locator("#title")).to_have_text("Today's work.")
    page.reload()  # which must not count as picking this session
    expect(page.locator("#title")).to_have_text("Today's work.")
    writer.think("Resumed.", 2, sessionId="old")
    catch_up(page)
    expect(row(page, "t2")).to_contain_text("Resumed.")

    writer.think("Meanwhile, another agent.", 2, sessionId="new")
    catch_up(page)
    expect(page.locator("#offer")).to_contain_text("Today's work.")
    expect(page.locator("#title")).to_have_text("Yesterday's work.")
    page.evaluate("() => { const { now } = Date; Date.now = () => now() + 60_000 }")
    catch_up(page)
    expect(page.locator("#title")).to_have_text("Today's work.")


def test_it_says_when_the_command_has_stopped(writer, start_view, visit):
    writer.think("Still here.")
    view = start_view()
    page = visit(view.url)
    expect(card(page, "t1")).to_be_visible()
    view.kill()
    view.wait()
    catch_up(page)
    expect(page.locator("#notice")).to_contain_text("Not connected")
    expect(card(page, "t1")).to_be_visible()
    page.close()
    page.complaints[:] = [text for text in page.complaints if "net::ERR_" not in text]
