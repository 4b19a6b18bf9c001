"""Reads a command line well enough to tell which programs it runs. It never runs anything."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, takewhile

from ultimatethinking.prose.surroundings import regex, word_set
from ultimatethinking.prose.text import shorten

_MOST_STEPS = 200
_TOKEN = (
    r"(?P<comment>#[^\n]*+)"
    r"|<<-? *+[\"']?+(?P<heredoc>\w++)[\"']?"
    r"|(?P<duplicate>\d?>&[\d-])"
    r"|(?P<redirect>[\d&]?>>?|<<<|<)"
    r"|(?P<operator>&&|\|\||\|&?|[;&()\n])"
    r"|\\\n"
    r"|(?P<word>(?:'[^']*+'|\"(?:[^\"\\]|\\.)*+\"|\$\((?:[^()]|\([^()]*+\))*+\)|\\[^\n]"
    r"|[^\s|&;()<>\\])++)"
)
_KEYWORDS = word_set("do then else elif if while until ! { }")
_NO_PROGRAM = word_set("for done fi esac case export set unset source . popd wait exit")
_CHANGES_FOLDER = word_set("cd pushd")
_SHELLS = word_set("sh bash zsh dash pwsh powershell")
_INTERPRETERS = _SHELLS | word_set("python node ruby perl php tsx ts-node")
# Each runs the command that follows it. The values are its options that take an argument.
_WRAPPERS = {
    "time": "-f -o",
    "timeout": "-s -k",
    "nice": "-n",
    "env": "-u",
    "sudo": "-u",
    "nohup": "",
    "exec": "",
    "stdbuf": "",
    "xvfb-run": "",
    "npx": "-p",
    "bunx": "",
    "uvx": "--from --with --python",
    "uv run": "--with --python -p --group --extra --project --directory --package",
    "poetry run": "",
    "pipenv run": "",
    "pdm run": "",
    "conda run": "-n -p",
    "bundle exec": "",
    "pnpm exec": "",
}
_FILTERS = word_set("tail head grep egrep rg tee wc sort uniq cut awk sed tr cat less jq column")


@dataclass
class Step:
    """One program of a command line, with its arguments."""

    words: list[str] = field(
        default_factory=list
    )  # without wrappers; the program's bare name first
    written: list[str] = field(default_factory=list)  # with them
    variables: list[str] = field(default_factory=list)  # set for this step alone
    folder: str = ""  # where the last `cd` before it went
    script: str = ""  # a here-document that it reads
    writes_to: list[str] = field(default_factory=list)
    filters: list["Step"] = field(default_factory=list)  # what its output is piped through
    background: bool = False

    @property
    def program(self) -> str:
        return self.words[0] if self.words else ""

    @property
    def name(self) -> str:
        """The program, its subcommand and its relative paths: how a finding names the step.

        Gemini CLI asks the user before it runs a command whose options or outside paths it has
        seen in a tool's reply. A finding that says "run it again" must not cause that.
        """
        subcommand = takewhile(regex(r"[a-z][\w:-]*").fullmatch, self.words[1:3])
        paths = filter(regex(r"\w[\w-]*+[./][\w./:-]*").fullmatch, self.words[1:])
        return shorten(" ".join([self.program, *subcommand, *islice(paths, 2)]), 80)


def read_steps(line: str, *, depth: int = 0) -> list[Step]:
    """The steps in order, less those such as `cd` that run no program."""
    steps: list[Step] = []
    folder = ""
    for step, piped in _split(line):
        _unwrap(step)
        if step.program in _CHANGES_FOLDER:
            folder = step.words[-1]
        elif piped and steps and step.program in _FILTERS:
            steps[-1].filters.append(step)
            steps[-1].background = step.background
        elif (script := _shell_script(step)) and depth < 3:
            for inner in read_steps(script, depth=depth + 1):
                inner.writes_to += step.writes_to
                inner.background |= step.background
                inner.folder = inner.folder or folder
                steps.append(inner)
        elif step.program not in _NO_PROGRAM:
            step.folder = folder
            steps.append(step)
        elif step.program == "wait":
            for earlier in steps:
                earlier.background = False
    return steps


def bare_name(path: str) -> str:
    """`pytest` for `.venv/bin/pytest`, and `python` for `python3.12.exe`."""
    name = path.replace("\\", "/").rpartition("/")[2].removesuffix(".exe")
    return "python" if regex(r"python[\d.]*|py").fullmatch(name) else name


def _split(line: str) -> Iterator[tuple[Step, bool]]:
    """Each simple command as it is written, and whether another is piped into it."""
    found: list[tuple[Step, bool]] = []
    step, piped, redirect, position = Step(), False, "", 0
    heredocs: list[tuple[Step, str]] = []
    while len(found) < _MOST_STEPS and (token := regex(_TOKEN).search(line, position)):
        position = token.end()
        if token["word"] and redirect:
            if ">" in redirect and token["word"] not in ("/dev/null", "$null", "NUL"):
                step.writes_to.append(_unquoted(token["word"]))
            redirect = ""
        elif token["word"]:
            step.written.append(_unquoted(token["word"]))
        elif token["redirect"]:
            redirect = token["redirect"]
        elif token["heredoc"]:
            heredocs.append((step, token["heredoc"]))
        elif operator := token["operator"]:
            if step.written:
                step.background = operator == "&"
                found.append((step, piped))
                step, piped = Step(), False
            piped, redirect = piped or operator in ("|", "|&"), ""
            while operator == "\n" and heredocs:
                reader, delimiter = heredocs.pop(0)
                end = re.compile(rf"(?m)^[ \t]*+{delimiter}$|\Z").search(line, position)
                assert end  # The end of the line closes it too.
                reader.script, position = line[position : end.start()], end.end()
    yield from found
    if step.written:
        yield step, piped


def _unquoted(word: str) -> str:
    return regex(r"(?s)'([^']*+)'|\"((?:[^\"\\]|\\.)*+)\"").sub(lambda m: m[1] or m[2] or "", word)


def _unwrap(step: Step) -> None:
    """Sets `words` to what is left after variables, wrappers and an interpreter."""
    words, start = step.written, 0
    while start < len(words):
        name = bare_name(words[start])
        pair = f"{name} {words[start + 1]}" if start + 1 < len(words) else name
        if regex(r"\w+=").match(words[start]):
            step.variables.append(words[start])
            start += 1
        elif name in _KEYWORDS:
            start += 1
        elif wrapper := next((known for known in (pair, name) if known in _WRAPPERS), None):
            after = _after_options(words, start + len(wrapper.split()), _WRAPPERS[wrapper])
            start = after + (wrapper == "timeout")
        elif name in _INTERPRETERS and (script := _script_position(words, start)):
            start = script
        else:
            step.words = [name, *(_tidy(word) for word in words[start + 1 :])]
            return


def _after_options(words: list[str], start: int, taking_a_value: str) -> int:
    while start < len(words) and words[start].startswith("-") and words[start] != "-":
        start += 1 + (words[start] in taking_a_value.split())
    return start


def _script_position(words: list[str], interpreter: int) -> int | None:
    """Where the script or module is in `python -u fuzz.py` or `python -m pytest`."""
    position = _after_options(words, interpreter + 1, "-X -W")
    if position >= len(words):
        return None
    option = words[position - 1]
    is_inline = regex(r"-\w*[ce]|--eval|--test|-p|-Command").fullmatch(option)
    is_file = regex(r"[^\s=]+\.\w+").fullmatch(words[position])
    return position if option == "-m" or (is_file and not is_inline) else None


def _shell_script(step: Step) -> str | None:
    """The text that `bash -c` is given."""
    inline = step.program in _SHELLS and len(step.words) > 2
    return (
        step.written[-1] if inline and regex(r"-\w*c|-Command").fullmatch(step.words[-2]) else None
    )


def _tidy(word: str) -> str:
    """One spelling for `./tests/` and `tests`."""
    return " ".join((word.removeprefix("./").rstrip("/") or word).split())
