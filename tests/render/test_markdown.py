import pytest
from markdown_it import MarkdownIt

from tests.cli.support import STORY, record, run
from tests.render.hostile import TEXTS, hostile_calls
from ultimatethinking.prose.text import printable

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def parsed(store, session_id, text):
    """The document's structure, and all its text."""
    record(store, session_id, hostile_calls(text))
    tokens = PARSER.parse(run("export", session_id, "--format", "markdown").out)
    tokens += [child for token in tokens for child in token.children or ()]
    texts = [token.content for token in tokens if token.type == "text"]
    return [token.type for token in tokens if token.type != "text"], "\n".join(texts)


@pytest.mark.parametrize("text", TEXTS)
def test_text_stays_text(store, text):
    plain_structure, plain_text = parsed(store, "plain", "WORDS")
    structure, shown = parsed(store, "hostile", text)
    assert structure == plain_structure
    assert shown.count(printable(" ".join(text.split()))) == plain_text.count("WORDS") > 8


def test_addresses_are_not_left_for_github_to_link(store):
    record(store, "s", hostile_calls("www.x.test https://x.test"))
    markdown = run("export", "s", "--format", "markdown").out
    assert "www." not in markdown
    assert "https:" not in markdown


def test_the_record_says_what_was_ruled_out_and_what_is_open(store):
    record(store, "s", STORY)
    sections = run("export", "s", "--format", "markdown").out.split("\n## ")
    title, sections = sections[0], {part.split("\n")[0]: part for part in sections[1:]}
    assert title == "# Find the stall\n"
    assert "- [x] **c1** Cause known (t5)\n- [ ] **c2** Fix tested" in sections["Goal"]
    assert "None stands yet." in sections["Conclusion"]
    assert "is cold.\n  - refuted by **t5** Hits are at 99%." in sections["Ruled out"]
    assert "**t2** (stale since t1 fell) So raise the pool." in sections["Open"]


def test_the_record_leaves_out_what_was_only_revised_or_has_been_superseded(agent):
    agent.think("The pool holds 10.")
    agent.think("So raise it to 20.", references=["t1"])
    agent.revise(1, "The pool holds 30.")
    agent.think("Raise it to 60.", references=["t3"], nextThoughtNeeded=False)
    markdown = agent.call("export_session", format="markdown")["markdown"]
    assert [line for line in markdown.splitlines() if line.startswith("## ")] == [
        *("## Conclusion", "## Rests on")
    ]
