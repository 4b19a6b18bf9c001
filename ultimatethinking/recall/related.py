"""Chooses the earlier work to offer unasked. It offers nothing unless a match is strong."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ultimatethinking.project.anchors import Anchor, Code, place_of
from ultimatethinking.project.source import NEAR
from ultimatethinking.prose.terms import is_routine, terms
from ultimatethinking.recall.excerpts import shared_words
from ultimatethinking.recall.ranking import Effort, Match, Ranking
from ultimatethinking.store.cards.model import CardReader, Role, Selection, StoredCard

_EFFORT = Effort(rows=2500, cards=40)
_LEAST_SCORE_OF_TWO_TERMS = 0.35  # any two subjects of a small project meet by chance
_MOST_SUBJECTS_OF_SHORT_TEXT = 9
_LEAST_COVERED = 2 / 3  # of a short text's subjects, by two cards together
_LEAST_PART_OF_BAR = 0.25  # that each of those cards must score
_MOST_ANCHORED = 200  # cards read for each file that a thought cites
_MOST_CHAINS = 3  # whose outcomes are looked up
_MOST_OUTCOMES = 6  # of one chain
_DONE_WITH = ("resolved", "moot")
_OUTCOME_ORDER = (Role.CONCLUSION, Role.OPEN_QUESTION, Role.DEAD_END)

_Chain = tuple[tuple[str, str], int | None]  # a session, and the number of one of its chains


class Offer(NamedTuple):
    stored: StoredCard
    why: str
    shared: dict[str, float]


def least_score(cards: int) -> float:
    """The more cards there are, the better the best one matches by chance alone."""
    return min(0.42, 0.2 + 0.067 * math.log10(max(cards, 1)))


def by_words(reader: CardReader, text: str) -> list[Offer]:
    ranking = Ranking(reader, text)
    bar = least_score(ranking.size)
    subjects = {term for term in terms(text) if not is_routine(term)}
    is_short = 2 <= len(subjects) <= _MOST_SUBJECTS_OF_SHORT_TEXT
    matches = ranking.best(_EFFORT, bar * _LEAST_PART_OF_BAR if is_short else bar)
    strong = [match for match in matches if match.score >= bar and _shares_enough(match, text)]
    if is_short:
        strong += _strong_together(matches, subjects, bar)
    return [
        Offer(stored, f"shares {', '.join(shared_words(text, shared))}", shared)
        for stored, _, shared in strong
    ]


def _strong_together(matches: Sequence[Match], subjects: set[str], bar: float) -> list[Match]:
    """The best two matches of a chain, if between them they have most of a short text's subjects.

    A title such as "Fix the checkout timeouts" may have one word from the thought that stated a
    problem, and one from the thought that explained it. If that fits several chains, it is chance.
    """
    chains: dict[_Chain, list[Match]] = {}
    for match in matches:
        chains.setdefault(_chain_of(match.stored), []).append(match)
    covering = []
    for pair in (each[:2] for each in chains.values()):
        covered = subjects.intersection(term for match in pair for term in match.shared)
        if len(covered) >= _LEAST_COVERED * len(subjects):
            covering.append(pair)
    if len(covering) != 1 or len(pair := covering[0]) < 2:
        return []
    return pair if sum(match.score for match in pair) >= bar else []


def _chain_of(stored: StoredCard) -> _Chain:
    return (stored.workspace, stored.session_id), stored.card.chain


def _shares_enough(match: Match, text: str) -> bool:
    subjects = {term for term in match.shared if not is_routine(term)}
    if len(subjects) != 2:
        return len(subjects) > 2
    # Side by side in both texts, as in "nightly backup", two words name one thing.
    return match.score >= _LEAST_SCORE_OF_TWO_TERMS or all(
        subjects in map(set, pairwise(each)) for each in (terms(text), match.stored.terms())
    )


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
    chains: dict[_Chain, Offer] = {}
    for offer in matched:
        chains.setdefault(_chain_of(offer.stored), offer)
    for (session, chain), offer in list(chains.items())[:_MOST_CHAINS]:
        wanted = Selection(session=session, chain=chain, roles=_OUTCOME_ORDER, most=_MOST_OUTCOMES)
        why = f"its {'chain' if chain else 'goal'} {offer.why}"
        for outcome in sorted(select(wanted), key=lambda s: _OUTCOME_ORDER.index(s.card.role)):
            yield Offer(outcome, why, {})
    for offer in matched:
        # A goal, a step of a plan or an item that is done with says nothing of how the work went.
        if offer.stored.card.chain is not None and offer.stored.card.status not in _DONE_WITH:
            yield offer


def unheard(offers: Iterable[Offer], is_known: Callable[[StoredCard], bool]) -> Iterator[Offer]:
    """Leaves out what is known, and the plain steps of a chain whose outcome is known."""
    known_chains = set()
    for offer in offers:
        stored, chain = offer.stored, _chain_of(offer.stored)
        if is_known(stored):
            if stored.card.role and not stored.card.pinned:
                known_chains.add(chain)
        elif stored.card.role or chain not in known_chains:
            yield offer
