"""Resolves the qualified ids in a new thought's links. "Elsewhere" is in another session.

What they resolve to is logged with the thought. `sessions.delivery` then takes its `resolves` and
`refutes` to the sessions that they name.
"""

from collections.abc import Callable

from ultimatethinking.errors import Refusal
from ultimatethinking.ledger.events import ThoughtAdded
from ultimatethinking.ledger.kinds import Kind, id_order, kind_of
from ultimatethinking.ledger.model import LINK_FIELDS, Json
from ultimatethinking.ledger.qualified_ids import is_qualified, qualify, split_qualified
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.ledger.status import outsider, premises_of

MOST_SESSIONS = 10  # each has to be loaded while the thought waits


def link_elsewhere(
    event: ThoughtAdded, ledger: Ledger, session_id: str, load: Callable[[str], Ledger | None]
) -> None:
    """Complete the event. `load` gives the window of another session of the project, by its id."""
    named = _qualified_links(event, ledger, session_id)
    if len(named) > MOST_SESSIONS:
        raise Refusal(
            f"references, resolves and refutes name {len(named)} other sessions, and one thought "
            f"can link to {MOST_SESSIONS}: spread the links over several thoughts."
        )
    for other_id, links in named.items():
        if other := load(other_id):
            _link(event, other_id, other, links)


def _qualified_links(
    event: ThoughtAdded, ledger: Ledger, session_id: str
) -> dict[str, dict[str, list[str]]]:
    """The ids by session and field. Those of the thought's own session become plain links."""
    named: dict[str, dict[str, list[str]]] = {}
    for name in LINK_FIELDS:
        if not any(map(is_qualified, event.fields.get(name, ()))):
            continue
        kept = []
        for sent in event.fields[name]:
            parts = split_qualified(sent)
            if not parts:
                kept.append(sent)
            elif parts[0] != session_id:
                kept.append(qualify(*parts))
                named.setdefault(parts[0], {}).setdefault(name, []).append(parts[1])
            else:
                kept.append(parts[1])
                if ledger.resolve(parts[1]):
                    setattr(event, name, sorted({*getattr(event, name), parts[1]}, key=id_order))
        event.fields[name] = list(dict.fromkeys(kept))
    return named


def _link(event: ThoughtAdded, other_id: str, other: Ledger, links: dict[str, list[str]]) -> None:
    found = {
        name: sorted(filter(other.resolve, set(links.get(name, ()))), key=id_order)
        for name in LINK_FIELDS
    }
    for target in (target for targets in found.values() for target in targets):
        event.found_elsewhere = event.found_elsewhere or {}
        event.found_elsewhere[qualify(other_id, target)] = _status(other, target)
    arriving = outsider("", found)
    arriving.fields = event.fields  # They say whether it is a test, which decides its premises.
    if fallen := next(filter(other.has_fallen, premises_of(other, arriving)), None):
        event.stale_from = event.stale_from or qualify(other_id, fallen)
    if found["resolves"] or found["refutes"]:
        sent: Json = {"session": other_id, "createdAt": other.created_at, **found}
        event.links_sent = [*(event.links_sent or ()), sent]


def _status(ledger: Ledger, target: str) -> str:
    if kind_of(target) is Kind.FINDING:
        return "resolved" if ledger.findings[target].resolved_by else "open"
    node = ledger.nodes.get(target)
    return node.status if node else ledger.item_status(ledger.items[target])
