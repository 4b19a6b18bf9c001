"""How much of its work a run did: nothing, as with `--help`, or only a part, as with `--doc`.

Known options decide at once. No list has every tool's, so the output is read too.
"""

from collections.abc import Iterable, Sequence
from itertools import takewhile

from ultimatethinking.project.runs.matching import Match
from ultimatethinking.project.runs.seen import SeenRun
from ultimatethinking.prose.shell import Step, bare_name
from ultimatethinking.prose.surroundings import regex, word_set

_RUNS_NOTHING = word_set(
    "--help --version --collect-only --co --dry-run --dryrun --list --no-run --list-tests "
    "--listTests --showConfig --fixtures --markers --setup-plan -DskipTests -Dmaven.test.skip"
)
# To other programs these mean something else: `pytest -n 4` runs every test.
_RUNS_NOTHING_IN = {
    "make": "-n -q -t --just-print --recon --question --touch",
    "just": "-n",
    "ninja": "-n",
    "rake": "-n",
    "go": "-n -c -list",
    "ctest": "-N --show-only",
    "gradle": "-m",
    "gradlew": "-m",
}
_SELECTS = word_set(
    "--lf --last-failed --only-failures --onlyChanged --changed --deselect --doc --lib --bins "
    "--examples -run -short -Dtest --tests --filter --grep --testNamePattern --shard --prefix"
)
# These change only what is shown, how many workers there are, or when to give up.
_HARMLESS = (
    r"-[qvxs]++|-r[a-zA-Z]++|-[nj]\d*+|[\d._]++|auto|--(?:no-)?(?:quiet|verbose|silent|colou?r|tb"
    r"|exitfirst|maxfail|bail|fail-fast|durations|header|nocapture|cov|coverage|reporter|jobs)"
)
_USAGE = r"(?im)\A(?:.*+\n){0,2}?\W*+(?:error: )?usage(?::| of )"
_NO_TESTS = (
    r"(?im)\bno tests (?:ran|found|were found|to run)\b|\bRan 0 tests\b|(?<![\d.,])0 pass(?:ed|ing)"
)
_TEST_COUNT = (
    r"(?im)(?<![\d.,])(\d{1,9}) (?:tests? )?(?:pass(?:ed|ing)|fail(?:ed|ing)|errors?|examples?)\b"
    r"|\b(?:Ran|Tests run:|Passed:|OK \(|(?:#|\u2139) tests) *+(\d{1,9})"
)
_GO_PACKAGE = r"(?m)^(?:ok|FAIL)\s++\S++\s++\S++$"  # One with no tests to run goes on to say so.


def ran_nothing(seen: SeenRun, match: Match, cited: Sequence[Step]) -> bool:
    """Whether something that the citation does not have kept the command from doing its work."""
    if any(map(_only_parses, match.steps)) and not any(map(_only_parses, cited)):
        return True
    if not (added := added_words(match, cited)):
        return False
    program, text = match.steps[-1].program, seen.text or ""
    idle = word_set(_RUNS_NOTHING_IN.get(program, ""))
    # `git branch --list` does all that `git branch` does.
    if program != "git" and not _names(added).isdisjoint(_RUNS_NOTHING | idle):
        return True
    if len(seen.steps) > len(match.steps):
        return False  # The output may be another step's.
    # After `| tail`, the last summary of `cargo test` often counts no tests, though many ran.
    is_whole = seen.run.whole and not match.steps[-1].filters
    found_none = is_whole and regex(_NO_TESTS).search(text) and not _test_count(seen)
    return bool(found_none or regex(_USAGE).match(text))


def ran_a_part(seen: SeenRun, match: Match, earlier: SeenRun, before: Match) -> bool:
    """Whether its new words chose some of what the earlier run did.

    With no new word, or only harmless ones, a lower count means that tests were removed.
    """
    added = _names(added_words(match, before.steps))
    if not added.isdisjoint(_SELECTS):
        return True
    if all(map(regex(_HARMLESS).fullmatch, added)) or seen.run.exit:
        return False
    return _filters(match) == _filters(before) and 0 < _test_count(seen) < _test_count(earlier)


def added_words(match: Match, known: Sequence[Step]) -> set[str]:
    return {word for step in match.steps for word in step.words}.difference(
        *(step.words for step in known)
    )


def _names(words: Iterable[str]) -> set[str]:
    """`--tb` for `--tb=short`. An option that is switched off is left out."""
    return {word.partition("=")[0] for word in words if not word.endswith("=false")}


def _only_parses(step: Step) -> bool:
    """`bash -n check.sh` reads the script, and does not run it."""
    wrappers = list(takewhile(lambda word: bare_name(word) != step.program, step.written))
    return wrappers[-2:] in (["bash", "-n"], ["sh", "-n"], ["node", "--check"], ["ruby", "-c"])


def _filters(match: Match) -> list[list[str]]:
    return [stage.words for stage in match.steps[-1].filters]


def _test_count(seen: SeenRun) -> int:
    """Good only for comparing two runs of one command: a runner may count a test twice."""
    text = seen.text or ""
    counts = (int(first or second) for first, second in regex(_TEST_COUNT).findall(text))
    return sum(counts) + len(regex(_GO_PACKAGE).findall(text))
