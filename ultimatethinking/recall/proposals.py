"""Tells whether a text proposes a claim again. It knows no meanings, and leans towards no."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from operator import itemgetter
from typing import Generic, NamedTuple, TypeVar

from ultimatethinking.prose.surroundings import regex
from ultimatethinking.prose.terms import is_routine, terms, terms_of_chunk
from ultimatethinking.recall.clauses import (
    GUESS,
    NEGATION,
    clauses_of,
    without_afterthought,
    without_asides,
)
from ultimatethinking.recall.stance import Mention, denies_something, framing_terms, is_put_forward

T = TypeVar("T")

_LONGEST_CLAIM = 40  # terms; a longer text is rarely said again, so only its guesses are claims
_MOST_CHARACTERS = 4000  # of a refuted text
_MOST_READ_AT_ONCE = 40  # refuted texts
_FEWEST_SUBJECT_TERMS = 2
_ONE_MISSING_IN = 4
_SHORTEST_CLAUSE = 3  # terms; fewer, as in "For Redis, maybe…", only qualify the guess

_SENTENCE_END = r"(?<=[.!?])\s+|[\n。！？]+"
_ROLES = frozenset(("fix", "caus"))  # terms
_STRUCK_OUT = r"~~[^~]++~~"
_UNSPACED_FRAMING = r"(?:可能|也许|或许|大概|恐怕|我怀疑|我猜)是?|たぶん|おそらく|かもしれない"
# A word with a digit, an identifier, or a capital that does not open its sentence.
_NAME = r"(?a)\b\w(?:(?<=\d)|(?=\w*?(?:[\dA-Z_]|[./]\w))|(?<=[\w,] [A-Z])|(?<=`\w))[\w./]*"
_PLACE = r"(?<!\S)\S*?\w(?:/\S+|\.[a-z]+:\d\S*)"  # a path, or a line of a file
# A file that is given as the place of a claim, or as its source, and is not what it is about.
_FILE = r"(?:[\w.-]++/)*+([\w-]++(?:\.[a-z]\w*+)++)"
_CITATION = rf"(?:(?:\b(?:in|at|see) |\()`?|(?<![^\s`])(?=[\w./-]++:\d)){_FILE}(?::\d[\d-]*|(?!\())"


class Claim(NamedTuple):
    terms: tuple[str, ...]  # in order
    subject: frozenset[str]  # the terms that are not routine
    names: frozenset[str]  # the terms of its names, numbers and paths
    qualifiers: frozenset[str]  # those of its names and numbers alone
    cited: frozenset[str]  # the names of the files that it cites, which are not among its terms
    negated: bool
    roles: frozenset[str]  # whether it speaks of a fix, a cause, or both
    sentences: int


@lru_cache(maxsize=2048)
def claims_in(refuted: str) -> tuple[Claim, ...]:
    """The whole text, and each guess in it. Its other sentences may well be true."""
    sentences = list(map(without_asides, _sentences(refuted[:_MOST_CHARACTERS])))
    guesses = [each for each in sentences if regex(GUESS).search(each)]
    parts = [sentences, *([text] for guess in guesses for text in (guess, *_last_clause(guess)))]
    claims = dict.fromkeys(map(_claim, dict.fromkeys(map(tuple, parts))))
    return tuple(
        claim
        for claim in claims
        # A path says only where something is, so it does not make a claim by itself.
        if len(claim.subject - (claim.names - claim.qualifiers)) >= _FEWEST_SUBJECT_TERMS
        and len(claim.subject) <= _LONGEST_CLAIM
    )


class Claims(Generic[T]):
    """Refuted texts, each with a value, filed so that a new text is compared with few of them.

    Reading the claims of a thousand texts would hold up a reply. So each is read only when a new
    text shares words with it, and a few at a time, the most alike first.
    """

    def __init__(self, refuted: Iterable[tuple[str, Iterable[str], T]]) -> None:
        """Each text comes with its terms."""
        self._refuted = [(text, frozenset(own), value) for text, own, value in refuted]
        self._unread: dict[str, set[int]] = {}  # by term, the numbers of the texts that have it
        for number, (_, own, _) in enumerate(self._refuted):
            for term in own:
                self._unread.setdefault(term, set()).add(number)
        self._counts = {term: len(numbers) for term, numbers in self._unread.items()}
        self._by_term: dict[str, list[tuple[int, Claim]]] = {}

    def proposed_by(self, text: str) -> Iterator[T]:
        """The values of the claims that the text proposes, in the order in which they came."""
        if not self._refuted:
            return
        present = set(terms(text))
        self._read_those_like(present)
        filed = {each for term in present & self._by_term.keys() for each in self._by_term[term]}
        for number, claim in sorted(filed, key=itemgetter(0)):
            nearly_all = len(claim.subject - present) <= _most_missing(claim)
            if nearly_all and claim.names <= present and _proposes(text, claim):
                yield self._refuted[number][2]

    def _read_those_like(self, present: set[str]) -> None:
        subjects = [term for term in present & self._unread.keys() if not is_routine(term)]
        if len(subjects) < _FEWEST_SUBJECT_TERMS:
            return
        shared = Counter(chain.from_iterable(map(self._unread.__getitem__, subjects)))
        alike = [number for number, count in shared.items() if count >= _FEWEST_SUBJECT_TERMS]
        alike.sort(key=lambda number: (-shared[number] / len(self._refuted[number][1]), number))
        for number in alike[:_MOST_READ_AT_ONCE]:
            self._read(number)

    def _read(self, number: int) -> None:
        text, own, _ = self._refuted[number]
        for term in own:
            self._unread[term].remove(number)
            if not self._unread[term]:
                del self._unread[term]
        for claim in claims_in(text):
            # A text that lacks all of these lacks too much of the claim.
            rarest = sorted(claim.subject, key=lambda term: (self._counts.get(term, 0), term))
            for term in rarest[: _most_missing(claim) + 1]:
                self._by_term.setdefault(term, []).append((number, claim))


def _proposes(text: str, claim: Claim) -> bool:
    text = regex(_STRUCK_OUT).sub(" ", text)
    sentences = _sentences(text)
    held = [claim.subject.intersection(terms(sentence)) for sentence in sentences]
    for count in range(1, claim.sentences + 1):
        for start in range(len(sentences) - count + 1):
            end = start + count
            if len(claim.subject.difference(*held[start:end])) > _most_missing(claim):
                continue
            if any(_says(reading, claim) for reading in _readings(sentences[start:end])):
                return is_put_forward(_mention(text, sentences, start, end), set(claim.terms))
    return False


def _readings(run: list[str]) -> Iterable[tuple[str, ...]]:
    """The sentences, and what is left of them without each part that may be beside the point."""
    bare = [*run[:-1], without_afterthought(run[-1])]
    claimed = list(map(without_asides, bare))
    readings = [run, bare, claimed, _last_clause(claimed[-1])]
    lead, main = clauses_of(run[0])
    # Any other lead may narrow the claim, and so make it a new one.
    if denies_something(lead):
        readings.append([main, *claimed[1:]])
    return dict.fromkeys(map(tuple, readings))


def _mention(text: str, sentences: list[str], start: int, end: int) -> Mention:
    first = last = 0
    for number, sentence in enumerate(sentences[:end]):
        place = text.index(sentence, last)
        first, last = place if number == start else first, place + len(sentence)
    previous, following = sentences[max(0, start - 1) : start], sentences[end : end + 2]
    return Mention(text[:first], text[last:], previous, sentences[start:end], following)


def _says(sentences: Sequence[str], claim: Claim) -> bool:
    if len(claim.subject.difference(terms(" ".join(sentences)))) > _most_missing(claim):
        return False
    said = _claim(sentences)
    missing, extra = set(claim.terms) - set(said.terms), set(said.terms) - set(claim.terms)
    return not (
        said.negated != claim.negated
        or (said.roles and claim.roles and said.roles.isdisjoint(claim.roles))
        or missing & claim.names
        or (said.cited and claim.cited and said.cited.isdisjoint(claim.cited))
        or extra & said.qualifiers
        # Among much else, the claim's words may be there by chance.
        or len(extra & said.subject) > (len(claim.subject) if len(claim.subject) > 2 else 1)
        or len(missing) > len(set(claim.terms)) // 2
        # One word in the place of another may be a different name, or the opposite.
        or _neighbours(claim.terms, missing) & _neighbours(said.terms, extra)
    )


def _last_clause(sentence: str) -> list[str]:
    """The guess in "It stalls at noon under load, so maybe the pool is full", if there is one."""
    guess = regex(rf"[,;:—] *(?:so |and |but )?{GUESS}").search(sentence)
    follows_a_clause = guess and len(terms(sentence[: guess.start()])) >= _SHORTEST_CLAUSE
    return [sentence[guess.start() + 1 :]] if guess and follows_a_clause else []


def _neighbours(in_order: tuple[str, ...], chosen: set[str]) -> set[tuple[int, str]]:
    """The terms just before and just after each chosen one, each with its side."""
    return {
        (side, in_order[place + side])
        for place, term in enumerate(in_order)
        if term in chosen
        for side in (-1, 1)
        if 0 <= place + side < len(in_order)
    }


def _claim(sentences: Sequence[str]) -> Claim:
    text = regex(_UNSPACED_FRAMING).sub(" ", "\n".join(sentences))
    cited = frozenset(regex(_CITATION).findall(text))
    if cited:
        text = regex(_CITATION).sub(" ", text)
    framing = framing_terms()
    words = list(_whole_words(text))
    in_order = tuple(term for term in words if term not in framing)

    def names_in(part: str) -> frozenset[str]:
        return frozenset(terms(" ".join(regex(_NAME).findall(part)))).intersection(in_order)

    names = names_in(text)
    return Claim(
        in_order,
        frozenset(term for term in in_order if not is_routine(term)),
        names,
        names_in(regex(_PLACE).sub(" ", text)) if names else names,
        cited,
        bool(regex(NEGATION).search(text)),
        _ROLES.intersection(words),
        len(sentences),
    )


def _whole_words(text: str) -> Iterator[str]:
    """The text's terms without the parts of identifiers, which would count one name many times."""
    for word in regex(r"[0-9]+(?:\.[0-9]+)+|[\w'’]+").findall(text):
        found = terms_of_chunk(word)
        yield from found[:1] if word.isascii() else found


def _most_missing(claim: Claim) -> int:
    return len(claim.subject - claim.names) // _ONE_MISSING_IN


def _sentences(text: str) -> list[str]:
    return [sentence for sentence in regex(_SENTENCE_END).split(text) if sentence.strip()]
