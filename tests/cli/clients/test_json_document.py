import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ultimatethinking.cli.clients.json_document import JsonDocument
from ultimatethinking.errors import Refusal


def document(text):
    return JsonDocument(text, "settings.json")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", '{\n  "s": {\n    "n": 1\n  }\n}\n'),
        ("// empty", '// empty\n{\n  "s": {\n    "n": 1\n  }\n}\n'),
        ('{"a": 1.50}', '{"a": 1.50, "s": {"n": 1}}'),
        ('{"s": null}', '{"s": {"n": 1}}'),
        ('{\n\t"a": 1 // why\n}', '{\n\t"a": 1, // why\n\t"s": {\n\t\t"n": 1\n\t}\n}'),
        ('{\r\n    "s": {}\r\n}', '{\r\n    "s": {\r\n        "n": 1\r\n    }\r\n}'),
        ('{\n  "s": {\n    // none\n  }\n}', '{\n  "s": {\n    // none\n    "n": 1\n  }\n}'),
        ('{"u": "http://x/*y*/", "s": {"n": 0}}', '{"u": "http://x/*y*/", "s": {"n": 1}}'),
        ('{"s": {"n": 0}, "s": {}}', '{"s": {"n": 0}, "s": {"n": 1}}'),
    ],
)
def test_a_new_value_follows_the_files_layout(before, after):
    edited = document(before)
    edited.set(("s", "n"), 1)
    assert edited.text == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('{"n": 1, "b": 2}', '{"b": 2}'),
        ('{"a": 1, "n": 1, "b": 2}', '{"a": 1, "b": 2}'),
        ('{\n  "n": 1,\n  // on b\n  "b": 2\n}', '{\n  // on b\n  "b": 2\n}'),
        ('{\n  "a": 1, // on a\n  "n": 1}', '{\n  "a": 1 // on a\n  }'),
        ('{\n  // top\n  "n": 1, "b": 2\n}', '{\n  // top\n  "b": 2\n}'),
        ('{"n": 1, "n": 2}', "{}"),
    ],
)
def test_deleting_takes_one_comma_and_no_comment(before, after):
    edited = document(before)
    edited.delete(("n",))
    assert edited.text == after


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ('{\n  /* two\n  lines */\n  "a": 1\n  "b": 2\n}', 5),
        ('{\r\n  "a": 1,\r\n\r\n}', 2),
        ('{\n  "a": 1\n  /* never closed\n}', 3),
        ("\n[]", 2),
        ("[" * 100_000, 1),
    ],
    ids=["missing comma", "trailing comma", "open comment", "a list", "too deep"],
)
def test_a_fault_is_named_by_its_line(text, line):
    with pytest.raises(Refusal, match=rf"settings\.json, line {line}: "):
        document(text)


GAPS = st.sampled_from(["", " ", "\n", "\r\n  ", ' // "c", }\n', "/* c, ] */", "\n\t// c\r\n"])
NAMES = st.sampled_from(["a", "b", "//", 'q"', "é"])


@st.composite
def objects(draw, depth=2):
    members = []
    for name in draw(st.lists(NAMES, unique=True, max_size=3)):
        nested = objects(depth - 1) if depth else st.nothing()
        value = draw(st.sampled_from(["1.50", '"/* s */"', "[ 1,2 ]"]) | nested)
        parts = ["", json.dumps(name), ":", value]
        members.append("".join(part + draw(GAPS) for part in parts))
    return "{" + (",".join(members) or draw(GAPS)) + "}"


@settings(derandomize=True, database=None, max_examples=150, deadline=None)
@given(objects())
def test_edits_change_nothing_else(text):
    original = document(text)
    edited = document(text)
    edited.set(("new", 0), {"k": ["v"]})
    assert edited.data == original.data | {"new": [{"k": ["v"]}]}
    edited.delete(("new",))
    assert "".join(edited.text.split()) == "".join(text.split())
    for name in original.data:
        edited = document(text)
        edited.delete((name,))
        assert edited.data == {k: v for k, v in original.data.items() if k != name}
