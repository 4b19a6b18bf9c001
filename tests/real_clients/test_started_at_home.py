"""A server started in the home folder may ask for roots, and no client must trip on that."""

from tests.harness import thought


def test_the_first_reply_says_that_the_project_is_unknown(box):
    box.ours("install", box.client, "--allow")
    box.project = box.home
    script = box.converse("sequential_thinking", thought("Where am I?"))
    assert not script.failed, script.result
    assert "citations are unchecked" in script.result
