import json

import pytest

from ultimatethinking.cli.inputs.decoding import BadFile, decode
from ultimatethinking.cli.inputs.json_file import JsonFile

VALUE = {"a": [1.5e-7, -20, True, False, None], "b": 'é👩\n"\\', "c": {"d": []}}


def records(data):
    file = JsonFile("f", decode("f", data))
    return [(file.line_of(located), located.value) for located in file.records()]


@pytest.mark.parametrize("ascii_only", [True, False])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_cut_anywhere_is_called_truncated(encoding, ascii_only):
    data = json.dumps(VALUE, indent=1, ensure_ascii=ascii_only).encode(encoding)
    for length in range(4, len(data)):
        with pytest.raises(BadFile, match=r"^f:\d+: is truncated"):
            records(data[:length])


def test_lines_are_those_that_an_editor_shows():
    text = '\n{"a": "x\u2028y\u0085"}\r\n\r\n[\n {"b": "],"},\n\n 7\n]\n\ufeff{\n"c": 1}'
    assert [line for line, _ in records(text.encode())] == [2, 5, 7, 9]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b" \n", "f: is empty."),
        (b'{}\n{"a": "caf\xe9 au lait"}', "f:2: is not UTF-8 or UTF-16 text"),
        (b'{}\n{"a": "cut\n{}', "f:2: is not valid JSON at column 11: the line ends inside"),
        (b'{"a": 1,\n{}', "f:2: is not valid JSON at column 1, in the value from line 1"),
        (b'{"a": NaN}', "f:1: is not valid JSON: it holds NaN"),
        (b"[" * 100_000, "f:1: nests too deeply"),
        (b"// mine\n{}", "f:1: is not valid JSON at column 1: remove the comment"),
        (b"plain words", "f:1: is not valid JSON at column 1"),
    ],
    ids=range(8),
)
def test_a_bad_file_gets_its_line_and_cause(data, message):
    with pytest.raises(BadFile) as raised:
        records(data)
    assert str(raised.value).startswith(message)
