"""Puts nodes and items into the window and takes them out, keeping its indexes in step."""

from ultimatethinking.ledger.model import Chain, Item, Node, same_text_key
from ultimatethinking.ledger.state import Ledger


def insert_node(ledger: Ledger, node: Node) -> None:
    ledger.nodes[node.id] = node
    for premise in node.depends_on:
        ledger.dependents.setdefault(premise, {})[node.id] = node
    for finding in node.findings:
        ledger.findings[finding.id] = finding
    if not node.is_thought:
        return
    ledger.thoughts[node.id] = node
    chain = ledger.chains.pop(node.chain, None) or Chain(node.chain)
    ledger.chains[chain.id] = chain
    chain.thoughts[node.id] = node
    chain.by_number.setdefault(node.number, []).append(node)
    if node.category == "conclusion":
        chain.declared_conclusions[node.id] = node
    elif node.ends_chain and not node.category:
        chain.plain_closings[node.id] = node
    if node.is_test:
        for tested in node.references:
            ledger.tests.setdefault(tested, {})[node.id] = node


def remove_node(ledger: Ledger, node: Node) -> None:
    del ledger.nodes[node.id]
    for premise in node.depends_on:
        _unlink(ledger.dependents, premise, node)
    for finding in node.findings:
        del ledger.findings[finding.id]
    if not node.is_thought:
        return
    del ledger.thoughts[node.id]
    for tested in node.references:
        _unlink(ledger.tests, tested, node)
    chain = ledger.chains[node.chain]
    del chain.thoughts[node.id]
    chain.declared_conclusions.pop(node.id, None)
    chain.plain_closings.pop(node.id, None)
    chain.by_number[node.number].remove(node)
    if not chain.by_number[node.number]:
        del chain.by_number[node.number]
    if not chain.thoughts:
        del ledger.chains[chain.id]


def insert_item(ledger: Ledger, item: Item) -> None:
    ledger.items[item.id] = item
    if item.chain in ledger.chains:
        ledger.chains[item.chain].items_by_text[item.kind, same_text_key(item.text)] = item.id


def remove_item(ledger: Ledger, item: Item) -> None:
    del ledger.items[item.id]
    if item.chain in ledger.chains:
        ledger.chains[item.chain].items_by_text.pop((item.kind, same_text_key(item.text)), None)


def set_dependencies(ledger: Ledger, node: Node, premises: list[str]) -> None:
    for premise in node.depends_on:
        _unlink(ledger.dependents, premise, node)
    node.depends_on = premises
    for premise in premises:
        ledger.dependents.setdefault(premise, {})[node.id] = node


def _unlink(index: dict[str, dict[str, Node]], key: str, node: Node) -> None:
    if linked := index.get(key):
        linked.pop(node.id, None)
        if not linked:
            del index[key]
