import pytest

from ultimatethinking.prose.shell import read_steps


def words(line):
    return [" ".join(step.words) for step in read_steps(line)]


@pytest.mark.parametrize(
    "line",
    [
        "pytest   -q tests",
        "cd /a/b && pytest -q ./tests/",
        "cd 'a b'; .venv/bin/pytest -q 'tests' 2>&1 | grep -v x | tail -3",
        "(cd a && FOO=1 BAR='x y' time timeout -k 5 60 nice -n 15 pytest -q tests)",
        "uv run --with x python3.12 -u -m pytest -q tests >/dev/null",
        "source .venv/bin/activate && env -u X pytest \\\n -q tests  # the suite",
        "bash -lc 'cd a && pytest -q tests | tail'",
        "for i in 1 2; do pytest -q tests; done",
        r"C:\venv\Scripts\pytest.exe -q tests",
    ],
)
def test_wrappers_folders_and_pipes_are_overlooked(line):
    assert words(line) == ["pytest -q tests"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("python tools/fuzz.py 5 && ./fuzz.py", ["fuzz.py 5", "fuzz.py"]),
        ("python -c 'a.py'", ["python -c a.py"]),
        ("echo 'a && b' | ./tool", ["echo a && b", "tool"]),
        ("cat > t.sh <<'END'\npytest\nEND\nmake", ["cat", "make"]),
        ("echo $(date; ls) done", ["echo $(date; ls) done"]),
    ],
)
def test_steps(line, expected):
    assert words(line) == expected


def test_where_output_goes_and_what_runs_on():
    saved, started = read_steps("make > log.txt 2>&1; serve | tee &")
    assert (saved.writes_to, saved.background) == (["log.txt"], False)
    assert (started.writes_to, started.background) == ([], True)
    assert not read_steps("make & wait")[0].background


@pytest.mark.parametrize(
    "unit", ["'", '"a', "$(", "<<a\n", "a|", "env ", "sh -c '", "\\", "(", ">"]
)
def test_any_text_can_be_read(unit):
    assert len(read_steps(unit * 10_000)) <= 200


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("/opt/venv/bin/python -B -m pytest -q -k slow tests/a.py /tmp/b.py", "pytest tests/a.py"),
        ("npm run test:unit -- --bail", "npm run test:unit"),
    ],
)
def test_a_steps_name_has_no_option_and_no_outside_path(line, name):
    assert read_steps(line)[0].name == name
