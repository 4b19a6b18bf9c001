"""Diagrams are read back by Mermaid and by Graphviz themselves."""

import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.cli.support import STORY, record, run
from tests.harness import thought
from tests.render.hostile import TEXTS
from ultimatethinking.prose.text import printable, shorten

HERE = Path(__file__).parent
CHECKS_OFF = {"disabled_checks": ["repeated-thought"]}

needs_mermaid = pytest.mark.skipif(
    not (shutil.which("node") and (HERE / "node_modules" / "mermaid").is_dir()),
    reason="needs Node and Mermaid: npm install --prefix tests/render",
)
needs_graphviz = pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz's dot")
READERS = [
    pytest.param("mermaid", ["node", HERE / "mermaid.mjs", "render"], marks=needs_mermaid),
    pytest.param("dot", ["dot", "-Tsvg"], marks=needs_graphviz),
]


def through(command, diagram):
    done = subprocess.run(command, input=diagram, capture_output=True, encoding="utf-8", timeout=90)
    assert done.returncode == 0, done.stderr
    return done.stdout


def drawn_texts(svg):
    """Without spaces, since a long label is broken into lines."""
    elements = list(ElementTree.fromstring(svg).iter())
    assert not {e.tag.rpartition("}")[2] for e in elements} & {"script", "a", "image", "img"}
    texts = ["".join(e.itertext()) for e in elements if e.tag.endswith("}text")]
    return sorted("".join(text.split()) for text in texts)


@pytest.mark.parametrize(("format_name", "command"), READERS)
def test_text_is_drawn_as_it_was_written(store, format_name, command):
    calls, expected = ["Start"], ["t1 - Start"]
    for number, text in enumerate(TEXTS, 2):
        fork = {"branchFromThought": 1, "branchId": text}
        calls.append(("sequential_thinking", thought(text, number, **fork)))
        expected += [f"t{number} - {shorten(text, 60)}", f"branch {shorten(text, 24)}"]
    record(store, "s", calls)
    svg = through(command, run("export", "s", "--format", format_name).out)
    assert drawn_texts(svg) == sorted("".join(printable(text).split()) for text in expected)


@pytest.mark.parametrize(("format_name", "command"), READERS)
def test_statuses_and_kinds_of_link_are_drawn(store, format_name, command):
    record(store, "s", STORY)
    texts = drawn_texts(through(command, run("export", "s", "--format", format_name).out))
    assert {"t2stale-Soraisethepool.", "r1stale-Noted", "revision", "refutes"} <= set(texts)


@pytest.mark.parametrize(("format_name", "command"), READERS)
def test_a_session_with_no_thoughts_is_a_valid_diagram(store, format_name, command):
    record(store, "s", STORY[:1])
    assert drawn_texts(through(command, run("export", "s", "--format", format_name).out)) == []


def long_session(store, count, links):
    text = "Step {}: (a, b) -> [c] 👩‍💻 " + "and so on " * 6
    calls = [
        (
            "sequential_thinking",
            thought(text.format(n), n, references=[*range(n - 1, 0, -1)[:links]]),
        )
        for n in range(1, count + 1)
    ]
    record(store, "s", calls, **CHECKS_OFF)


@needs_mermaid
@pytest.mark.parametrize(("count", "links", "is_whole"), [(1000, 0, True), (200, 30, False)])
def test_a_large_diagram_keeps_within_the_limits_of_mermaid(store, count, links, is_whole):
    long_session(store, count, links)
    diagram = run("export", "s", "--format", "mermaid").out
    through(["node", HERE / "mermaid.mjs"], diagram)
    left_out = re.search(r"(\d+) earlier entries are not drawn", diagram)
    first = int(left_out[1]) + 1 if left_out else 1
    assert bool(left_out) != is_whole
    assert {int(n) for n in re.findall(r"\bt(\d+)", diagram)} == set(range(first, count + 1))


@needs_graphviz
def test_graphviz_draws_a_large_diagram_whole(store):
    long_session(store, 1000, 1)
    layout = through(["dot", "-Tplain"], run("export", "s", "--format", "dot").out)
    assert (layout.count("\nnode "), layout.count("\nedge ")) == (1000, 999)
