"""Reads a text's chains of equations, in one pass and without recursion."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ultimatethinking.prose.calculation.signs import relation_positions
from ultimatethinking.prose.calculation.tokens import (
    AND,
    CONNECTOR,
    FIRST_TOKEN,
    NEGATE,
    OF,
    OPERAND,
    OUT_OF,
    SYMBOLS,
    Amount,
    Operator,
    Token,
    read_amount,
)
from ultimatethinking.prose.calculation.vocabulary import KINDS

MAX_TOKENS = 256
_ABOUT = ("≈", "~=", "=~", "约等于")
_LONGEST_SIDE = 1200
# "45 of 60" is a quotient only where its result is a share. Elsewhere it is "3 sets of 5".
_SHARE_FOLLOWS = re.compile(
    r" [$(]?\d[^=≈\n]{0,32}?(?:[=≈]| is )[^\d\n]{0,16}(?:[\d.]{1,8} ?(?:%|percent)|0?\.\d)"
)


@dataclass(slots=True)
class Side:
    """A well-formed expression: operands and operators alternate, and brackets balance."""

    tokens: list[Token]
    amounts: list[Amount]
    start: int
    end: int

    @classmethod
    def of(cls, tokens: list[Token]) -> Side:
        last = tokens[-1]
        amounts = [token for token in tokens if isinstance(token, Amount)]
        end = last.end if isinstance(last, Amount) else last.start + 1
        return cls(tokens, amounts, tokens[0].start, end)

    @property
    def operators(self) -> list[Operator]:
        """The operators that compute, which leaves out brackets and a number's own sign."""
        return [
            token
            for token in self.tokens
            if isinstance(token, Operator) and token.symbol not in ("(", ")", NEGATE)
        ]

    @property
    def symbols(self) -> set[str]:
        return {operator.symbol for operator in self.operators}

    @property
    def is_figure(self) -> bool:
        """Whether it only states an amount: `-5`, `1 h 30 min`."""
        return len(self.tokens) == 1 or self.symbols <= {AND}


class Equation(NamedTuple):
    """The claim that two sides are equal."""

    left: Side
    right: Side
    relation: str
    is_chained: bool
    """Whether the left side is the right side of the equation before."""
    is_reversed: bool = False
    """Whether the sides were swapped, to put the calculation of `1024 = 2^10` on the left."""

    def reversed(self) -> Equation:
        return self._replace(left=self.right, right=self.left, is_reversed=True)

    @property
    def amounts(self) -> list[Amount]:
        return self.left.amounts + self.right.amounts

    @property
    def hedged(self) -> bool:
        return self.relation.strip() in _ABOUT or any(amount.hedged for amount in self.amounts)

    @property
    def worded(self) -> bool:
        return self.relation[0].isalpha() and self.relation.isascii()


def read_equations(text: str) -> Iterator[Equation]:
    """Each equation whose two sides can be read. What surrounds them is for `rules` to weigh."""
    position = 0
    for relation in relation_positions(text):
        if relation < position:
            continue
        position = _clause_start(text, max(position, relation - _LONGEST_SIDE), relation)
        while first := FIRST_TOKEN.search(text, position, relation):
            position = first.start()
            left, last_relation, is_chained = None, "", False
            while True:
                side, next_relation, position = _read_side(
                    text, position, is_first=not last_relation
                )
                if left and side:
                    yield Equation(left, side, last_relation, is_chained)
                if not next_relation:
                    break
                is_chained = bool(left and side)
                left, last_relation = side, next_relation
            position = max(position, first.end())
        position = max(position, relation)


def _clause_start(text: str, earliest: int, relation: int) -> int:
    """Where the clause that holds the sign begins. An earlier answer would only cost time."""
    stop = text.rfind(". ", earliest, relation)
    if stop >= 0 and (text[stop + 2].isupper() or text[stop + 2].isdigit()):
        earliest = stop + 2
    return max(earliest, text.rfind(", ", earliest, relation), text.rfind(": ", earliest, relation))


def _read_side(text: str, position: int, *, is_first: bool) -> tuple[Side | None, str, int]:
    """The longest expression here, the relation straight after it if any, and where to go on."""
    tokens: list[Token] = []
    unclosed: list[int] = []
    complete = 0  # How many of the tokens make a whole expression.
    relation = ""
    while match := OPERAND.match(text, position):
        position, kind = match.end(), match.lastgroup
        if kind == "open":
            unclosed.append(len(tokens))
            tokens.append(Operator("(", position - 1))
        elif kind == "prefix" and (sign := match[kind]) != "+":
            symbol = NEGATE if sign == "-" else SYMBOLS.get(sign, sign)
            tokens.append(Operator(symbol, match.start(kind)))
        if kind != "amount":
            continue
        amount = read_amount(match)
        if amount is None:
            break
        tokens.append(amount)
        while True:
            if not unclosed:
                complete = len(tokens)
            connector = CONNECTOR.match(text, position)
            if not (connector and unclosed and connector.lastgroup == "close"):
                break
            unclosed.pop()
            position = connector.end()
            tokens.append(Operator(")", position - 1))
        if connector is None:
            if not (unwritten := _unwritten_operator(text, position, tokens[-1])):
                break
            tokens.append(Operator(unwritten, position, tight=True, unwritten=True))
        elif connector.lastgroup == "operator":
            start, end = connector.span("operator")
            tight = start == position and text[end : end + 1] != " "
            tight = tight or text.startswith(" 10^", end)
            symbol = _symbol(connector["operator"], tokens)
            if symbol == "^" and isinstance(base := tokens[-1], Amount) and _is_measure(base):
                break  # The power belongs to the last word, and not to the amount: 5 m^(1/2).
            if symbol == OUT_OF and not (is_first and _SHARE_FOLLOWS.match(text, end)):
                break
            tokens.append(Operator(symbol, start, tight))
            position = end
        else:
            relation, position = connector["sign"] or connector["word"] or "", connector.end()
            break
    if relation and unclosed:
        # The calculation stands inside a bracket of the sentence: "(12 × 20 = 240)".
        tokens = tokens[unclosed[-1] + 1 :] if is_first else []
    else:
        del tokens[complete:]
    return Side.of(tokens) if 0 < len(tokens) <= MAX_TOKENS else None, relation, position


def _is_measure(amount: Amount) -> bool:
    return bool(amount.label.nouns or amount.label.units)


def _symbol(written: str, tokens: list[Token]) -> str:
    """The word "of" multiplies after a share (15% of 80), and otherwise divides (45 of 60)."""
    symbol = SYMBOLS.get(written, written)
    if symbol != OF:
        return symbol
    last = tokens[-1]
    if not isinstance(last, Amount):
        return OF
    if (last.label.percent or last.value < 1) and not last.label.nouns:
        return OF
    before = tokens[-2] if len(tokens) > 1 else None
    fraction = isinstance(before, Operator) and before.symbol == "/" and before.tight
    return OF if fraction and last.end == last.digits_end else OUT_OF


def _unwritten_operator(text: str, position: int, last: Token) -> str:
    """The product in `2(3 + 4)`, or the sum in `1 h 30 min`."""
    if text.startswith("(", position):
        return "*" if isinstance(last, Operator) or last.end == last.digits_end else ""
    if isinstance(last, Operator) or len(last.label.units) != 1 or last.label.nouns:
        return ""
    match = OPERAND.match(text, position)
    following = read_amount(match) if match and match.lastgroup == "amount" else None
    if not following or following.label.units == last.label.units or last.label.rate:
        return ""
    kinds = {KINDS[name] for name in last.label.units | following.label.units}
    return AND if following.label.units and len(kinds) == 1 else ""
