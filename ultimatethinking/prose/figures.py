"""The figures that a text states, and which of them a revision replaces."""

from dataclasses import dataclass
from itertools import islice

from ultimatethinking.prose.numerals import Number, find_numbers
from ultimatethinking.prose.surroundings import regex, word_set

MOST_FIGURES = 50  # How many figures of each text are read when two texts are compared.

_LABELS = word_set(
    "line lines port pid issue pr ticket rfc version commit id status code http error errno "
    "build run job row thought step python node page bug"
)
_NOT_NOUNS = word_set(
    "a an the and or but so as at by for from in into is was are were of on per to with not "
    "that which this it we i if then than x times plus minus each every about around roughly "
    "only now be has have had gives means needs leaves makes fits exceeds takes requires "
    "implies seems looks stays remains becomes holds works equals yields puts across less "
    "instead rather actually really total"
)
_SAME_UNIT = {
    **dict.fromkeys(("rps", "qps", "req", "reqs"), "request"),
    **dict.fromkeys(("s", "sec", "secs"), "second"),
    **dict.fromkeys(("millisecond", "milliseconds"), "ms"),
    **dict.fromkeys(("min", "mins"), "minute"),
    **dict.fromkeys(("conn", "conns"), "connection"),
    **dict.fromkeys(("dollars", "usd"), "$"),
    "percent": "%",
}
_SHORT_UNITS = frozenset(("ms", "us", "ns", "kb", "mb", "gb", "tb", "kib", "mib", "gib", "px", "%"))
# Status codes, ports, file modes and constants, which turn up for reasons of their own.
_WELL_KNOWN = frozenset(
    (
        *(125, 127, 168, 201, 202, 204, 255, 301, 302, 304, 360, 365, 401, 403, 404, 405, 408),
        *(409, 422, 429, 443, 501, 502, 503, 504, 644, 755, 777, 999, 1440, 3306, 3600, 5432),
        *(6379, 8080, 9999, 65535, 86400, 3.14, 99.9, 99.99),
    )
)
_CALLED_OLD_BEFORE = (
    r"\b(?:not|instead of|rather than|from|earlier|old|previous|original|said|wrote|as)"
    r"(?: the| my| about)? \W?$"
)
_CALLED_OLD_AFTER = (
    r"(?: ?[\w/%]++){0,4}? ?(?:was\b|is (?:wrong|incorrect)|should (?:be|have)|->|→)"
)


@dataclass(frozen=True, slots=True)
class Figure:
    """A number, with the words that say what it counts or measures."""

    value: float
    shown: str
    units: frozenset[str]
    """Up to two words after it, or its currency sign."""
    surely_has_unit: bool
    """Whether one of those is a plural or a known unit, and so no chance neighbour."""
    subject: str
    """The last word before it that names something."""

    @property
    def _significant(self) -> str:
        return f"{self.value:.12e}".partition("e")[0].replace(".", "").rstrip("0")

    @property
    def distinctive(self) -> bool:
        """Whether it is unlikely to turn up again by chance, unlike a small or round number."""
        value, digits = self.value, self._significant
        if len(digits) < 2 or value in _WELL_KNOWN:
            return False
        if value < 1000 and digits in ("12", "15", "25", "75", "95", "99"):
            return False
        if not value.is_integer():
            return True
        is_year = 1900 <= value <= 2100 and self.shown.isdigit() and not self.surely_has_unit
        return value > 100 and int(value).bit_count() > 1 and not is_year

    def is_used_by(self, other: "Figure") -> bool:
        """Whether the same number, met again, is the same quantity."""
        if self.units & other.units:
            return True
        if self.units and other.surely_has_unit:
            return False
        return len(self._significant) > 2 or (bool(self.subject) and self.subject == other.subject)


def figure_at(text: str, number: Number) -> Figure | None:
    """None if the number names something, such as a line or a port, and measures nothing."""
    leading = text[max(0, number.start - 40) : number.start].lower()
    before = regex(r"[a-z]+|[.;]\s").findall(leading)
    if before and before[-1] in _LABELS and leading[-12:].rstrip().endswith(before[-1]):
        return None
    trailing = text[number.end : number.end + 64].lower()
    after = regex(r"[ -]?(%|[a-z]{1,30})(?: ([a-z]{1,30}))?").match(trailing)
    words: list[str] = []
    for word in after.groups() if after else ():
        if not word or word in _NOT_NOUNS:
            break
        words.append(word)
    sure = any(word[-1] == "s" or word in _SHORT_UNITS for word in words)
    if leading.endswith(("$", "€", "£")):
        words, sure = [leading[-1]], True
    units = frozenset(_SAME_UNIT.get(w) or (w.removesuffix("s") if w[2:] else w) for w in words)
    subject = next((word for word in reversed(before) if word not in _NOT_NOUNS), "")
    return Figure(
        float(number.value), number.written, units, sure, subject if subject.isalpha() else ""
    )


def replacements(old_text: str, new_text: str) -> list[tuple[Figure, Figure]]:
    """Each distinctive figure of the old text, with the one that the new text has in its place.

    A figure that is merely left out is not replaced: a revision need not repeat what was right.
    """
    old, new = _figures(old_text), _figures(new_text)
    kept = {figure.value for figure, number in new if not _is_called_old(new_text, number)}
    dropped = {figure.value: figure for figure, _ in old if figure.value not in kept}
    known = {figure.value for figure, _ in old}
    added = {figure.value: figure for figure, _ in new if figure.value not in known}
    pairs = []
    for successor in added.values():
        scores = {figure: _likeness(figure, successor) for figure in dropped.values()}
        best = max(scores.values(), default=0)
        rivals = [figure for figure, score in scores.items() if score == best]
        if len(rivals) != 1 or best < 0:
            continue
        # With no word in common, they pair only if one figure went and one of like size came.
        is_sole = len(added) == len(dropped) == 1
        if best or (is_sole and rivals[0].value / 20 < successor.value < rivals[0].value * 20):
            pairs.append((best, rivals[0], successor))
    # The best successor of each old figure comes last, so the dictionary keeps it.
    pairs.sort(key=lambda pair: pair[0])
    return list({old.value: (old, new) for _, old, new in pairs if old.distinctive}.values())


def _figures(text: str) -> list[tuple[Figure, Number]]:
    found = islice(find_numbers(text), MOST_FIGURES)
    return [(figure, number) for number in found if (figure := figure_at(text, number))]


def _is_called_old(text: str, number: Number) -> bool:
    return bool(
        regex(_CALLED_OLD_BEFORE).search(text[max(0, number.start - 30) : number.start].lower())
        or regex(_CALLED_OLD_AFTER).match(text[number.end : number.end + 60].lower())
    )


def _likeness(old: Figure, new: Figure) -> int:
    """Below zero if they measure different things; zero if nothing tells."""
    same_subject = bool(old.subject) and old.subject == new.subject
    if old.units & new.units:
        return 2 + same_subject
    if same_subject:
        return 1
    return -1 if old.units and new.surely_has_unit else 0
