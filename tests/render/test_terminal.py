"""What real processes write to pipes and to terminals."""

import os
import re
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.cli.support import STORY, record, run
from tests.harness import COMMAND, run_command
from tests.render.hostile import TEXTS, hostile_calls
from ultimatethinking.prose.text import printable
from ultimatethinking.render import terminal

OBEYED = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e]")
COLOUR = re.compile(r"\x1b\[[0-9;]*m")
needs_terminal = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")


def on_terminal(*words, **env):
    ours, theirs = os.openpty()
    env = os.environ | {"TERM": "xterm", "COLUMNS": "200"} | env
    with subprocess.Popen([*COMMAND, *words], stdout=theirs, stderr=theirs, env=env):
        os.close(theirs)
        written = b""
        with suppress(OSError):  # Linux reports the other end's closing as an error
            while chunk := os.read(ours, 65536):
                written += chunk
    os.close(ours)
    return written.decode().replace("\r\n", "\n")


@pytest.mark.parametrize("text", TEXTS)
def test_no_command_prints_what_a_terminal_would_obey(store, text):
    record(store, f"id {text}", hostile_calls(text))
    record(store, f"id {text} too", ["Another"])
    run("export", f"id {text}", "-o", "s.json")
    for words in (
        *(["sessions"], ["sessions", "--json"], ["search", "--", text[:4]], ["lint", "s.json"]),
        *(["show", f"id {text}"], ["show", "id"], ["show", "unknown"], ["import", "s.json"]),
        *(["export", f"id {text}", "--format", name] for name in ("json", "markdown", "dot")),
        ["call", "get_session_info"],
        ["delete", f"id {text}", "--yes"],
    ):
        result = run(*words)
        assert result.out or result.err
        assert not OBEYED.search(result.out + result.err), words


def test_a_newline_cannot_forge_a_line_of_the_tree_or_the_table(store):
    forged = "x\n├─ t9 [active] #9"
    record(store, forged, hostile_calls(forged))
    assert len(run("sessions").out.splitlines()) == 2
    heads = re.findall(r"^[├└]─ (t\d)", run("show", "latest").out, re.MULTILINE)
    assert heads == ["t1", "t3", "t4"]


@needs_terminal
def test_a_terminal_gets_colour_and_text_as_it_was_written(store):
    record(store, "s", TEXTS)
    shown = on_terminal("show", "s")
    assert COLOUR.search(shown)
    plain = COLOUR.sub("", shown)
    assert not OBEYED.search(plain)
    for line in (line for text in TEXTS for line in printable(text).split("\n")):
        assert terminal.one_line(line) in plain


@needs_terminal
def test_no_color_is_honoured_and_lines_fit_the_width(store):
    record(store, "s", [*STORY, "word " * 100])
    for words in (["show", "s"], ["sessions"]):
        shown = on_terminal(*words, NO_COLOR="1", COLUMNS="50")
        assert "\x1b" not in shown
        assert max(map(len, shown.splitlines())) <= 50


def test_a_pipe_gets_no_colour_and_utf_8_whatever_the_environment_says(store):
    record(store, "s", STORY)
    done = run_command("show", "s", env={"FORCE_COLOR": "1", "PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stdout) == (0, run("show", "s").out)
    assert "\x1b" not in done.stdout


@pytest.mark.parametrize(
    "words", [["sessions"], ["show", "s"], ["search", "long"], ["export", "s"], ["lint", "s.json"]]
)
def test_a_reader_that_leaves_early_causes_no_traceback(store, words):
    record(store, "s", [f"{n} * 2 = 1. " + "A long line.\n" * 2000 for n in range(5, 12)])
    run("export", "s", "-o", "s.json")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, *words], **pipes) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_slow_work_shows_progress_on_a_terminal_only(monkeypatch, capsys):
    monkeypatch.setattr(terminal, "_PROGRESS_AFTER_SECONDS", -1)
    assert list(terminal.track("abc", "[/label]")) == ["a", "b", "c"]
    assert capsys.readouterr().err == ""
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert list(terminal.track("abc", "[/label]")) == ["a", "b", "c"]
    assert re.search(r"\[/label\].*3/3", capsys.readouterr().err)
