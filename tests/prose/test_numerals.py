from fractions import Fraction

import pytest

from ultimatethinking.prose.calculation.reader import read_equations
from ultimatethinking.prose.figures import replacements
from ultimatethinking.prose.measures import measures
from ultimatethinking.prose.numerals import find_numbers


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("4,750", 4750),
        ("4_750", 4750),
        ("4\u202f750", 4750),
        ("4.75k", 4750),
        ("4.75K", 4750),
        ("4.75e3", 4750),
        ("4.75 thousand", 4750),
        ("4.75M", 4_750_000),
        ("4.75 million", 4_750_000),
        ("475万", 4_750_000),
        ("0.475", Fraction(475, 1000)),
    ],
)
def test_every_user_of_the_reader_gets_the_same_value(written, value):
    text = f"The load is {written} requests."
    (number,) = find_numbers(text)
    (measure,) = measures(text)
    ((old, _),) = replacements(text, "The load is 9,200 requests.")
    (equation,) = read_equations(f"{written} + 1 = 2")
    assert number.value == measure.number.value == equation.left.amounts[0].value == value
    assert (old.value, old.shown) == (float(value), written)


@pytest.mark.parametrize(
    "text", ["v1.2.3", "t12", "#42", "14:30", "2024-01-15", "pool.py:88", "0x1f", "1h30m", "(5,7)"]
)
def test_a_part_of_something_else_is_no_number(text):
    assert list(find_numbers(text)) == []
