from collections.abc import Iterator
from itertools import islice

from ultimatethinking.ledger.dismissal import dismisses
from ultimatethinking.ledger.kinds import REFUTABLE, Kind, kind_of
from ultimatethinking.ledger.model import LINK_FIELDS, NUMBER_LINKS, Node
from ultimatethinking.ledger.qualified_ids import local_part
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.ledger.view import ledger_of, node_of
from ultimatethinking.plugin import Check, Finding, Thought, View
from ultimatethinking.prose.text import listed, shorten
from ultimatethinking.prose.thought_mentions import leaned_on

_MOST_CHAINS = 100

_LINKING = frozenset((*LINK_FIELDS, *NUMBER_LINKS))


class UnknownReference(Check):
    code = "unknown-reference"
    level = "warning"
    description = (
        "A link names nothing in the session (for `SESSION/t3`, in that session of the project), "
        "`refutes` names something that cannot be false, or "
        "`resolves` names something revised or refuted. "
        "The thought is kept, and that link does nothing. Or the prose, in English, builds on a "
        "thought that does not exist. Plans for later thoughts, quotations and numbered steps pass."
    )
    fires_on = (
        ({"thought": "The pool is small."}, {"thought": "Raise it.", "references": ["t7"]}),
        "As shown in thought 12, the pool is the cause.",
    )
    silent_on = (
        ({"thought": "The pool is small."}, {"thought": "Raise it.", "references": [1]}),
        "I will measure the pool in thought 6.",
        "Let t9 be the last timestamp, as in issue #42.",
    )

    def run(self, view: View, thought: Thought) -> Iterator[Finding]:
        ledger, node = ledger_of(view), node_of(thought)
        if not _LINKING.isdisjoint(node.fields):
            yield from _broken_links(ledger, node)
        planned = node.fields["totalThoughts"]
        named = {name: None for text in thought.passages for name in leaned_on(text, planned)}
        missing = [name for name in named if not _may_exist(ledger, node, name)]
        if missing and not dismisses(ledger, node, self.code):
            yield Finding(
                f"{node.id} builds on thought {listed(missing)}, which this session does not "
                "have: name the thought that you mean, or state the premise."
            )


def _may_exist(ledger: Ledger, node: Node, name: str) -> bool:
    """Prose may mean an id, another chain's thought, or one that the window no longer has."""
    number = int(name.removeprefix("t"))
    if number <= ledger.thought_total or f"t{number}" in ledger.thoughts:
        return True
    chain = ledger.chains[node.chain]
    if number < next(iter(chain.thoughts.values())).number:
        return True
    if any(str(sent).lstrip("t#") == str(number) for sent in node.fields.get("references", ())):
        return True  # the link has been reported
    recent = islice(reversed(ledger.chains.values()), _MOST_CHAINS)
    return any(number in other.by_number for other in recent)


def _broken_links(ledger: Ledger, node: Node) -> Iterator[Finding]:
    fields = node.fields
    missing = [
        f"{name} {shorten(sent, 30)}"
        for name in LINK_FIELDS
        for sent in fields.get(name, ())
        if sent not in getattr(node, name) and sent not in node.found_elsewhere
    ]
    if "revisesThought" in fields and not node.revises:
        missing.append(f"revisesThought {fields['revisesThought']}")
    if "branchFromThought" in fields and not node.branches_from:
        missing.append(f"branchFromThought {fields['branchFromThought']}")
    if missing:
        oldest = next(iter(ledger.thoughts))
        window = f" (the window starts at {oldest})" if ledger.evicted_count else ""
        yield Finding(
            f"Nothing matches {listed(missing)}{window}, so that has no effect: "
            "use an id from a reply, or the number of an earlier thought of this chain."
        )
    if unrefutable := [
        target
        for target in node.targets("refutes")
        if kind_of(local_part(target)) not in (*REFUTABLE, Kind.OBJECTION)
    ]:
        yield Finding(
            f"refutes has no effect on {listed(unrefutable)}: it takes thoughts, assumptions, "
            "objections and disconfirming tests, and resolves settles the rest.",
            about=[node.id, *unrefutable],
        )
    for target in node.targets("resolves"):
        if (status := node.found_elsewhere.get(target)) in ("revised", "refuted"):
            yield Finding(
                f"resolves has no effect on {target}, which is {status}: "
                "state it again if it holds after all.",
                about=[node.id, target],
            )
        fate = ledger.fate(target)
        if fate and fate[1] != node.id:
            undo = f"refute or revise {fate[1]}" if fate[0] == "refuted" else "state it again"
            yield Finding(
                f"resolves has no effect on {target}, which {fate[1]} {fate[0]}: "
                f"{undo} if {target} holds after all.",
                about=[node.id, target, fate[1]],
            )
