"""`Recall`: the read-only questions that tools, commands and the viewer ask of a project."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice

from ultimatethinking.config import Settings
from ultimatethinking.ledger.qualified_ids import local_part
from ultimatethinking.project.anchors import Anchor, Code
from ultimatethinking.project.checkout import Checkout, find_checkout
from ultimatethinking.project.files import CallFiles
from ultimatethinking.prose.path_mentions import may_name_files
from ultimatethinking.prose.terms import is_routine, terms
from ultimatethinking.recall import related
from ultimatethinking.recall.naming import Naming
from ultimatethinking.recall.proposals import Claims
from ultimatethinking.recall.ranking import Effort, Ranking
from ultimatethinking.recall.recollection import Recollection, is_flagged
from ultimatethinking.store.base import SessionKey
from ultimatethinking.store.cards.model import Role, Selection, StoredCard
from ultimatethinking.store.namesakes import key_named
from ultimatethinking.store.scope import Scope
from ultimatethinking.store.search import SEPARATOR, Hit

MOST_RELATED = 3
MOST_MATCHES = 100
MOST_DEAD_ENDS = 1000  # the newest, with which every thought is compared

_SEARCH_EFFORT = Effort(rows=30_000, cards=200)


class Recall:
    """One caller's view of its project. Keep it for as long as the caller lasts."""

    def __init__(
        self,
        scope: Scope,
        settings: Settings,
        *,
        reads_files: bool = True,
        everywhere: bool = False,
        call_files: Callable[[], CallFiles] | None = None,
    ) -> None:
        """`everywhere` takes in all the store's workspaces, for a person who owns the store.

        `call_files` gives the files of the call in hand, so that none of them is read twice.
        """
        self._call_files = call_files or (lambda: CallFiles(settings))
        self._scope, self._store, self._settings = scope, scope.store, settings
        self._reads_files, self._everywhere = reads_files, everywhere
        self._dead_ends: tuple[tuple[str, ...], object, Claims[StoredCard]] | None = None

    @property
    def speaks_unasked(self) -> bool:
        """Not if that is turned off, nor where the sessions may be those of many projects."""
        return self._settings.recall and self.project_is_known

    def code(self) -> Code | None:
        """The files as they are during this call. None where they cannot be read."""
        return Code(self._checkout, self._settings, self._call_files()) if self._checkout else None

    def anchors_in(self, texts: Sequence[str]) -> list[Anchor]:
        code = self.code() if may_name_files(texts) else None
        return code.anchors_in(texts) if code else []

    def pins(self, most: int | None = None) -> list[Recollection]:
        """Newest first. Flagged and imported thoughts are no pins."""
        cards = self._select(Selection(pinned=True))
        return self._shown(islice((s for s in cards if not is_flagged(s)), most))

    def outcomes(
        self,
        roles: Collection[Role] = tuple(Role),
        *,
        path: str | None = None,
        lines: range | None = None,
        most: int | None = None,
    ) -> list[Recollection]:
        """Standing conclusions, dead ends and open questions, newest first. None is flagged.

        `path`, spelled as `Code.path_of` gives it, keeps those that are about that file: they
        name it, or a thought of their chain does. `lines` narrows that to some of its lines.
        """
        if path is None:
            cards = self._select(Selection(roles=roles, most=most))
        else:
            cards = self._outcomes_about(roles, path, lines)
        return self._shown(islice((s for s in cards if not is_flagged(s)), most))

    def related(
        self,
        text: str,
        *,
        anchors: Sequence[Anchor] | None = None,
        leave_out: Callable[[StoredCard], bool] = lambda stored: False,
    ) -> list[Recollection]:
        """Up to three strong matches for the text's words, and for the lines that it cites.

        Pass `anchors` if they are known already. `within_bytes` makes a reply of the result.
        """
        if not self.speaks_unasked:
            return []
        code = self.code()
        if anchors is None:
            anchors = self.anchors_in([text])
        with self._store.cards(self._workspaces()) as reader:
            anchored = related.anchored_near(reader, anchors)
            alike = related.by_words(reader, text) if text else []
        matched = [*(related.by_lines(code, anchors, anchored) if code else ()), *alike]
        offers: dict[tuple[str, str], related.Offer] = {}  # by text and status, so none repeats
        named, ranked = Naming(self._scope).named, related.best_first(matched, self._select)
        for offer in related.unheard(ranked, lambda stored: leave_out(named(stored))):
            if not is_flagged(offer.stored):
                offers.setdefault((offer.stored.card.text, offer.stored.card.status), offer)
            if len(offers) == MOST_RELATED:
                break
        shown = self._shown((offer.stored for offer in offers.values()), code)
        pairs = zip(shown, offers.values(), strict=True)
        return [replace(each, why=offer.why, shared=offer.shared) for each, offer in pairs]

    def search(self, words: str, among: Sequence[Hit] | None = None) -> list[Recollection]:
        """The best matches, best first. Flagged ones are kept, since they were asked for."""
        cards = None if among is None else self._cards_of(among)
        with self._store.cards(self._workspaces()) as reader:
            ranking = Ranking(reader, words)
            matches = ranking.best(_SEARCH_EFFORT) if cards is None else ranking.scored(cards)
        if not all(map(is_routine, terms(words))):
            on_subject = [m for m in matches if not all(map(is_routine, m.shared))]
            matches = on_subject or matches
        as_match = Naming(self._scope).as_match
        return [Recollection(as_match(m.stored), shared=m.shared) for m in matches[:MOST_MATCHES]]

    def cards_of(self, hits: Sequence[Hit]) -> list[StoredCard]:
        """Each has its session's id as the hit gives it, which may be a long name."""
        names = {key_named(hit.workspace, hit.session_id): hit.session_id for hit in hits}
        return [
            stored._replace(session_id=names[SessionKey(stored.workspace, stored.session_id)])
            for stored in self._cards_of(hits)
        ]

    def changed(self, cards: Sequence[StoredCard]) -> list[bool]:
        """For each card, whether code that it names has changed."""
        code = self.code() if any(stored.card.anchors for stored in cards) else None
        if not code:
            return [False] * len(cards)
        own = self._scope.workspaces()  # another project's paths mean nothing here
        return [s.workspace in own and _has_changed(code, s) for s in cards]

    def dead_ends_proposed_by(self, text: str, *, afresh: bool = False) -> Iterator[StoredCard]:
        """The dead ends that the text proposes again, newest first.

        They are kept between calls. `afresh` also looks for workspaces new to the project.
        """
        if not self.speaks_unasked:
            return
        kept = self._dead_ends
        workspaces = kept[0] if kept and not afresh else self._scope.workspaces()
        stamp = self._store.dead_end_stamp(workspaces)
        if not kept or kept[:2] != (workspaces, stamp):
            cards = self._select(Selection(roles=[Role.DEAD_END], most=MOST_DEAD_ENDS))
            claims = Claims((s.card.text.partition(SEPARATOR)[0], s.terms(), s) for s in cards)
            kept = self._dead_ends = self._scope.workspaces(), stamp, claims
        for stored in kept[2].proposed_by(text):
            # The stamp does not change when a refutation is withdrawn, so the store has to confirm.
            session = stored.workspace, stored.session_id
            wanted = Selection(session=session, ids=[stored.card.id], roles=[Role.DEAD_END])
            confirmed = (fresh for fresh in self._select(wanted) if not is_flagged(fresh))
            yield from map(Naming(self._scope).named, confirmed)

    def find(self, full_id: str) -> Recollection | None:
        """The dead end that was logged by this id, as it is today.

        None if it is gone or flagged, or if a namesake may have taken the id since.
        """
        session_id, _, card_id = full_id.rpartition("/")
        keys = self._scope.nearest(session_id)
        stored = self._card(keys[0], card_id) if len(keys) == 1 else None
        if not stored or is_flagged(stored):
            return None
        if stored.card.role is not Role.DEAD_END and len(self._scope.namesakes(session_id)) > 1:
            return None
        return self._shown([stored])[0]

    @cached_property
    def project_is_known(self) -> bool:
        return not self._scope.project_is_unknown

    @cached_property
    def _checkout(self) -> Checkout | None:
        return find_checkout(self._scope.folder) if self._reads_files else None

    def _workspaces(self) -> tuple[str, ...] | None:
        return None if self._everywhere else self._scope.workspaces()

    def _select(self, selection: Selection) -> list[StoredCard]:
        with self._store.cards(self._workspaces()) as reader:
            return reader.select(selection)

    def _card(self, session: SessionKey, card_id: str) -> StoredCard | None:
        return next(iter(self._select(Selection(session=session, ids=[card_id]))), None)

    def _cards_of(self, hits: Iterable[Hit]) -> list[StoredCard]:
        ids: dict[SessionKey, list[str]] = {}
        for hit in hits:
            ids.setdefault(key_named(hit.workspace, hit.session_id), []).append(f"t{hit.number}")
        with self._store.cards(self._workspaces()) as reader:
            selections = (Selection(session=session, ids=ids[session]) for session in ids)
            return [stored for selection in selections for stored in reader.select(selection)]

    def _outcomes_about(
        self, roles: Collection[Role], path: str, lines: range | None
    ) -> list[StoredCard]:
        anchored, code = self._select(Selection(path=path)), self.code()
        if lines and code:
            anchored = [stored for stored in anchored if related.cites(code, stored, path, lines)]
        found = {stored.row: stored for stored in anchored if stored.card.role in roles}
        with self._store.cards(self._workspaces()) as reader:
            for *session, chain in {(s.workspace, s.session_id, s.card.chain) for s in anchored}:
                wanted = Selection(session=(session[0], session[1]), chain=chain, roles=roles)
                # One that names other code is about that code.
                found |= {s.row: s for s in reader.select(wanted) if not s.card.anchors}
        return sorted(found.values(), key=lambda s: (s.card.at, s.row), reverse=True)

    def _shown(self, cards: Iterable[StoredCard], code: Code | None = None) -> list[Recollection]:
        code, own = code or self.code(), self._scope.workspaces()
        naming, shown = Naming(self._scope), []
        for stored in map(naming.named, cards):
            by, session = naming.feller(stored) if stored.card.by else (None, None)
            feller = self._card(session, local_part(by)) if by and session else None
            reason = feller.card.text if feller and not is_flagged(feller) else None
            about = [s for s in (stored, feller) if s and s.workspace in own]
            changed = any(_has_changed(code, s) for s in about)
            shown.append(Recollection(stored, changed, by, reason))
        return shown


def _has_changed(code: Code | None, stored: StoredCard) -> bool:
    return bool(code and code.has_changed(stored.card.anchors, stored.workspace))
