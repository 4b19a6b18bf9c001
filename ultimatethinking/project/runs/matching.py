"""Decides whether a command line that ran is the command that an evidence entry names."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import PurePosixPath

from ultimatethinking.prose.credentials import REDACTED
from ultimatethinking.prose.shell import Step, bare_name, read_steps
from ultimatethinking.prose.surroundings import regex, word_set

# These may have a program's name among their arguments, but do not run it.
_ONLY_NAMES_PROGRAMS = word_set(
    "echo printf cat ls grep egrep rg find sed awk head tail wc diff which type command test [ man "
    "git gh pip pip3 pipx apt apt-get brew cp mv rm touch mkdir chmod tee stat file ps pgrep pkill "
    "ultimatethinking"
)
_INSTALLS = word_set("install i add remove uninstall show info list")
_INTERPRETERS = word_set("python node ruby perl php bash sh")
# These names are no ordinary words, so they mean the program even in a sentence.
_WELL_KNOWN = word_set(
    "pytest unittest tox nox mypy pyright ruff pylint flake8 jest vitest mocha tsc eslint rspec "
    "rubocop phpunit ctest mvn gradle gradlew shellcheck"
)
_ALWAYS_SUCCEEDS = word_set("echo printf tail head tee sort uniq wc cut tr")
_ELISION = r"\.\.\.(?<!/\.\.\.)|…"  # Go's `./...` is an argument.


@dataclass(frozen=True)
class Match:
    """The steps of a command line that a citation names, and those that came after them."""

    steps: Sequence[Step]
    later: Sequence[Step]

    @property
    def has_outcome(self) -> bool:
        return not any(step.background for step in self.steps)

    @property
    def printed_elsewhere(self) -> bool:
        """Whether output went to a file, where the agent may have read what we did not see."""
        return any(
            step.writes_to
            or any(stage.writes_to for stage in step.filters)
            or any(stage.program == "tee" for stage in step.filters[:-1])
            for step in self.steps
        )

    @property
    def alone_can_fail(self) -> bool:
        """Whether the line's failure is these steps'. That of `pytest | grep FAILED` is not."""
        following = (*self.steps[-1].filters, *self.later)
        return all(step.program in _ALWAYS_SUCCEEDS for step in following)


def cited_steps(command: str) -> list[Step]:
    """The steps that a citation names, each up to where it says `...`."""
    steps = (
        replace(step, words=list(takewhile(lambda w: not regex(_ELISION).search(w), step.words)))
        for step in read_steps(command)
    )
    return [step for step in steps if step.program]


def find(cited: Sequence[Step], ran: Sequence[Step]) -> Match | None:
    """A line has a cited step if it runs that program with those arguments, among any others."""
    found, position = [], 0
    for wanted in cited:
        places = [at for at in range(position, len(ran)) if _contains(ran[at], wanted.words)]
        if not places:
            return None
        # In `pytest; sed -i ...; pytest`, it is the last run that saw the files as they are.
        place = places[-1] if wanted is cited[-1] else places[0]
        found.append(ran[place])
        position = place + 1
    return Match(found, ran[position:]) if found else None


def only_looks(match: Match) -> bool:
    """From `grep`, `diff` or `ls`, a status other than 0 is an answer, and no bad news."""
    return match.steps[-1].program in _ONLY_NAMES_PROGRAMS


def is_a_check(match: Match) -> bool:
    step = match.steps[-1]
    is_named_so = regex(r"test|spec\b|check|lint|build|verify").search(" ".join(step.words[:3]))
    return bool(is_named_so) or step.program in _WELL_KNOWN


def opening_steps(entry: str) -> list[Step]:
    """What an entry in plain words may be naming by its first words, the longest reading first."""
    opening = regex(r"\s*+([^\n:,;(=]{1,300}+)(:(?!\d))?").match(entry.replace("`", ""))
    # `fuzz.py:42` cites a line of the script, and not a run of it.
    if not opening or regex(r"\s*+[^\s:]++:L?\d").match(entry):
        return []
    steps = read_steps(opening[1])
    if not steps or not steps[0].program:
        return []
    program, *arguments = steps[0].words[:10]
    if program.lower() in _WELL_KNOWN:
        program, needed = program.lower(), 0
    elif program in _ONLY_NAMES_PROGRAMS or program in _INTERPRETERS:
        # These run all the time, so only an argument that is no option tells which run is meant.
        needed = 1 + len(list(takewhile(lambda word: word.startswith("-"), arguments)))
        if arguments == ["--test"]:  # Node's own test runner needs no file.
            needed = 1
    else:
        # "make sure" names no run. "make: ok", "./check is clean" and "fuzz.py found none" do.
        is_label = bool(opening[2]) and not arguments
        is_file = "." in program or steps[0].written[0].startswith("./")
        needed = 0 if is_label or is_file else 1
    return [Step([program, *arguments[:count]]) for count in range(len(arguments), needed - 1, -1)]


def runs_directly(match: Match, cited: Step) -> bool:
    """Behind a wrapper that we do not know, an ordinary word may be a mere argument."""
    return match.steps[0].program == cited.program or cited.program in _WELL_KNOWN


def _contains(step: Step, wanted: Sequence[str]) -> bool:
    program, *arguments = wanted
    inside = regex(r"\$\(([^()]++)\)").findall(" ".join(step.words))
    substituted = (inner for line in inside for inner in read_steps(line))
    stages = [stage for stage in (step, *step.filters, *substituted) if stage.program == program]
    if any(_has_all(stage.words[1:], arguments) for stage in stages):
        return True
    if step.program == program:
        return False
    if step.program in _ONLY_NAMES_PROGRAMS or not _INSTALLS.isdisjoint(step.words[1:3]):
        return False
    # It may be a wrapper that we do not know, such as `docker exec app` or `ssh host "..."`.
    words = regex(r"[^\s;&|()`\"']++").findall(" ".join(step.written))
    names = [bare_name(word) for word in words]
    if program not in names:
        return False
    place = names.index(program)
    # A script's name is as likely to be given to a linter or an editor.
    is_run = words[place].startswith("./") or not _INTERPRETERS.isdisjoint(names[:place])
    if PurePosixPath(program).suffix and not is_run:
        return False
    return _has_all(words[place + 1 :], " ".join(arguments).split())


def _has_all(words: Sequence[str], wanted: Iterable[str]) -> bool:
    present = set(_options_apart(words))
    return all(
        each in present or any(_same(word, each) for word in present)
        for each in _options_apart(wanted)
    )


def _options_apart(words: Iterable[str]) -> list[str]:
    """One spelling for `--seed=7` and `--seed 7`."""
    return [part for word in words for part in (word.split("=", 1) if word[:2] == "--" else [word])]


def _same(word: str, cited: str) -> bool:
    """A path may be given from another folder, and one of the two may have lost a credential."""
    if REDACTED in word or REDACTED in cited:
        shorter, longer = sorted((part.partition(REDACTED)[0] for part in (word, cited)), key=len)
        return longer.startswith(shorter)
    is_part_of = word.startswith((f"{cited}/", f"{cited}::"))  # `tests/a.py::one`, of `tests`
    return is_part_of or word.endswith(f"/{cited}") or cited.endswith(f"/{word}")
