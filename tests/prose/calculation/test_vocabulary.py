from fractions import Fraction

import pint
import pytest

from ultimatethinking.prose.calculation.sizes import size_of
from ultimatethinking.prose.calculation.vocabulary import COMMON_UNITS, KINDS, meanings_of

ROOTS = {"time": "second", "data": "bit", "length": "meter", "mass": "gram", "energy": "joule"}


def test_pint_agrees_on_the_kind_and_size_of_every_unit():
    registry = pint.UnitRegistry(non_int_type=Fraction, cache_folder=None)
    # pint's acre is made of survey feet, which are 2 parts in a million longer.
    spelled = {"acre": "mile ** 2 / 640"}
    for name, (kind, power) in KINDS.items():
        unit = registry.Quantity(Fraction(1)) * registry.parse_expression(spelled.get(name, name))
        assert unit.to(registry.Unit(ROOTS[kind]) ** power).magnitude == size_of(name), name


def test_the_common_units_are_of_their_kind():
    for kind, names in COMMON_UNITS.items():
        assert {KINDS[name][0] for name in names.split()} == {kind}


def test_sizes_are_exact():
    assert size_of("mile") / size_of("foot") == 5280
    assert size_of("second") / size_of("nanosecond") == 10**9
    assert size_of("gibibyte") / size_of("bit") == 2**33


@pytest.mark.parametrize("word", ["a", "in", "bags", "points", "rod", "req", "cases"])
def test_a_common_word_is_no_unit(word):
    assert meanings_of(word) == ()
