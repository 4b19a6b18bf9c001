"""What the words after a number say: its units, its multiplier, and the thing that it counts."""

from __future__ import annotations

import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from ultimatethinking.prose.calculation.vocabulary import KINDS, Meanings, meanings_of
from ultimatethinking.prose.numerals import Exact

HUNDREDTH = Fraction(1, 100)

_PIECE = re.compile(r"\([^)]*\)|\^\(?-?\d\)?|[^\W\d_]+|[/%$€£¢°×]")
_LETTER = re.compile(r" ?([A-Za-z])(?:\^.*)?")
_PER = frozenset({"/", "per", "a", "an", "each", "every"})
_PREPOSITIONS = frozenset({"of", "for", "in", "on", "from"})
_POWERS = {"sq": 2, "square": 2, "cubic": 3, "cu": 3}
_CURRENCIES = {"$": "$", "€": "€", "£": "£", "dollar": "$", "dollars": "$", "USD": "$"}
_CURRENCIES |= {"euro": "€", "euros": "€", "EUR": "€", "GBP": "£"}
_NOT_AMOUNTS = re.compile(
    r"°|[ap]m|[AP]M|UTC|GMT|[ECMP][SD]?T|squared|cubed|factorial|choose|pi|dB|dBm|[折割]"
    r"|sqrt|sin|cos|tan|cot|log|ln|exp|alpha|beta|gamma|theta|lambda"
    r"|(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)(?:r?uary|ch|il|e|y|ust|[eo]?m?ber)?|May"
)
_LONGEST_CJK_NOUN = 5


class Term(NamedTuple):
    """A unit or a multiplier, and the power that it has in its label: -1 after "per"."""

    meanings: Meanings
    power: int


class Label(NamedTuple):
    terms: tuple[Term, ...] = ()
    nouns: tuple[str, ...] = ()
    """The words that are no unit: "pods", "requests"."""
    scale: Exact = 1
    """What the usual reading multiplies the number by, for a percent sign, "k" or "million"."""
    units: frozenset[str] = frozenset()
    """The units of the usual reading."""
    shown: str = ""
    """The part that a message repeats after the right value."""
    multiplier: str = ""
    """The part of `shown` before any unit: the "k" of "40k ms"."""
    currency: str = ""
    percent: bool = False
    rate: bool = False
    factor: bool = False
    """As in "5x faster"."""
    letter: str = ""
    """Its only unit or multiplier, if that is one letter and so may be a variable: 3h."""


@lru_cache(maxsize=512)
def read_label(written: str) -> Label | None:
    """None if the words show that the number is no amount: 3rd, 2n, 9 am, 1080p."""
    terms: list[Term] = []
    nouns: list[str] = []
    currency, shown, multiplier = "", 0, 0
    percent = rate = factor = aside = per_unit = False
    sign = power = 1
    for piece in _PIECE.finditer(written):
        word, glued = piece[0], piece.start() == 0
        if word in _PER and not (glued and word.isalpha()):
            sign, rate, aside, per_unit = -1, True, False, True
            continue
        if word in _PREPOSITIONS and not glued:
            aside = True
            continue
        if word in _POWERS:
            power = _POWERS[word]
            continue
        if word[0] == "(":
            # "(ms)" is a unit and "(x)" a variable. A longer remark says nothing about the amount.
            word = word[1:-1]
            if len(word) == 1 and not terms and not meanings_of(word):
                return None
            if terms or not meanings_of(word):
                continue
        meanings = meanings_of(word, glued=glued)
        if word == "m" and written.startswith("/s", piece.end()) and not glued:
            meanings = meanings[:1]
        if word in ("%", "percent"):
            percent, shown = True, piece.end()
        elif word in _CURRENCIES:
            currency = _CURRENCIES[word]
            shown = shown if terms else piece.end()
        elif word in ("x", "×") and glued:
            factor, shown = True, piece.end()
        elif word[0] == "^":
            if not terms or shown != piece.start():
                return None
            terms[-1] = Term(terms[-1].meanings, terms[-1].power * int(word.strip("^()")))
            shown = piece.end()
        elif meanings and not aside and (per_unit or _may_follow(terms, nouns, written, piece)):
            terms.append(Term(meanings, sign * power))
            per_unit = per_unit and not meanings[0].units
            shown, power = piece.end(), 1
            if len(terms) == 1 and not meanings[0].units:
                multiplier = shown
        elif not aside and _is_no_noun(word, glued, divides=written == f"/{word}"):
            return None
        else:
            per_unit = False
            nouns.append(word)
    scale: Exact = HUNDREDTH if percent else 1
    units: set[str] = set()
    for (usual, *_), power in terms:
        if usual.scale != 1:
            scale *= usual.scale if power == 1 else Fraction(usual.scale) ** power
        for name, own_power in usual.units:
            units.add(name)
            rate = rate or own_power < 0
    letter = _LETTER.fullmatch(written[:shown])
    return Label(
        tuple(terms),
        tuple(nouns),
        scale,
        frozenset(units),
        written[:shown],
        written[:multiplier],
        currency,
        percent,
        rate,
        factor,
        letter[1] if letter else "",
    )


def _may_follow(terms: list[Term], nouns: list[str], written: str, piece: re.Match[str]) -> bool:
    """Whether a unit word is a unit here: in "5 MB files", "3 work days", not in "2 GB min"."""
    if len(nouns) > 1:
        return False
    units = [name for term in terms for name, _ in term.meanings[0].units]
    if not units:
        return not nouns or len(piece[0]) > 1
    return written[piece.start() - 1] == "-" and KINDS[units[-1]][0] != "time"


def _is_no_noun(word: str, glued: bool, *, divides: bool) -> bool:
    if _NOT_AMOUNTS.fullmatch(word):
        return True
    if word[0] >= "\u3000":
        return False
    if divides:
        # "20/pod" is a rate, and "20/pods" is a quotient with a variable.
        return len(word) < 3 or word.endswith(("s", "count", "size", "len", "total", "rate"))
    # A glued word is a product of variables, as in "3abc", unless it is a plural: "12pods".
    return len(word) < 2 or (glued and not (len(word) > 3 and word.endswith("s")))


def is_wordy(label: Label) -> bool:
    """Whether the words may run on into a clause of their own, as in "8 GPUs batch"."""
    return len(label.nouns) > 1 + label.rate or any(
        noun[0] >= "\u3000" and len(noun) > _LONGEST_CJK_NOUN for noun in label.nouns
    )
