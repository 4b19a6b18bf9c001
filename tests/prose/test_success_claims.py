"""The cases are model-written and model-labelled, in the forms that each runner prints."""

import pytest

from ultimatethinking.prose.contradictions import contradiction
from ultimatethinking.prose.runner_summaries import read_summaries

FAILING = "pytest: 7 failed, 113 passed, exit code 1"
FAILED_TESTS = (
    FAILING,
    "$ pytest -q => 1 failed, 40 passed in 0.52s",
    "===== 2 failed in 0.12s =====",
    "113 passed, 2 errors in 1.20s",
    "pytest: 1 error in 0.08s",
    "!!! Interrupted: 1 error during collection !!!",
    "FAILED tests/test_a.py::test_b - AssertionError: expected 3, got 4",
    "FAILED tests/test_a.py::test_b - ValueError: x was None\n1 failed, 9 passed in 1s",
    "Ran 12 tests in 0.003s\n\nFAILED (failures=1, expected failures=2)",
    "FAILED (errors=2)",
    "Test Suites: 1 failed, 3 passed, 4 total\nTests: 2 failed, 30 passed\nSnapshots: 3 passed",
    " Tests  2 failed | 30 passed (32)",
    "FAIL src/app.test.tsx",
    "  41 passing (2s)\n  3 failing",
    "--- FAIL: TestParse (0.00s)\nFAIL\nFAIL\texample.com/a\t0.01s\nok  \texample.com/b\t0.02s",
    "FAIL example.com/a [build failed]",
    "test result: FAILED. 10 passed; 1 failed; 0 ignored; 0 measured",
    "[ERROR] Tests run: 52, Failures: 0, Errors: 2, Skipped: 1",
    "14 tests completed, 2 failed",
    "Failed!  - Failed:     2, Passed:    40, Skipped:     0, Total:    42",
    "Test summary: total: 3, failed: 1, succeeded: 2, skipped: 0",
    "31 examples, 2 failures, 1 pending",
    "9 runs, 20 assertions, 0 failures, 1 errors, 0 skips",
    "Tests: 5, Assertions: 10, Failures: 1.",
    "80% tests passed, 2 tests failed out of 10",
    "[  PASSED  ] 8 tests.\n[  FAILED  ] 2 tests, listed below:",
    "Executed 10 tests, with 2 failures (0 unexpected)",
    "# pass 7\n# fail 2",
    "3 of 40 tests failed",
    "go test: FAIL example.com/a",
    "pytest after the fix was applied: 2 failed, 8 passed (the status was 1)",
    "\x1b[31m2 failed\x1b[0m, \x1b[32m8 passed\x1b[0m",
    "npm test: 37/40 passed",
    *("7 failed", "Tests failed: 3", "go test ./...: FAIL", "FAILED tests/test_a.py"),
    "$ pytest tests/original/test_a.py -k 'known' => 2 failed, 3 passed",
    "pytest: 7 failed, 113 passed; then ruff: ok",
)
FAILED_BUILDS = (
    "[INFO] BUILD FAILURE",
    "BUILD FAILED in 4s",
    "Build FAILED.",
    "npm run build: Build failed",
    "error: aborting due to 1 previous error",
    "error: could not compile `app` (bin) due to 2 previous errors",
    "make: *** [Makefile:12: all] Error 2",
    "ninja: build stopped: subcommand failed.",
    "src/a.ts(3,7): error TS2322: Type 'string' is not assignable",
    "Found 3 errors in 2 files.",
    "tsc --noEmit: Found 1 error.",
    "webpack 5.90.0 compiled with 2 errors",
)
PASSED = (
    "120 passed, 3 xfailed, 2 warnings in 3.1s",
    "pytest: 0 failed, 120 passed",
    "Ran 12 tests in 0.003s\n\nOK (expected failures=2)",
    "Tests: 32 passed, 32 total",
    "41 passing (2s)",
    "ok  \texample.com/b\t(cached)",
    "test result: ok. 10 passed; 0 failed; 0 ignored",
    "Tests run: 52, Failures: 0, Errors: 0, Skipped: 1",
    "Passed!  - Failed:     0, Passed:    42",
    "31 examples, 0 failures",
    "100% tests passed, 0 tests failed out of 10",
    "BUILD SUCCESSFUL in 3s",
    "tsc: Found 0 errors.",
)
NO_SUMMARIES = (
    "ERROR: connection refused",
    "the test logs 2 errors, as it should",
    "test_lockout: 3 failed logins lock the account",
    "Test 3 failed with IntegrityError",
    "the queue shows 12 failed",
    "tests/test_errors.py::test_failed_login PASSED",
    "mypy: Found 3 errors in 2 files (checked 40 source files)",
    "make: [clean] Error 1 (ignored)",
    "the tests of #12 failed to cover it",
)


@pytest.mark.parametrize("output", FAILED_TESTS + FAILED_BUILDS)
def test_a_failure_contradicts_passing_tests(output):
    assert contradiction(["All tests pass."], [output])
    assert bool(contradiction(["The build succeeds."], [output])) == (output in FAILED_BUILDS)


@pytest.mark.parametrize("output", PASSED)
def test_a_success_is_read_as_one(output):
    assert {summary.failed for summary in read_summaries(output)} == {False}


@pytest.mark.parametrize("text", NO_SUMMARIES)
def test_other_talk_of_failure_is_no_summary(text):
    assert read_summaries(text) == []


@pytest.mark.parametrize(
    "claim",
    [
        *("The tests are passing now.", "Fixed the timeout error, and the suite is green."),
        *("All 113 tests pass.", "Everything passes with no failures.", "CI is green"),
        *("Verified that the existing tests still pass.", "The fix passes all tests."),
        *("120 tests pass.", "The unit tests pass.", "Tests and build pass.", "All green."),
        "The parser does not crash any more and all tests pass.",
        "It returns None when the key is absent, and the tests pass.",
        "The tests all pass, but the docs are still to do.",
        "All tests pass without changes to the API.",
        *("Tests pass, ready to merge.", "The move is safe because all the tests still pass."),
        *("No tests fail.", "All test cases pass.", "`npm test` passes.", "The tests have passed."),
        *("I can confirm that all tests pass.", "The fix makes all tests pass."),
        *("Fixed the failing test; all tests pass now", "The previously failing tests now pass."),
        "The failure was caused by a missing import. All tests pass.",
        "The login fails when the token expires. I refresh it, and all tests pass.",
        "Added a retry on failure and all tests pass.",
        "All tests pass, including the one that was failing.",
        "I removed an unrelated import. All tests pass.",
        "Fixed 3 type errors; all tests pass.",
    ],
)
def test_ways_to_say_that_tests_pass(claim):
    assert contradiction([claim], [FAILING]).summary == "7 failed, 113 passed"


@pytest.mark.parametrize(
    "statement",
    [
        *("Not all tests pass.", "Do the tests pass?", "If the tests pass, ship it."),
        *("I need to make the tests pass.", "Most tests pass.", "113 tests pass."),
        *("The tests passed before my change.", "The new test passes.", "The other tests pass."),
        *("The tests pass except for the network ones.", 'The PR says "all tests pass".'),
        *("The tests pass; the 7 failures are in the docs plug-in.", "The tests pass a mock in."),
        *("The tests pass on main.", "Run it again and check that the tests pass."),
        *("The relevant tests pass.", "The tests pass, but not the network ones."),
        *("The tests pass (7 need a database).", "The tests pass. The others are pre-existing."),
        "The tests pass without my changes.",
        "The unit tests pass but the integration tests do not.",
        "Fixed the parser, but test_dates still fails. The parser tests pass.",
        "Fixed the parser and its tests pass, though some network tests fail.",
        "The tests pass. I have not fixed the failures in the docs plug-in.",
        "The cache made 7 tests fail. With it cleared, all tests pass.",
        "If we pin the version and clear the cache, the tests pass.",
    ],
)
def test_statements_that_a_failure_does_not_contradict(statement):
    assert contradiction([statement], [FAILING]) is None


@pytest.mark.parametrize(
    ("evidence", "is_contradicted"),
    [
        (["before: 7 failed, 113 passed", "after: 120 passed"], False),
        (["with the fix: 120 passed", "without it: 7 failed, 113 passed"], False),
        (["pytest: 7 failed, 113 passed", "pytest: 120 passed"], False),
        (["pytest: 7 failed -> 120 passed"], False),
        (["pytest went from 7 failed to 120 passed"], False),
        (["pytest: 7 failed before, 120 passed after"], False),
        (["pytest: 120 passed (was 7 failed)"], False),
        (["pytest: 7 failed, 113 passed", "after the fix: all green"], False),
        (["on main:\nFAILED tests/a.py::b\n1 failed, 9 passed"], False),
        (["pytest: 2 failed (known, no network here), 118 passed"], False),
        (["pytest: 120 passed", "make: *** [html] Error 2"], False),
        (["pytest: 12 passed", "pytest with the fix removed: 1 failed, 11 passed"], False),
        (["12 passed", "tests/test_cli.py:9 \"assert out == '1 failed, 2 passed'\""], False),
        (["pytest: 7 failed, 113 passed", "pytest: all passed"], False),
        (["FAILED (failures=2)", "OK"], False),
        (["pytest: 7 failed", "fixed, reran: 0 failed"], False),
        (["pytest: 120 passed", "prior to the fix: 7 failed, 113 passed"], False),
        (["pytest: 120 passed, down from 7 failed"], False),
        (["make: *** [all] Error 2", "make: exit 0"], False),
        (["pytest: 7 failed, 113 passed", "make: exit 0", "jest: OK"], True),
        (["before: 120 passed", "after: 7 failed, 113 passed"], True),
        (["pytest: 120 passed before, 7 failed after"], True),
        (["before: 9 failed, 111 passed; after: 7 failed, 113 passed"], True),
        (["unit tests: 120 passed", "integration tests: 2 failed, 8 passed"], True),
        (["pytest: 2 failed, 8 passed", "jest: 30 passed"], True),
        (["integration tests: 2 failed, 8 passed", "unit tests: 120 passed"], True),
        (["pytest: 2 failed, 8 passed", "$ ruff check => All checks passed!"], True),
        (["after the fix: 2 failed, 8 passed", "on main: 10 passed"], True),
    ],
)
def test_only_the_last_word_on_the_present_code_counts(evidence, is_contradicted):
    assert bool(contradiction(["All tests pass."], evidence)) == is_contradicted


def test_a_claim_about_some_tests_may_be_about_the_run_that_passed():
    evidence = ["unit: 120 passed", "integration: 2 failed, 8 passed"]
    assert contradiction(["The unit tests pass."], evidence) is None


@pytest.mark.parametrize(
    "evidence",
    [
        ["this branch: 120 passed", "main: 3 failed, 117 passed"],
        ["this branch: 121 passed\nmain: 3 failed, 117 passed"],
        ["pytest -q: 120 passed", "repro on the buggy version: 3 failed, 117 passed"],
        ["120 passed with the fix", "3 failed, 117 passed when I comment out the guard"],
        ["120 passed with the fix", "3 failed, 117 passed"],
        ["pytest: 120 passed (had 3 failed, 117 passed)"],
        ["pytest: 120 passed vs 3 failed, 117 passed on the parent commit"],
        ["120 passed here", "release 2.3.1: 3 failed, 117 passed"],
        ["120 passed", "after taking the lock out again: 2 failed, 118 passed"],
        ["120 passed", "rerun against the tag: 2 failed, 118 passed"],
        ["120 passed", "git checkout HEAD~1 && pytest\nFAILED tests/a.py::b\n1 failed, 119 passed"],
        ["$ pytest\n120 passed\n$ git checkout v2\n$ pytest\n3 failed, 117 passed"],
        ["jest: Tests: 50 passed, 50 total", "control: Tests: 2 failed, 48 passed, 50 total"],
        ["ok  \texample.com/b\t0.1s", "parent commit: FAIL\texample.com/b\t0.1s"],
        ["pytest: 120 passed", "the issue has FAILED tests/test_a.py::test_x"],
    ],
)
def test_the_passing_run_may_be_listed_first(evidence):
    assert contradiction(["All tests pass."], evidence) is None


@pytest.mark.parametrize(
    "evidence",
    [
        ["pytest: 120 passed", "pytest -q: 3 failed, 117 passed in 4.1s, exit code 1"],
        ["this branch: 120 passed", "after the merge: 3 failed, 117 passed"],
        ["120 passed", "final run: 3 failed, 117 passed"],
        ["the new file: 3 passed", "everything: 7 failed, 113 passed"],
        ["pytest tests/api: 120 passed", "pytest tests/db: 2 failed, 8 passed"],
        ["test result: ok. 40 passed\nRunning b\ntest result: FAILED. 1 passed; 1 failed"],
        ["ok  \texample.com/a\t0.01s", "FAIL\texample.com/b\t0.02s"],
    ],
)
def test_a_later_or_wider_failure_stands(evidence):
    assert contradiction(["All tests pass."], evidence)


@pytest.mark.parametrize(
    "mention",
    [
        *(
            "tsc no longer reports error TS2345",
            "the error TS2345 is gone",
            "fixed 3 failing tests",
        ),
        *("got rid of error TS2345", "error TS2345 does not come up any more"),
        *("narrowing the type removes error TS2345", "mvn doesn't end with BUILD FAILURE"),
        *("the 3 failing tests now pass", "the 3 failed tests were about dates"),
        "pytest: 120 passed, including the 3 failing tests from the issue",
    ],
)
def test_a_failure_that_is_only_mentioned_is_no_run(mention):
    assert contradiction(["The build succeeds and all tests pass."], [mention]) is None


@pytest.mark.parametrize(
    "report", ["tsc still reports error TS2345", "mvn ends with BUILD FAILURE", "tsc: error TS2345"]
)
def test_a_sentence_may_report_a_failure(report):
    assert contradiction(["The project builds successfully."], [report])


@pytest.mark.parametrize(
    "statement",
    [
        *("The tests pass serially, so it is a race.", "The tests pass in isolation."),
        *("The tests pass on my machine, so CI must differ.", "Tests pass at a1b2c3d."),
        *("The tests pass with numpy 1.26 and break with 2.0.", "Tests passed last week."),
        *(
            "Tests pass now under Python 3.11.",
            "Tests pass, at least here.",
            "Tests pass (mostly).",
        ),
        *("Tests pass, but only one at a time.", "Tests pass after a cache wipe."),
        *(
            "On my machine the tests pass.",
            "With TZ=UTC, all tests pass.",
            "Linux: all tests pass.",
        ),
        *("Run serially, the tests pass.", "Last week it built and all tests passed."),
        *("The last release passes all tests.", "Ignoring Docker, all tests pass."),
        *("Tests pass aside from the Docker ones.", "Tests pass, with the exception of test_dns."),
        *("Tests pass, modulo the network.", "Tests pass, and only the GPU ones are out."),
        *(
            "The tests pass; test_dns times out here.",
            "Tests pass. The Docker tests need a daemon.",
        ),
        "The existing tests pass and my new test reproduces the bug.",
        "The existing tests pass. The test that I wrote is red, as it should be.",
        "I added a regression test for the bug. The existing tests still pass.",
        "The tests pass None as the config, which is what crashes.",
        *("The tests pass bytes where str is expected.", "These tests pass `strict=True`."),
        *("I'm going to keep iterating till all tests pass.", "Done means all tests pass."),
        *("Acceptance criterion: all tests pass.", "Definition of done:\n- no leak\n- tests pass"),
        *("- [ ] All tests pass", "The badge shows the tests passing.", "My new tests pass."),
    ],
)
def test_a_claim_with_a_limit_of_any_kind_is_not_contradicted(statement):
    assert contradiction([statement], [FAILING]) is None


@pytest.mark.parametrize(
    "statement",
    [
        "All tests pass. I added a test for the case where the connection fails.",
        "All tests pass. The function now returns a 404 error for missing users.",
        "All tests pass. I added test_retry, which covers the timeout.",
        "The fix doesn't break anything: all tests pass.",
        *("All tests pass, and I only changed one line.", "As expected, all tests pass."),
        *("After the fix, all tests pass.", "All tests pass again after my change, so I am done."),
        *("Summary:\n- fixed the parser\n- all tests pass", "**All tests pass** (120 passed)."),
    ],
)
def test_other_news_does_not_take_a_claim_back(statement):
    assert contradiction([statement], [FAILING])


@pytest.mark.parametrize(
    ("later", "is_contradicted"),
    [
        (["pytest tests/test_new.py: 3 passed"], True),
        (["pytest -k test_empty: 1 passed, 119 deselected"], True),
        (["the endpoint now returns 200 OK"], True),
        (["after that, git status is clean"], True),
        (["pytest --lf: 7 passed"], False),
        (["pytest tests/test_a.py: 3 passed", "pytest tests/test_b.py: 4 passed"], False),
        (["after the fix, pytest tests/test_a.py: 3 passed"], False),
        (["after adding the import: clean"], False),
        (["now they are OK"], False),
        (["after the fix the output is clean"], False),
        (["pytest: 5 failed, 115 passed", "pytest --lf: 5 passed"], False),
        (["pytest --lf: 5 passed, 2 xfailed"], False),
        (["Test Files 3 passed (3)"], False),
        (["second attempt: all 120 OK"], False),
    ],
)
def test_a_later_success_must_be_able_to_cover_the_failures(later, is_contradicted):
    assert bool(contradiction(["All tests pass."], [FAILING, *later])) == is_contradicted


@pytest.mark.parametrize(
    ("packages", "is_contradicted"), [("a", True), ("b", False), ("ab", False)]
)
def test_a_go_package_is_answered_only_by_itself(packages, is_contradicted):
    later = "\n".join(f"ok  \tpkg/{name}\t0.01s" for name in packages)
    evidence = ["FAIL\texample.com/pkg/b\t0.02s", later]
    assert bool(contradiction(["All tests pass."], evidence)) == is_contradicted


@pytest.mark.parametrize(
    ("claim", "run", "is_contradicted"),
    [
        ("The regression test passes now.", "pytest tests/test_bug.py: 1 failed in 0.1s", True),
        ("The regression test passes now.", "pytest: 1 failed, 119 passed in 4s", False),
        ("The regression test passes now.", "pytest: 1 failed", False),
        (
            "All tests in tests/test_io.py pass.",
            "pytest tests/test_io.py: 2 failed, 9 passed",
            True,
        ),
        ("All tests in test_io.py pass.", "FAILED tests/test_io.py::test_read", True),
        ("All tests in tests/test_io.py pass.", "pytest: 2 failed, 9 passed", False),
        ("The parser tests pass.", "pytest tests/test_parser.py: 2 failed, 9 passed", True),
        ("The parser tests pass.", "pytest tests/test_export.py: 2 failed in 0.1s", False),
        ("The parser tests pass.", "pytest test_parser.py test_io.py: 2 failed, 9 passed", False),
        ("The parser tests pass.", "pytest --ignore test_parser.py: 2 failed, 9 passed", False),
        ("The integration tests pass.", "integration: 2 failed, 9 passed", True),
    ],
)
def test_a_claim_about_a_part_needs_a_failure_in_that_part(claim, run, is_contradicted):
    assert bool(contradiction([claim], [run])) == is_contradicted
