"""Plain word matching. It knows no meanings, so every use of it leans towards silence."""

import re

_FILLERS = frozenset(
    """
    a about an and are as at be been by can could for from had has have if in instead is it its
    just may maybe might of on or our perhaps should so that the their then there this to try use
    using was we were will with would
    """.split()  # noqa: SIM905
)
_STEM_LENGTH = 4


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in _FILLERS]


def stems(text: str) -> set[str]:
    """So that `cache`, `caches` and `caching` match."""
    return {word[:_STEM_LENGTH] for word in content_words(text)}
