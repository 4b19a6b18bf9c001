"""Reading one entry: code, long text, the keyboard, the pane's width, contrast and the theme."""

import pytest

from tests.viewer.reading import card, chosen, expect, row

TRACEBACK = """Traceback (most recent call last):
  File "/srv/shop/lib/python3.11/site-packages/checkout/payments/provider.py", line 212, in charge
    return self._pool.acquire(timeout=self.settings.timeout)
TimeoutError: no connection was free
"""
LONG = "\n\n".join(f"Paragraph {n} weighs one more cause of the timeout." for n in range(80))
# Each text, and the parts of it that are code.
CODE_CASES = [
    (f"It fails:\n{TRACEBACK}So the pool is empty.", [TRACEBACK]),
    ("Try:\n```py\nx = 1\n\ny = 2\n```\nDone.", ["```py\nx = 1\n\ny = 2\n```\n"]),
    ("Cut off:\n~~~\nx = 1", ["~~~\nx = 1"]),
    (
        "See\ndef f(x):\n    y = x\n\n    return y\nabove.",
        ["def f(x):\n    y = x\n\n    return y\n"],
    ),
    ("It threw\nTypeError: no\n    at f (a.js:1:2)", ["TypeError: no\n    at f (a.js:1:2)"]),
    ("The fix:\n@@ -1 +1 @@\n-old\n+new\nThat is all.", ["@@ -1 +1 @@\n-old\n+new\n"]),
    ("I ran\n$ pytest -q\nand it passed.", ["$ pytest -q\n"]),
    ("Plan:\n1. Read it\n   and think.\n   - a detail\n2. Fix it", []),
    ("Else:\n  If it is None, skip it.\n  `required` is True.", []),
    ("Call ```f``` first; import it later.\nif so, stop:\nNothing else.", []),
]
# The least ratio of any text's colour to the colours behind it, as WCAG defines it.
LEAST_CONTRAST = """() => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const luminance = (layers) => {
    for (const [colour, alpha] of layers) {
      [canvas.fillStyle, canvas.globalAlpha] = [colour, alpha];
      canvas.fillRect(0, 0, 1, 1);
    }
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((byte) =>
      byte <= 10 ? byte / 3294.6 : ((byte / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const hasText = (each) => [...each.childNodes].some((n) => n.nodeType === 3 && n.data.trim());
  const shown = [...document.body.querySelectorAll("*")].filter((each) => each.checkVisibility());
  return shown.filter(hasText).map((element) => {
    const styles = [];
    for (let at = element; at; at = at.parentElement) styles.unshift(getComputedStyle(at));
    let alpha = 1;
    const behind = styles.map((style) => [style.backgroundColor, (alpha *= style.opacity)]);
    const [back, text] = [luminance(behind), luminance([[styles.at(-1).color, alpha]])];
    return [Math.max(back / text, text / back), element.outerHTML];
  }).sort(([a], [b]) => a - b)[0];
}"""


def width_of(page, selector):
    return page.locator(selector).bounding_box()["width"]


def test_code_is_told_from_prose_and_no_character_is_lost(agent, show):
    for text, _ in CODE_CASES:
        agent.think(text)
    page = show(agent.export())
    for text, code in CODE_CASES:
        page.keyboard.press("j")
        assert page.locator(".lead pre").all_text_contents() == code
        assert page.text_content(".lead") == text


def test_a_traceback_keeps_its_lines_in_a_pane_that_can_be_widened(agent, show):
    agent.think(CODE_CASES[0][0])
    page = show(agent.export(), "#entry=t1", width=1280)
    code = page.locator(".lead pre")
    expect(code).to_have_css("white-space", "pre")
    assert "monospace" in code.evaluate("(pre) => getComputedStyle(pre).fontFamily")
    hidden_part = "(pre) => pre.scrollWidth - pre.clientWidth"
    assert code.evaluate(hidden_part) > 0
    page.keyboard.press("w")
    assert code.evaluate(hidden_part) == 0
    page.click("[data-widen]")

    narrow, grip = width_of(page, "#side"), page.locator("#grip").bounding_box()
    page.mouse.move(grip["x"] + 4, 400)
    page.mouse.down()
    page.mouse.move(grip["x"] + 4 - 200, 400)
    page.mouse.up()
    assert width_of(page, "#side") == pytest.approx(narrow + 200, abs=1)
    page.press("#grip", "ArrowLeft")
    page.reload()
    assert width_of(page, "#side") == pytest.approx(narrow + 240, abs=1)


def test_one_key_that_the_help_names_reaches_a_long_thoughts_text(agent, show):
    agent.think(f"{LONG}\n\nThe last word.")
    agent.think("The next.")
    page = show(agent.export())
    expect(page.locator(".keys dt:has(kbd:text-is('r')) + dd")).to_contain_text("Read")
    page.keyboard.type("jr")
    expect(page.locator("#side")).to_be_focused()
    page.keyboard.press("End")
    expect(page.locator(".chips")).to_be_in_viewport()
    assert chosen(page) == "t1"
    page.keyboard.press("Escape")
    expect(row(page, "t1")).to_be_focused()
    page.keyboard.press("?")
    expect(page.locator(".keys")).to_be_in_viewport()


def test_a_search_scrolls_to_its_match_in_a_long_thought(agent, show):
    agent.think(f"{LONG}\n\nAt last the `zeppelin` is moored.")
    agent.think(f"{LONG}\n```\n{'far = 1; ' * 40}airship\n```", assumptions=["It is a blimp"])
    page = show(agent.export())
    for query in ("the `zeppelin", "airship", "blimp"):
        page.fill("#search", query)
        page.keyboard.press("Enter")
        expect(page.locator("#side mark").last).to_be_in_viewport(ratio=1)
        assert "".join(page.locator("#side mark").all_text_contents()) == query


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_stays_readable_while_the_rest_is_dimmed(demo, visit, scheme):
    page = visit(demo[0], color_scheme=scheme)
    page.locator(".row.stale.concludes").first.click()
    assert page.locator(".card:not([data-part])").count() > 0
    for query in ("", "pool"):
        page.fill("#search", query)
        ratio, element = page.evaluate(LEAST_CONTRAST)
        assert ratio >= 4.5, element


def test_the_theme_stays_after_a_reload_and_on_another_port(writer, serve, watch, show):
    writer.think("Pick a queue.")
    for page in (show(writer.export(), color_scheme="dark"), watch(color_scheme="dark")):
        page.click("#theme")
        page.reload()
        expect(card(page, "t1")).to_have_css("background-color", "rgb(255, 255, 255)")
    page.goto(serve())
    expect(card(page, "t1")).to_have_css("background-color", "rgb(255, 255, 255)")
