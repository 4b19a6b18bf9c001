"""Adds `related` to a reply, and logs what it offers so that nothing is offered twice."""

import logging
from collections.abc import Collection, Sequence

from ultimatethinking.errors import StoreError, where
from ultimatethinking.ledger.event_builders import starts_chain
from ultimatethinking.ledger.events import Recalled
from ultimatethinking.ledger.model import Json, Node
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.ledger.view import ledger_of
from ultimatethinking.plugin import Outcome, View
from ultimatethinking.plugin.builtin import call_of
from ultimatethinking.project.anchors import Anchor
from ultimatethinking.recall.recollection import within_bytes
from ultimatethinking.store.cards.model import StoredCard

logger = logging.getLogger(__name__)


def with_related_to_thought(view: View, reply: Json, node: Node) -> Outcome:
    """A chain's first thought is matched by its words. Any thought is, by the lines it cites."""
    text = "\n".join(node.prose()) if starts_chain(node.fields) else ""
    if not text and not any("line" in anchor for anchor in node.anchors):
        return Outcome(reply)
    return _with_related(view, reply, text, node.anchors, known=node.linked_ids)


def with_related_to_goal(view: View, reply: Json) -> Outcome:
    return _with_related(view, reply, goal_text(ledger_of(view)), None, known=())


def goal_text(ledger: Ledger) -> str:
    goal = ledger.goal
    return f"{goal.title}\n{goal.description or ''}" if goal else ""


def _with_related(
    view: View, reply: Json, text: str, anchors: Sequence[Anchor] | None, known: Collection[str]
) -> Outcome:
    ledger, call = ledger_of(view), call_of(view)
    if not call.recall:
        return Outcome(reply)
    chain = ledger.chain.id if ledger.chain else None
    seen = {*ledger.recalled, *known}

    told_of = {full_id.rpartition("/")[0] for full_id in ledger.recalled}

    def is_known(stored: StoredCard) -> bool:
        # Work cites the same lines again and again. A session's plain steps are worth one reply.
        if not text and not stored.card.role and stored.session_id in told_of:
            return True
        if (stored.workspace, stored.session_id) != call.session:
            return stored.full_id in seen
        return stored.card.chain in (None, chain) or not seen.isdisjoint(
            (stored.card.id, stored.full_id)
        )

    try:
        related = within_bytes(call.recall.related(text, anchors=anchors, leave_out=is_known))
    except StoreError:
        raise  # its message says how to mend the store, which the write would need too
    except Exception as error:
        logger.error("Recall failed and was skipped: %s", where(error))
        return Outcome(reply)
    if not related:
        return Outcome(reply)
    return Outcome(reply | {"related": related}, [Recalled([each["id"] for each in related])])
