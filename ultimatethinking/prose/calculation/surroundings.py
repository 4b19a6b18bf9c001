"""The text around a calculation. Each look is bounded, so that the time stays linear."""

from __future__ import annotations

from fractions import Fraction

from ultimatethinking.prose.calculation.signs import HEDGES
from ultimatethinking.prose.numerals import Exact, find_numbers
from ultimatethinking.prose.surroundings import regex

_REACH = 400
_NEAR = 60
_EARLIER = 200
_MOST_EARLIER_NUMBERS = 3

_SENTENCE_END = r"[.!?](?:\s+(?![a-z])|$)|[\n。]"
_BULLET = r"^[ \t>]*[-*] +"
_HEDGE_BEFORE = rf"(?:\b(?:{HEDGES}|ballpark|estimated?)[:,]? (?:\w+ )?|[~≈约約] ?)[($]*$"
_HEDGE_AFTER = r".{0,24}?(?:\b(?:or so|roughly|approx|give or take|rounded|ish\b)|左右)"
_PREPOSITION = r"\b(?:at|on|in|for|with|over|after|under|from|using|the \w+ of)(?: an?| the)? $"
_ADDING_VERB = (
    r"\b(?:add\w*|subtract\w*|remov\w+|deduct\w*|less|another|and|with|top of|leaves?)"
    r"[:,]?(?: \w+)? $"
)
_OPENS_CLAUSE = (
    r"(?:^|[,;:(|—=] ?|\b(?:so|since|because|and|but|that|is|as|then|thus|hence|note|also|now) )$"
)
_NUMBER_WORDS = {
    word: number
    for number, word in enumerate(
        ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"), 2
    )
} | {"twelve": 12, "both": 2, "twice": 2}


class Surroundings:
    """`leading`, `trailing` and `near_as_written` keep their case. The rest is in lower case."""

    def __init__(self, text: str, start: int, digits_end: int, end: int) -> None:
        """The calculation runs from `start` to `end`, and its last digit is at `digits_end`."""
        self.leading = text[max(0, start - _REACH) : start]
        self.trailing = text[end : end + _REACH]
        self.inside = text[start:digits_end].lower()
        self.ends_bare = text[digits_end:end] in ("", "%")
        """Whether no unit or noun follows the last number."""
        # The added digit stands for the calculation, so that a full stop just before it counts.
        sentence = regex(_SENTENCE_END).split(self.leading + "0")[-1][:-1]
        sentence = regex(_BULLET).sub("", sentence)
        self.before = sentence.lower()
        """The sentence up to the calculation."""
        self.near = self.before[-_NEAR:]
        self.near_as_written = sentence[-_NEAR:]
        # Starting at the last digit brings back the words that were read as the result's label.
        rest = text[digits_end : end + _REACH]
        self.onward = rest.lower()
        """All within reach after the last digit."""
        stop = regex(_SENTENCE_END).search(rest)
        self.after = rest[: stop.start() + 1 if stop else None].lower()
        """The rest of the sentence."""
        following = rest[stop.end() :].lstrip() if stop else ""
        self.next_sentence = regex(_SENTENCE_END).split(following, 1)[0].lower()

    @property
    def line_before(self) -> str:
        return self.leading.rpartition("\n")[2]

    @property
    def line_after(self) -> str:
        return self.trailing.partition("\n")[0]

    def mentions(self, pattern: str) -> bool:
        """Whether the pattern occurs anywhere within reach, in any sentence."""
        return bool(regex(pattern).search(self.leading.lower() + self.inside + self.onward))

    def sentence_has(self, pattern: str) -> bool:
        return bool(regex(pattern).search(self.before + self.inside + self.after))

    def follows(self, pattern: str) -> bool:
        """Whether the words just before match. The pattern must end with `$`."""
        return bool(regex(pattern).search(self.near))

    def is_hedged(self) -> bool:
        return self.follows(_HEDGE_BEFORE) or bool(regex(_HEDGE_AFTER).match(self.after))

    def follows_preposition(self) -> bool:
        """As in "latency at 4 × 8", where the subject is not the calculation."""
        return self.follows(_PREPOSITION)

    def follows_adding_verb(self) -> bool:
        """As in "take 100 and add 20 × 3", where the result may be the new total."""
        return self.follows(_ADDING_VERB)

    def follows_equals_sign(self) -> bool:
        return self.leading.rstrip().endswith(("=", "≈"))

    def opens_clause(self) -> bool:
        return self.follows(_OPENS_CLAUSE)

    def earlier_numbers(self) -> list[tuple[Exact, ...]]:
        """The last few numbers of the sentence before the calculation, each with its readings."""
        # Whole words only: a number that the cut splits would be misread.
        lead = (
            self.before
            if len(self.before) <= _EARLIER
            else self.before[-_EARLIER:].split(" ", 1)[-1]
        )
        found: list[tuple[int, tuple[Exact, ...]]] = [
            (word.start(), (_NUMBER_WORDS[word[0]],))
            for word in regex(r"[a-z]+").finditer(lead)
            if word[0] in _NUMBER_WORDS
        ]
        for number in find_numbers(lead):
            if lead.endswith("step ", 0, number.start):
                continue
            if lead.startswith(("%", " %"), number.end):
                share = Fraction(number.value, 100)
                found.append((number.start, (share, 1 - share, 1 + share)))
            else:
                found.append((number.start, (number.value,)))
        return [values for _, values in sorted(found)[-_MOST_EARLIER_NUMBERS:]]
