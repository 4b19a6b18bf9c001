"""Hostile texts, and what is loaded when."""

import cProfile
import pstats
import subprocess
import sys

import pytest

from ultimatethinking.prose.calculation import MAX_FAULTS, faults_in
from ultimatethinking.prose.calculation.comparisons import compare
from ultimatethinking.prose.calculation.signs import may_compare

HOSTILE = [
    *("9", "+-*/", "(", ")", "(1+", "9**", "-", "1=", "1+1=", "111 ", "1,", "1/3+1/7+", "sqrt("),
    *("9**9**9**9 = 5. ", "9e99*", "wrong 2+2=5 ", " **a", "`", "\\frac{", "$1\\", "1 of ", "²"),
    "1 GB * 2 m / 3 B * 4 month / 5 KB * 6 oz * 7 k = 8 TB/year, ",
    *("\\(", "1 → 2 (3x) ", "1 of 2 (50%) ", "3 passed, ", "1+1=3 (false) "),
]


def run_python(script, **options):
    command = [sys.executable, "-c", script]
    return subprocess.run(
        command, capture_output=True, text=True, timeout=60, check=True, **options
    )


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on address space")
def test_hostile_texts_fit_a_memory_cap_and_a_shallow_stack():
    script = f"""
import resource, sys
from ultimatethinking.prose.calculation import faults_in
faults_in("1 h = 50 min")
with open("/proc/self/statm") as statm:
    cap = int(statm.read().split()[0]) * resource.getpagesize() + 64 * 2**20
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
sys.setrecursionlimit(100)
for piece in {HOSTILE!a}:
    print(faults_in("2 + 2 = 5. Next. " + piece * (20_000 // len(piece)) + "1 = 7")[0][1])
"""
    assert run_python(script).stdout.splitlines() == ["2 + 2 is 4, not 5."] * len(HOSTILE)


def test_a_slip_is_found_after_thousands_of_right_sums():
    text = "".join(f"{n} + 1 = {n + 1}. " for n in range(2500)) + "12 * 12 = 124."
    assert faults_in(text) == (("arithmetic", "12 * 12 is 144, not 124."),)


def test_one_link_too_ambiguous_to_judge_does_not_hide_the_next():
    text = "1 GB * 2 m / 3 B * 4 month / 5 KB * 6 oz * 7 k = 8 TB/year. 12 * 12 = 124."
    assert faults_in(text) == (("arithmetic", "12 * 12 is 144, not 124."),)


def test_a_text_full_of_slips_gives_only_the_first_few():
    assert len(faults_in("".join(f"{n} + 2 = {n + 3}. " for n in range(1, 999)))) == MAX_FAULTS


def test_a_long_side_is_shortened_in_the_message():
    ((_, message),) = faults_in(" + ".join(["11"] * 99) + " = 1111")
    assert len(message) < 100
    assert message.endswith("is 1089, not 1111.")


@pytest.mark.parametrize(
    "text", ["The pool has 20 slots on line 42, and 7 are free.", "About 5% of users see it."]
)
def test_a_text_with_no_comparison_is_not_read_for_one(text):
    assert not may_compare(text)


def test_the_work_on_comparisons_is_in_proportion_to_the_text():
    def calls(repeats):
        profile = cProfile.Profile()
        profile.runcall(
            list, compare("80 → 40 ms (2x), 1 of 2 (50%), 3 passed, 9 total, " * repeats)
        )
        return pstats.Stats(profile).total_calls

    calls(1)  # The first use compiles the patterns.
    assert calls(200) < 11 * calls(20)


def test_the_reader_loads_only_for_a_calculation_and_needs_no_units_library():
    script = """
import sys
import ultimatethinking.checks.arithmetic, ultimatethinking.checks.units
from ultimatethinking.prose.calculation import faults_in
for text in (
    "The pool has 20 slots.",
    "900 req/s * 0.35 s = 315, 100 MB/s * 20 s = 2000 MB, 3 hours * 60 = 180 minutes",
    "900 req/s * 0.35 s = 215",
    "3 hours = 180 minutes",
):
    faults_in(text)
    print("ultimatethinking.prose.calculation.reader" in sys.modules, "pint" in sys.modules)
"""
    loaded = run_python(script).stdout.splitlines()
    assert loaded == ["False False", "True False", "True False", "True False"]
