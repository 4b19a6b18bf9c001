"""The sentences in right.txt and wrong.txt, where `\\n` stands for a line break."""

from pathlib import Path


def _lines(name):
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line.replace("\\n", "\n") for line in lines if line and not line.startswith("# ")]


RIGHT = _lines("right.txt")
WRONG = [tuple(line.split(" | ", 2)) for line in _lines("wrong.txt")]
