"""What the witnesses of many thoughts show, at a cost in proportion to the session.

Every thought may restate one assumption and resolve it. Asking `Ledger.witnesses` about each would
then visit every thought once for each other, so these visit an item's resolvers only once.
"""

from collections.abc import Callable, Iterable
from functools import cache

from ultimatethinking.ledger.model import Node, same_text_key
from ultimatethinking.ledger.state import Ledger


def witnesses_of(ledger: Ledger, nodes: Iterable[Node]) -> set[Node]:
    found: set[Node] = set()
    items: set[str] = set()
    for node in nodes:
        found.update(ledger.direct_witnesses(node))
        items.update(ledger.testable_items(node))
    return found.union(*(ledger.resolvers(item_id) for item_id in items))


def evidence_finder(
    ledger: Ledger, wanted: Callable[[str], object] = bool, most: int = 1
) -> Callable[[Node], set[str]]:
    """Gives up to `most` distinct, wanted evidence texts among a thought's witnesses.

    Texts that differ only in case and spacing are one. It is valid until the ledger changes.
    """

    def gather(texts: Iterable[str]) -> set[str]:
        found: set[str] = set()
        for text in texts:
            found.add(same_text_key(text))
            if len(found) == most:
                break
        return found

    def shown_by(witnesses: Iterable[Node]) -> set[str]:
        return gather(text for witness in witnesses for text in witness.evidence if wanted(text))

    @cache
    def shown_for(item_id: str) -> set[str]:
        return shown_by(ledger.resolvers(item_id))

    def find(node: Node) -> set[str]:
        found = shown_by(ledger.direct_witnesses(node))
        return gather(found.union(*map(shown_for, ledger.testable_items(node))))

    return find


def evidence_test(ledger: Ledger) -> Callable[[Node], bool]:
    """As `Ledger.has_evidence`, for asking about many thoughts."""
    find = evidence_finder(ledger)
    return lambda node: "evidence" in node.inherited or bool(find(node))
