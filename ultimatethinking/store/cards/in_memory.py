"""The memory store's cards. Its lock guards them."""

import heapq
import itertools
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from sys import intern

from ultimatethinking.ledger.kinds import Kind, kind_of, number_of
from ultimatethinking.store.cards.model import (
    ANY_TERM,
    Card,
    CardChanges,
    Selection,
    StoredCard,
    newest_first,
)

Session = tuple[str, str]


@dataclass
class _Workspace:
    cards: dict[int, StoredCard] = field(default_factory=dict)
    postings: dict[str, set[int]] = field(default_factory=dict)  # the rows that have each term
    waiting: set[int] = field(default_factory=set)
    notable: set[int] = field(default_factory=set)  # the rows with a role, a pin or an anchor

    def put(self, stored: StoredCard) -> None:
        card = stored.card
        self.cards[stored.row] = stored
        if stored.indexed_terms is None:
            self.waiting.add(stored.row)
        if card.role or card.pinned or card.anchors:
            self.notable.add(stored.row)

    def remove(self, row: int) -> None:
        stored = self.cards.pop(row)
        self.waiting.discard(row)
        self.notable.discard(row)
        for term in {ANY_TERM, *stored.terms()} if stored.indexed_terms is not None else ():
            self.postings[term].remove(row)
            if not self.postings[term]:
                del self.postings[term]

    def index_waiting(self) -> None:
        for row in self.waiting:
            stored = self.cards[row]
            card_terms = stored.terms()
            self.cards[row] = stored._replace(indexed_terms=" ".join(card_terms))
            for term in {ANY_TERM, *card_terms}:
                self.postings.setdefault(intern(term), set()).add(row)
        self.waiting.clear()


class MemoryCards:
    def __init__(self) -> None:
        self._workspaces: dict[str, _Workspace] = {}
        # Each session's rows by card id, oldest first. The goal's never leave the window.
        self._chain_rows: dict[Session, dict[str, int]] = {}
        self._goal_rows: dict[Session, dict[str, int]] = {}
        self._rows = itertools.count(1)
        self.dead_end_stamp = 0

    def update(self, session: Session, changes: CardChanges, window_start: int) -> None:
        workspace = self._workspaces.get(session[0])
        if not workspace:
            workspace = self._workspaces[session[0]] = _Workspace()
        if changes.replaces_goal:
            for row in self._goal_rows.pop(session, {}).values():
                workspace.remove(row)
        for card in changes.cards:
            self._put(workspace, session, card)
        self.dead_end_stamp += changes.adds_dead_end
        self._trim(workspace, self._chain_rows.get(session, {}), window_start)

    def remove(self, session: Session) -> None:
        for rows in (self._chain_rows, self._goal_rows):
            for row in rows.pop(session, {}).values():
                self._workspaces[session[0]].remove(row)
        self.dead_end_stamp += 1

    def reader(self, workspaces: Collection[str] | None) -> "_Reader":
        names = self._workspaces if workspaces is None else set(workspaces)
        return _Reader(self, [self._workspaces[n] for n in names if n in self._workspaces])

    def rows_of(self, session: Session) -> dict[str, int]:
        return self._goal_rows.get(session, {}) | self._chain_rows.get(session, {})

    def _put(self, workspace: _Workspace, session: Session, card: Card) -> None:
        rows = (self._goal_rows if card.chain is None else self._chain_rows).setdefault(session, {})
        if card.id in rows:
            old = workspace.cards[rows[card.id]]
            workspace.put(old._replace(card=card._replace(imported=old.card.imported)))
        else:
            rows[card.id] = next(self._rows)
            workspace.put(StoredCard(rows[card.id], *session, card, None))

    def _trim(self, workspace: _Workspace, rows: dict[str, int], window_start: int) -> None:
        """Let go of the cards from before the first thought of the window."""
        while rows and window_start > 1:
            oldest = next(iter(rows))
            if kind_of(oldest) is Kind.THOUGHT and number_of(oldest) >= window_start:
                return
            workspace.remove(rows.pop(oldest))


class _Reader:
    def __init__(self, cards: MemoryCards, workspaces: list[_Workspace]) -> None:
        self._cards, self._workspaces = cards, workspaces

    def select(self, selection: Selection) -> list[StoredCard]:
        found = [
            stored
            for workspace in self._workspaces
            for row in self._rows_to_try(workspace, selection)
            if (stored := workspace.cards.get(row)) and selection.admits(stored)
        ]
        return newest_first(found)[: selection.most]

    def counts(self, wanted: Collection[str]) -> dict[str, int]:
        counts: Counter[str] = Counter()
        for workspace in self._indexed():
            postings = workspace.postings
            counts.update({term: len(postings[term]) for term in wanted if term in postings})
        return dict(counts)

    def rows_with(self, wanted: Sequence[str], most: int) -> list[int]:
        rows: list[int] = []
        for workspace in self._indexed():
            first, *others = (workspace.postings.get(term, set()) for term in wanted)
            rows += first.intersection(*others)
        return heapq.nlargest(most, rows)

    def _indexed(self) -> list[_Workspace]:
        """Here terms are indexed when they are first needed, so no card is ever seen waiting."""
        for workspace in self._workspaces:
            workspace.index_waiting()
        return self._workspaces

    def _rows_to_try(self, workspace: _Workspace, selection: Selection) -> Iterable[int]:
        if selection.waiting:
            return ()
        if selection.rows is not None:
            return set(selection.rows)
        if selection.session:
            return self._cards.rows_of(selection.session).values()
        return workspace.notable if selection.wants_notable else workspace.cards
