"""Chooses the earlier work to offer unasked. It offers nothing unless a match is strong."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ultimatethinking.project.anchors import Anchor, Code, place_of
from ultimatethinking.project.source import NEAR
from ultimatethinking.prose.terms import is_routine
from ultimatethinking.recall.excerpts import shared_words
from ultimatethinking.recall.ranking import Effort, Ranking
from ultimatethinking.store.cards.model import CardReader, Role, Selection, StoredCard

_EFFORT = Effort(rows=2500, cards=40)
_LEAST_SCORE_OF_TWO_TERMS = 0.35  # any two subjects of a small project meet by chance
_MOST_ANCHORED = 200  # cards read for each file that a thought cites
_MOST_CHAINS = 3  # whose outcomes are looked up
_MOST_OUTCOMES = 6  # of one chain
_DONE_WITH = ("resolved", "moot")
_OUTCOME_ORDER = (Role.CONCLUSION, Role.OPEN_QUESTION, Role.DEAD_END)


class Offer(NamedTuple):
    stored: StoredCard
    why: str
    shared: dict[str, float]


def least_score(cards: int) -> float:
    """The more cards there are, the better the best one matches by chance alone."""
    return min(0.42, 0.2 + 0.067 * math.log10(max(cards, 1)))


def by_words(reader: CardReader, text: str) -> list[Offer]:
    ranking = Ranking(reader, text)
    return [
        Offer(stored, f"shares {', '.join(shared_words(text, shared))}", shared)
        for stored, score, shared in ranking.best(_EFFORT, least_score(ranking.size))
        if _shares_enough(shared, score)
    ]


def _shares_enough(shared: dict[str, float], score: float) -> bool:
    subjects = sum(not is_routine(term) for term in shared)
    return subjects > 2 or (subjects == 2 and score >= _LEAST_SCORE_OF_TWO_TERMS)


def anchored_near(reader: CardReader, anchors: Sequence[Anchor]) -> list[StoredCard]:
    """The cards anchored to the files in which these anchors have lines."""
    paths = dict.fromkeys(anchor["path"] for anchor in anchors if "line" in anchor)
    return [s for path in paths for s in reader.select(Selection(path=path, most=_MOST_ANCHORED))]


def by_lines(code: Code, anchors: Sequence[Anchor], cards: Sequence[StoredCard]) -> list[Offer]:
    offers = []
    for stored in cards:
        for anchor in anchors:
            if "line" in anchor and cites(code, stored, anchor["path"], code.lines_now(anchor)):
                offers.append(Offer(stored, f"cites {place_of(anchor)}", {}))
                break
    return offers


def cites(code: Code, stored: StoredCard, path: str, lines: range) -> bool:
    """Whether the card is anchored to any of these lines, or within a few of them."""
    for anchor in stored.card.anchors:
        own = code.lines_now(anchor) if anchor["path"] == path else None
        if own and own.start - NEAR < lines.stop and lines.start - NEAR < own.stop:
            return True
    return False


def best_first(
    matched: Sequence[Offer], select: Callable[[Selection], list[StoredCard]]
) -> Iterator[Offer]:
    """Matches that are outcomes, then what came of the matched chains, then other matches.

    A new problem reads like the start of an old one, but what helps is how that one ended.
    """
    yield from (offer for offer in matched if offer.stored.card.role)
    chains: dict[tuple[tuple[str, str], int | None], Offer] = {}
    for offer in matched:
        stored = offer.stored
        chains.setdefault(((stored.workspace, stored.session_id), stored.card.chain), offer)
    for (session, chain), offer in list(chains.items())[:_MOST_CHAINS]:
        wanted = Selection(session=session, chain=chain, roles=_OUTCOME_ORDER, most=_MOST_OUTCOMES)
        why = f"its {'chain' if chain else 'goal'} {offer.why}"
        for outcome in sorted(select(wanted), key=lambda s: _OUTCOME_ORDER.index(s.card.role)):
            yield Offer(outcome, why, {})
    for offer in matched:
        # A goal, a step of a plan or an item that is done with says nothing of how the work went.
        if offer.stored.card.chain is not None and offer.stored.card.status not in _DONE_WITH:
            yield offer
