"""What a text says that something measures, so that two texts can be seen to disagree."""

from collections.abc import Iterator
from typing import NamedTuple

from ultimatethinking.prose.numerals import Number, find_numbers
from ultimatethinking.prose.surroundings import regex, word_set
from ultimatethinking.prose.words import content_words, words

_CLAUSE_END = r"(?i)[;\n]|[.!?](?!\d)|\b(?:so|because|therefore)\b"
_LONGEST_CLAUSE = 200
# These tell a measure, as in "the pool holds 10", from a name, as in "shard 10 is slow".
_MEASURING = word_set(
    "is are was were takes took holds held has have had costs cost handles needs uses allows "
    "serves lasts reaches reached averages equals of"
)
_UNIT = r"(?i)\s*(?:%|(?:[nuµm]?s|sec|seconds|min|minutes|hours|days|[kmgt]i?b|[rq]ps|req)\b)"
_HEDGES = word_set("about around roughly approximately nearly")
_HEDGED_TOLERANCE = 0.1


class Measure(NamedTuple):
    subject: tuple[str, ...]
    """The words and signs around the number. Only measures of one subject can disagree."""
    number: Number
    hedged: bool

    def disagrees_with(self, other: "Measure") -> bool:
        mine, theirs = self.number.value, other.number.value
        tolerance = _HEDGED_TOLERANCE if self.hedged or other.hedged else 0
        return max(mine, theirs) - min(mine, theirs) > tolerance * max(mine, theirs)


def measures(text: str) -> Iterator[Measure]:
    """The last number of each clause, if it measures something."""
    for clause in regex(_CLAUSE_END).split(text):
        numbers = list(find_numbers(clause)) if len(clause) <= _LONGEST_CLAUSE else []
        if not numbers:
            continue
        number = numbers[-1]
        before, after = clause[: number.start], clause[number.end :]
        leading = [word for word in words(before) if word not in _HEDGES]
        subject = content_words(" ".join(leading))
        marked = before.rstrip(" ~").endswith(("=", "$", "€", "£")) or regex(_UNIT).match(after)
        if subject and (marked or leading[-1] in _MEASURING):
            hedged = "~" in before or not _HEDGES.isdisjoint(words(before))
            signs = "".join(regex(r"[-+*/×÷<>%$€£]").findall(clause))
            yield Measure((*subject, f"#{signs}", *content_words(after)), number, hedged)
