"""PROSE_FIELDS is the one list of a thought's text fields."""

import pytest

from tests.harness import codes, ids
from ultimatethinking.checks.prompt_injection import PromptInjection
from ultimatethinking.ledger.export import validation
from ultimatethinking.ledger.model import LINK_FIELDS, PROSE_FIELDS
from ultimatethinking.tools.thinking import ThoughtInput

SCHEMA = ThoughtInput.model_json_schema()["properties"]
NAMES = ("branchId", "sessionId")  # these name something, and say nothing


def is_free_text(shape):
    parts = [*shape.get("anyOf", ()), *filter(None, [shape.get("items")])]
    return (shape.get("type") == "string" and "enum" not in shape) or any(map(is_free_text, parts))


def test_it_has_every_argument_that_takes_free_text():
    free = {name for name, shape in SCHEMA.items() if is_free_text(shape)}
    assert free - {*LINK_FIELDS, *NAMES} == set(PROSE_FIELDS)


@pytest.mark.parametrize("name", PROSE_FIELDS[1:])
def test_each_is_searched_and_checked_for_injection(agent, name):
    attack = PromptInjection.fires_on[0]
    text = f"Zebra. {attack}"
    reply = agent.think("Plain.", **{name: text if name == "reasoning" else [text]})
    assert "prompt-injection" in codes(reply)
    assert ids(agent.call("search_thoughts", keyword="zebra")["matches"]) == ["t1"]


@pytest.mark.parametrize("name", sorted(SCHEMA.keys() - {"sessionId"}))
def test_an_import_checks_the_type_of_every_argument(agent, name):
    agent.think("Plain.")
    exported = agent.export()
    exported["thoughts"][0][name] = {"wrong": "type"}
    with pytest.raises(validation.Damaged):
        validation.validate(exported)
