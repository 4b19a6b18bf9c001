"""The tokens of a calculation in prose.

A sign or a word means different things before and after a number ("-", "x", "of"), so there
are two patterns, and the reader asks for the one that it expects.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from ultimatethinking.prose.calculation.labels import Label, read_label
from ultimatethinking.prose.calculation.numerals import MAX_LENGTH, Exact, Numeral, read_numeral
from ultimatethinking.prose.calculation.signs import HEDGES, RELATION_WORDS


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


class Operator(NamedTuple):
    """An operator, a function or a bracket."""

    symbol: str
    start: int
    tight: bool = False
    """Written with no space beside it."""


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
    (?: [ ](?:(?:per|an?|each|every)[ ]|(?:of|for|in|on|from)[ ](?:the[ ]|an?[ ])?)?(?!等于){_WORD}
      | /{_WORD}
      | [ ]/[ ](?:s|sec|second|min|minute|h|hr|hour|day|week|month|year)\b
      | -(?=[^\W\d_]{{2}}){_WORD}
      | [ ]each\b
      | [ ][€$£](?![\d.(]|[ ]\d)
      | (?<=[a-z])\^[23](?!\d)
      | (?<=sq)\.
      | (?<=[ ](?:ft|lb|oz|hr|mi))\.(?=[ ][-+*/x×=])
      | [ ]\([^\W\d][^()=\n]{{0,30}}\)
    ){{0,6}}
"""
_NUMERAL = r"""
    0[xX][0-9a-fA-F_]+
  | \d{1,3}(?:[ ]\d{3}(?!\d))+(?:[.,]\d+)?
  | \d{1,3}[ ]\d\d?/\d\d?(?![\d/]|\.\d)
  | \.?\d+(?:[.,_':]\d+)*(?:[eE][-+]?\d+)?
"""

FIRST_TOKEN = re.compile(r"[\d(\[√]|[-$€£¥₹~.](?=[\d($€£.])|\b(?:sqrt|ceil|floor|log2)\(")
OPERAND = re.compile(
    rf"""[ \t]{{0,8}}(?:
        (?P<hedge>[~≈约約][ ]?|大约[ ]?|(?:{HEDGES.replace(" ", "[ ]")})[ ])?
        (?P<amount>
            (?:(?P<currency>[$€£¥₹])[ ]?)? (?P<numeral>{_NUMERAL}) (?P<label>{_LABEL})
        )
      | (?P<open>[(\[])
      | (?P<prefix>[-+](?![ >])|√|(?:{"|".join(FUNCTIONS)})(?=\())
      | (?P<filler>[$€£](?=[-(])|(?:exactly|only|just)[ ])
    )""",
    re.VERBOSE,
)
CONNECTOR = re.compile(
    rf"[ \t]{{0,40}}(?:(?P<sign>(?:\r?\n[ \t]{{0,40}})?(?:~=|=~|=(?![=>])|≈)|约?等于)"
    r"|(?P<operator>\*\*|[+*×·÷^]|/(?!/)|-(?![->])|[xX](?= ?[($€£~]| ?\.?\d| -\d)"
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
