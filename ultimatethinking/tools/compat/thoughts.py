"""Between a stand-in's arguments and a thought's fields, which are stricter."""

import math

from ultimatethinking.analysis.entries import findings_reply
from ultimatethinking.ledger.model import AS_SENT, NUMBER_LINKS, Json, Node
from ultimatethinking.ledger.state import Ledger

# The planner's arguments that are fields of a thought, and those fields.
_PLANNER_FIELDS = {
    "thought": "thought",
    "thought_number": "thoughtNumber",
    "total_thoughts": "totalThoughts",
    "next_thought_needed": "nextThoughtNeeded",
    "is_revision": "isRevision",
    "revises_thought": "revisesThought",
    "branch_from_thought": "branchFromThought",
    "branch_id": "branchId",
    "needs_more_thoughts": "needsMoreThoughts",
    "remaining_steps": "nextSteps",
}


def tidied(sent: Json) -> Json:
    """Fields that mean to the ledger what the caller meant. Both sides use the ledger's names."""
    fields = dict(sent)
    # Rounding 1.5 down would start a new chain.
    fields["thoughtNumber"] = math.ceil(sent["thoughtNumber"])
    fields["totalThoughts"] = math.ceil(max(sent["totalThoughts"], sent["thoughtNumber"]))
    for name in NUMBER_LINKS:
        if isinstance(fields.get(name), float):  # rounded, it might name another thought
            del fields[name]
    if fields.get("isRevision") is False:
        fields.pop("revisesThought", None)
    if not fields.get("branchId"):
        fields.pop("branchId", None)
    steps = [step for step in fields.pop("nextSteps", ()) if step.strip()]
    return fields | ({"nextSteps": steps} if steps else {})


def planner_fields(arguments: Json) -> Json:
    """Fields from which `planner_arguments` gives back just these arguments."""
    fields = tidied({_PLANNER_FIELDS[n]: v for n, v in arguments.items() if n in _PLANNER_FIELDS})
    rest = {n: v for n, v in arguments.items() if fields.get(_PLANNER_FIELDS.get(n, "")) != v}
    return fields | ({AS_SENT: rest} if rest else {})


def planner_arguments(node: Node) -> Json:
    fields = node.fields
    mapped = {name: fields[field] for name, field in _PLANNER_FIELDS.items() if field in fields}
    as_sent: Json = fields.get(AS_SENT, {})
    return mapped | as_sent


def last_findings(ledger: Ledger) -> Json:
    last = ledger.last_thought
    return findings_reply(last.findings) if last and last.findings else {}
