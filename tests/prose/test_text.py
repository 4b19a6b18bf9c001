import sys
import unicodedata
from pathlib import Path

import pytest

import ultimatethinking
from ultimatethinking.prose import text
from ultimatethinking.prose.text import fold_case, normalize

ORDINARY = "Cafe\u0301 ﬁle Ａ１ 한국어 ไม้เอก עִבְרִית e\u0323\u0302 " + "─" * 200 + "🙂" * 99


@pytest.mark.parametrize("form", ["NFC", "NFKC"])
def test_ordinary_text_has_its_standard_form(form):
    assert normalize(form, ORDINARY) == unicodedata.normalize(form, ORDINARY)


def test_no_long_run_of_marks_is_sorted_whole(monkeypatch):
    letters = map(chr, range(0x80, sys.maxunicode + 1))
    marks = "".join(
        letter
        for letter in letters
        if unicodedata.combining(letter)
        or (
            unicodedata.decomposition(letter)
            and unicodedata.combining(unicodedata.normalize("NFKD", letter)[0])
        )
    )
    lengths = []
    monkeypatch.setattr(
        text.unicodedata, "normalize", lambda _, piece: lengths.append(len(piece)) or piece
    )
    assert normalize("NFKC", "a" + marks) == "a" + marks
    fold_case("a" + "\u0301\u0323" * 24_000)
    assert max(lengths) <= text.MOST_MARKS + 1


def test_nothing_else_normalizes_unicode():
    sources = Path(ultimatethinking.__file__).parent.rglob("*.py")
    users = [path.name for path in sources if b"unicodedata.normalize" in path.read_bytes()]
    assert users == ["text.py"]
