"""Comparisons in all the data: what is reported as written, and how many planted ones are caught.

The sentences to plant in are found by their numbers alone, and not by the check's own reader.
"""

import re
from itertools import permutations

from benchmarks.checks.reader import read, report
from ultimatethinking.prose.calculation import faults_in
from ultimatethinking.prose.calculation.comparisons import compare

NUMBER = re.compile(r"(?<![\w.^])\d[\d,]*(?:\.\d+)?")
CLAIM = re.compile(r"%|[x×] (?:faster|slower|speed)")
# Equations, tables, code, fractions and ratios, whose numbers fit a percentage by chance.
NO_COMPARISON = re.compile(r"[=≈|`^]|Step \d|\b\d[/:]\d\b")
LONGEST_SENTENCE = 300
# The wrong figures are the right one times each of these. A factor of 2 or a half is avoided,
# since it often gives another ordinary reading.
ERRORS = (0.3, 0.7, 1.4, 3)


def texts_in(folder):
    for path in sorted(folder.glob("*.jsonl")):
        for entry in read(path):
            yield from entry.get("steps", ())
            yield from entry.get("thoughts", ())
            yield from (call["thought"] for call in entry.get("calls", ()))
            yield from [entry["text"]] if "text" in entry else []


def value_of(number):
    return float(number[0].replace(",", ""))


def right_claims(sentence):
    """Each percentage or ratio that two other, different numbers of the sentence bear out."""
    numbers = list(NUMBER.finditer(sentence))
    for claim in numbers:
        if not (sign := CLAIM.match(sentence, claim.end())):
            continue
        others = {value_of(n) for n in numbers if not CLAIM.match(sentence, n.end())} - {0, 100}
        step = 10 ** -len(claim[0].partition(".")[2])
        for a, b in permutations(others, 2):
            values = (100 * a / b, 100 * abs(a - b) / b) if sign[0] == "%" else (a / b,)
            if any(abs(value - value_of(claim)) <= step / 2 for value in values):
                yield claim
                break


def with_errors(sentence, claim):
    decimals = len(claim[0].partition(".")[2])
    for error in ERRORS:
        wrong = f"{value_of(claim) * error:.{decimals}f}"
        yield sentence[: claim.start()] + wrong + sentence[claim.end() :]


async def comparisons(reader, folder):
    texts = list(dict.fromkeys(texts_in(folder)))
    # Only to tell a comparison's finding from an equation's, which has the same code.
    flagged = [text for text in texts if set(compare(text)) & set(faults_in(text))]
    for text in flagged:
        reader.note("flagged", text, await reader.calculation_findings(text))
    report("Texts with a finding on a comparison", len(flagged), len(texts))

    sentences = {s for text in texts for s in re.split(r"(?<=[.!?])\s+|\n", text)}
    planted = caught = used = 0
    for sentence in sorted(sentences):
        if len(sentence) > LONGEST_SENTENCE or NO_COMPARISON.search(sentence):
            continue
        for claim in right_claims(sentence):
            used += 1
            for text in with_errors(sentence, claim):
                planted += 1
                if await reader.calculation_findings(text):
                    caught += 1
                else:
                    reader.note("missed", text)
    report(f"Wrong figures caught, planted in {used} real comparisons", caught, planted)
