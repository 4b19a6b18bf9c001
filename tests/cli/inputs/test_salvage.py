import json

import pytest

from ultimatethinking.cli.inputs.decoding import BadFile
from ultimatethinking.cli.inputs.recordings import read_recording

TOOL = "sequential_thinking"
HEAD = {"sessionId": "s", "projectHash": "ab"}


def message(number):
    arguments = {"thought": f'Step {number}: {{"id": 1}} é {{', "seen": [{"id": 1, "type": "x"}]}
    call = {"id": f"c{number}", "name": f"mcp_a_{TOOL}", "args": arguments}
    return {"id": f"m{number}", "type": "gemini", "toolCalls": [call]}


MESSAGES = [message(number) for number in range(3)]
ONE_FILE = json.dumps(HEAD | {"messages": MESSAGES, "summary": "x"}, indent=2).encode()
LINES = ONE_FILE.split(b"\n")
STARTS = [number for number, line in enumerate(LINES, 1) if line == b"    {"]
ENDS = [number for number, line in enumerate(LINES, 1) if line.rstrip(b",") == b"    }"]


@pytest.fixture
def read(tmp_path, monkeypatch):
    """The lines of the calls that are read from these bytes, and those that are named."""
    monkeypatch.chdir(tmp_path)

    def read(data):
        (tmp_path / "f").write_bytes(data)
        recording = read_recording("f", [TOOL])
        named = [int(remark.split(":")[1]) for remark in recording.skipped]
        return [call.line for call in recording.transcript.calls], named

    return read


@pytest.mark.parametrize("damage", [b"\0\0\0", b'  "cut": "sho', b'"caf\xc3": 1,', b"]]{["])
def test_any_spoiled_line_of_one_object_costs_only_its_own_message(read, damage):
    for number in range(1, len(LINES) + 1):
        calls, named = read(b"\n".join([*LINES[: number - 1], damage, *LINES[number:]]))
        spans = zip(STARTS, ENDS, strict=True)
        assert calls == [start for start, end in spans if not start <= number <= end]
        assert len(named) == 1
        assert named[0] <= number


@pytest.mark.parametrize("indent", [None, 2, "\t"])
def test_one_object_cut_anywhere_keeps_the_messages_before_the_cut(read, indent):
    whole = json.dumps(HEAD | {"messages": MESSAGES}, indent=indent)
    decoder = json.JSONDecoder()
    starts = [whole.rindex("{", 0, whole.index(f'"m{number}"')) for number in range(3)]
    ends = [decoder.raw_decode(whole, start)[1] for start in starts]
    for length in range(starts[0], len(whole)):
        calls, named = read(whole[:length].encode())
        assert (len(calls), len(named)) == (sum(end <= length for end in ends), 1)


def test_a_cut_object_keeps_its_folder(tmp_path):
    (tmp_path / "f").write_bytes(ONE_FILE[:-30])
    assert read_recording(str(tmp_path / "f"), [TOOL]).transcript.folder_hash == "ab"


def test_a_damaged_file_of_another_kind_is_still_refused(read):
    with pytest.raises(BadFile, match="truncated"):
        read(json.dumps({"people": [{"id": 1, "type": "user"}] * 2}, indent=2).encode()[:-5])


@pytest.mark.parametrize("first", [b"{\0\0\0\0", b"x\0\0", b"\0x", b"\xff\xfe junk", b"\xfe\xff"])
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_a_first_line_that_looks_like_utf16_hides_nothing(read, first, line_end):
    lines = [first, *(json.dumps(each).encode() for each in MESSAGES)]
    assert read(line_end.join(lines)) == ([2, 3, 4], [1])


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_is_found_behind_a_damaged_start(read, encoding):
    text = "\n".join(["\0\0\0", *map(json.dumps, MESSAGES)])
    assert read(text.encode(encoding)) == ([2, 3, 4], [1])


@pytest.mark.parametrize(
    "damage", ["123", '"text"', "null", "[]", "[1, 2]", '{"formatVersion": 1}']
)
@pytest.mark.parametrize(("last", "named"), [("", [2]), ('{"cut', [2, 4])])
def test_damage_that_is_valid_json_is_named(read, damage, last, named):
    lines = [json.dumps(MESSAGES[0]), damage, json.dumps(MESSAGES[1]), last]
    assert read("\n".join(lines).encode()) == ([1, 3], named)


def test_a_message_that_is_no_object_is_named(read):
    whole = json.dumps(HEAD | {"messages": [None, MESSAGES[0]]}, indent=2)
    assert read(whole.encode()) == ([6], [5])
