import pytest

from ultimatethinking.prose.run_citations import Output, RunCitation, read_run_citation

PRINTED = "collected 13\n\n12 passed,   1 skipped in 0.42s\ntook 7\n8 files\n"


@pytest.mark.parametrize(
    ("entry", "command", "quote"),
    [
        ("$ pytest -q => 12 passed", "pytest -q", "12 passed"),
        ("  $ ./run.sh", "./run.sh", ""),
        ("$ pytest=>a => b", "pytest", "a => b"),
        ('$ node -e "x => x" => 1', 'node -e "x => x"', "1"),
        ("`$ make` → ok", "make", "ok"),
        ("$ pytest (whole suite) => ok", "pytest", "ok"),
        ("$ echo it's => it's", "echo it's", "it's"),
    ],
)
def test_a_citation_is_read(entry, command, quote):
    assert read_run_citation(entry) == RunCitation(command, quote)


@pytest.mark.parametrize(
    "entry", ["$ 500 a month", "$5 => $7", "$ x = y $", "$HOME is unset", "ran $ make", "$ "]
)
def test_other_uses_of_a_dollar_sign(entry):
    assert read_run_citation(entry) is None


@pytest.mark.parametrize(
    "quote",
    [
        "12 passed, 1 skipped",
        '"12 PASSED ,1 skipped".',
        "\x1b[32m12 passed\x1b[0m",
        "12 passed ... 0.42s",
        "12 passed, exit code 0",
        "12 passed (3 failed before the fix)",
    ],
)
def test_a_quote_is_found_with_its_line(quote):
    assert Output(PRINTED, 0).quoted_lines(quote) == ["12 passed,   1 skipped in 0.42s"]


@pytest.mark.parametrize(
    "quote",
    [
        "2 passed",
        "112 passed",
        "collected 1",
        "took 78",
        "0.42s ... 12 passed",
        "exit 1",
        "no output",
    ],
)
def test_a_quote_is_not_found(quote):
    assert Output(PRINTED, 0).quoted_lines(quote) is None


def test_a_quote_may_span_lines_or_name_none():
    assert Output(PRINTED, 0).quoted_lines("took 7 8 files") == ["took 7", "8 files"]
    assert Output(PRINTED, 3).quoted_lines("exit 3") == []
    assert Output("\n", 0).quoted_lines("(no output)") == []


def test_an_accent_matches_however_it_is_encoded():
    assert Output("cafe\u0301.txt", 0).quoted_lines("caf\u00e9.txt") == ["cafe\u0301.txt"]
