"""Compares a claim that tests or a build pass with the runs that the same thought reports."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from ultimatethinking.prose.admissions import admits_failure, speaks_of_failure
from ultimatethinking.prose.citations import without_cited_lines
from ultimatethinking.prose.runner_summaries import RUNNERS, Stage, Summary, read_summaries
from ultimatethinking.prose.surroundings import (
    REACH,
    quotation_around,
    regex,
    sentence_after,
    sentence_before,
)

_MOST_CLAIMS = 20
_MOST_SUMMARIES = 20  # of one evidence entry, whose last ones sum up the rest

_MAY_FAIL = r"fail|error|build stopped|\d(?:/| of | out of )\d"
_FAILURE_COUNT = r"(?i)\b[1-9]\d*+(?= (?:tests? )?(?:fail|error))"
_COLOUR = r"\x1b\[[\d;]{0,20}m"

# A claim is a subject, a few linking words and a word of success, as in "tests are now passing".
_LINK = (
    r"`?(?: (?:all|now|still|again|also|is|are|was|were|do|does|has|have|stays?|remains?|went"
    r"|runs?|ran|continues? to|keeps?)){0,3}"
)
_PASSES = r"(?:pass(?:es|ed|ing)?|green|succeed(?:s|ed)?|successful(?:ly)?|clean(?:ly)?|ok)"
_CLAIMS = {
    Stage.TESTS: (
        rf"(?i)\b(?:tests|specs|suites?|test (?:run|cases)|CI|everything|pytest|jest|vitest|rspec"
        rf"|(?:every|go|cargo|npm|make|mvn|dotnet) test|all(?: \d++)?)(?: and (?:the )?\w++)?"
        rf"{_LINK} {_PASSES}\b"
        r"|\bpass(?:es|ed) (?:all|the)(?: \w++){0,2} (?:tests|suite)\b"
        r"|\bno (?:tests? (?:fails?|failed|failures|(?:is|are) failing)|failing tests)\b"
    ),
    Stage.BUILD: (
        rf"(?i)\b(?:builds?|compilation|tsc|type ?check|CI|everything)(?: and (?:the )?\w++)?"
        rf"{_LINK} {_PASSES}\b"
        r"|\b(?:compiles|builds) (?:fine|again|now|with(?:out| no) errors)\b|\bcompiles(?: cleanly"
        r"|(?=[.,!]| and|$))"
    ),
}
# Words earlier in the sentence that make it a plan, a condition, a denial or a part of the truth.
_NOT_ASSERTED = (
    r"(?i)\b(?:if|whether|once|until|unless|when|should|must|needs?|will|would|could|might|may|let"
    r"|make|making|get|ensure|verify|check|(?<!\bI )(?<!\bcan )(?:confirm|see)|hope\w*|expect\w*"
    r"|want|goal|aim|todo|assum\w+|suppos\w+|claim\w*|says?|said|thought|not|never|before"
    r"|previously(?! fail)|earlier)\b"
    r"|['’]ll\b|n['’]t\b"
    r"|\b(?:no|none|most|some|few|many|only|other|remaining|rest|half|almost|nearly|\d++ "
    r"(?:out )?of)\b[\w ]{0,30}$"
    r"|\b(?:relevant|related|affected|targeted) $"
)
# Such an opening governs the whole sentence, as in "If we pin it and rebuild, the tests pass".
_OPENS_A_PLAN = (
    r"(?i)\W*+(?:(?:\w++\W++)?(?:if|once|when|until|unless|before|previously(?! fail))"
    r"|(?:\w++\W++){0,3}?(?:let|will|ll|should|must|need|want|goal|next|todo|plan))\b"
)
# Words later in the sentence that limit the claim.
_LIMITED = (
    r"(?i)\b(?:except|apart from|other than|besides|save for|but not|only|locally"
    r"|without (?:my|the|this) (?:fix|patch|changes?))\b"
)
# The other sense of the verb, as in "the tests pass a mock".
_PASSES_SOMETHING = r" (?:a|an|the|through|to|\W*['\"`])(?!\w)"
# What comes before "tests" when all are meant, and not only "the parser tests".
_WHOLE_SUITE = (
    r"(?i)(?:^|[^\w\s`]|\b(?:all|the|full|whole|entire|existing|test|and|so|that|now|\d++))\s*+$"
)
# Words beside a run that say it was of other code than the claim is about.
_OTHER_CODE = (
    r"(?i)\b(?:before|previous(?! errors?)\w*|earlier|original\w*|initial\w*|baseline|at first"
    r"|first run|used to|prior to|yesterday|(?:up|down) from|without"
    r"|pre-(?:fix|patch|change)|unpatched|unfixed|unmodified"
    r"|revert\w*|stash\w*|old"
    r"|(?:on|at|against) (?:origin/)?(?:main|master|trunk|HEAD|upstream|v?\d++\.\d)|mutant"
    r"|mutat\w+|reintroduc\w+|with the bug|(?:fix|patch|change) (?:removed|undone|disabled))\b"
    r"|\bwas:? ?$"
)
# Words beside a failure that say it is wanted, or is put up with.
_ACCEPTED = (
    r"(?i)\b(?:as expected|expected (?:fail\w*|to fail)|known|flak\w+|pre-?existing|unrelated"
    r"|quarantin\w+|on purpose|deliberate\w*|intentional\w*|allowed to fail)\b|\bexpected(?:[):.]"
    r"|$)"
)
# Words beside a run that say it came after a change.
_THEN = (
    r"(?i)\b(?:after\w*|now|then|finally|fixed|patched|re-?ran|re-?run|retry|second run"
    r"|with (?:the |my |this )?(?:fix|patch|change))\b"
)
_BECOMES = r"->|=>|→|^ to $"
_SUITES = r"(?i)\b(?:unit|integration|e2e|end-to-end|smoke|frontend|backend|doctests?)\b"
_PLAIN_SUCCESS = (
    r"(?i)\b(?:pass(?:es|ed|ing)?|green|ok|clean|succeed(?:s|ed)|exit(?: code)?:? 0|0 fail\w*)\b"
)
# A success of one of these says nothing about the tests or the build.
_LINTERS = r"(?i)\b(?:\w*lint\w*|ruff|mypy|pyright|flake8|black|prettier|clippy|vet|format\w*)\b"
# A path or a quoted argument, whose words say nothing about the run: "pytest tests/old -k 'known'".
_ARGUMENT = r"(?<!\S)(?!origin/|upstream/)[\w.-]++/[\w.]\S*+|-\w (?:'[^']*+'|\"[^\"]*+\")"
_SUBJECTS = {
    Stage.TESTS: r"(?i)\ball (?:the )?tests\b|\bsuite\b|^\W*(?:ok|all (?:pass|green)\w*)\W*$",
    Stage.BUILD: r"(?i)\b(?:make|ninja|tsc|build|compil\w+)\b",
}


@dataclass(frozen=True, slots=True)
class Contradiction:
    stage: Stage  # of the claim
    summary: str  # as the evidence has it


@dataclass(frozen=True, slots=True)
class _Run:
    summary: Summary
    text: str
    names: frozenset[str]  # of the runners and suites that its entry mentions
    is_excused: bool  # by the words around it
    follows_a_change: bool


def contradiction(
    statements: Sequence[str], evidence: Sequence[str], caveats: Sequence[str] = ()
) -> Contradiction | None:
    """The first failure in the evidence that a statement denies, and that nothing mentions."""
    # Most evidence reports no failure, and this is far cheaper than reading it.
    if not any(regex(_MAY_FAIL).search(text.lower()) for text in evidence):
        return None
    claims = list(dict.fromkeys(claim for text in statements for claim in _claims(text, evidence)))
    if not claims:
        return None
    outputs = (regex(_COLOUR).sub("", without_cited_lines(text)) for text in evidence)
    entries = [(text, list(_runs(text))) for text in outputs]
    failures = _standing_failures(entries)
    counts = {n for run in failures for n in regex(_FAILURE_COUNT).findall(run.text)}
    if any(admits_failure(text, counts) for text in (*statements, *caveats)):
        return None
    counted = (run.summary for _, runs in entries for run in runs if not run.is_excused)
    some_pass = {summary.stage for summary in counted if not summary.failed}
    for stage, is_of_all in claims:
        if stage in some_pass and not is_of_all:
            continue  # "The unit tests pass" may well be about the run that passed.
        for run in failures:
            # Tests cannot pass where nothing was built, unless a run shows that they did.
            if run.summary.stage is stage or (stage is Stage.TESTS and stage not in some_pass):
                return Contradiction(stage, run.text)
    return None


def _claims(text: str, evidence: Sequence[str]) -> Iterator[tuple[Stage, bool]]:
    """What the text asserts to pass, and whether it speaks of the whole of that."""
    for stage, pattern in _CLAIMS.items():
        for match in islice(regex(pattern).finditer(text), _MOST_CLAIMS):
            before, after = sentence_before(text, match.start()), sentence_after(text, match.end())
            is_question = text.startswith("?", match.end() + len(after)) or after.endswith("?")
            if not (
                is_question
                or not _is_asserted(before)
                or regex(_LIMITED).search(after)
                # "They pass without changes" is about this code, unlike "they pass on main".
                or regex(_OTHER_CODE).match(after.lstrip(" (").removeprefix("without"))
                or regex(_PASSES_SOMETHING).match(after)
                or quotation_around(text, match.end() - 1)
                or _is_a_true_count(before, evidence)
            ):
                yield stage, bool(regex(_WHOLE_SUITE).search(before))


def _is_asserted(before: str) -> bool:
    """The opening of a sentence governs all of it, and any other word only its own clause."""
    clause = regex(r",? (?:and|so) |, (?=all )").split(before)[-1]
    return not (regex(_NOT_ASSERTED).search(clause) or regex(_OPENS_A_PLAN).match(before))


def _is_a_true_count(before: str, evidence: Sequence[str]) -> bool:
    """As in "113 tests pass" beside "7 failed, 113 passed". "All 113" says more than that."""
    count = regex(r"(?i)(?<!all )\b(\d++) (?:\w++ )?$").search(before)
    return bool(count and any(f"{count[1]} pass" in text for text in evidence))


def _runs(text: str) -> Iterator[_Run]:
    """Each summary of one evidence entry, read with the words between it and its neighbours."""
    summaries = read_summaries(text)[-_MOST_SUMMARIES:]
    names = frozenset(n.lower() for kind in (RUNNERS, _SUITES) for n in regex(kind).findall(text))
    is_other_code = False
    for position, summary in enumerate(summaries):
        lead = text[summaries[position - 1].end if position else 0 : summary.start]
        if position:  # Its first clause belongs to the summary before.
            lead = regex(r"[,;\n]|\. ").split(lead, maxsplit=1)[-1]
        else:  # A label opens the entry, and long output may come between it and the summary.
            lead = lead if len(lead) < 2 * REACH else f"{lead[:REACH]} {lead[-REACH:]}"
        lead = regex(_ARGUMENT).sub(" ", lead)
        trail = text[summary.end : summary.end + REACH].partition("\n")[0]
        if summaries[position + 1 : position + 2]:
            gap = summaries[position + 1].start - summary.end
            trail = regex(r"[,;]|\. |\((?![^)]*\))").split(trail[:gap], maxsplit=1)[0]
        changed = bool(
            regex(_THEN).search(f"{lead} {trail}") or (position and regex(_BECOMES).search(lead))
        )
        is_other_code = bool(regex(_OTHER_CODE).search(lead)) or (is_other_code and not changed)
        is_excused = bool(
            is_other_code
            or regex(_OTHER_CODE).search(trail)
            or any(regex(_ACCEPTED).search(words) for words in (lead, trail))
        )
        yield _Run(summary, text[summary.start : summary.end], names, is_excused, changed)


def _standing_failures(entries: list[tuple[str, list[_Run]]]) -> list[_Run]:
    """The failures that are neither excused nor the "before" of a later success."""
    failures: list[_Run] = []
    for text, own in entries:
        is_clean = not any(run.summary.failed for run in own)
        for run in own:
            if run.is_excused:
                continue
            if run.summary.failed:
                failures.append(run)
            # One output may contain several summaries, as go test prints one for each package.
            elif is_clean or run.follows_a_change:
                failures = [failure for failure in failures if not _replaces(run, failure)]
                is_clean = False
        rest = text[own[-1].summary.end :] if own else text
        if _ends_in_success(regex(_BECOMES).sub("then", rest) if own else rest):
            failures = []
        elif not own and regex(_PLAIN_SUCCESS).search(text) and not speaks_of_failure(text):
            failures = [failure for failure in failures if not _is_about(text, failure)]
    return failures


def _replaces(success: _Run, failure: _Run) -> bool:
    is_another_suite = success.names - failure.names and failure.names - success.names
    return not is_another_suite and success.summary.stage in (failure.summary.stage, Stage.TESTS)


def _is_about(success: str, failure: _Run) -> bool:
    """Whether a success in few words, as in "pytest: OK", speaks of what had failed."""
    runners = {name.lower() for name in regex(RUNNERS).findall(success)}
    is_the_runner = runners and (runners & failure.names or not failure.names)
    return bool(is_the_runner or regex(_SUBJECTS[failure.summary.stage]).search(success))


def _ends_in_success(text: str) -> bool:
    """An "after" in the writer's own words, as in "after the fix: all green"."""
    then = regex(_THEN).search(text)
    success = then and regex(_PLAIN_SUCCESS).search(text, then.end(), then.end() + REACH)
    return bool(then and success and not regex(_LINTERS).search(text, then.end(), success.start()))
