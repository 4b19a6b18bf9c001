"""Ranks cards by how alike their terms are to a text's. docs/recall.md gives the formula."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from ultimatethinking.prose.terms import is_routine, terms
from ultimatethinking.store.cards.model import (
    ANY_TERM,
    CardReader,
    Selection,
    StoredCard,
    count_terms,
)

_ROUTINE_WEIGHT = 0.3
_UNSEEN_WEIGHT = 0.6  # a term that no card has is as likely a slip or a synonym as a difference
# Each text counts as having this many more rare terms, which no other shares. Without them, two
# texts of three words would be a close match for sharing two.
_PADDING_TERMS = 2
# A text is also compared with each stretch of one that is far longer, at this discount.
_STRETCH_WEIGHT = 0.8
_SHORTEST_STRETCH = 30
_MOST_TERMS = 3000  # of one text
_MOST_LOOKUPS = 32
_TERMS_TOGETHER = 8


class Effort(NamedTuple):
    """Bounds a ranking's work, so that its time does not grow with the project."""

    rows: int  # read from the index
    cards: int  # scored


class Match(NamedTuple):
    stored: StoredCard
    score: float  # from 0 to 1
    shared: dict[str, float]  # what each term that both have adds to the score


class Ranking:
    """Compares one text with the cards that a reader has."""

    def __init__(self, reader: CardReader, text: str) -> None:
        self._reader = reader
        self._terms = terms(text)[:_MOST_TERMS]
        waiting = reader.select(Selection(waiting=True))
        self._waiting = [s._replace(indexed_terms=" ".join(s.terms())) for s in waiting]
        self._waiting_counts = count_terms(stored.terms() for stored in self._waiting)
        self._indexed_counts = reader.counts({ANY_TERM, *self._terms})
        self.size = self._indexed_counts.get(ANY_TERM, 0) + len(waiting)  # the number of cards
        self._weights: dict[str, float] = {}
        self._weigh(self._terms)
        self._padding = _PADDING_TERMS * self._rarity(1) ** 2
        self._own = self._vector(self._terms)

    def best(self, effort: Effort, least: float = 0) -> list[Match]:
        """The likeliest cards that score at least `least`, best first."""
        promise = self._promise_of_rows(effort.rows)
        waiting = {stored.row: stored for stored in self._waiting}
        asked = set(self._terms)
        for row, stored in waiting.items():
            if shared := asked.intersection(stored.terms()):
                promise[row] = self._promise(shared)
        newest_first = sorted(promise, reverse=True)
        rows = sorted(newest_first, key=promise.__getitem__, reverse=True)[: effort.cards]
        cards = self._reader.select(Selection(rows=[row for row in rows if row not in waiting]))
        cards += (waiting[row] for row in rows if row in waiting)
        hopeful = [stored for stored in cards if not least or self._ceiling(stored) >= least]
        return [match for match in self.scored(hopeful) if match.score >= least]

    def scored(self, cards: Sequence[StoredCard]) -> list[Match]:
        """Those of these cards that share a term with the text, best first, then newest."""
        card_terms = [stored.terms() for stored in cards]
        unweighed = set().union(*card_terms).difference(self._weights)
        self._indexed_counts |= self._reader.counts(unweighed)
        self._weigh(unweighed)
        matches = []
        for stored, other in zip(cards, card_terms, strict=True):
            if shared := self._compare(other):
                matches.append(Match(stored, sum(shared.values()), shared))
        return sorted(matches, key=lambda m: (m.score, m.stored.card.at), reverse=True)

    def _promise_of_rows(self, most_rows: int) -> dict[int, float]:
        """Rows that have the text's rarest terms, each with a rough score."""
        counts = self._indexed_counts
        known = sorted(
            {t for t in self._terms if t in counts}, key=lambda t: (-self._weights[t], t)
        )
        promise: dict[int, float] = {}
        left, common = most_rows, []
        for term in known[:_MOST_LOOKUPS]:
            if counts[term] > left:
                common.append(term)
                continue
            left -= counts[term]
            gain = self._promise([term])
            for row in self._reader.rows_with([term], counts[term]):
                promise[row] = promise.get(row, 0) + gain
        # Terms too common to look up one by one may still be rare together.
        together, found = common[:_TERMS_TOGETHER], set[int]()
        while together and len(found) < most_rows // 100:
            gain = self._promise(together)
            for row in set(self._reader.rows_with(together, most_rows // 10)) - found:
                promise[row] = promise.get(row, 0) + gain
                found.add(row)
            together = together[: len(together) // 2]
        return promise

    def _ceiling(self, stored: StoredCard) -> float:
        """The most that a card can score. It saves looking up the terms of most cards."""
        card_terms = stored.terms()
        if any(_stretches(self._terms, len(card_terms))):
            return 1
        return math.hypot(*(self._own[term] for term in self._own.keys() & card_terms))

    def _promise(self, shared: Iterable[str]) -> float:
        return sum(self._weights[term] ** 2 for term in sorted(shared))

    def _compare(self, other_terms: list[str]) -> dict[str, float]:
        own, other = self._own, self._vector(other_terms)
        best = _products(own, other, 1)
        short, short_terms, long_terms = own, self._terms, other_terms
        if len(short_terms) > len(long_terms):
            short, short_terms, long_terms = other, other_terms, self._terms
        for stretch in _stretches(long_terms, len(short_terms)):
            if len(short.keys() & stretch) > 2:
                found = _products(short, self._vector(stretch), _STRETCH_WEIGHT)
                best = max(best, found, key=lambda products: sum(products.values()))
        return best

    def _vector(self, text_terms: Sequence[str]) -> dict[str, float]:
        weights = self._weights
        vector = {t: weights[t] * math.sqrt(n) for t, n in Counter(text_terms).items()}
        length = math.sqrt(math.hypot(*vector.values()) ** 2 + self._padding)
        return {term: weight / length for term, weight in vector.items()}

    def _weigh(self, new_terms: Collection[str]) -> None:
        for term in set(new_terms):
            count = self._indexed_counts.get(term, 0) + self._waiting_counts.get(term, 0)
            weight = self._rarity(count) if count else self._rarity(1) * _UNSEEN_WEIGHT
            self._weights[term] = weight * _ROUTINE_WEIGHT if is_routine(term) else weight

    def _rarity(self, count: int) -> float:
        """The ten keep a new project's few cards from making every term look common."""
        return math.log((self.size + 10) / (count + 0.5))


def _products(one: dict[str, float], other: dict[str, float], scale: float) -> dict[str, float]:
    return {term: one[term] * other[term] * scale for term in sorted(one.keys() & other.keys())}


def _stretches(long_terms: list[str], short_length: int) -> Iterator[list[str]]:
    """Overlapping runs of a text's terms, if it is several times as long as one run."""
    length = max(_SHORTEST_STRETCH, short_length)
    if len(long_terms) > 3 * length:
        for start in range(0, len(long_terms) - length // 2, length // 2):
            yield long_terms[start : start + length]
