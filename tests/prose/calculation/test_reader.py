import random
from fractions import Fraction

import pytest

from ultimatethinking.prose.calculation import faults_in
from ultimatethinking.prose.calculation.evaluate import evaluate, to_postfix
from ultimatethinking.prose.calculation.reader import read_equations
from ultimatethinking.prose.numerals import read_numeral, write_number

PIECES = [
    *[
        "0",
        "1",
        "2",
        "7",
        "12",
        "60",
        "1024",
        "0.5",
        "1,5",
        "1,000",
        "2.500",
        "1e9",
        "9e99",
        "1/2",
        "½",
        "²",
        "3:15",
        "0x1f",
        "٣",
        "３",
    ],
    *[
        "+",
        "-",
        "*",
        "**",
        "/",
        "^",
        "×",
        "x",
        "÷",
        "(",
        ")",
        "[",
        "]",
        "=",
        "=",
        "=",
        "≈",
        "~",
        "%",
        "$",
        "€",
        ".",
        ",",
        ":",
        "!",
        "√",
        "sqrt(",
        "log2(",
        "ceil(",
    ],
    *[
        "s",
        "ms",
        "h",
        "day",
        "month",
        "year",
        "m",
        "B",
        "k",
        "M",
        "GB",
        "MiB",
        "Mbps",
        "/s",
        "/day",
        "kg",
        "L",
        "ft",
        "sq",
        "acre",
        "kWh",
        "万",
        "小时",
    ],
    *["of", "per", "is", "about", "times", "pods", "cents", "dozen", "`"],
    *(r"\frac{", "}{", "}", r"\times", "^{", "\n", "out of"),
]


def expression(rng, depth):
    """A random expression and its value, computed apart from the reader."""
    if depth == 0 or rng.random() < 0.2:
        number = rng.randint(-99, 99)
        return str(number), Fraction(number)
    text, total, product = "", Fraction(0), None
    for _ in range(rng.randint(2, 4)):
        part, value = expression(rng, depth - 1)
        part = f"({part})" if " " in part else part
        symbol = rng.choice("+-*/" if value else "+-*")
        if product is None:
            text, product = part, value
            continue
        text += f" {symbol} {part}"
        if symbol in "*/":
            product = product * value if symbol == "*" else product / value
        else:
            total, product = total + product, value if symbol == "+" else -value
    return text, total + product


def test_random_expressions_have_their_exact_value():
    rng = random.Random(1)
    for _ in range(500):
        text, value = expression(rng, 3)
        (equation,) = read_equations(f"So {text} = 1")
        assert evaluate(to_postfix(equation.left.tokens))[0] == value, text


def test_a_true_result_is_never_reported():
    rng = random.Random(2)
    for _ in range(500):
        text, value = expression(rng, 2)
        assert faults_in(f"So {text} = {float(value):.{rng.randint(0, 4)}f}.") == ()


def test_any_jumble_of_tokens_is_survived():
    rng = random.Random(3)
    reported = 0
    for _ in range(4000):
        pieces = (
            rng.choice(PIECES[:14] if i % 2 == 0 else PIECES) for i in range(rng.randint(2, 9))
        )
        left = "".join(piece + rng.choice(["", " ", " "]) for piece in pieces)
        text = f"{left}= {rng.choice(PIECES[:14])} {rng.choice(PIECES)} {rng.choice(PIECES)}"
        for code, message in faults_in(text):
            reported += 1
            assert code in ("arithmetic", "units")
            assert len(message) < 300 and "\n" not in message
    assert reported > 20


@pytest.mark.parametrize(
    ("written", "value", "step"),
    [
        ("1,234.50", "1234.5", "0.01"),
        ("1.234,5", "1234.5", "0.1"),
        ("12 500", "12500", "1"),
        ("2 1/2", "2.5", "0.5"),
        (".25", "0.25", "0.01"),
        ("1.5e6", "1500000", "100000"),
    ],
)
def test_a_numeral_keeps_its_precision(written, value, step):
    assert read_numeral(written)[:2] == (Fraction(value), Fraction(step))


@pytest.mark.parametrize("written", ["1.2.3", "14:30", "007", "0x10", "1,2,3", "1e999"])
def test_a_look_alike_is_no_numeral(written):
    assert read_numeral(written) is None


@pytest.mark.parametrize(
    ("value", "written"),
    [
        (1200, "1200"),
        (Fraction(-7, 8), "-0.875"),
        (Fraction(1000, 3), "about 333.33"),
        (2**64, "18446744073709551616"),
        (2**128, "about 3.40282e+38"),
    ],
)
def test_a_value_is_written_in_full_or_marked_as_rounded(value, written):
    assert write_number(value) == written
