"""The size of each unit, from pint. Loading it takes about half a second, so it comes last."""

from __future__ import annotations

from fractions import Fraction
from functools import cache
from typing import Any


@cache
def registry() -> Any:
    import pint

    return pint.UnitRegistry(non_int_type=Fraction, cache_folder=None)


@cache
def size_of(name: str) -> Fraction:
    """In pint's root units, exactly. Names come from the vocabulary, never from a text."""
    factor, _ = registry().get_root_units(name)
    return Fraction(factor)
