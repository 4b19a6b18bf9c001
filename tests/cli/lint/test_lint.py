"""`lint` on tool arguments and on exports."""

import json
from pathlib import Path

import pytest

from tests.cli.inputs.savings import SAVINGS
from tests.cli.support import STORY, record, run, snapshot
from tests.harness import thought
from tests.ledger.test_properties import random_calls

TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
THOUGHTS = [thought("A café", 1), thought("3 * 4 = 13", 2), thought("On", 3, references=["t9"])]


def write(values, name="f.jsonl"):
    lines = "".join(json.dumps(value, ensure_ascii=False) + "\n" for value in values)
    Path(name).write_text(lines, encoding="utf-8")
    return name


def found(*words):
    return [(finding["line"], finding["code"]) for finding in run("lint", "--json", *words).json]


def test_it_prints_file_line_code_and_message_and_writes_nothing(store, tmp_path):
    write(THOUGHTS)
    before = snapshot(tmp_path)
    result = run("lint", "f.jsonl")
    assert result.status == 1
    assert result.out.startswith("f.jsonl:2: arithmetic 3 * 4 is 12, not 13.\nf.jsonl:3: unknown-")
    assert snapshot(tmp_path) == before
    assert run("lint", write(THOUGHTS[:1])) == (0, "", "")


@pytest.mark.parametrize("save", SAVINGS.values(), ids=SAVINGS)
@pytest.mark.parametrize("form", ["lines", "array"])
def test_lines_are_true_however_the_file_was_saved(store, form, save):
    text = Path(write(THOUGHTS)).read_text(encoding="utf-8")
    Path("f").write_bytes(save(text if form == "lines" else json.dumps(THOUGHTS, indent=2) + "\n"))
    starts = {"lines": [2, 3], "array": [8, 14]}[form]
    if save is SAVINGS["blank lines"]:
        starts = [2 * line for line in starts]
    assert found("f") == list(zip(starts, ["arithmetic", "unknown-reference"], strict=True))


def test_every_finding_of_a_thought_is_reported(store):
    slips = [f"We get {n} * 3 = {n * 3 + 7}." for n in range(11, 36)]
    file = write([{"thought": " ".join(slips[:10]), "evidence": slips[10:]}])
    assert found(file) == [(1, "arithmetic")] * 25


def test_the_arguments_of_all_three_tools_are_taken(store):
    planner = {
        "thought": "2 + 2 = 5",
        "thought_number": "2",
        "total_thoughts": 2,
        "session_id": "x",
    }
    half_pairs = thought("3 + 3 = 7", 2, isRevision=True, branchId="constructor")
    file = write(
        [thought("One"), half_pairs, planner | {"recommended_tools": [{"tool_name": "a"}]}]
    )
    assert found(file) == [(2, "arithmetic"), (3, "arithmetic")]


def test_sessions_and_files_are_kept_apart_and_a_retry_is_no_new_thought(store):
    slip = thought("3 * 4 = 13", sessionId="a")
    first = write([slip, slip, thought("On", 2, sessionId="b", references=["t1"])], "1.jsonl")
    second = write([thought("On", 2, sessionId="a", references=["t1"])], "2.jsonl")
    assert found(first, second) == [
        (1, "arithmetic"),
        (3, "unknown-reference"),
        (1, "unknown-reference"),
    ]


def test_a_slip_that_was_put_right_says_so(store):
    file = write([thought("3 * 4 = 13"), thought("It is 12", 2, isRevision=True, revisesThought=1)])
    assert run("lint", file).out.endswith("not 13. (Later revised.)\n")


def test_a_dismissal_stays_with_its_finding_when_new_ones_come_before_it(store):
    calls = [
        thought("3 * 4 = 13"),
        thought("On", 2, references=["t9"]),
        thought("No matter", 3, resolves=["f1"]),
    ]
    record(
        store,
        "s",
        [("sequential_thinking", call) for call in calls],
        disabled_checks=["arithmetic"],
    )
    run("export", "s", "-o", "s.json")
    fates = [(found["code"], found.get("later")) for found in run("lint", "s.json", "--json").json]
    assert fates == [("arithmetic", None), ("unknown-reference", "dismissed")]


def test_bad_input_is_named_and_the_rest_is_still_checked(store):
    good = write([thought("x", confidence="maybe"), 7, thought("3 * 4 = 13", 2)])
    Path("cut.jsonl").write_text('{"thought": "3 * 4 = 13"}\n{"thought": "3 *')
    result = run("lint", "cut.jsonl", write([{"name": "x"}], "other.json"), good, "absent")
    assert (result.status, result.out) == (2, "f.jsonl:3: arithmetic 3 * 4 is 12, not 13.\n")
    assert [" ".join(line.split()[:3]) for line in result.err.splitlines()] == [
        "cut.jsonl:2: is truncated:",
        "other.json:1: is not",
        "f.jsonl:1: confidence must",
        "f.jsonl:2: arguments must",
        "absent: cannot be",
    ]


def test_a_file_without_thoughts_does_not_pass_for_clean(store):
    assert run("lint", write([[]])) == (0, "", "No thoughts were found, so nothing was checked.\n")


@pytest.mark.parametrize("flags", [[], ["--json"], ["--disabled-checks", "secret"]])
def test_a_credential_is_never_printed(store, flags):
    record(store, "s", ["WORD"])
    Path("export.json").write_text(run("export", "s").out.replace("WORD", f"Use {TOKEN}"))
    Path("broken.json").write_text(f'{{"thought": {TOKEN}}}')
    write([thought(f"Use {TOKEN}", references=[TOKEN]), thought("x", 2, confidence=TOKEN)])
    result = run("lint", "f.jsonl", "export.json", "broken.json", *flags)
    assert TOKEN[4:12].lower() not in (result.out + result.err).lower()
    assert len(result.err.splitlines()) == 2
    if not flags:
        assert "f.jsonl:1: secret " in result.out
        assert "export.json:9: secret " in result.out
    assert ("secret" in flags) != (": secret " in result.out or '"secret"' in result.out)


def test_an_export_is_checked_afresh_at_the_line_of_each_thought(store):
    record(store, "s", STORY, disabled_checks=["arithmetic"])
    run("export", "s", "-o", "s.json")
    (line,) = [line for line, code in found("s.json") if code == "arithmetic"]
    assert Path("s.json").read_text(encoding="utf-8").split("\n")[line].strip() == '"id": "t1",'


@pytest.mark.parametrize("seed", range(15))
def test_an_export_gives_the_findings_that_the_server_gave(store, seed):
    calls = random_calls(seed)
    calls[20:20] = [("note", {}), *[("clear_session", {})] * (seed % 3 == 0)]
    record(store, "s", calls)
    run("export", "s", "-o", "s.json")
    thoughts = run("export", "s").json["thoughts"]
    logged = [finding["message"] for entry in thoughts for finding in entry.get("findings", [])]
    assert [finding["message"] for finding in run("lint", "s.json", "--json").json] == logged


def test_an_objection_that_a_revision_took_over_is_still_open_in_an_export(store):
    calls = [
        thought("Use the queue.", 1, counterArguments=["It is costly"]),
        thought("Use the small queue.", 2, isRevision=True, revisesThought=1),
        thought("Done.", 3, nextThoughtNeeded=False),
    ]
    record(store, "s", [("sequential_thinking", call) for call in calls])
    run("export", "s", "-o", "s.json")
    assert [finding["code"] for finding in run("lint", "s.json", "--json").json] == ["open-items"]


def test_links_to_thoughts_that_a_mirror_lacks_are_no_fault(store):
    calls = [thought(f"Step {n}", n, references=[n - 1]) for n in range(1, 9)]
    record(store, "s", [("sequential_thinking", call) for call in calls], max_history_size=3)
    assert run("lint", *store.glob("*.json")) == (0, "", "")
