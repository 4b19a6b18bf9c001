from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from ultimatethinking.ledger.model import LINK_FIELDS, NUMBER_LINKS, Chain, Node
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.ledger.view import ledger_of, node_of
from ultimatethinking.plugin import Check, Finding, Thought, View
from ultimatethinking.plugin.builtin import call_of, only_with

_MOST_CHAINS = 100
_TWO_AGENTS = (
    {"thought": "The cache is the cause."},
    {"thought": "The pool is the cause.", "thoughtNumber": 1},
)
_SECOND = {"thought": "It is the index after all.", "thoughtNumber": 2}


@only_with(*LINK_FIELDS, *NUMBER_LINKS)
class AmbiguousReference(Check):
    code = "ambiguous-reference"
    level = "warning"
    description = (
        "A thought links by number, and two unfinished chains are both at the step that it "
        "follows, as when two agents share a session. The link goes to the chain written last. "
        "It is silent where the client gives [each agent its own session](sessions.md#subagents), "
        "and in the stand-in tools, which take neither ids nor a `sessionId`."
    )
    fires_on = ((*_TWO_AGENTS, _SECOND | {"isRevision": True, "revisesThought": 1}),)
    silent_on = ((*_TWO_AGENTS, _SECOND | {"refutes": ["t1"]}),)

    def run(self, view: View, thought: Thought) -> Iterator[Finding]:
        call, ledger, node = call_of(view), ledger_of(view), node_of(thought)
        if not (call.may_be_shared and call.sent) or len(ledger.chains) < 2:
            return
        for field, number in _links_by_number(call.sent):
            others = (ledger.resolve_in(c, node.branch, number) for c in _rivals(ledger, node))
            other = next(filter(None, others), None)
            if other and (taken := _linked(ledger, node, ledger.thoughts[other].number)):
                yield Finding(
                    f"{field} {number} fits {taken} and {other}, of two unfinished chains, and "
                    f"went to {taken}: if you meant {other}, link to it by that id (refutes, for a "
                    "revision). Agents that share a connection must each pass their own sessionId.",
                    about=[node.id, taken, other],
                )
                return


def _links_by_number(sent: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    yield from ((field, str(sent[field])) for field in NUMBER_LINKS if field in sent)
    for field in LINK_FIELDS:
        yield from ((field, name) for name in sent.get(field, ()) if not name.strip()[:1].isalpha())


def _rivals(ledger: Ledger, node: Node) -> Iterator[Chain]:
    """The other unfinished chains that are at the same step as the one that the thought joined."""
    before = next(islice(reversed(ledger.chains[node.chain].thoughts.values()), 1, None), None)
    if before and not before.ends_chain:
        for chain in islice(reversed(ledger.chains.values()), 1, _MOST_CHAINS):
            if chain.unfinished and chain.last.number == before.number:
                yield chain


def _linked(ledger: Ledger, node: Node, number: int) -> str | None:
    """The thought of that number, in its own chain, that the node links to."""
    targets = {*node.revises, node.branches_from, *node.references, *node.resolves, *node.refutes}
    numbered = reversed(ledger.chains[node.chain].by_number.get(number, []))
    return next((each.id for each in numbered if each.id in targets), None)
