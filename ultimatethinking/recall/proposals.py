"""Tells whether a text proposes a claim again. It knows no meanings, and leans towards no."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import Generic, NamedTuple, TypeVar

from ultimatethinking.prose.surroundings import regex
from ultimatethinking.prose.terms import is_routine, terms, terms_of_chunk

T = TypeVar("T")

_LONGEST_CLAIM = 40  # terms; a longer text is rarely said again, so only its guesses are claims
_MOST_CHARACTERS = 4000  # of a refuted text
_FEWEST_SUBJECT_TERMS = 2
_ONE_MISSING_IN = 4
_SHORTEST_CLAUSE = 3  # terms; fewer, as in "For Redis, maybe…", only qualify the guess

_SENTENCE_END = r"(?<=[.!?])\s+|[\n。！？]+"
# These turn a claim into a proposal or an explanation, and do not change what is claimed.
_FRAMING = """
    actually again answer appear approach because believe bet bug candidate cause come culprit due
    explain explanation fix get guess happen hunch hypothesis idea issue like likely look make need
    new now occur ok okay perhaps plan possible possibly probably problem propose really reason
    responsible result root seem simply solution source stem still suspect theory think try use
    wonder
"""
_GUESS = (
    r"(?i:\b(?:maybe|perhaps|probably|likely|might|suspect\w*|hypothes\w+|guess|i think|theory"
    r"|caused by|root cause|let'?s try)\b)"
)
_NEGATION = (
    r"(?i)\b(?:not|no|never|cannot|neither|nor|without)\b|n['’]t\b|[不没沒未无無]|ない|ません"
)
# Ways of saying that an idea has fallen.
_DISMISSALS = (
    r"rul(?:e[ds]?|ing) (?:\w+ ){0,3}out|refut\w+|dispro[vo]\w+|debunk\w+|dead[ -]end|red herring",
    r"(?:already|previously|we|i|was|were|been) "
    r"(?:tried|tested|checked|rejected|excluded|eliminated|dismissed|discarded|abandoned)",
    r"(?:was|is|were|proved|turned out(?: to be)?) (?:wrong|false|incorrect|mistaken|unlikely)",
    r"(?:was|is)(?: not|n['’]t) (?:it|so|true|the (?:cause|case|problem|culprit))",
    r"did(?: not|n['’]t) (?:help|work|hold|pan)",
    r"(?:yesterday|earlier|last time|previously)\W+(?:\w+ ){0,2}(?:thought|suspected|assumed)",
)
_DISMISSAL = rf"(?i)\b(?:{'|'.join(_DISMISSALS)})\b|排除|否定|除外"
# A word with a digit, an identifier, or a capital that does not open its sentence.
_NAME = r"(?a)\b\w(?:(?<=\d)|(?=\w*?(?:[\dA-Z_]|[./]\w))|(?<=[\w,] [A-Z])|(?<=`\w))[\w./]*"
_PLACE = r"(?<!\S)\S*?\w(?:/\S+|\.[a-z]+:\d\S*)"  # a path, or a line of a file


class Claim(NamedTuple):
    terms: tuple[str, ...]  # in order
    subject: frozenset[str]  # the terms that are not routine
    names: frozenset[str]  # the terms of its names, numbers and paths
    qualifiers: frozenset[str]  # those of its names and numbers alone
    negated: bool
    sentences: int


@lru_cache(maxsize=2048)
def claims_in(refuted: str) -> tuple[Claim, ...]:
    """The whole text, and each guess in it. Its other sentences may well be true."""
    sentences = _sentences(refuted[:_MOST_CHARACTERS])
    guesses = [each for each in sentences if regex(_GUESS).search(each)]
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
    """Refuted texts, each with a value, filed so that a new text is compared with few of them."""

    def __init__(self, refuted: Iterable[tuple[str, T]]) -> None:
        self._claims = [(claim, value) for text, value in refuted for claim in claims_in(text)]
        counts = Counter(term for claim, _ in self._claims for term in claim.subject)
        self._by_term: dict[str, list[int]] = {}
        for number, (claim, _) in enumerate(self._claims):
            # A text that lacks all of these lacks too much of the claim.
            rarest = sorted(claim.subject, key=lambda term: (counts[term], term))
            for term in rarest[: _most_missing(claim) + 1]:
                self._by_term.setdefault(term, []).append(number)

    def proposed_by(self, text: str) -> Iterator[T]:
        """The values of the claims that the text proposes, in the order in which they came."""
        if not self._claims:
            return
        present = set(terms(text))
        numbers = {n for term in present & self._by_term.keys() for n in self._by_term[term]}
        for claim, value in map(self._claims.__getitem__, sorted(numbers)):
            nearly_all = len(claim.subject - present) <= _most_missing(claim)
            if nearly_all and claim.names <= present and _proposes(_sentences(text), claim):
                yield value


def _proposes(sentences: list[str], claim: Claim) -> bool:
    for count in range(1, claim.sentences + 1):
        for start in range(len(sentences) - count + 1):
            run = sentences[start : start + count]
            if any(_says(part, claim) for part in (run, _last_clause(run[-1]))):
                around = sentences[max(0, start - 1) : start + count + 2]
                return not regex(_DISMISSAL).search(" ".join(around))
    return False


def _says(sentences: Sequence[str], claim: Claim) -> bool:
    if len(claim.subject.difference(terms(" ".join(sentences)))) > _most_missing(claim):
        return False
    said = _claim(sentences)
    missing, extra = set(claim.terms) - set(said.terms), set(said.terms) - set(claim.terms)
    return not (
        said.negated != claim.negated
        or missing & claim.names
        or extra & said.qualifiers
        # Among much else, the claim's words may be there by chance.
        or len(extra & said.subject) > (len(claim.subject) if len(claim.subject) > 2 else 1)
        or len(missing) > len(set(claim.terms)) // 2
        # One word in the place of another may be a different name, or the opposite.
        or _neighbours(claim.terms, missing) & _neighbours(said.terms, extra)
    )


def _last_clause(sentence: str) -> list[str]:
    """The guess in "It stalls at noon under load, so maybe the pool is full", if there is one."""
    guess = regex(rf"[,;:—] *(?:so |and |but )?{_GUESS}").search(sentence)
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
    text = "\n".join(sentences)
    framing = _terms_of(_FRAMING)
    in_order = tuple(term for term in _whole_words(text) if term not in framing)

    def names_in(part: str) -> frozenset[str]:
        return frozenset(terms(" ".join(regex(_NAME).findall(part)))).intersection(in_order)

    names = names_in(text)
    return Claim(
        in_order,
        frozenset(term for term in in_order if not is_routine(term)),
        names,
        names_in(regex(_PLACE).sub(" ", text)) if names else names,
        bool(regex(_NEGATION).search(text)),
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


@cache
def _terms_of(words: str) -> frozenset[str]:
    return frozenset(terms(words))
