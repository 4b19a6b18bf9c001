"""Reads figures out of prose: those that disagree, and whether a calculation is written out."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ultimatethinking.ledger.model import Node
from ultimatethinking.ledger.view import Thought
from ultimatethinking.prose.calculation.signs import relation_positions
from ultimatethinking.prose.words import content_words, words

_CLAUSE_END = r"(?i)[;\n]|[.!?](?!\d)|\b(?:so|because|therefore)\b"
_FIGURE = r"(?<![\w.,-])\d{1,3}(?:,\d{3}){1,5}(?:\.\d{1,9})?|(?<![\w.,-])\d{1,18}(?:\.\d{1,9})?"
_LONGEST_CLAUSE = 200
# What tells a measure, as in "the pool holds 10", from a name, as in "shard 10 is slow".
_MEASURING = frozenset(
    """
    is are was were takes took holds held has have had costs cost handles needs uses allows serves
    lasts reaches reached averages equals of
    """.split()  # noqa: SIM905
)
_UNIT = r"\s*(?:%|(?:[nuµm]?s|sec|seconds|min|minutes|hours|days|[kmgt]i?b|[rq]ps|req)\b)"
_HEDGES = frozenset(("about", "around", "roughly", "approximately", "nearly"))
_HEDGED_TOLERANCE = 0.1


class Figure(NamedTuple):
    node: Node
    written: str
    value: float
    hedged: bool


def disagreements(nodes: Iterable[Node]) -> list[tuple[Figure, Figure]]:
    """Pairs of thoughts that say the same words about different figures."""
    first: dict[tuple[str, ...], Figure] = {}
    found: dict[tuple[str, ...], tuple[Figure, Figure]] = {}
    for node in nodes:
        for subject, figure in _figures(node):
            earlier = first.setdefault(subject, figure)
            tolerance = _HEDGED_TOLERANCE if earlier.hedged or figure.hedged else 0
            gap = abs(earlier.value - figure.value)
            if earlier.node is not node and gap > tolerance * max(earlier.value, figure.value):
                found.setdefault(subject, (earlier, figure))
    return list(found.values())


def _figures(node: Node) -> Iterator[tuple[tuple[str, ...], Figure]]:
    """The last number of each clause, if it is a measure, with the words around it."""
    for clause in re.split(_CLAUSE_END, node.text):
        numbers = list(re.finditer(_FIGURE, clause)) if len(clause) <= _LONGEST_CLAUSE else []
        if not numbers:
            continue
        before, after = clause[: numbers[-1].start()], clause[numbers[-1].end() :]
        leading = [word for word in words(before) if word not in _HEDGES]
        subject = content_words(" ".join(leading))
        marked = before.rstrip(" ~").endswith(("=", "$", "€", "£")) or re.match(
            _UNIT, after.lower()
        )
        if subject and (marked or leading[-1] in _MEASURING):
            hedged = "~" in before or not _HEDGES.isdisjoint(words(before))
            written = numbers[-1][0]
            figure = Figure(node, written, float(written.replace(",", "")), hedged)
            signs = "".join(re.findall(r"[-+*/×÷<>%$€£]", clause))
            yield (*subject, f"#{signs}", *content_words(after)), figure


def shows_calculation(node: Node) -> bool:
    """Whether the checks' reader finds a sum or a conversion with its result."""
    passages = Thought(node).passages
    return any(_has_calculation(text) for text in passages if relation_positions(text))


def _has_calculation(text: str) -> bool:
    # These compile large patterns, which must not slow start-up.
    from ultimatethinking.prose.calculation.context import Context
    from ultimatethinking.prose.calculation.idioms import is_no_calculation
    from ultimatethinking.prose.calculation.markup import plain_text
    from ultimatethinking.prose.calculation.reader import read_links

    text = plain_text(text)
    for link in read_links(text):
        if link.left.operators or all(amount.label.units for amount in link.amounts):
            context = Context(text, link)
            if not (is_no_calculation(link) or context.is_fragment() or context.is_code()):
                return True
    return False
