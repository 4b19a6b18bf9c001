"""The command in surroundings that fail it: one line and status 2, and nothing destroyed."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.cli.support import record, run
from tests.harness import COMMAND

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux and a shell")

PING = """echo '{"jsonrpc":"2.0","id":1,"method":"ping"}'"""


def shell(script):
    script = script.replace("THINK", shlex.join(COMMAND))
    return subprocess.run(["sh", "-c", script], capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("THINK export s > /dev/full", "No space left"),
        ("THINK --help > /dev/full", "No space left"),
        (f"{PING} | THINK > /dev/full", "No space left"),
        ("THINK demo > /dev/full", "No space left"),
        ("THINK sessions --dir '~nouser/x'", "--dir"),
        ("THINK demo --dir '~nouser/x'", "--dir"),
        ("THINK install codex --dry-run --dir '~nouser/x'", "home folder is not known"),
        ("mkdir gone && cd gone && rmdir ../gone && THINK sessions", "working directory"),
        ("mkdir gone && cd gone && rmdir ../gone && THINK doctor", "working directory"),
        ("THINK sessions >&-", "output is closed"),
        ("THINK <&-", "input is closed"),
        ("THINK lint - <&-", "input is closed"),
    ],
)
def test_one_line_names_the_cause(store, script, cause):
    record(store, "s", ["One"])
    result = shell(f"unset PYTHONUNBUFFERED; {script}")
    (line,) = result.stderr.splitlines()
    assert (result.returncode, cause in line) == (2, True), line


@pytest.mark.parametrize(
    ("script", "status"),
    [
        ("THINK --version >/dev/full 2>&1", 2),
        ("echo {} | THINK brief --hook --dir '~nouser/x' 2>/dev/full", 0),
    ],
)
def test_a_full_stderr_does_not_change_the_status(script, status):
    assert shell(f"unset PYTHONUNBUFFERED; {script}").returncode == status


def test_with_stderr_closed_a_message_stays_off_stdout(store):
    result = shell("THINK show absent 2>&-")
    assert (result.returncode, result.stdout) == (2, "")


def test_an_export_that_does_not_fit_leaves_the_earlier_file(store):
    record(store, "s", ["x" * 50_000, "y" * 50_000])
    Path("s.json").write_text("earlier")
    result = shell("ulimit -f 150; THINK export s -o s.json")
    assert (result.returncode, "Cannot write s.json" in result.stderr) == (2, True)
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"s.json": "earlier"}


def test_an_export_keeps_a_link_a_mode_and_a_device(store):
    record(store, "s", ["One"])
    Path("real.json").touch(0o640)
    Path("link.json").symlink_to("real.json")
    for target in ("link.json", os.devnull):
        assert run("export", "s", "-o", target).status == 0
    assert (Path("link.json").is_symlink(), Path(os.devnull).is_char_device()) == (True, True)
    assert Path("real.json").stat().st_mode & 0o777 == 0o640
    assert '"One"' in Path("real.json").read_text()
