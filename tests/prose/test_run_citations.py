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


@pytest.mark.parametrize(
    ("printed", "quote", "is_found"),
    [
        ("OK (5 tests, 9 assertions)", "OK (9999 tests, 9999 assertions)", False),
        ("OK (5 tests, 9 assertions)", "OK (50 tests, 9 assertions)", False),
        ("OK (5 tests, 9 assertions)", "OK (5 tests)", True),
        ("3 passed, 2 failed", "3 passed (0 failed)", False),
        ("3 passing\n2 failing", "3 passing (0 failing)", False),
        ("Passed: 3, Failed: 2", "Passed: 3 (Failed: 0)", False),
        ("3 passed, 2 failed", "3 passed (2 failed)", True),
        ("12 passed", "12 passed (0 failed)", True),
        ("12 passed; 0 failed", "12 passed (was 3 failed)", True),
        ("12 passed; 0 failed", "12 passed (3 failed, 9 passed before)", True),
        ("12 passed; 0 failed", "12 passed (3 failed, 9 earlier)", True),
        ("12 passed", "12 passed (after fix 2)", True),
        ("12 passed", "12 passed (3 new)", True),
        ("ok. 40 passed\nok. 1 passed", "ok (41 passed)", True),
        ("coverage 45.95%", "95%", False),
        ("p99 15.2 ms", "2 ms", False),
        ("1,234 rows ok", "234 rows ok", False),
        ("rows: 1,234", "rows: 1", False),
        ("1,234 rows ok", "1,234 rows", True),
        ("Python 3.12.1", "Python 3.12", True),
        ("Failures: 0, 300 passed", "300 passed", True),
        ("step 1. 5 passed", "5 passed", True),
        ("id,count\n7,100", "100", True),
    ],
)
def test_a_number_is_quoted_whole_and_a_remark_denies_no_count(printed, quote, is_found):
    assert (Output(printed, 0).quoted_lines(quote) is not None) == is_found


@pytest.mark.parametrize(
    ("quote", "status", "is_found"),
    [
        ("no matches", 1, True),
        ("0 matches in 14 files", 1, True),
        ("working tree clean (was 3 files)", 0, True),
        ("no differences, exit 0", 0, True),
        ("files are identical", 0, True),
        ("ok", 0, True),
        ("ok", 1, False),
        ("no matches, exit 0", 1, False),
        ("12 passed, 0 failed", 0, False),
        ("src/a.py:3: legacy_fn()", 0, False),
    ],
)
def test_empty_output_may_be_described(quote, status, is_found):
    assert (Output("", status).quoted_lines(quote) == []) == is_found
    assert Output("M app.py", status).quoted_lines(quote) is None
