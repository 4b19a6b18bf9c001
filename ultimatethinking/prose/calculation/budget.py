"""Bounds the work on rarer readings, whose number multiplies with each ambiguous word."""

_FOR_ANY_TEXT = 6000
_FOR_ONE_EQUATION = 3000
_CHARACTERS_PER_TOKEN = 10


class OverBudget(Exception):
    """Not every reading could be tried, so the equation cannot be called wrong."""


class Budget:
    """The work left for one text and for its current equation, counted in tokens evaluated."""

    def __init__(self, text: str) -> None:
        self._for_text = _FOR_ANY_TEXT + len(text) // _CHARACTERS_PER_TOKEN
        self._for_equation = 0

    @property
    def is_spent(self) -> bool:
        return self._for_text <= 0

    def start_equation(self) -> None:
        self._for_equation = _FOR_ONE_EQUATION

    def spend(self, tokens: int) -> None:
        self._for_text -= tokens
        self._for_equation -= tokens
        if self._for_equation < 0:
            raise OverBudget
