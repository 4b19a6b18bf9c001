"""The tokens of a calculation in prose.

A sign or a word means different things before and after a number ("-", "x", "of"), so there
are two patterns, and the reader asks for the one that it expects.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from ultimatethinking.prose.calculation.labels import Label, read_label
from ultimatethinking.prose.calculation.signs import HEDGES, RELATION_WORDS
from ultimatethinking.prose.numerals import MAX_LENGTH, NUMERAL, Exact, Numeral, read_numeral


class Amount(NamedTuple):
    """A number with its label."""

    value: Exact
    """In the usual reading, with any multiplier or percent sign, and without units."""
    numeral: Numeral
    label: Label
    currency: str
    hedged: bool
    start: int
    digits_end: int
    end: int

    @property
    def is_bare(self) -> bool:
        return self.end == self.digits_end and not self.currency

    @property
    def has_glued_letter(self) -> bool:
        """As in `3h`, where the letter may be a unit or a variable."""
        return bool(self.label.letter) and self.label.shown[0] != " "


class Operator(NamedTuple):
    """An operator, a function or a bracket."""

    symbol: str
    start: int
    tight: bool = False
    """Written with no space beside it."""
    unwritten: bool = False
    """Implied by two things that touch: `2(3 + 4)`."""


Token = Amount | Operator

NEGATE = "negate"
OF = "of"  # 15% of 80
OUT_OF = "out of"  # 45 out of 60
PER = "per"  # $3 per 1M
AND = "and"  # 1 h 30 min
FUNCTIONS = ("sqrt", "ceil", "floor", "log2")
SYMBOLS = {"×": "*", "·": "*", "x": "*", "X": "*", "times": "*", "multiplied by": "*", "÷": "/"}
SYMBOLS |= {"divided by": "/", "plus": "+", "minus": "-", "**": "^", "of the": OF, "√": "sqrt"}

# These end a label: they join amounts, or start a new clause.
_STOP_WORDS = (
    "[xX]|times|plus|minus|divided|multiplied|is|are|was|were|be|equals?|gives?|makes?|yields?"
    "|comes?|works|would|will|means?|needs?|takes?|uses?|has|have|had|gets?|and|or|so|but|which"
    "|that|then|if|when|while|because|since|where|with|without|to|at|as|by|than|the|we|it|i|I"
    "|out|off|of|in|on|for|from|per|an?|each|every|vs|versus|after|before|over|under|into|mod"
    "|modulo|about|roughly|not|i\\.e|e\\.g"
)
_WORD = rf"(?!(?:{_STOP_WORDS})\b)[^\W\d_]{{1,24}}(?![\w(\[])(?!\.\w)"
_STARTS_AMOUNT = r"[ ]?[-($€£~]?\.?\d"
_LABEL = rf"""
    (?: [ ]?% | [°$€£¢](?!\d) | (?![xX]{_STARTS_AMOUNT}|等于)[^\W\d_]{{1,24}}
      | ×(?!{_STARTS_AMOUNT}|\ ?\() )?
    (?: (?: [ ](?:(?:per|an?|each|every)[ ]|(?:of|for|in|on|from)[ ](?:the[ ]|an?[ ])?)?(?!等于)
          | / | -(?=[^\W\d_]{{2}}) ) {_WORD}
      | [ ]/[ ](?:s|sec|second|min|minute|h|hr|hour|day|week|month|year)\b
      | [ ]each\b
      | [ ][€$£](?![\d.(]|[ ]\d)
      | (?<=[A-Za-z])\^(?:-?\d|\(-?\d\))(?![\d.]\d|\d)
      | (?<=sq)\.
      | (?<=[ ](?:ft|lb|oz|hr|mi))\.(?=[ ][-+*/x×=])
      | [ ]\((?!sqrt|sin|cos|tan|log)(?:[^\W\d]{{3}}[^()=\n]{{0,28}}|[^\W\d]{{1,2}})\)
    ){{0,6}}
"""

FIRST_TOKEN = re.compile(r"[\d(\[√]|[-$€£¥₹~.](?=[\d($€£.])|\b(?:sqrt|ceil|floor|log2)\(")
OPERAND = re.compile(
    rf"""[ \t]{{0,8}}(?:
        (?P<hedge>[~≈约約][ ]?|大约[ ]?|(?:{HEDGES.replace(" ", "[ ]")})[ ])?
        (?P<amount>
            (?:(?P<currency>[$€£¥₹])[ ]?)? (?P<numeral>{NUMERAL}) (?P<label>{_LABEL})
        )
      | (?P<open>[(\[])
      | (?P<prefix>[-+](?![ >])|√|(?:{"|".join(FUNCTIONS)})(?=\())
      | (?P<filler>[$€£](?=[-(])|(?:exactly|only|just)[ ])
    )""",
    re.VERBOSE,
)
CONNECTOR = re.compile(
    rf"[ \t]{{0,40}}(?:(?P<sign>(?:\r?\n[ \t]{{0,40}})?(?:~=|=~|=(?![=>])|≈)|约?等于)"
    r"|(?P<operator>\*\*|[+*×·÷^]|/(?!/)|-(?![->])|[xX](?= ?[($€£~]| ?\.?\d)|(?<= )[xX](?= -\d)"
    r"|(?<= )(?:times|plus|minus|divided by|multiplied by|out of|of the|of|per)(?= ))"
    r"|(?P<close>[)\]])"
    rf"|(?<= )(?P<word>{RELATION_WORDS})(?= ))"
)


def read_amount(match: re.Match[str]) -> Amount | None:
    """The amount that `OPERAND` matched, unless it is a date, a version, a name or the like."""
    hedge, currency, digits, words = match.group("hedge", "currency", "numeral", "label")
    if len(digits) > MAX_LENGTH:
        return None
    numeral, label = read_numeral(digits), read_label(words)
    if numeral is None or label is None:
        return None
    return Amount(
        numeral.value if label.scale == 1 else numeral.value * label.scale,
        numeral,
        label,
        currency or label.currency,
        hedge is not None,
        match.start("amount"),
        match.end("numeral"),
        match.end(),
    )
