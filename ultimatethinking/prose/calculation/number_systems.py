"""The arithmetic that a chain has set up: a modulus, a base, or its own meaning for `*`.

A solution names its modulus once, and writes `3 × 5 = 1` several thoughts later.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from ultimatethinking.prose.calculation.evaluate import evaluate, to_postfix
from ultimatethinking.prose.calculation.markup import plain_text
from ultimatethinking.prose.calculation.reader import Equation, Side, read_equations
from ultimatethinking.prose.numerals import Exact
from ultimatethinking.prose.surroundings import has_any, regex

# Only this much of each text is read, so that the cost has a bound.
_LONGEST_TEXT = 4000
_MOST_MODULI = 8
_BASES = range(2, 17)

# Every match of a pattern has one of its hints. Looking for those is far quicker than the pattern.
_MODULUS_HINTS = ("mod", "remainder", "z_", "z}_", "gf")
_MODULUS = (
    r"(?:\b[bp]?mod(?:ulo|ulus)?|\bremainders?\b[^.]{0,80}?\bby|\bz\}?_|\bgf)"
    r"[\s\\,;~{}($]{0,8}(\d{1,9})(?!\d)"
)
_IMPLIED_MODULUS_HINTS = (" digit", "day of the week")
_IMPLIED_MODULI = {
    r"\b(?:units?|ones|last|final) digit\b|\bunits digits": 10,
    r"\b(?:last|final) two digits": 100,
    r"\b(?:last|final) three digits": 1000,
    r"\bday of the week": 7,
}
_BASE_HINTS = ("base", "_")
_BASE = r"\bbase[-\s\\($]{0,4}(\d\d?)\b|(?<![\w.])\d+_\{?(\d\d?)\b"
_IMPLIED_BASE_HINTS = ("binary", "octal")
_IMPLIED_BASES = {r"\bbinary (?:numbers?|addition|sum)|\bin binary\b": 2, r"\boctal\b": 8}
_STAR_HINTS = ("*", "\\ast", "operation")
_DEFINES_STAR = (
    r"\b([a-z]) ?(?:\*|\\ast) ?(?!\1)([a-z]) ?= ?(?=[^=\n]{0,40}\1)(?=[^=\n]{0,40}\2)"
    r"|\boperation\W{1,4}(?:\*|ast\b)"
)


class NumberSystems(NamedTuple):
    moduli: list[int]
    bases: set[int]
    defines_star: bool

    @classmethod
    def named_in(cls, texts: Iterable[str]) -> NumberSystems:
        text = "\n".join(text[:_LONGEST_TEXT] for text in texts).lower()
        defines_star = has_any(text, _STAR_HINTS) and bool(regex(_DEFINES_STAR).search(text))
        return cls(_moduli_in(text), _bases_in(text), defines_star)

    def are_used_in(self, text: str) -> bool:
        """Whether the text has an equation that holds in one of them, and only there."""
        if not any(self):
            return False
        text = plain_text(text[:_LONGEST_TEXT])
        for equation in read_equations(text):
            with suppress(ArithmeticError):
                if self._explain(equation, text[equation.left.start : equation.left.end]):
                    return True
        return False

    def _explain(self, equation: Equation, written_left: str) -> bool:
        if not all(amount.is_bare and amount.numeral.step == 1 for amount in equation.amounts):
            return False
        gap = _value(equation.left) - _value(equation.right)
        if not gap:
            return False
        if self.defines_star and "*" in written_left:
            return True
        # A denominator stands for its inverse, so 1/3 = 5 holds modulo 7.
        if any(gap.numerator % modulus == 0 for modulus in self.moduli):
            return True
        largest_digit = int(max("".join(str(amount.value) for amount in equation.amounts)))
        return any(
            _value(equation.left, base) == _value(equation.right, base)
            for base in self.bases
            if base > largest_digit
        )


def _moduli_in(text: str) -> list[int]:
    moduli: list[int] = []
    if has_any(text, _MODULUS_HINTS):
        moduli += map(int, regex(_MODULUS).findall(text))
    if has_any(text, _IMPLIED_MODULUS_HINTS):
        moduli += (value for words, value in _IMPLIED_MODULI.items() if regex(words).search(text))
    return [modulus for modulus in dict.fromkeys(moduli) if modulus > 1][-_MOST_MODULI:]


def _bases_in(text: str) -> set[int]:
    bases: set[int] = set()
    if has_any(text, _BASE_HINTS):
        bases |= {int(named or subscript) for named, subscript in regex(_BASE).findall(text)}
    if has_any(text, _IMPLIED_BASE_HINTS):
        bases |= {value for words, value in _IMPLIED_BASES.items() if regex(words).search(text)}
    return bases.intersection(_BASES)


def _value(side: Side, base: int = 10) -> Exact:
    operands = [(int(str(amount.value), base), 0.0) for amount in side.amounts]
    return evaluate(to_postfix(side.tokens), operands)[0]
