"""Gives cards the ids by which one reader can reach them, though sessions may share an id."""

from ultimatethinking.ledger.qualified_ids import is_qualified, local_part, qualify
from ultimatethinking.store import log
from ultimatethinking.store.base import SessionKey
from ultimatethinking.store.cards.model import StoredCard
from ultimatethinking.store.scope import Scope


class Naming:
    """Make one for each question, since a new session can take an id from an older one."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._names: dict[SessionKey, str] = {}

    def named(self, stored: StoredCard) -> StoredCard:
        name = self._name(SessionKey(stored.workspace, stored.session_id))
        return stored if name == stored.session_id else stored._replace(long_name=name)

    def feller(self, stored: StoredCard) -> tuple[str, SessionKey | None]:
        """For a fallen card, the qualified id of what felled it, and that thought's session."""
        by, own = stored.card.by or "", SessionKey(stored.workspace, stored.session_id)
        key = self._sender(by, own) if is_qualified(by) else own
        return (qualify(self._name(key), local_part(by)) if key else by), key

    def as_match(self, stored: StoredCard) -> StoredCard:
        """For a search, which shows the session's id and `by` as the card has them."""
        card = stored.card
        if card.by and is_qualified(card.by):
            card = card._replace(by=self.feller(stored)[0])
        name = self._name(SessionKey(stored.workspace, stored.session_id))
        return stored._replace(session_id=name, card=card)

    def _name(self, key: SessionKey) -> str:
        if key not in self._names:
            self._names[key] = self._scope.name_for(key)
        return self._names[key]

    def _sender(self, by: str, receiver: SessionKey) -> SessionKey | None:
        found = self._scope.namesakes(by.rpartition("/")[0])
        if len(found) > 1:  # The receiver has logged when the one that sent the link was created.
            ledger = log.load(self._scope.store, receiver)
            received = ledger.links_received if ledger else ()
            times = {links["createdAt"] for links in received if links["by"] == by}
            found = [session for session in found if session.created_at in times]
        return found[0].key if len(found) == 1 else None
