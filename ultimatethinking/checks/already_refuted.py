from collections.abc import Iterator

from ultimatethinking.ledger.model import Json
from ultimatethinking.ledger.view import node_of
from ultimatethinking.plugin import Check, Finding, Thought, View
from ultimatethinking.plugin.builtin import call_of
from ultimatethinking.recall.excerpts import excerpt
from ultimatethinking.recall.project import MOST_DEAD_ENDS, Recall

_REASON_LENGTH = 200
_DEAD_END = (
    {"thought": "Maybe the connection pool is exhausted."},
    {"thought": "Only 3 of 20 connections were in use.", "refutes": ["t1"]},
)


class AlreadyRefuted(Check):
    code = "already-refuted"
    level = "warning"
    description = (
        "A thought proposes again, in nearly the same words, a thought or an assumption that an "
        "earlier chain or session of the project refuted. The message gives the reason, and says "
        "if the code that it named has changed since. Only the id is logged, and the reason is "
        "read each time that it is shown. A thought passes if it says that the idea was ruled "
        "out, denies it, links to it, or differs from it in a name, a number or one word for "
        f"another. The project's latest {MOST_DEAD_ENDS:,} dead ends are compared. It is silent "
        "where [recall](recall.md) is."
    )
    fires_on = (
        (*_DEAD_END, {"thought": "I suspect an exhausted connection pool.", "thoughtNumber": 1}),
    )
    silent_on = (
        (*_DEAD_END, {"thought": "We ruled out an exhausted connection pool.", "thoughtNumber": 1}),
        (*_DEAD_END, {"thought": "Maybe the thread pool is exhausted.", "thoughtNumber": 1}),
    )

    def run(self, view: View, thought: Thought) -> Iterator[Finding]:
        node, call = node_of(thought), call_of(view)
        if not call.recall or call.stand_in:
            return
        text = "\n".join([node.text, *node.fields.get("assumptions", ())])
        for stored in call.recall.dead_ends_proposed_by(text, afresh=node.number == 1):
            is_own = (stored.workspace, stored.session_id) == call.session
            if is_own and stored.card.chain == node.chain:
                continue
            # To name the dead end is to know of it, or to be taking it up again on purpose.
            names = {stored.full_id, stored.card.id} if is_own else {stored.full_id}
            if names.isdisjoint(node.linked_ids) and stored.full_id not in text:
                yield Finding(
                    f"{node.id} proposes what {stored.full_id} did, which was refuted.",
                    about=[node.id, stored.full_id],
                )
                return


def with_reasons(findings: list[Json], recall: Recall | None) -> list[Json]:
    """Findings as a reply shows them: each of this check's gains the reason as it is today."""
    return [
        finding | {"message": f"{finding['message']} {_reason(recall, finding)}"}
        if recall and _is_ours(finding)
        else finding
        for finding in findings
    ]


def _is_ours(finding: object) -> bool:
    """A plug-in's tool may reply with anything under `findings`."""
    return isinstance(finding, dict) and finding.get("code") == AlreadyRefuted.code


def _reason(recall: Recall, finding: Json) -> str:
    found = recall.find(finding["about"][-1]) if finding.get("about") else None
    if not found:
        return "It can no longer be shown."
    if not found.by:
        return "That refutation has been withdrawn since."
    if not (reason := found.reason and excerpt(found.reason, {}, _REASON_LENGTH)):
        return "The reason cannot be shown."
    advice = (
        "Its code has changed since, so check whether that still holds."
        if found.changed
        else "Drop it, or say what is different now."
    )
    return f'{found.by} found: "{reason}" {advice}'
