"""Reads text as terms: the forms in which ranked search and recall compare words.

`Caching` and `caches` give one term. `getFileStatus` gives itself and its three parts. Text in a
script with no spaces gives its characters and each pair of them.

Stores keep the terms of what they index, so a change here needs a migration that rebuilds them.
"""

from functools import lru_cache
from itertools import chain

from Stemmer import Stemmer

from ultimatethinking.prose.common_words import EMPTY_WORDS, ROUTINE_WORDS
from ultimatethinking.prose.surroundings import regex
from ultimatethinking.prose.text import normalize

_LONGEST_TERM = 48
_LONGEST_KNOWN = 80
_MOST_KNOWN = 20_000
# Thai and Lao, Myanmar, Khmer, kana, Han and Hangul.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af"
    "\U00020000-\U0003134f"
)
# A letter, digit or underscore. The ranges are vowel signs, which `\w` leaves out.
_LETTER = rf"(?:(?![{_UNSPACED}])[\w\u0900-\u0963\u0966-\u0dff])"
_WORD = rf"([{_UNSPACED}]+)|[0-9]+(?:\.[0-9]+)+|{_LETTER}+(?:'{_LETTER}+)?"
# The same for text with ASCII letters alone, since the large ranges above are slow to compile.
_ASCII_WORD = r"[0-9]+(?:\.[0-9]+)+|\w+(?:'\w+)?"
_PART = r"[A-Z]+s?(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+"


class _Known(dict[str, tuple[str, ...]]):
    """The terms of the chunks read so far. Looking one up here is quicker than any call."""

    def __missing__(self, chunk: str) -> tuple[str, ...]:
        found = _read(chunk)
        if len(chunk) <= _LONGEST_KNOWN:
            if len(self) >= _MOST_KNOWN:
                self.clear()
            self[chunk] = found
        return found


_KNOWN = _Known()


def terms(text: str) -> list[str]:
    """The text's terms in order, with repeats."""
    return list(chain.from_iterable(map(_KNOWN.__getitem__, text.split())))


def terms_of_chunk(chunk: str) -> tuple[str, ...]:
    """The terms of a stretch of text that has no space in it."""
    return _KNOWN[chunk]


def is_routine(term: str) -> bool:
    """Whether the term says little about a text's subject, however rare it is in a project."""
    if len(term) == 1 or term in _routine_terms():
        return True
    # Small numbers are everywhere, and hiragana mostly spells endings and particles.
    return len(term) < 3 if term.isdigit() else not term.isascii() and _has_hiragana(term)


def _has_hiragana(term: str) -> bool:
    return any("\u3041" <= character <= "\u309f" for character in term)


def _read(chunk: str) -> tuple[str, ...]:
    if chunk.isascii() and chunk.isalpha() and chunk.islower():  # as most are
        return () if chunk in EMPTY_WORDS else (_stem(chunk),)
    if not chunk.isascii():
        # Accents on Latin letters go, since people often leave them out when they search.
        bare = regex("(?<=[A-Za-z])[\u0300-\u036f]+").sub("", normalize("NFKD", chunk))
        chunk = normalize("NFC", bare).replace("’", "'")
    if all(map(_is_ascii_or_sign, chunk)):
        return tuple(chain.from_iterable(map(_of_word, regex(_ASCII_WORD).findall(chunk))))
    found: list[str] = []
    for word in regex(_WORD).finditer(chunk):
        if run := word[1]:
            found += run
            found += (run[start : start + 2] for start in range(len(run) - 1))
        else:
            found += _of_word(word[0])
    return tuple(found)


def _is_ascii_or_sign(character: str) -> bool:
    """Dashes, arrows, quotation marks and the like are common in text that is otherwise ASCII."""
    is_among_signs = character < "\u0100" or "\u2000" <= character < "\u3000"
    return character.isascii() or (is_among_signs and not character.isalnum())


def _of_word(word: str) -> list[str]:
    if word.casefold() in EMPTY_WORDS:
        return []
    word = word.removesuffix("'s").replace("'", "")
    whole = word.replace("_", "").casefold()
    if "." in word or not whole:  # a decimal number or a version is not split
        return [whole[:_LONGEST_TERM]] if whole else []
    parts = [part.casefold() for part in regex(_PART).findall(word)]
    if len(parts) < 2:
        return [_stem(whole)]
    return [_stem(whole), *(_stem(p) for p in parts if len(p) > 1 and p not in EMPTY_WORDS)]


def _stem(word: str) -> str:
    # A new one each time, because a stemmer must not be shared between threads. It is cheap.
    stem: str = Stemmer("english", 0).stemWord(word[:_LONGEST_TERM])
    return stem


@lru_cache(maxsize=1)
def _routine_terms() -> frozenset[str]:
    return frozenset(map(_stem, ROUTINE_WORDS))
