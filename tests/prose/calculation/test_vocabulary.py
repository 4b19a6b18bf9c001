import pytest

from ultimatethinking.prose.calculation.sizes import registry, size_of
from ultimatethinking.prose.calculation.vocabulary import COMMON_UNITS, KINDS, meanings_of

ROOTS = {"time": "second", "data": "bit", "length": "meter", "mass": "gram", "energy": "joule"}


def test_pint_agrees_on_the_kind_of_every_unit():
    for name, (kind, power) in KINDS.items():
        expected = registry().get_root_units(registry().Unit(ROOTS[kind]) ** power)[1]
        assert registry().get_root_units(name)[1] == expected, name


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
