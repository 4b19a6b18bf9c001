"""The exact size of each unit of the vocabulary. A test compares every one with the pint library.

pint itself takes half a second to load, which would stall the first reply that converts a unit.
"""

from __future__ import annotations

from fractions import Fraction

from ultimatethinking.prose.numerals import Exact

_DAY = 86_400
_YEAR = Fraction("365.25") * _DAY
_INCH = Fraction("0.0254")
_MILE = 63_360 * _INCH
_US_GALLON = 231 * _INCH**3
_POUND = Fraction("453.59237")
_WATT_HOUR = 3600

# In seconds, bits, meters (squared for an area, cubed for a volume), grams and joules.
_SIZES: dict[str, Exact] = {
    "nanosecond": Fraction(1, 10**9),
    "microsecond": Fraction(1, 10**6),
    "millisecond": Fraction(1, 1000),
    "second": 1,
    "minute": 60,
    "hour": 3600,
    "day": _DAY,
    "week": 7 * _DAY,
    "month": _YEAR / 12,
    "year": _YEAR,
    "bit": 1,
    "byte": 8,
    "nanometer": Fraction(1, 10**9),
    "micrometer": Fraction(1, 10**6),
    "millimeter": Fraction(1, 1000),
    "centimeter": Fraction(1, 100),
    "meter": 1,
    "kilometer": 1000,
    "inch": _INCH,
    "foot": 12 * _INCH,
    "yard": 36 * _INCH,
    "mile": _MILE,
    "acre": _MILE**2 / 640,
    "hectare": 10_000,
    "milliliter": Fraction(1, 10**6),
    "liter": Fraction(1, 1000),
    "gallon": _US_GALLON,
    "quart": _US_GALLON / 4,
    "pint": _US_GALLON / 8,
    "cup": _US_GALLON / 16,
    "fluid_ounce": _US_GALLON / 128,
    "tablespoon": _US_GALLON / 256,
    "teaspoon": _US_GALLON / 768,
    "milligram": Fraction(1, 1000),
    "gram": 1,
    "kilogram": 1000,
    "tonne": 10**6,
    "ounce": _POUND / 16,
    "pound": _POUND,
    "ton": 2000 * _POUND,
    "joule": 1,
    "kilojoule": 1000,
    "watt_hour": _WATT_HOUR,
    "kilowatt_hour": 1000 * _WATT_HOUR,
    "megawatt_hour": 10**6 * _WATT_HOUR,
}
DATA_PREFIXES = {"kilo": "kibi", "mega": "mebi", "giga": "gibi", "tera": "tebi", "peta": "pebi"}
for _power, (_decimal, _binary) in enumerate(DATA_PREFIXES.items(), 1):
    _SIZES[f"{_decimal}bit"] = 1000**_power
    _SIZES[f"{_decimal}byte"] = 8 * 1000**_power
    _SIZES[f"{_binary}byte"] = 8 * 1024**_power


def size_of(name: str) -> Fraction:
    """The size of a unit, given its name in the vocabulary."""
    return Fraction(_SIZES[name])
