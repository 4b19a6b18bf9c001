"""Picks the part of a card's text to show, and the words to name as shared."""

from collections.abc import Mapping

from ultimatethinking.prose.surroundings import regex
from ultimatethinking.prose.terms import is_routine, terms, terms_of_chunk
from ultimatethinking.prose.text import shorten
from ultimatethinking.store.search import SEPARATOR

_SENTENCE = rf"\S.*?(?:[.!?](?=\s)|[。！？]|(?=[\n{SEPARATOR}])|$)"
_MOST_WORDS = 3
_LONGEST_WORD = 30
# The start of a text says what it is about, so a later sentence must match this much better.
_PREFERENCE_FOR_START = 1.5


def excerpt(text: str, shared: Mapping[str, float], length: int) -> str:
    """The text from the start of the sentence that has most of what is shared."""

    def worth(part: str) -> float:
        return sum(shared.get(term, 0) for term in sorted(set(terms(part))))

    sentences = list(regex(_SENTENCE).finditer(text)) if shared else []
    # The start counts for the sentences that would be shown whole.
    shown_to = max((each.end() for each in sentences if each.end() <= length), default=length)
    start, best = 0, worth(text[:shown_to].partition(SEPARATOR)[0]) * _PREFERENCE_FOR_START
    for sentence in sentences:
        if (found := worth(sentence[0])) > best:
            start, best = sentence.start(), found
    passage = text[start:].partition(SEPARATOR)[0]
    is_cut = start > 0 and text[start - 1] != SEPARATOR
    return f"…{shorten(passage, length - 1)}" if is_cut else shorten(passage, length)


def shared_words(text: str, shared: Mapping[str, float]) -> list[str]:
    """The words of the text, as it spells them, that have the weightiest shared terms."""
    worth: dict[str, float] = {}
    for word in dict.fromkeys(regex(r"\w+(?:\.\d\w*)*").findall(text)):
        found = [term for term in terms_of_chunk(word) if term in shared and not is_routine(term)]
        if found:
            best = max(found, key=shared.__getitem__)
            # A run of CJK is a whole phrase, of which only this term may be shared.
            worth[word if word.isascii() or len(best) > 2 else best] = shared[best]
            shared = {term: value for term, value in shared.items() if term not in found}
    best_first = sorted(worth, key=worth.__getitem__, reverse=True)
    return [shorten(word, _LONGEST_WORD) for word in best_first[:_MOST_WORDS]]
