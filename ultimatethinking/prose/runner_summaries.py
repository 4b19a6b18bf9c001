"""Reads the summaries that test runners and builds print. The word "error" alone is never one."""

from dataclasses import dataclass
from enum import Enum, auto

from ultimatethinking.prose.surroundings import REACH, has_any, regex


class Stage(Enum):
    TESTS = auto()
    BUILD = auto()


@dataclass(frozen=True, slots=True)
class Summary:
    stage: Stage
    failed: bool
    start: int
    end: int


RUNNERS = (
    r"(?i)\b(?:pytest|unittest|tox|nox|jest|vitest|mocha|jasmine|karma|playwright|cypress|go test"
    r"|cargo|mvnw?|maven|gradlew?|dotnet|rspec|minitest|phpunit|ctest|mix test|bats"
    r"|(?:npm|yarn|pnpm|bun|deno|make)(?: run)? test)\b"
)
# "Test 3 failed" names one test, and counts none.
_COUNT = r"(?<![\w.,/#-])(?<!\bTest )\d{1,9}+(?:,\d{3}){0,2}+"
_SOME = r"(?<![\w.,/#-])[1-9]\d{0,8}+(?:,\d{3}){0,2}+"
_FATE = (
    r"(?:failed|failing|failures?|fail|errors?|errored|passed|passing|pass|skipped|pending|ignored"
    r"|xfailed|xpassed|deselected|warnings?|reruns?|todo|flaky|total|completed)\b"
)
_CASES = r"(?:tests?|test cases?|specs?|examples?|runs?|assertions?|suites?|doctests?|scenarios?)\b"
# "7 failed", "2 tests failed", "3 of 40 tests failed" or "10 examples".
_PART = rf"{_COUNT}(?:(?:/| of | out of )\d{{1,9}}+)? (?:(?:{_CASES} )?{_FATE}|{_CASES})"
# A tally lists such counts, as pytest, jest, vitest, mocha, cargo, rspec, minitest and ctest do.
_TALLY = rf"(?i){_PART}(?:(?: \(\d[\w.]{{0,9}}\))?[\s,;|/]{{1,12}}+(?:with |and )?{_PART}){{0,12}}+"
_NAMES_TESTS = r"(?i)\b(?:tests?|suites?|specs?|examples?|scenarios?|assertions?|CI)\b"
# What follows a count when it is not of tests, as in "3 failed logins" and "2 pass through".
_NOUN_FOLLOWS = (
    r" (?!(?:in|on|of|out|with|without|after|before|and|but|at|now|as|exit|when|because|due"
    r"|tests?)\b)[a-z]"
)

# Summaries that are no tally, each as (stage, failed, pattern).
_FORMS_WITH_CAPITAL_FAIL = (
    (Stage.TESTS, True, r"\bFAILED \((?:failures|errors|unexpected successes)=[^)\n]{1,99}\)"),
    (Stage.TESTS, True, r"\bFAILED \S{1,200}?(?:::\S{1,200}|\.py\b)"),  # pytest
    (Stage.TESTS, True, r"--- FAIL: \S{1,200}"),  # go test
    (Stage.TESTS, True, r"\bFAIL\s{1,9}+\S{1,200}+\s{1,9}+(?:[\d.]{1,12}s\b|\[\w{5} failed\])"),
    (Stage.TESTS, True, r"\bFAIL[ \t]{1,9}+[\w.-]{1,99}+/\S{1,200}"),  # a package or a file
    (Stage.TESTS, True, r"\bFAIL {1,3}+\S{1,200}?\.(?:test|spec)\.[cm]?[jt]sx?"),  # jest, vitest
    (Stage.TESTS, True, r"\bgo test\b[^\n]{0,80}?\bFAIL\b"),
    (Stage.TESTS, True, r"\btest result: FAILED\b"),  # cargo
    (Stage.TESTS, True, rf"\[ {{1,2}}FAILED {{1,2}}\] {_SOME} tests?"),  # GoogleTest
)
_OTHER_TEST_FORMS = (
    (Stage.TESTS, True, rf"(?i)\b(?:tests failed|failed tests): {_SOME}"),
    # Maven, PHPUnit and dotnet put the name before the count.
    (
        Stage.TESTS,
        True,
        r"(?i)\b(?:tests(?: run)?|total|passed): {1,9}+\d{1,9}+[^\n]{0,60}?"
        r"\b(?:failures|errors|failed): {1,9}+[1-9]\d{0,8}",
    ),
    (Stage.TESTS, True, r"(?i)\bfailed: {1,9}+[1-9]\d{0,8}+, (?:passed|succeeded): {1,9}+\d{1,9}"),
    (Stage.TESTS, True, r"\bTest Run Failed\b|\bTEST FAILED\b|\bThe following tests FAILED\b"),
    (Stage.TESTS, True, r"(?:#|\u2139) fail {1,2}[1-9]\d{0,8}"),  # TAP, node --test
    (Stage.TESTS, True, r"\bnpm (?:ERR!|error) Test failed"),
    (Stage.TESTS, True, rf"{_SOME} errors? during collection"),  # pytest
    (Stage.TESTS, False, r"\bRan \d{1,9} tests?(?: in [\d.]{1,12}s)?[\s,.:-]{1,9}+OK\b"),
    (Stage.TESTS, False, r"\bok\s{1,9}+\S{1,200}+\s{1,9}+(?:[\d.]{1,12}s\b|\(cached\))"),
    (Stage.TESTS, False, r"\btest result: ok\b|\bOK \(\d{1,9} tests?|\b100% tests passed"),
    (
        Stage.TESTS,
        False,
        r"\bFailures: 0, Errors: 0\b|(?i:\bfailed: {1,9}+0, (?:passed|succeeded))",
    ),
    (Stage.TESTS, False, r"\[ {1,2}PASSED {1,2}\] \d{1,9} tests?|(?:#|\u2139) fail {1,2}0\b"),
)
# Each of these has one of the hints, in some case.
_BUILD_HINTS = ("build", "compil", "error", "finished")
_BUILD_FORMS = (
    (Stage.BUILD, True, r"\b(?:BUILD FAIL(?:URE|ED)|Build FAILED|COMPILATION ERROR)\b"),
    (Stage.BUILD, True, r"\berror: (?:could not compile|aborting due to)\b"),  # cargo, rustc
    (Stage.BUILD, True, r"\bninja: build stopped\b|\bFAILURE: Build failed\b"),
    (Stage.BUILD, True, r"(?m)(?:^|(?<=[:>] ))[Bb]uild failed(?=[.!]?$| in \d)"),
    (Stage.BUILD, True, r"make(?:\[\d\])?: \*\*\* \[[^\]\n]{1,200}\] Error \d++(?! \(ignored)"),
    (Stage.BUILD, True, r"\berror TS\d{4,5}\b|\bFailed to compile\b"),
    (Stage.BUILD, True, rf"\btsc\b[^\n]{{0,80}}?\s{{1,3}}(?:[Ff]ound )?{_SOME} errors?"),
    # Without the ending, or with a longer one, it is a linter's line and not tsc's.
    (Stage.BUILD, True, rf"\bFound {_SOME} errors? in (?:\d++ files?(?!\w| \(checked)|the same)"),
    (Stage.BUILD, True, rf"\b(?:compiled|[Bb]uild failed) with {_SOME} errors?"),
    (Stage.BUILD, False, r"\b(?:BUILD SUCCE(?:SS|SSFUL|EDED)|[Bb]uild succeeded|Found 0 errors)\b"),
    (Stage.BUILD, False, r"\b[Cc]ompiled successfully\b|\bFinished `?(?:dev|release|test)\b"),
)


def read_summaries(text: str) -> list[Summary]:
    """The summaries in a text, in order. Those that overlap are one."""
    # Compiling all the patterns would hold up a process's first reply.
    forms = (
        *(_FORMS_WITH_CAPITAL_FAIL if "FAIL" in text else ()),
        *_OTHER_TEST_FORMS,
        *(_BUILD_FORMS if has_any(text.lower(), _BUILD_HINTS) else ()),
    )
    found = [
        Summary(stage, failed, *match.span())
        for stage, failed, pattern in forms
        for match in regex(pattern).finditer(text)
    ]
    for match in regex(_TALLY).finditer(text):
        if (failed := _tally_fails(text, *match.span())) is not None:
            found.append(Summary(Stage.TESTS, failed, *match.span()))
    summaries: list[Summary] = []
    for summary in sorted(found, key=lambda each: (each.start, -each.end)):
        if not summaries or summaries[-1].end <= summary.start:
            summaries.append(summary)
    return summaries


def _tally_fails(text: str, start: int, end: int) -> bool | None:
    """Whether a tally of tests counts a failure. None if it may be a tally of something else."""
    tally = text[start:end].lower()
    line = text[max(0, start - REACH) : start].rpartition("\n")[2] + text[start:end]
    has_passes = bool(regex(r"\d (?:\w++ )?pass").search(tally))
    is_timed = bool(regex(r" in \d[\d.:]*+ ?(?:s|seconds)\b").match(text, end))
    has_parts = len(regex(_PART).findall(tally)) > 1
    # "120 passed here" is a run, whatever word follows.
    may_qualify = not (has_parts or "test" in tally or tally.endswith("passed"))
    if may_qualify and regex(_NOUN_FOLLOWS).match(text, end):
        return None
    by_a_runner = bool(regex(RUNNERS).search(line))
    stands_alone = start == 0 and end >= len(text) - 1
    if not (
        has_passes or by_a_runner or is_timed or stands_alone or regex(_NAMES_TESTS).search(line)
    ):
        return None
    if regex(rf"{_SOME}(?:(?:/| of | out of )\d++)? (?:{_CASES} )?fail").search(tally):
        return True
    # Errors are failures only in a runner's own tally, and not in "the test logs 2 errors".
    if regex(rf"{_SOME} error").search(tally):
        has_outcomes = has_parts and (has_passes or "fail" in tally)
        return True if has_outcomes or (is_timed and by_a_runner) else None
    if share := regex(r"(\d++)(?:/| of | out of )(\d++) (?:\w++ )?pass").search(tally):
        return int(share[1]) < int(share[2]) and not has_parts
    return False if has_passes or "fail" in tally else None
