from collections.abc import Iterator

from ultimatethinking.ledger.chain_index import ChainIndex, index_of
from ultimatethinking.ledger.kinds import ITEM_KINDS, Kind, kind_of
from ultimatethinking.ledger.model import Chain, Node
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.ledger.view import ledger_of, node_of
from ultimatethinking.plugin import Check, Finding, Thought, View
from ultimatethinking.prose.text import listed

_CODE = "open-items"
_LOOK_BACK = 100
_KINDS = {kind: kind.label for kind in ITEM_KINDS} | {Kind.THOUGHT: "stale conclusion"}

_OBJECTED = {"thought": "Use the queue.", "counterArguments": ["Nobody here can operate it"]}
_END = {"nextThoughtNeeded": False}


class OpenItems(Check):
    code = _CODE
    level = "warning"
    description = (
        "The chain ends (`nextThoughtNeeded: false`) over a stale conclusion that no later one "
        "replaces, or an open objection, plan step or criterion. Objections that the last "
        "thought raises itself are caveats, and pass. Ending again over the same items is not "
        f"reported twice. It looks at the newest {_LOOK_BACK} objections and conclusions; "
        "`completeness_check` looks at all."
    )
    fires_on = ((_OBJECTED, {"thought": "Done.", **_END}),)
    silent_on = (
        (_OBJECTED, {"thought": "It is a managed service.", "resolves": ["o1"], **_END}),
        ({**_OBJECTED, **_END},),
    )

    def run(self, view: View, thought: Thought) -> Iterator[Finding]:
        ledger, node = ledger_of(view), node_of(thought)
        index = index_of(ledger.chains[node.chain], _CODE, _file)
        if not node.ends_chain:
            return
        left = [*_stale_conclusions(index, node), *_objections(ledger, node), *_unmet(ledger)]
        if not left:
            return
        message = (
            f"The chain ends over {listed([f'{_KINDS[kind_of(name)]} {name}' for name in left])}: "
            "settle each with resolves or a revision, or say in your answer that it is open."
        )
        if not any(
            earlier.active and any(finding.message == message for finding in earlier.findings)
            for earlier in index.newest("reported", 1)
        ):
            yield Finding(message, about=left)


def _file(index: ChainIndex[Node], chain: Chain, node: Node) -> None:
    if node.category == "conclusion":
        index.add(node, {"conclusion": node})
    if node.findings and any(finding.code == _CODE for finding in node.findings):
        index.add(node, {"reported": node})


def _stale_conclusions(index: ChainIndex[Node], last: Node) -> list[str]:
    """As `Ledger.stale_conclusions`, but bounded. If `last` is one, stale-premise has said so."""
    if last.category == "conclusion" and last.active:
        return []
    stale = []
    for conclusion in index.newest("conclusion", _LOOK_BACK):
        if conclusion.active:
            break
        if conclusion.status == "stale":
            stale.append(conclusion.id)
    return stale[::-1]


def _objections(ledger: Ledger, last: Node) -> Iterator[str]:
    newest = ledger.counters.get(Kind.OBJECTION, 0)
    for number in range(max(0, newest - _LOOK_BACK) + 1, newest + 1):
        item = ledger.items.get(f"{Kind.OBJECTION}{number}")
        if not item or item.chain != last.chain or item.resolved_by or item.refuted_by:
            continue
        if any(held != last.id and ledger.nodes[held].active for held in reversed(item.holders)):
            yield item.id


def _unmet(ledger: Ledger) -> list[str]:
    names = [*ledger.plan, *(ledger.goal.criteria if ledger.goal else ())]
    return [name for name in names if ledger.item_status(ledger.items[name]) == "open"]
