"""Reads the runs that one evidence entry reports, each with what the words around it say of it."""

from collections.abc import Iterator
from dataclasses import dataclass

from ultimatethinking.prose.citations import without_cited_lines
from ultimatethinking.prose.runner_summaries import RUNNERS, Stage, Summary, read_summaries
from ultimatethinking.prose.surroundings import REACH, regex

_MOST_SUMMARIES = 20  # of one evidence entry, whose last ones sum up the rest

_COLOUR = r"\x1b\[[\d;]{0,20}m"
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
THEN = (
    r"(?i)\b(?:after\w*|now|then|finally|fixed|patched|re-?ran|re-?run|retry|second run"
    r"|with (?:the |my |this )?(?:fix|patch|change))\b"
)
BECOMES = r"->|=>|→|^ to $"
_LATER = rf"(?i)\bafter (?:the|my|this|that)\b(?: \w++)?|\b(?:final|latest)\b|{THEN[4:]}"
# A sentence that has a failure in it reports one only with such a verb, and no denial.
_WORD_BEFORE = r"(?<!\S)[A-Za-z]++ ['\"`]?$"
_REPORTING = (
    r"(?i)\b(?:(?:report|print|show|say|give|get|return|emit|output)(?:s|ed)?|gave|got|with|has"
    r"|is|are|still|but|and|tests?|build|pytest|tsc|make) ['\"`]?$"
)
_DENIED = r"(?i)(?:\b(?:no|not|never|nothing|stopped)\b|n['’]t\b)[^,:;.(\n]*+$"
_IS_OVER = (
    r"(?i)(?<!not )(?<!yet )(?<!be )\b(?:gone|(?:fixed|resolved|cleared)(?!-)|disappear\w*+"
    r"|went away|no longer|any ?more|now pass\w*+|pass\w*+ now)\b"
)
_SUITES = r"(?i)\b(?:unit|integration|e2e|end-to-end|smoke|frontend|backend|doctests?)\b"
# A path or a quoted argument, whose words say nothing about the run: "pytest tests/old -k 'known'".
_ARGUMENT = r"(?<!\S)(?!origin/|upstream/)[\w.-]++/[\w.]\S*+|-\w (?:'[^']*+'|\"[^\"]*+\")"
_PATH = r"(?<![\w./-])[\w-]++(?:[./][\w-]++)++"
_PACKAGE = r"(?:ok|FAIL)\s++(?:[\w.-]++/)*+([\w-]++)(?!\S)"  # as go test prints it
# Such a tally counts files, or puts aside tests that may have failed before.
_UNDERSTATES = r"(?i)\b(?:suites|files):? ++\d|xfailed|skipped"
# Words that any run may have beside it, and that so tell no two runs apart.
_USUAL = (
    rf"{RUNNERS}|\bin \d[\d.:]*+ ?s\w*+|\bexit\w*+(?: code| status)?:? \d++|(?<!\S)-[qvx]++\b"
    r"|\b(?:python3? -m|the|tests?|suite|ran|run|full|all|again|I)\b"
)


@dataclass(frozen=True, slots=True)
class Run:
    stage: Stage
    failed: bool
    text: str  # its summary
    passes: int | None  # None where the summary does not say how many tests are well
    failures: int
    is_of_one_test: bool
    opens_a_line: bool  # as in a runner's own output
    runners: frozenset[str]  # that its entry mentions
    suites: frozenset[str]
    package: str
    target: str  # the file or folder that was run, if there is just one
    label: frozenset[str]  # the words around it that may tell it from another run
    is_excused: bool  # by the words around it
    follows_a_change: bool
    is_only_later: bool  # It is said to come later, as by "after the fix", and nothing else.


@dataclass(frozen=True, slots=True)
class Report:
    runs: list[Run]
    rest: str  # what follows the last summary, or the whole entry if it has none


def read_runs(evidence: str) -> Report:
    text = regex(_COLOUR).sub("", without_cited_lines(evidence))
    summaries = read_summaries(text)[-_MOST_SUMMARIES:]
    return Report(list(_runs(text, summaries)), text[summaries[-1].end if summaries else 0 :])


def names_in(pattern: str, text: str) -> frozenset[str]:
    return frozenset(name.lower() for name in regex(pattern).findall(text))


def _runs(text: str, summaries: list[Summary]) -> Iterator[Run]:
    runners, suites = names_in(RUNNERS, text), names_in(_SUITES, text)
    is_other_code, heading = False, ""
    for position, summary in enumerate(summaries):
        own = text[summary.start : summary.end]
        command, trail = _words_around(text, summaries, position)
        lead = regex(_ARGUMENT).sub(" ", command)
        changed = bool(
            regex(THEN).search(f"{lead} {trail}") or (position and regex(BECOMES).search(lead))
        )
        is_other_code = bool(regex(_OTHER_CODE).search(lead)) or (is_other_code and not changed)
        words = f"{heading} {lead} {trail}"
        heading = heading if position else lead
        passes = None if regex(_UNDERSTATES).search(lead + own) else _count(own, "pass")
        line_start = max(0, summary.start - 40), summary.start
        package = regex(_PACKAGE).match(own)
        yield Run(
            stage=summary.stage,
            failed=summary.failed,
            text=own,
            passes=passes,
            failures=_count(own, "fail") or 0,
            # With its time the tally is whole. Without, the writer may have left the passes out.
            is_of_one_test=own == "1 failed" and bool(regex(r" in \d").match(trail)),
            opens_a_line=bool(regex(r"\n\W{0,40}+\Z").search(text, *line_start)),
            runners=runners,
            suites=suites,
            package=package[1] if package else "",
            target=_target(f"{command} {own}"),
            label=_label(words),
            is_excused=bool(
                is_other_code
                or regex(_OTHER_CODE).search(trail)
                or any(regex(_ACCEPTED).search(words) for words in (lead, trail))
                or (summary.failed and _is_only_mentioned(own, lead, trail))
            ),
            follows_a_change=changed,
            is_only_later=bool(_label(words)) and not _label(regex(_LATER).sub(" ", words)),
        )


def _words_around(text: str, summaries: list[Summary], position: int) -> tuple[str, str]:
    """What leads up to a summary and what trails it, less the words of its neighbours."""
    summary = summaries[position]
    lead = text[summaries[position - 1].end if position else 0 : summary.start]
    if position:  # Its first clause belongs to the summary before.
        lead = regex(r"[,;\n]|\. ").split(lead, maxsplit=1)[-1]
    if len(lead) > 2 * REACH:  # Long output may come between a label and the summary.
        lead = f"{lead[:REACH]} {lead[-REACH:]}"
    trail = text[summary.end : summary.end + REACH].partition("\n")[0]
    if position + 1 < len(summaries):
        gap = summaries[position + 1].start - summary.end
        trail = regex(r"[,;]|\. |\((?![^)]*\))").split(trail[:gap], maxsplit=1)[0]
    return lead, trail


def _label(words: str) -> frozenset[str]:
    return names_in(r"\w++", regex(_USUAL).sub(" ", words))


def _is_only_mentioned(summary: str, lead: str, trail: str) -> bool:
    """As in "got rid of error TS2345" and "the 3 failing tests now pass"."""
    if regex(_DENIED).search(lead) or regex(_IS_OVER).search(trail):
        return True
    is_a_tally = summary[0].isdigit() and not regex(r"\d++ fail(?:ing|ures?)$").match(summary)
    if is_a_tally:
        return bool(regex(r"(?i)\b(?:the|these|those|fix(?:ed|es)) $").search(lead))
    return bool(regex(_WORD_BEFORE).search(lead) and not regex(_REPORTING).search(lead))


def _count(summary: str, fate: str) -> int | None:
    found = regex(rf"(?i)(?<![\d,])(\d[\d,]{{0,15}}+)(?:/\d++)? (?:tests? )?{fate}").search(summary)
    return int(found[1].replace(",", "")) if found else None


def _target(command: str) -> str:
    paths = names_in(_PATH, command)
    leaves_out = regex(r"(?i)ignor|deselect|exclu|except|skip|\bnot\b").search(command)
    return min(paths) if len(paths) == 1 and not leaves_out else ""
