"""A table of rules, and what the rules are asked about."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Generic, NamedTuple, TypeVar

from ultimatethinking.prose.calculation.reader import Equation
from ultimatethinking.prose.calculation.readings import Reading
from ultimatethinking.prose.calculation.surroundings import Surroundings
from ultimatethinking.prose.calculation.tokens import Amount
from ultimatethinking.prose.calculation.tolerance import distance, looks_like_slip

Subject = TypeVar("Subject")
Answer = TypeVar("Answer")


class Rule(NamedTuple):
    name: str
    example: str
    """A right text that only this rule keeps from being reported."""


class Table(Generic[Subject, Answer]):
    def __init__(self) -> None:
        self.rules: dict[Rule, Callable[[Subject], Answer]] = {}

    def rule(
        self, example: str
    ) -> Callable[[Callable[[Subject], Answer]], Callable[[Subject], Answer]]:
        """Add the decorated function to the table, under its own name."""

        def add(function: Callable[[Subject], Answer]) -> Callable[[Subject], Answer]:
            self.rules[Rule(function.__name__, example)] = function
            return function

        return add

    def answers(self, subject: Subject) -> Iterator[Answer]:
        return (function(subject) for function in self.rules.values())

    def excuses(self, subject: Subject) -> bool:
        return any(self.answers(subject))


class Suspect:
    """An equation that is not plainly right, with the parts of it that many rules ask about."""

    def __init__(self, equation: Equation, around: Surroundings) -> None:
        self.equation = equation
        self.around = around
        self.left, self.right = equation.left, equation.right
        self.operands = equation.left.amounts
        self.result = equation.right.amounts[0]
        self.symbols = equation.left.symbols

    @property
    def is_conversion(self) -> bool:
        """Whether neither side has an operator: `3 hours = 180 minutes`."""
        return self.left.is_figure and self.right.is_figure

    @property
    def is_described(self) -> bool:
        """Whether the result alone says what it is an amount of: `4 GB = 900 MB compressed`."""
        return bool(self.right.amounts[-1].label.nouns) and not self.operands[0].label.nouns

    @property
    def is_pure(self) -> bool:
        """Whether it is about numbers alone, with no unit, money or thing counted."""
        result = self.result
        no_labels = all(amount.is_bare for amount in self.operands)
        return no_labels and not result.label.terms and not result.currency


class Mismatch(Suspect):
    """A suspect, with a reading in which its two sides differ."""

    def __init__(self, equation: Equation, around: Surroundings, reading: Reading) -> None:
        super().__init__(equation, around)
        self.reading = reading
        self.value, self.stated = reading.value, reading.stated

    @property
    def times_off(self) -> float:
        return distance(self.value, self.stated)

    @property
    def is_far_off(self) -> bool:
        return not looks_like_slip(self.value, self.stated)


def things_counted(amount: Amount) -> set[str]:
    """Its nouns and currency. Nouns are cut short, so that "req" and "requests" are one thing."""
    return {noun[:3].lower() for noun in amount.label.nouns} | ({amount.currency} - {""})
