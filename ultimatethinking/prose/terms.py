"""Reads text as terms: the forms in which ranked search and recall compare words.

`Caching` and `caches` give one term. `getFileStatus` gives itself and its three parts. Text in a
script with no spaces gives its characters and each pair of them.

Stores keep the terms of what they index, so a change here needs a migration that rebuilds them.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice

from Stemmer import Stemmer

from ultimatethinking.prose.common_words import EMPTY_WORDS, ROUTINE_WORDS
from ultimatethinking.prose.surroundings import regex
from ultimatethinking.prose.text import normalize

# Only the start of a very long text is read: about 5,000 words, or 6,000 characters of Chinese.
MOST_CHARACTERS = 32_000
MOST_TERMS = 12_000

# Decomposing makes a Hangul syllable three characters, and no script's text longer than that. But
# one ligature, U+FDFA, becomes 18, so a run of it is cut.
_MOST_GROWTH = 3
_LONGEST_LIGATURE = 18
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
        if len(chunk) > _LONGEST_KNOWN:
            return _read_long(chunk)
        if len(self) >= _MOST_KNOWN:
            self.clear()
        found = self[chunk] = _read(chunk)
        return found


_KNOWN = _Known()


def terms(text: str) -> list[str]:
    """The text's terms in order, with repeats, as far as the limits above."""
    found = chain.from_iterable(map(_KNOWN.__getitem__, text[:MOST_CHARACTERS].split()))
    return list(islice(found, MOST_TERMS))


def terms_of_chunk(chunk: str) -> tuple[str, ...]:
    """The terms of a stretch of text that has no space in it."""
    return _KNOWN[chunk[:MOST_CHARACTERS]]


def is_routine(term: str) -> bool:
    """Whether the term says little about a text's subject, however rare it is in a project."""
    if len(term) == 1 or term in _routine_terms():
        return True
    # Small numbers are everywhere, and hiragana mostly spells endings and particles.
    return len(term) < 3 if term.isdigit() else not term.isascii() and _has_hiragana(term)


def _has_hiragana(term: str) -> bool:
    return any("\u3041" <= character <= "\u309f" for character in term)


@lru_cache(maxsize=8)
def _read_long(chunk: str) -> tuple[str, ...]:
    """One reply reads the same few texts many times, to rank them and to fit their excerpts."""
    return _read(chunk)


def _read(chunk: str) -> tuple[str, ...]:
    if chunk.isascii() and chunk.isalpha() and chunk.islower():  # as most are
        return () if chunk in EMPTY_WORDS else (_stem(chunk),)
    if not chunk.isascii():
        decomposed = normalize("NFKD", chunk)[: _MOST_GROWTH * len(chunk) + _LONGEST_LIGATURE]
        # Accents on Latin letters go, since people often leave them out when they search.
        bare = regex("(?<=[A-Za-z])[\u0300-\u036f]+").sub("", decomposed)
        chunk = normalize("NFC", bare).replace("’", "'")
    if all(map(_is_ascii_or_sign, chunk)):
        found: Iterator[str] = chain.from_iterable(map(_of_word, regex(_ASCII_WORD).findall(chunk)))
    else:
        found = _of_any_script(chunk)
    return tuple(islice(found, MOST_TERMS))


def _of_any_script(chunk: str) -> Iterator[str]:
    for word in regex(_WORD).finditer(chunk):
        if run := word[1]:
            run = run[: MOST_TERMS // 2]  # so that the limit leaves room for its pairs
            yield from run
            yield from (run[start : start + 2] for start in range(len(run) - 1))
        else:
            yield from _of_word(word[0])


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
