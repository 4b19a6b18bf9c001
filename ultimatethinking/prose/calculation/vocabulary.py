"""The words that are taken for units or multipliers, and what each may mean.

A units library would also read "a", "in", "bags" and "points" as units. In prose they rarely are,
so only these spellings count.
"""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from ultimatethinking.prose.calculation.sizes import DATA_PREFIXES
from ultimatethinking.prose.numerals import SCALE_LETTERS, SCALE_WORDS, Exact


class Meaning(NamedTuple):
    """One thing that a word may mean: a number times some units, each raised to a power."""

    scale: Exact = 1
    units: tuple[tuple[str, int], ...] = ()
    slack: float = 0.0
    """How much the size varies, as a share of it: months and years."""


Meanings = tuple[Meaning, ...]

# Keyed by a kind and the power of it that is measured: an area is a length squared. Commas part
# the units, and each unit's name is followed by its other spellings.
_UNITS = {
    ("time", 1): "nanosecond ns, microsecond us µs usec, millisecond ms msec millis 毫秒,"
    "second s sec secs 秒, minute min mins 分钟, hour h hr hrs 小时 時間, day d 天, week wk wks 周,"
    "month mo mos 个月, year yr yrs 年",
    ("data", 1): "bit, byte, kibibyte KiB Ki, mebibyte MiB Mi, gibibyte GiB Gi, tebibyte TiB Ti,"
    "pebibyte PiB",
    ("length", 1): "nanometer nm, micrometer µm, millimeter mm millimetre millimetres,"
    "centimeter cm centimetre centimetres, meter metre metres, kilometer km kilometre kilometres,"
    "inch inches, foot feet ft, yard yd yds, mile mi",
    ("length", 2): "acre, hectare",
    ("length", 3): "milliliter ml mL millilitre millilitres, liter L litre litres, gallon gal,"
    "quart qt, pint, cup, tablespoon tbsp, teaspoon tsp, fluid_ounce",
    ("mass", 1): "milligram mg, gram g, kilogram kg kgs 公斤, pound lb lbs, ounce oz, ton, tonne",
    ("energy", 1): "joule, kilojoule kJ, watt_hour Wh, kilowatt_hour kWh, megawatt_hour MWh",
}

# What a writer may have had in mind for a number with no unit.
COMMON_UNITS = {
    "time": "second millisecond minute hour day microsecond nanosecond week month year",
    "data": "byte kilobyte megabyte gigabyte terabyte kibibyte mebibyte gibibyte bit",
    "length": "meter centimeter millimeter kilometer inch foot yard milliliter liter cup quart",
    "mass": "gram kilogram milligram ounce pound",
    "energy": "joule watt_hour kilowatt_hour",
}
CALENDAR_UNITS = frozenset({"day", "week", "month", "year"})

KINDS: dict[str, tuple[str, int]] = {}
_WORDS: dict[str, Meanings] = {}


def _unit(name: str, scale: Exact = 1, per: str = "", slack: float = 0.0) -> Meaning:
    return Meaning(scale, ((name, 1), (per, -1)) if per else ((name, 1),), slack)


def _define(spellings: str, *meanings: Meaning) -> None:
    """Add meanings to words. A word's first meaning is its usual one."""
    for spelling in spellings.split():
        _WORDS[spelling] = _WORDS.get(spelling, ()) + meanings


def _define_measures() -> None:
    other_meanings = {
        "day": [_unit("hour", 8)],
        "week": [_unit("day", 5), _unit("hour", 40)],
        "month": [
            _unit("day", Fraction(59, 2), slack=1.5 / 29.5),
            _unit("hour", 168, slack=8 / 168),
        ],
        "year": [_unit("day", 363, slack=3 / 363), _unit("hour", 2040, slack=40 / 2040)],
        "ounce": [_unit("fluid_ounce")],
        "ton": [_unit("tonne")],
    }
    for kind, entries in _UNITS.items():
        for entry in entries.split(","):
            name = entry.split()[0]
            KINDS[name] = kind
            _define(f"{entry} {name}s", _unit(name), *other_meanings.get(name, ()))
    per_second = (("second", -1),)
    _define("rps qps tps fps iops hz Hz", Meaning(1, per_second))
    _define("rpm", Meaning(1, (("minute", -1),)))
    _define("mph", _unit("mile", per="hour"))
    _define("kph kmh", _unit("kilometer", per="hour"))
    _define("W watt watts", _unit("joule", per="second"))
    for power, prefix in enumerate("kMG", 1):
        _define(f"{prefix}Hz", Meaning(1000**power, per_second))
        _define(f"{prefix}W", _unit("joule", 1000**power, per="second"))


def _define_data() -> None:
    for decimal, binary in DATA_PREFIXES.items():
        in_bytes = (f"{decimal}byte", f"{binary}byte")
        bits, big, small = f"{decimal}bit", decimal[0].upper(), decimal[0]
        KINDS.update(dict.fromkeys((*in_bytes, bits), ("data", 1)))
        _define(f"{big}b {big}bit {small}bit {big}bits {bits} {bits}s", _unit(bits))
        _define(f"{big}B {small}B {big}b {small}b", *map(_unit, in_bytes))
        _define(f"{decimal}byte {decimal}bytes", *map(_unit, in_bytes))
        _define(f"{small}b", _unit(bits))
        _define(f"{big}bps {small}bps", _unit(bits, per="second"))
        _define(f"{big}Bps", *(_unit(name, per="second") for name in in_bytes))


def _define_multipliers() -> None:
    for letter, scale in SCALE_LETTERS.items():
        _define(letter, Meaning(scale), Meaning(1024 ** (len(str(scale)) // 3)))
    for word, scale in SCALE_WORDS.items():
        _define(word, Meaning(scale))
    # "3 dozen" may mean 3 or 36, so each of these words has both meanings.
    for spellings, share in {
        "dozen dozens": Fraction(12),
        "pair pairs": Fraction(2),
        "half halves": Fraction(1, 2),
        "thirds": Fraction(1, 3),
        "quarter quarters": Fraction(1, 4),
        "tenths dime dimes": Fraction(1, 10),
        "nickel nickels": Fraction(1, 20),
        "cent cents ¢ pence penny pennies": Fraction(1, 100),
        "bp bps": Fraction(1, 10_000),
    }.items():
        _define(spellings, Meaning(), Meaning(share))
    _define("bps", _unit("bit", per="second"))
    _define("B", _unit("byte"), Meaning(10**9))
    _define("m", _unit("meter"), _unit("minute"))


_define_measures()
_define_data()
_define_multipliers()

# Glued to the number, these read differently: 7B parameters, 5m rows, 500m of CPU.
_GLUED = {
    "B": (Meaning(10**9), _unit("byte")),
    "m": (_unit("minute"), _unit("meter"), Meaning(10**6), Meaning(Fraction(1, 1000))),
    "y": _WORDS["year"],
    "in": (_unit("inch"),),
}


def meanings_of(word: str, *, glued: bool = False) -> Meanings:
    """What the word may mean, usual meaning first. Empty if it is no unit or multiplier."""
    if glued and word in _GLUED:
        return _GLUED[word]
    if word in _WORDS:
        return _WORDS[word]
    if word.isascii():
        return _WORDS.get(word.lower(), ()) if len(word) > 2 else ()
    # Chinese and Japanese put no space between a unit and the next word.
    return () if word[0] < "\u3000" else _WORDS.get(word[:2]) or _WORDS.get(word[0], ())
