from collections.abc import Iterator
from itertools import islice

from ultimatethinking.ledger.chain_index import ChainIndex, index_of
from ultimatethinking.ledger.conclusions import stale_conclusions
from ultimatethinking.ledger.kinds import ITEM_KINDS, Kind, kind_of
from ultimatethinking.ledger.model import Chain, LoggedFinding, Node, same_text_key
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.ledger.view import ledger_of, node_of
from ultimatethinking.plugin import Finding, Thought, View
from ultimatethinking.plugin.repairable import Repairable
from ultimatethinking.prose.text import listed

_CODE = "open-items"
_LOOK_BACK = 100
_KINDS = {kind: kind.label for kind in ITEM_KINDS} | {Kind.THOUGHT: "stale conclusion"}

_OBJECTED = {"thought": "Use the queue.", "counterArguments": ["Nobody here can operate it"]}
_END = {"nextThoughtNeeded": False}


class OpenItems(Repairable):
    code = _CODE
    level = "warning"
    description = (
        "The chain ends (`nextThoughtNeeded: false`) over a stale conclusion that no later one "
        "replaces, or an open objection, plan step or criterion. An objection in an earlier chain "
        "counts if this chain rests on its thought. Objections that the last "
        "thought raises itself are caveats, and pass. Ending again over the same items is not "
        f"reported twice. It looks at the newest {_LOOK_BACK} objections and conclusions, and at "
        f"{_LOOK_BACK} thoughts of earlier chains; `completeness_check` looks at all."
    )
    fires_on = ((_OBJECTED, {"thought": "Done.", **_END}),)
    silent_on = (
        (_OBJECTED, {"thought": "It is a managed service.", "resolves": ["o1"], **_END}),
        ({**_OBJECTED, **_END},),
    )

    def run(self, view: View, thought: Thought) -> Iterator[Finding]:
        ledger, node = ledger_of(view), node_of(thought)
        if not node.ends_chain:
            return
        index = index_of(ledger.chains[node.chain], _CODE, _file)
        left = [
            *_stale_conclusions(ledger.chains[node.chain], node),
            *_objections(ledger, index, node),
            *_unmet(ledger),
        ]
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

    @classmethod
    def repaired(cls, ledger: Ledger, findings: list[LoggedFinding]) -> list[LoggedFinding]:
        still_open = {i.id for i in ledger.items.values() if ledger.item_status(i) == "open"}
        for chain in ledger.chains.values():
            still_open.update(node.id for node in stale_conclusions(chain))
        return [finding for finding in findings if still_open.isdisjoint(finding.about)]


def _file(index: ChainIndex[Node], chain: Chain, node: Node) -> None:
    if node.findings and any(finding.code == _CODE for finding in node.findings):
        index.add(node, {"reported": node})
    # `depends_on` changes as thoughts fall and are restored, so the index goes by `references`.
    if any(premise not in chain.thoughts for premise in node.references):
        index.add(node, {"links out": node})


def _stale_conclusions(chain: Chain, last: Node) -> list[str]:
    """As `stale_conclusions`, but bounded. If `last` is one, stale-premise has reported it."""
    stale = []
    for conclusion in islice(reversed(chain.conclusions.values()), _LOOK_BACK):
        if conclusion.active:
            break
        if conclusion.status == "stale" and conclusion is not last:
            stale.append(conclusion.id)
    return stale[::-1]


def _objections(ledger: Ledger, index: ChainIndex[Node], last: Node) -> list[str]:
    """As `Ledger.open_items`, but bounded, and without those that only `last` raises."""
    newest = ledger.counters.get(Kind.OBJECTION, 0)
    caveats = set(map(same_text_key, last.fields.get("counterArguments", ())))
    found = [
        item
        for number in range(max(0, newest - _LOOK_BACK) + 1, newest + 1)
        if (item := ledger.items.get(f"{Kind.OBJECTION}{number}"))
        and ledger.item_status(item) == "open"
        and (
            same_text_key(item.text) not in caveats
            or any(i != last.id and ledger.nodes[i].active for i in reversed(item.raisers))
        )
    ]
    earlier = set()
    if any(item.chain != last.chain for item in found):
        earlier = _earlier_grounds(ledger, [*index.newest("links out", _LOOK_BACK), last])
    return [i.id for i in found if i.chain == last.chain or not earlier.isdisjoint(i.raisers)]


def _earlier_grounds(ledger: Ledger, thoughts: list[Node]) -> set[str]:
    """What the active ones among these thoughts of one chain rest on outside that chain."""
    chain = ledger.chains[thoughts[0].chain]
    premises = (i for node in thoughts if node.active for i in node.depends_on)
    outside = ledger.nodes_of(dict.fromkeys(i for i in premises if i not in chain.thoughts))
    return {node.id for node in islice(ledger.walk_support(*outside), _LOOK_BACK)}


def _unmet(ledger: Ledger) -> list[str]:
    names = [*ledger.plan, *(ledger.goal.criteria if ledger.goal else ())]
    return [name for name in names if ledger.item_status(ledger.items[name]) == "open"]
