"""Takes a thought's `resolves` and `refutes` to the other sessions that they name, and back.

The thought's own session, the sender, is written first and is the authority. Each receiver is then
brought into line with it, in a write of its own. So no two sessions are ever locked together, and
sessions that link to each other cannot deadlock. Bringing a receiver into line twice changes
nothing, so a delivery that a kill interrupts is simply made again by the sender's next write.
"""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

from ultimatethinking.errors import StoreError
from ultimatethinking.ledger import events, fold
from ultimatethinking.ledger.effects import Effects
from ultimatethinking.ledger.kinds import id_order
from ultimatethinking.ledger.model import LINK_FIELDS, Json, stored_time
from ultimatethinking.ledger.qualified_ids import qualify, split_qualified
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.prose.text import listed
from ultimatethinking.store import log
from ultimatethinking.store.base import Position, SessionKey, Store
from ultimatethinking.store.commits import next_commit
from ultimatethinking.store.json_bytes import load_json
from ultimatethinking.store.namesakes import long_name, without_tag

logger = logging.getLogger(__name__)


class Sender(NamedTuple):
    key: SessionKey
    # An id can be used again after its session is deleted. With this time, it names one session.
    created_at: str | None
    position: Position | None
    links: list[Json]  # its `links_sent` at that position
    receivers: list[tuple[str, str]]  # those to bring into line: each one's name and creation time

    @classmethod
    def of(cls, session: log.Follower, delivered: Sequence[Json] = ()) -> "Sender":
        """`delivered` is an earlier `links_sent`, with which the receivers are in line."""
        links = list(session.ledger.links_sent)
        changed = [s for s in (*links, *delivered) if (s in links) != (s in delivered)]
        receivers = dict.fromkeys((sent["session"], sent["createdAt"]) for sent in changed)
        return cls(session.key, session.ledger.created_at, session.position, links, [*receivers])


@dataclass
class Delivered:
    """What a delivery changed, in qualified ids."""

    stale: list[str] = field(default_factory=list)
    reopened: list[str] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)  # the sessions that could not be written

    def added_to(self, reply: Json) -> Json:
        for name, ids in (("stale", self.stale), ("reopened", self.reopened)):
            if ids:
                reply[name] = [*reply.get(name, ()), *dict.fromkeys(ids)]
        if self.failed:
            note = (
                f"This call is stored, but session {listed(list(dict.fromkeys(self.failed)))} "
                "could not be updated. The next write here tries again."
            )
            reply["note"] = f"{reply['note']} {note}" if "note" in reply else note
        return reply


def _follow(key: SessionKey) -> AbstractContextManager[log.Follower]:
    return nullcontext(log.Follower(key))


class Delivery:
    """Delivers within `workspaces`, and never reads or writes any other."""

    def __init__(
        self,
        store: Store,
        workspaces: tuple[str, ...],
        use: Callable[[SessionKey], AbstractContextManager[log.Follower]] = _follow,
    ) -> None:
        self._store, self._workspaces, self._use = store, workspaces, use

    def run(self, sender: Sender) -> Delivered:
        """Call it with no session in use, since it takes each receiver in turn."""
        delivered, pending = Delivered(), [sender]
        # This ends, because a receiver sends again only to withdraw, which is done for good.
        while pending:
            sender = pending.pop()
            for name, created_at in sender.receivers:
                try:
                    for key in self._receivers(name, created_at):
                        pending += self._deliver(sender, key, name, created_at, delivered)
                except StoreError as error:
                    logger.warning("Links to session %r were not delivered: %s", name, error)
                    delivered.failed.append(name)
        return delivered

    def _receivers(self, name: str, created_at: str) -> Iterator[SessionKey]:
        """The sender names a session by its id, or by its long name."""
        for session_id in dict.fromkeys((name, without_tag(name))):
            for found in self._store.sessions(self._workspaces, session_id=session_id):
                if found.created_at == created_at and name in (found.key.id, long_name(found.key)):
                    yield found.key

    def _deliver(
        self, sender: Sender, key: SessionKey, name: str, created_at: str, delivered: Delivered
    ) -> list[Sender]:
        """Returns the receiver as a sender, if thoughts of its own that had sent links fell."""
        effects = Effects()
        with self._use(key) as receiver:
            ledger = receiver.ledger
            try:
                with self._store.updating(key) as writer:
                    receiver.catch_up(writer.read(receiver.position))
                    if ledger.created_at != created_at:
                        return []
                    # The sender is read inside the receiver's lock. Of two deliveries that race,
                    # the one that writes last has therefore seen the sender's latest state.
                    wanted = list(_changes(ledger, sender, self._in_effect(sender, key, ledger)))
                    if logged := [_apply(ledger, event, effects) for event in wanted]:
                        commit = next_commit(receiver, logged, effects)
                        commit.keeps_place = True
                        receiver.position = writer.append(commit)
            except BaseException:
                receiver.forget()  # it may be ahead of the store
                raise
            stale = sorted(effects.stale & ledger.thoughts.keys(), key=id_order)
            delivered.stale += (qualify(name, i) for i in stale)
            delivered.reopened += (qualify(name, i) for i in sorted(effects.reopened, key=id_order))
            return [Sender.of(receiver)] if effects.withdrew_links_sent else []

    def _in_effect(self, sender: Sender, key: SessionKey, receiver: Ledger) -> dict[str, Json]:
        """The sender's links in effect on the receiver, by their thought's qualified id."""
        links, tail = sender.links, self._store.read(sender.key, sender.position)
        if not tail or tail.position != sender.position:
            ledger = log.load(self._store, sender.key)
            links = ledger.links_sent if ledger and ledger.created_at == sender.created_at else []
        return {
            qualify(sender.key.id, sent["thought"]): sent
            for sent in links
            if "thought" in sent
            and sent["session"] in (key.id, long_name(key))
            and sent["createdAt"] == receiver.created_at
        }


def _changes(receiver: Ledger, sender: Sender, wanted: dict[str, Json]) -> Iterator[events.Event]:
    """New links come first, so that what passes from one thought to another never reopens."""
    created_at = sender.created_at or ""
    received = {
        links["by"]: None
        for links in receiver.links_received
        if links["createdAt"] == created_at
        and (split_qualified(links["by"]) or ("",))[0] == sender.key.id
    }
    for by, sent in wanted.items():
        if by in received:
            continue
        known = {name: list(filter(receiver.resolve, sent.get(name, ()))) for name in LINK_FIELDS}
        if known["resolves"] or known["refutes"]:
            yield events.LinksReceived(
                by, created_at, known["references"], known["resolves"], known["refutes"]
            )
    yield from (events.LinksWithdrawn(by, created_at) for by in received if by not in wanted)


def _apply(ledger: Ledger, event: events.Event, effects: Effects) -> bytes:
    event.at = stored_time(datetime.now(UTC))
    encoded = events.encode(event)
    fold.apply(ledger, events.decode(load_json(encoded)), effects)
    return encoded


def delete_sessions(
    store: Store,
    keys: Sequence[SessionKey],
    use: Callable[[SessionKey], AbstractContextManager[log.Follower]] = _follow,
) -> None:
    """Delete them, and reopen what their thoughts had settled in the sessions that remain."""
    senders = [sender for key in keys if (sender := _as_sender(store, key))]
    places = store.workspaces() if senders else {}
    try:
        store.delete(*keys)
    finally:  # A deletion that fails may have removed some of them.
        for sender in senders:
            own = sender.key.workspace
            project = place.project if (place := places.get(own)) else None
            others = (name for name, place in places.items() if place and place.project == project)
            Delivery(store, tuple({own, *others}), use).run(sender)


def _as_sender(store: Store, key: SessionKey) -> Sender | None:
    with suppress(StoreError):  # A damaged session must still be deletable.
        tail = store.read(key)
        # Looking for the stored key first saves replaying every session that `prune` removes.
        if tail and any(b'"linksSent"' in entry for entry in tail.entries):
            session = log.Follower(key)
            session.catch_up(tail)
            return Sender.of(session)
    return None
