import pytest

from tests.hook_payloads import claude, codex, gemini
from ultimatethinking.project.runs.payloads import Report, read_report


def outcome(payload):
    report = read_report(payload)
    return report.output, report.exit, report.whole


@pytest.mark.parametrize(("output", "status"), [("12 passed", 0), ("1 failed\nboom", 1), ("", 3)])
def test_each_client_gives_the_output_and_the_status(tmp_path, output, status):
    transcript = tmp_path / "rollout.jsonl"
    for payload in (
        claude("make", output, status),
        codex("make", output, status, transcript=transcript),
        gemini("make", output, status),
    ):
        assert outcome(payload) == (output, status, True)


def test_codex_takes_the_status_of_this_call_and_no_other(tmp_path):
    transcript = tmp_path / "rollout.jsonl"
    first = codex("make", "a", 2, transcript=transcript)
    codex("echo", first["tool_use_id"], 0, transcript=transcript)
    assert read_report(first) == Report("make", "a", 2, whole=True, seconds=0.25)


@pytest.mark.parametrize("path", [None, "/no/such/file", "/", "a\0b", 7])
def test_without_its_transcript_codex_has_no_status(path):
    assert outcome(codex("make", "ok") | {"transcript_path": path}) == ("ok", None, True)


def test_the_earlier_chunks_of_a_slow_codex_command_come_from_its_transcript(tmp_path):
    payload = codex("make", "end\n", 3, transcript=tmp_path / "t", printed="start\nend\n")
    assert outcome(payload) == ("start\nend\n", 3, True)


def test_a_status_that_claude_explains_away_is_unknown():
    payload = claude("grep zzz a", returnCodeInterpretation="No matches found")
    assert outcome(payload) == ("", None, True)


def test_the_end_of_a_long_output_comes_from_the_file_that_claude_saved(tmp_path):
    (saved := tmp_path / "saved.txt").write_bytes(b"first\n" + b"line\n" * 30_000 + b"12 passed\n")
    output, _, whole = outcome(claude("make", "first\nline", persistedOutputPath=str(saved)))
    assert output.startswith("first\n") and output.endswith("\n12 passed\n") and not whole


def test_output_cannot_pass_for_geminis_status():
    assert outcome(gemini("make", "Exit Code: 7\nall well")) == ("Exit Code: 7\nall well", 0, True)


@pytest.mark.parametrize(
    "payload",
    [
        claude("make", "head", persistedOutputPath="/no/such/file"),
        claude("make", "head\n\n... [20011 characters truncated] ...\n\nmiddle", 1),
        codex("make", "Warning: truncated output (original token count: 9)\n\nhead"),
        codex("make", "head\n…15003 tokens truncated…tail"),
        codex("make; sleep 3; make test", "ok"),
        codex("echo started; make", "finished"),
        codex("pytest", "12 passed in 41.20s"),
        gemini("serve &", instead="Output: up\nBackground PIDs: 7, 8\nProcess Group PGID: 6"),
    ],
)
def test_output_that_the_client_cut_is_not_whole(payload):
    report = read_report(payload)
    assert report.output and not report.whole


@pytest.mark.parametrize(
    "payload",
    [
        claude("make", backgroundTaskId="b1"),
        claude("make", "started", backgroundTaskId="b1", timedOutAfterMs=1000),
        claude("make", "started", interrupted=True),
        claude("make", "Command timed out after 2m 0s", 143),
        claude("make", "started", 130) | {"is_interrupt": True},
        gemini("make", instead="Command moved to background (PID: 7). Output hidden."),
        gemini("make", instead="Command was automatically cancelled because it exceeded"),
        gemini("make", instead="Output: started\nSignal: 15\nProcess Group PGID: 6"),
    ],
)
def test_a_command_that_did_not_run_to_its_end_has_no_outcome(payload):
    assert read_report(payload) == Report("make")


@pytest.mark.parametrize(
    "changed",
    [
        {"tool_name": "mcp__other__run"},
        {"hook_event_name": "PreToolUse"},
        {"tool_input": None},
        {"tool_input": {"command": ["ls"]}},
        {"tool_input": {"command": " "}},
        {"tool_response": 7},
    ],
)
def test_anything_else_is_no_run(changed):
    assert read_report(claude("make") | changed) is None


def test_gemini_may_be_told_to_run_it_in_another_folder():
    payload = gemini("make")
    payload["tool_input"]["dir_path"] = "packages/api"
    assert read_report(payload).folder == "packages/api"
