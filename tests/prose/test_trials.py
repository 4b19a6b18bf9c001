"""The cases are model-written and model-labelled."""

import pytest

from ultimatethinking.prose.trials import reports_a_trial


@pytest.mark.parametrize(
    "evidence",
    [
        *("a 4,736-case fuzz found no mismatch", "fuzz.py: 5405 cases, 0 bad", "120 passed"),
        *("p99 fell from 900 ms to 40 ms", "$ python repro.py => ok", "ran it on both inputs"),
        *("the suite is green", "RSS stays at 64 MB", "repro.py prints True", "2.1x faster"),
        *("latency dropped from 900 to 40", "tried 50 files and none crashed", "curl returns 200"),
        "ran 4,736 generated cases; the output should match, and did",
        "differential run over 2,000 random TOML documents, 0 differences",
        *("it seems stable: 500 runs, no hang", "checked n = 1..500 against the closed form"),
        *("the loop in parser.py takes 40 ms", "read latency 40 ms", "the function is 3x faster"),
        "hypothesis found no counterexample in 10,000 examples",
        "compared old and new output on all 812 fixtures: identical",
        *("brute force agrees for all n up to 1000", "valgrind: 0 errors from 0 contexts"),
        *("query count 101 -> 2", "strace shows 14,000 stat calls", "ASan reports no leaks"),
        *("soaked it for 6 hours with 40 clients", "the two outputs are byte-identical"),
        *("loss 0.42 -> 0.31", "EXPLAIN shows 3 rows scanned", "Monte Carlo gives 0.3331"),
        *("check.py: 812 files, 0 bad", "replayed 3 days of traffic, so I think it holds"),
        *("accuracy was 0.93 on the held-out set", "npm run build succeeded", "open sockets: 12"),
    ],
)
def test_a_run_or_a_measurement_is_a_trial(evidence):
    assert reports_a_trial(evidence)


@pytest.mark.parametrize(
    "evidence",
    [
        *('src/pool.py:4 "timeout = 30s"', "tests/test_pool.py:12", "read the parser"),
        *("the docs say the limit is 10 MB", "will run the tests on 3 machines", "issue #12"),
        *("not tested", "the request timed out", "it uses version 2.4 of the library"),
        *("the timeout is set to 30s", "I am 95% sure", "it should take 40 ms"),
        *("fixed in 2.4", "Python 3.11 removed it", "Postgres 15 supports MERGE", "see RFC 7231"),
        *("issues 12 and 14 describe it", "upgraded from 1.26 to 2.0", "released 2024-03-01"),
        *("src/pool.py:40 retries 3 times", "the timeout in settings.py is 30 s", "lines 10-20"),
        *("tests/test_a.py has 3 tests for this", "the function has 3 branches", "since 2019"),
        *("I think it handles 500 users", "a colleague said it takes 40 ms", "commit 3fa9c21"),
        *(
            "next: fuzz it with 10,000 inputs",
            "I'll try 500 seeds",
            "code review found no problems",
        ),
        *(
            "the manual gives 64 as the maximum",
            "it defaults to 10 workers",
            "numpy 2.0 changed it",
        ),
        *("requires numpy>=1.26", "MAX_RETRIES = 3", "the handler returns 404", "it uses 2.4.1"),
    ],
)
def test_what_was_read_or_planned_is_no_trial(evidence):
    assert not reports_a_trial(evidence)
