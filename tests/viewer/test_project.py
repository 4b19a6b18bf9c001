"""The project page: sessions by project, and what a project's sessions add up to."""

import pytest

from tests.repository import Repository
from tests.viewer.reading import catch_up, expect, expect_entry
from tests.viewer.test_content import HOSTILE


def texts(page, selector):
    return page.locator(selector).all_text_contents()


@pytest.fixture
def start_in(new_agent, store):
    """An agent whose workspace is the folder."""

    def start(folder):
        folder.mkdir(parents=True, exist_ok=True)
        return new_agent(store, workspace=folder)

    return start


def test_sessions_are_grouped_by_project_and_filtered(workspace, tmp_path, start_in, watch):
    repository = Repository(workspace, {"pool.py": "SIZE = 250\n"})
    repository.git("worktree", "add", "-q", str(tmp_path / "retries"))
    deep = tmp_path / ("a-long-way-down-" * 6)
    for folder in (deep / "shop" / "api", deep / "blog" / "api", tmp_path / "retries"):
        start_in(folder).think(f"Work in {folder.name}.", sessionId="main")
    start_in(workspace / "docs").think("Edit the manual.", sessionId="manual")
    start_in(workspace).think("Size the pool.", sessionId="pool", nextThoughtNeeded=False)
    repository.git("worktree", "remove", str(tmp_path / "retries"))
    page = watch()
    page.click("#sessions summary")
    expect(page.locator("#session-list .folder")).to_have_text(
        [f"{n} in {f}" for n, f in (("pool", "project"), ("manual", "docs"), ("main", "retries"))]
        + ["main in blog/api", "main in shop/api"]
    )
    page.click("#to-projects")
    expect(page.locator(".project b")).to_have_text(["project", "blog/api", "shop/api"])
    listed = "#project-list .session .folder"
    assert texts(page, listed) == ["session pool", "manual in docs", "main in retries"]
    for path in page.locator(".project .folder").all():
        assert path.evaluate("(each) => each.scrollWidth <= each.clientWidth")

    for wanted, found in (("MANUAL", 1), ("api", 2), ("unfinished", 4), ("nowhere", 0)):
        page.fill("#filter", wanted)
        assert len(texts(page, listed)) == found, wanted
    expect(page.locator("#project-list")).to_have_text("No session fits the filter.")
    page.fill("#filter", "")
    page.click(".project:has(b:text-is('shop/api'))")
    expect(page.locator("#title")).to_have_text("shop/api")
    page.click("#project-list .session")
    expect(page.locator(".row")).to_contain_text("Work in api.")
    assert "shop" in page.url


def test_it_shows_pins_conclusions_dead_ends_and_questions(workspace, tmp_path, start_in, watch):
    repository = Repository(workspace, {"pool.py": "SIZE = 250\n", "pay.py": "commit()\n"})
    start_in(tmp_path / "other").think("Another project's rule.", tags=["pinned"])
    agent = start_in(workspace)
    agent.think("Run make test.", tags=["pinned"], openQuestions=["Who retries?"], sessionId="a")
    agent.think("The disk is slow.", category="hypothesis", sessionId="a")
    agent.think("The disk is idle.", refutes=["t2"], sessionId="a")
    agent.think("Buy a disk.", category="conclusion", references=["t2"], sessionId="a")
    agent.think("The size in pool.py:1 is right.", 1, category="conclusion", sessionId="b")
    agent.think("Commit early, in pay.py:1.", 1, category="conclusion", sessionId="c")
    page = watch("#page=projects")
    expect(page.locator(".pins .text")).to_have_text(["Run make test."])
    assert texts(page, ".openQuestions .text") == ["Who retries?"]
    assert texts(page, ".deadEnds .text") == ["The disk is slow.", "Because: The disk is idle."]
    standing = ["Commit early, in pay.py:1.", "The size in pool.py:1 is right."]
    assert texts(page, ".conclusions .text") == standing
    assert texts(page, ".conclusions .badge") == []

    repository.write("pool.py", "SIZE = 400\n")
    catch_up(page)
    changed = page.locator(".conclusions a:has(.badge:text-is('code changed'))")
    expect(changed.locator(".text")).to_have_text([standing[1]])
    changed.click()
    expect_entry(page, standing[1])
    page.go_back()
    page.fill("#search", "rule")
    expect(page.locator("#project-pane .hit")).to_contain_text("Another project's rule.")


def test_text_stays_text_in_the_list_the_project_and_the_matches(new_agent, store, watch):
    name = "<img src=x onerror=alert(1)>&entry=#"
    agent = new_agent(store, workspace=name)
    agent.call("create_thinking_session", sessionId=name, goalTitle=HOSTILE)
    agent.think(HOSTILE, tags=["pinned"], openQuestions=[HOSTILE], sessionId=name)
    agent.think(HOSTILE, category="hypothesis", sessionId=name)
    agent.think(HOSTILE, category="conclusion", refutes=["t2"], sessionId=name)
    page = watch("#page=projects")
    expect(page.locator("#knowledge .text")).to_contain_text([HOSTILE] * 5)
    assert page.text_content("#title") == page.text_content(".project b") == name
    page.fill("#filter", "<img")
    page.fill("#search", "<img")
    expect(page.locator(".hit")).to_have_count(4)
    assert page.locator("img, script:not([type]), a:not([href^='#'])").count() == 0
    page.locator(".hit").last.click()
    expect_entry(page, HOSTILE)


def test_an_unknown_project_is_reported_and_a_phone_never_scrolls_sideways(writer, watch):
    writer.think("Unbroken" * 40, category="conclusion")
    page = watch("#page=projects&project=nowhere", width=390, height=720, is_mobile=True)
    expect(page.locator("#notice")).to_have_text("No session of nowhere is stored.")
    page.click(".project")
    expect(page.locator(".conclusions .entry")).to_be_visible()
    for pane in ("body", "#project-pane", "#project-list"):
        assert page.locator(pane).evaluate("(each) => each.scrollWidth") == 390
