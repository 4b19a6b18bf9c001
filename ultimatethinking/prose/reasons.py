"""Tells prose that gives its reasons from a bare assertion."""

from ultimatethinking.prose.surroundings import regex

# Prose of this many characters is taken to explain itself, in whatever language.
_LONG_ENOUGH = 300
_GIVES_A_REASON = (
    r"(?i)\b(?:because|therefore|thus|hence|due to|caused by)\b"
    r"|\b(?:which|that|this) (?:means|is why)\b|[,;.] (?:so|since)\b(?! far)"
)


def gives_reasons(text: str) -> bool:
    return len(text) >= _LONG_ENOUGH or bool(regex(_GIVES_A_REASON).search(text))
