"""Tool-call markup that a model has leaked into an argument. The cases are model-labelled."""

import pytest

from ultimatethinking import Refusal


@pytest.mark.parametrize(
    ("tail", "named"),
    [
        ('</thought>\n<parameter name="refutes">["t1"]', "refutes"),
        ('</parameter><parameter name="refutes">t1</parameter></invoke>', "refutes"),
        ('</x:parameter>\n  <x:parameter name="open_questions">Is it the disk?', "openQuestions"),
        ("</thought>\n<refutes>t1</refutes>\n<confidence>80</confidence>", "refutes, confidence"),
        ('\n</parameter>\n<parameter=resolves>\n["a1"]\n', "resolves"),
        ('</arg_value><arg_key>tags</arg_key><arg_value>["a"]', "tags"),
        ('\n<parameter name="refutes">["t1"]', "refutes"),
        ('">\n<parameter name="confidence">80', "confidence"),
        (' Causes:</thought>\n<parameter name="refutes">["t1"]', "refutes"),
        ('<parameter name="assumptions">The pool is large enough.', "assumptions"),
        ('"<parameter name="refutes">["t1"]', "refutes"),
        ('\n<refutes>["t1"]</refutes>', "refutes"),
        ('\n```py\nsize = 2</thought>\n<parameter name="refutes">["t1"]', "refutes"),
    ],
)
def test_a_swallowed_argument_is_refused_by_name(agent, tail, named):
    agent.think("It is the cache.")
    with pytest.raises(Refusal, match=f"thought has .* swallowed {named}:"):
        agent.think("It is not the cache." + tail)
    assert agent.statuses() == {"t1": "active"}


def test_lists_and_other_tools_swallow_too(agent):
    leak = '</evidence>\n<parameter name="confidence">80'
    for evidence in ('["a log"]' + leak, ["a trace", "a log" + leak]):
        with pytest.raises(Refusal, match=r"evidence has .* swallowed confidence"):
            agent.think("One", evidence=evidence)
    with pytest.raises(Refusal, match=r"title has .* swallowed criteria"):
        agent.call("set_session_goal", title='Fix it</title>\n<parameter name="criteria">["a"]')


@pytest.mark.parametrize(
    "tail",
    [
        "</thought>",
        "</parameter>\n</invoke>\n</function_calls>\n",
        "\n</x:invoke>",
        " </thought>",
        "</thought>\n</sequential_thinking>",
    ],
)
def test_closing_tags_are_dropped(agent, tail):
    agent.think("Check the key." + tail, tags='["a"]</tags>', confidence="80</parameter>")
    (stored,) = agent.history()
    assert (stored["thought"], stored["tags"], stored["confidence"]) == (
        "Check the key.",
        ["a"],
        80,
    )


@pytest.mark.parametrize(
    "text",
    [
        "The reply must end with </invoke>",
        "Its last line is:\n</invoke>",
        "The prompt wraps it as <thought>why</thought>",
        'The config has <parameter name="size">3</parameter>',
        'A leak looks like `</thought><parameter name="refutes">["t1"]`',
        'We got </thought><parameter name="refutes">["t1"] and the parser dropped it.',
        'It sent\n```\nno.</thought>\n<parameter name="refutes">["t1"]\n```\nwhich is wrong.',
        'A good call\n<invoke name="x">\n<parameter name="tags">["a"]</parameter>\n</invoke>',
        "The feed has\n<category>news</category>",
        "if a <tags> b",
        "The schema has a field:\n<refutes>t1</refutes>",
        'It printed "<parameter name="refutes">["t1"]"',
        'It sent </parameter>\n<parameter name="refutes"> as text, so the parser is at fault.',
    ],
)
def test_a_thought_about_markup_is_stored_unchanged(agent, text):
    agent.think(text)
    assert agent.history()[0]["thought"] == text
