import re

import pytest

from tests.prose.calculation.sentences import RIGHT, WRONG
from ultimatethinking.prose.calculation import faults_in


@pytest.mark.parametrize("text", RIGHT)
def test_an_ordinary_reading_lets_it_pass(text):
    assert faults_in(text) == ()


@pytest.mark.parametrize(("code", "right", "text"), WRONG)
def test_a_slip_is_reported_once_with_the_right_value(code, right, text):
    ((found, message),) = faults_in(text)
    assert found == code
    assert re.search(rf" (is|is about|dimension|adds) {re.escape(right)}", message.replace(",", ""))


def test_the_sentences_around_a_slip_do_not_hide_it():
    for code, _, text in WRONG:
        paragraph = f"The pool is small. I checked it twice.\n{text}\nNext comes the index."
        assert [found for found, _ in faults_in(paragraph)] == [code], text
