"""Questions about what a page shows."""

import pytest

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed.").expect


def card(page, entry_id):
    return page.locator(f".card[data-id={entry_id}]")


def row(page, entry_id):
    return page.locator(f".row[data-id={entry_id}]")


def ids_of(page, selector):
    return page.locator(selector).evaluate_all("all => all.map((each) => each.dataset.id)")


def chosen(page):
    return "".join(page.locator("#side header .id").all_inner_texts())


def expect_entry(page, text):
    """Waits until the side pane shows an entry with that text."""
    expect(page.locator(".chosen #side .lead").first).to_contain_text(text)


def catch_up(page):
    """Has the live page ask at once, as it does when the reader comes back to its window."""
    page.evaluate("() => window.dispatchEvent(new Event('focus'))")
