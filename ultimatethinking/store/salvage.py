"""Makes one session of what can still be read of a damaged log, and of its mirror."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import deepcopy

from ultimatethinking.errors import Refusal
from ultimatethinking.ledger import events, fold
from ultimatethinking.ledger.effects import Effects
from ultimatethinking.ledger.export import document
from ultimatethinking.ledger.export.validation import validate
from ultimatethinking.ledger.kinds import Kind, kind_of, number_of
from ultimatethinking.ledger.model import Json
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.store.json_bytes import load_json
from ultimatethinking.store.log import BAD_LOG_ERRORS


def salvaged_document(
    session_id: str, entries: Iterable[bytes], mirror: Json | None
) -> Json | None:
    """The fullest valid export that these give. Entries may be missing anywhere, or be garbage.

    A mirror knows the true state of its window, including what the lost entries did to it. So it
    replaces the state at its own time, and the log supplies the thoughts from before its window.
    """
    readable = list(_readable_events(entries))
    for state in (mirror, None):
        with suppress(Refusal, *BAD_LOG_ERRORS):
            replayed = validate(_replayed(session_id, readable, state))
            if not mirror or len(replayed["thoughts"]) >= len(mirror["thoughts"]):
                return replayed
    return mirror


def _readable_events(entries: Iterable[bytes]) -> Iterator[list[Json]]:
    for entry in entries:
        with suppress(*BAD_LOG_ERRORS):
            stored = load_json(entry)
            if all(events.decode(event).at for event in stored) and stored:
                yield stored


def _replayed(session_id: str, entries: list[list[Json]], mirror: Json | None) -> Json:
    ledger = Ledger(keep_evicted=True)
    for entry in entries:
        if mirror and _is_later(entry, mirror):
            _take_state(ledger, mirror)
            mirror = None
        for stored in entry:
            event = events.decode(deepcopy(stored))  # The fold takes over its lists.
            ledger.created_at = ledger.created_at or event.at
            if isinstance(event, events.Restored):
                _take_state(ledger, event.document)
                continue
            with suppress(*BAD_LOG_ERRORS):  # It is about something that was lost.
                fold.apply(ledger, _without_lost_links(ledger, event), Effects())
    if mirror:
        _take_state(ledger, mirror)
    return document.to_document(ledger, session_id)


def _is_later(entry: list[Json], mirror: Json) -> bool:
    """Several calls can fall in one millisecond, so a new thought is told by its id."""
    first = events.decode(entry[0])
    if isinstance(first, events.ThoughtAdded):
        return bool(number_of(first.id) > mirror["ledger"]["counters"].get(Kind.THOUGHT, 0))
    return bool(first.at > mirror["updatedAt"])


def _take_state(ledger: Ledger, state: Json) -> None:
    """Restore the document, and keep what the ledger has from before its window."""
    earlier = document.to_document(ledger, None)
    nodes = [*state["thoughts"], *state.get("records", [])]
    start = min((node["ledger"]["order"] for node in nodes), default=0)
    older = [
        node
        for node in (*earlier["thoughts"], *earlier["records"])
        if node["ledger"]["order"] < start
    ]
    older_ids = {node["id"] for node in older}
    kept_ids = {item["id"] for item in state.get("items", [])}
    older += [
        item
        for item in earlier["items"]
        if item["id"] not in kept_ids and older_ids.issuperset(item.get("thoughts", [None]))
    ]
    document.restore(ledger, deepcopy(state))
    ledger.evicted[:0] = map(document.as_evicted, older)


def _without_lost_links(ledger: Ledger, event: events.Event) -> events.Event:
    def known(ids: list[str] | None) -> list[str]:
        return [name for name in ids or () if ledger.resolve(name)]

    if isinstance(event, events.ThoughtAdded | events.RecordAdded):
        event.references = known(event.references)
    if isinstance(event, events.ThoughtAdded):
        event.resolves, event.refutes = known(event.resolves), known(event.refutes)
        event.revises = event.revises if event.revises in ledger.nodes else None
        # The fold sets a counter to the id that it sees, and this may be an old item's.
        event.items = [
            item
            for item in event.items or ()
            if item["id"] in ledger.items
            or number_of(item["id"]) > ledger.counters.get(kind_of(item["id"]), 0)
        ]
    return event
