import random

import pytest

from ultimatethinking.prose.calculation import faults_in

CHANGES = [
    "Latency fell from {a} ms to {b} ms, {ratio:.1f}x faster.",
    "{ratio:.2f}x speedup ({a}ms → {b}ms)",
    "It takes {seconds} s vs {b} ms, so {ratio:.1f}x slower.",
    "The bundle went {a} KB -> {b} KB (-{fall:.0f}%).",
    "Memory is {a} MB, up from {b} MB, a {rise:.1f}% increase.",
    "{b} of {a} requests failed ({share:.1f}%).",
]


def sentence(template, a, b, error=1):
    claims = {"ratio": a / b, "fall": 100 * (a - b) / a, "rise": 100 * (a - b) / b}
    claims["share"] = 100 * b / a
    return template.format(a=a, b=b, seconds=a / 1000, **{k: v * error for k, v in claims.items()})


@pytest.mark.parametrize("template", CHANGES)
def test_a_right_claim_passes_and_a_wrong_one_is_reported(template):
    rng = random.Random(4)
    for _ in range(100):
        b = rng.randint(100, 900)
        a = round(b * rng.uniform(1.5, 9))
        assert faults_in(sentence(template, a, b)) == ()
        wrong = sentence(template, a, b, error=1.5)
        assert [code for code, _ in faults_in(wrong)] == ["arithmetic"], wrong


def test_any_jumble_of_figures_is_survived():
    figures = ["0", "1", "0.0", "100", "80 ms", "2 GB/day", "5m", "$3", "100%", "0%", "3x", "~9e99"]
    figures += ["4 pp", "25 bps", "3 passed", "7 failed", "1e-99 s", "2k", "-5%", "+0x", "1 month"]
    joints = [" → ", " of ", "/", " vs ", ", ", " (", "), ", " total: ", " faster, ", " = ", " to "]
    rng = random.Random(5)
    texts = (
        "".join(rng.choice(figures) + rng.choice(joints) for _ in range(5)) for _ in range(1500)
    )
    messages = [message for text in texts for _, message in faults_in(f"From {text}")]
    assert len(messages) > 10
    assert all(len(message) < 400 and "\n" not in message for message in messages)
