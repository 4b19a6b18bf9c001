"""Links between sessions, which the live page follows and an exported page only names."""

import pytest

from tests.viewer.reading import expect, expect_entry, row

OLD = "<img src=x>/old&#"  # an id may have markup, and slashes of its own


@pytest.fixture
def linked(writer, new_agent, store):
    writer.think("The disk is slow.", category="hypothesis", sessionId=OLD)
    writer.think("Buy a disk.", references=["t1"], openQuestions=["Who retries?"], sessionId=OLD)
    links = {"refutes": [f"{OLD}/t1"], "resolves": [f"{OLD}/q1"], "references": ["never/t1"]}
    writer.think("The disk is idle, and nobody retries.", 1, sessionId="new", **links)
    stranger = new_agent(store, workspace="another project")
    for name in (OLD, "new"):
        stranger.think("Same name, other project.", 1, sessionId=name)


def test_a_link_is_followed_in_both_directions_within_its_project(linked, watch):
    page = watch("#session=new&entry=t1")
    expect(page.locator("a.elsewhere .id")).to_have_text(["t1", "q1"])
    page.click("a.elsewhere:has-text('q1')")
    expect_entry(page, "Who retries?")
    expect(page.locator("section:has(a.elsewhere) h3")).to_have_text("Resolved by")
    row(page, "t2").click()
    page.click(".downfall a.elsewhere")
    expect_entry(page, "The disk is idle")
    page.go_back()
    expect_entry(page, "Buy a disk.")


def test_an_exported_page_names_the_other_session_and_holds_none_of_it(linked, writer, show):
    page = show(writer.export(sessionId="new"), "#entry=t1")
    expect(page.locator(".elsewhere").first).to_have_text(f"t1in session {OLD}")
    assert page.locator("a, img, #sessions, #projects").count() == 0
    page.fill("#search", "Buy a disk")
    expect(page.locator("#no-rows")).to_have_text("Nothing matches.")
    assert not any(text in page.content() for text in ("The disk is slow", "Who retries", "fetch("))
    assert len(page.requested) == 1
