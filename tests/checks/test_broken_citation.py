import os
import sys
from pathlib import Path

import pytest

from tests.harness import codes
from tests.repository import Repository
from ultimatethinking.project import files as disk

POOL = (
    "import queue\n\nmax_size = 20\nname = 'pool'\n# Connections are kept\n# until idle.\n"
    + "def take():\n"
    + "    wait()\n" * 8
    + "    return connect(\n        host,\n    )\n"
    + "\n" * 10
    + "timeout = 30\n"
)
needs_posix = pytest.mark.skipif(sys.platform == "win32", reason="links and pipes")


@pytest.fixture(autouse=True)
def files(workspace):
    for name in ("src/pool.py", "web/src/app.py", "app/(shop)/[id]/page.tsx", "my docs/a.md", "db"):
        (workspace / name).parent.mkdir(parents=True, exist_ok=True)
        (workspace / name).write_text(POOL)


@pytest.fixture
def opened(monkeypatch):
    paths, real = [], os.open
    monkeypatch.setattr(os, "open", lambda path, *a, **k: paths.append(path) or real(path, *a, **k))
    return paths


def cite(agent, *evidence):
    return agent.think("The pool is bounded.", 1, evidence=list(evidence))


@pytest.mark.parametrize(
    ("evidence", "said"),
    [
        ("src/pol.py:3", "names no file"),
        ("./src/db/pool.py:3 sets it", "names no file"),
        ("Set in `src/limits.py:3-9`.", "names no file"),
        ("[limits](src/limits.py#L3)", "names no file"),
        ("src\\limits.py:3", "names no file"),
        ("src/missing.py:3", "names no file"),
        ("src/limits.py:3 is missing a check", "names no file"),
        ('limits.py:3 "max_size = 20"', "names no file"),
        ("src/pool.py:30", "last line, 29"),
        ("see (src/pool.py:400:7)", "last line, 29"),
        ("app/(shop)/[id]/page.tsx:99", "last line, 29"),
        ("src/pool.py:3, src/pool.py:99", "last line, 29"),
        ('src/pool.py:3 "max_size = 50"', "not in the file"),
        ('src/pool.py:3 "max_size = 2"', "not in the file"),
        ("`src/pool.py:3`: “size is not found”", "not in the file"),
        ("src/pool.py:3 `max_size = 50`", "not in the file"),
        ('src/pool.py:3 "timeout = 30"', "at line 29"),
        ('src/pool.py:300 "max_size = 20"', "at line 3"),
    ],
)
def test_a_broken_citation(agent, evidence, said):
    (finding,) = cite(agent, evidence)["findings"]
    assert (finding["code"], finding["level"]) == ("broken-citation", "error")
    assert said in finding["message"]
    assert "size" not in finding["message"] and "timeout" not in finding["message"]


@pytest.mark.parametrize(
    "evidence",
    [
        "src/pool.py:29",
        "src/pool.py:20-80",
        'src/pool.py:4 "max_size=20"',
        'src/pool.py:4 "name = \\"pool\\""',
        'src/pool.py:4 "name = "pool""',
        'src/pool.py:5 "Connections are kept until idle."',
        'src/pool.py:16 "return connect(host, )"',
        'src/pool.py:16 "return connect(host)"',
        'src/pool.py:7 "def take(): ... return connect"',
        'src/pool.py:7 "return connect("',
        'src/pool.py:1-29 "timeout = 30"',
        "src/pool.py:7 `Pool.take`",
        'src/pool.py:3 is why we see "pool exhausted"',
        "src/pool.py:3's limit isn't low",
        "localhost:8080, db:5432, 10.0.0.1:80, api.example.com:443, docs.rs:443 and [::1]:53",
        "https://example.com/src/nope.py:3 and http://a/?file=src/nope.py:3",
        "the image src/worker:3 at 14:30:05",
        "Traceback from production: src/nope.py:3",
        "Error: boom\n    at take (src/nope.js:10:5)",
        "thread 'main' panicked at src/main.rs:3:5",
        "at com.acme.Pool.take(Pool.java:42)",
        "server.py:88: DeprecationWarning",
        "threading.py:320",
        "the hang is in connectionpool.py:790",
        "pool.py:3 and src/app.py:3 and docs/a.md:3",
        "requests/adapters.py:486",
        "/usr/lib/python3/src/nope.py:3",
        "src/nope.py:3 does not exist",
        "No such file: src/nope.py:3",
        "src/nope.py:3 was deleted in the refactor",
        'src/pool.py:3 "max_size = 10" is no longer there',
        'before the fix, src/pool.py:3 "max_size = 10"',
        "src/.../nope.py:3 and src/*.py:3",
        "src/POOL.py:3",
        "src:3 and src/\0.py:3 and " + "src/" + "n" * 280 + ".py:3",
    ],
)
def test_a_sound_citation_or_none(agent, caplog, evidence):
    assert codes(cite(agent, evidence)) == []
    assert not caplog.records


def test_only_evidence_is_read(agent):
    assert codes(agent.think("Add it at src/new.py:1.", reasoning="Or at src/pool.py:99.")) == []


def test_the_thought_may_say_that_the_file_is_missing(agent):
    assert codes(agent.think("old.py was removed.", evidence=["src/old.py:3"])) == []


def test_an_absolute_path_inside_the_workspace_is_checked(agent, workspace):
    assert codes(cite(agent, f"{workspace}/src/pool.py:99")) == ["broken-citation"]


def test_a_path_may_mean_a_longer_one_though_it_exists(agent, workspace):
    (workspace / "src/app.py").write_text("pass\n")
    assert codes(cite(agent, 'src/app.py:3 "max_size = 20"')) == []
    assert codes(cite(agent, 'src/app.py:3 "max_size = 50"')) == ["broken-citation"]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "latin-1"])
def test_encodings_and_line_endings(agent, workspace, encoding, ending):
    (workspace / "src/a.txt").write_bytes(ending.join(["one", "café = 2", "x"]).encode(encoding))
    assert codes(cite(agent, 'src/a.txt:1 "one"', 'src/a.txt:2 "café = 2"', "src/a.txt:3")) == []
    assert codes(cite(agent, "src/a.txt:4")) == ["broken-citation"]


@pytest.mark.parametrize(
    "content",
    [b"\x89PNG\0\0", "text".encode("utf-16-le"), b"x" * (disk.LARGEST_FILE + 1)],
    ids=["binary", "unmarked", "large"],
)
def test_a_file_that_cannot_be_judged(agent, workspace, content):
    (workspace / "src/a.dat").write_bytes(content)
    assert codes(cite(agent, 'src/a.dat:99 "nothing"')) == []


@needs_posix
def test_nothing_outside_the_workspace_is_opened(agent, workspace, opened):
    outside = workspace.with_name("project-other")
    outside.mkdir()
    (outside / "a.py").write_text("private\n")
    (workspace / "src/link.py").symlink_to(outside / "a.py")
    (workspace / "src/dangling.py").symlink_to(outside / "none.py")
    (workspace / "src/loop.py").symlink_to("loop.py")
    (workspace / "src/out").symlink_to(outside)
    paths = ["../project-other/a.py", "src/../../project-other/a.py", outside / "a.py"]
    paths += ["src/link.py", "src/dangling.py", "src/loop.py", "src/out/a.py", "src/out/none.py"]
    assert codes(cite(agent, *(f'{path}:9 "guess"' for path in paths))) == []
    assert opened == []


@needs_posix
def test_a_link_inside_the_workspace_is_followed(agent, workspace, opened):
    (workspace / "src/link.py").symlink_to("pool.py")
    assert codes(cite(agent, "src/link.py:99")) == ["broken-citation"]
    assert {path.name for path in opened} == {"pool.py"}


@needs_posix
def test_a_named_pipe_is_not_opened(agent, workspace, opened):
    os.mkfifo(workspace / "src/pipe.py")
    assert codes(cite(agent, "src/pipe.py:1")) == []
    assert opened == []


@needs_posix
def test_a_file_that_becomes_a_pipe_does_not_hang(agent, workspace, monkeypatch):
    real = os.open

    def swap_then_open(path, *rest):
        os.mkfifo(workspace / "pipe")
        (workspace / "pipe").replace(path)
        return real(path, *rest)

    monkeypatch.setattr(os, "open", swap_then_open)
    assert codes(cite(agent, "src/pool.py:99")) == []


def test_the_files_of_one_thought_are_bounded(agent, workspace, opened):
    for number in range(50):
        (workspace / f"src/{number}.py").write_text("pass\n")
    cite(agent, *(f"src/{number}.py:1" for number in range(50)))
    assert len(set(opened)) == disk.MOST_FILES


def test_a_workspace_too_large_to_search(agent, monkeypatch):
    monkeypatch.setattr(disk, "MOST_ENTRIES", 3)
    assert codes(cite(agent, "src/nope.py:3")) == []


def test_off_in_the_home_directory_and_the_root(new_agent, workspace, opened):
    (Path.home() / "a.py").write_text("pass\n")
    assert codes(cite(new_agent(workspace=Path.home()), "a.py:9")) == []
    assert codes(cite(new_agent(workspace=workspace.anchor), f"{workspace}/src/pool.py:99")) == []
    assert opened == []


FIXED = {"quote": "a = 1\nlimit = 50\n", "line": "a = 1\n", "file": None}


def fix(path, fixed):
    path.unlink() if fixed is None else path.write_text(fixed)


@pytest.mark.parametrize("fixed", FIXED.values(), ids=FIXED)
@pytest.mark.parametrize(
    ("first", "again", "is_broken"),
    [
        ('src/cap.py:2 "limit = 20"', 'src/cap.py:2 "limit = 20"', False),
        ('src/cap.py:2 "limit = 20"', './src/cap.py:1-2 "LIMIT=20"', False),
        ("src/cap.py:2", 'src/cap.py:2 "limit = 20"', False),
        ("src/cap.py:1-2", 'src/cap.py:2 "= 20"', False),
        ('src/cap.py:2 "limit = 20"', 'src/cap.py:2 "limit = 30"', True),
        ('src/cap.py:2 "limit = 20"', 'src/cap.py:40 "limit = 20"', True),
        ('src/cap.py:2 "limit = 30"', 'src/cap.py:2 "limit = 30"', True),
        ('upstream has src/cap.py:2 "limit = 30"', 'src/cap.py:2 "limit = 30"', True),
    ],
)
def test_a_citation_that_held_earlier_is_not_broken(
    agent, workspace, first, again, is_broken, fixed
):
    (workspace / "src").mkdir(exist_ok=True)
    (path := workspace / "src/cap.py").write_text("a = 1\nlimit = 20\n")
    agent.think("The cap is too low.", evidence=[first])
    fix(path, fixed)
    agent.think("I changed it.")
    reply = agent.think("That was the cause.", category="conclusion", evidence=[again])
    assert codes(reply) == (["broken-citation"] if is_broken else [])


@pytest.mark.parametrize("fixed", FIXED.values(), ids=FIXED)
def test_a_citation_that_holds_in_the_last_commit_is_not_broken(agent, workspace, fixed):
    Repository(workspace, {"src/cap.py": "a = 1\nlimit = 20\n"})
    fix(workspace / "src/cap.py", fixed)
    evidence = ['src/cap.py:2 "limit = 20"', 'src/cap.py:1 "limit = 30"']
    (finding,) = agent.think("That was the cause.", evidence=evidence)["findings"]
    assert finding["message"].startswith("src/cap.py:1 ")


@pytest.mark.parametrize("is_fixed", [True, False])
def test_lines_named_in_prose_may_be_quoted_once_they_are_fixed(agent, workspace, is_fixed):
    (workspace / "src").mkdir(exist_ok=True)
    (path := workspace / "src/cap.py").write_text("a = 1\nlimit = 21\n")
    agent.think("The cap at src/cap.py:2 is too low.")
    if is_fixed:
        fix(path, FIXED["quote"])
    reply = agent.think("That was the cause.", evidence=['src/cap.py:2 "limit = 20"'])
    assert codes(reply) == ([] if is_fixed else ["broken-citation"])


def test_a_citation_that_held_before_the_window_is_not_broken(new_agent, workspace, tmp_path):
    agent = new_agent(tmp_path / "store", max_history_size=2)
    (workspace / "src").mkdir(exist_ok=True)
    (path := workspace / "src/cap.py").write_text("a = 1\nlimit = 20\n")
    evidence = ['src/cap.py:2 "limit = 20"']
    agent.think("The cap is too low.", evidence=evidence)
    fix(path, FIXED["quote"])
    for text in ("I changed it.", "Run it again.", "It is quick."):
        agent.think(text)
    assert codes(agent.think("That was the cause.", evidence=evidence)) == []
