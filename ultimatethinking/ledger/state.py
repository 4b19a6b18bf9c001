"""The state of one session, and the questions that every tool asks of it.

A stored session changes only through `fold.apply`. That calls `status`, `window` and the export's
`restore`, which write to the ledger directly, as do replays that build a private ledger.
"""

import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field, fields
from itertools import islice

from ultimatethinking.ledger.kinds import (
    CHALLENGES,
    DOUBTS,
    ITEM_KINDS,
    RAISED_ITEMS,
    Kind,
    id_order,
    kind_of,
)
from ultimatethinking.ledger.model import (
    STALE_PREMISE_CODE,
    Chain,
    Goal,
    Item,
    ItemStatus,
    Json,
    LoggedFinding,
    Node,
)
from ultimatethinking.ledger.qualified_ids import is_qualified
from ultimatethinking.ledger.saved_fields import DERIVED, SHOWN, saved_as

DEFAULT_ESTIMATE = 10
_THOUGHT_NUMBER = re.compile(r"#?\s*([0-9]{1,10})")


@dataclass(slots=True, eq=False, kw_only=True)
class Ledger:
    """A checkpoint saves every field that is not marked SHOWN or DERIVED: see `saved_fields`."""

    created_at: str | None = field(default=None, metadata=SHOWN)
    updated_at: str | None = field(default=None, metadata=SHOWN)
    # The last number used, for each kind of id and for "chain".
    counters: dict[str, int] = field(default_factory=dict)
    origin: str | None = None  # the toolset that started the session
    estimate: int | None = None
    limits: dict[str, int] | None = None  # see `LimitsSet`
    plan: list[str] = field(default_factory=list)
    goal: Goal | None = field(default=None, metadata=SHOWN)
    branches: dict[str, None] = field(default_factory=dict, metadata=SHOWN)
    evicted_count: int = field(default=0, metadata=saved_as("evictedThoughts"))
    evicted_records: int = 0  # only those that left ahead of older thoughts
    # The last thought's digest and what it changed, while sending it again would be a retry.
    last_call: Json | None = None
    # The earlier work that replies have offered, each as `SESSION/t3`.
    recalled: list[str] = field(default_factory=list)
    # The `resolves` and `refutes` that its thoughts have in effect on other sessions: see
    # `ThoughtAdded.links_sent`, to which `thought` is added. Once they are withdrawn, only
    # `session` and `createdAt` remain, so that the other session can still be told.
    links_sent: list[Json] = field(default_factory=list)
    # Those that other sessions have in effect on this one: the fields of `LinksReceived`, and
    # the ids that it `settles`.
    links_received: list[Json] = field(default_factory=list)

    # The window, oldest first.
    nodes: dict[str, Node] = field(default_factory=dict, metadata=SHOWN)
    items: dict[str, Item] = field(default_factory=dict, metadata=SHOWN)

    # Indexes of the window, which `window` keeps in step.
    thoughts: dict[str, Node] = field(default_factory=dict, metadata=DERIVED)
    findings: dict[str, LoggedFinding] = field(default_factory=dict, metadata=DERIVED)
    # The least recently written chain comes first.
    chains: dict[int, Chain] = field(default_factory=dict, metadata=DERIVED)
    dependents: dict[str, dict[str, Node]] = field(default_factory=dict, metadata=DERIVED)
    # By the thought that they reference.
    tests: dict[str, dict[str, Node]] = field(default_factory=dict, metadata=DERIVED)

    # A ledger that is replayed for an export keeps what leaves the window, in its exported form.
    keep_evicted: bool = field(default=False, metadata=DERIVED)
    evicted: list[Json] = field(default_factory=list, metadata=SHOWN)

    def reset(self) -> None:
        empty = Ledger(keep_evicted=self.keep_evicted)
        for declared in fields(self):
            setattr(self, declared.name, getattr(empty, declared.name))

    def links_sent_without(self, thought_ids: Container[str]) -> list[Json]:
        """What `links_sent` becomes when the links of these thoughts are withdrawn."""
        kept: list[Json] = []
        for sent in self.links_sent:
            receiver = {"session": sent["session"], "createdAt": sent["createdAt"]}
            if "thought" in sent and sent["thought"] not in thought_ids:
                kept.append(sent)
            elif receiver not in kept:
                kept.append(receiver)
        return kept

    def next_id(self, kind: Kind, ahead: int = 0) -> str:
        return f"{kind}{self.counters.get(kind, 0) + 1 + ahead}"

    @property
    def chain(self) -> Chain | None:
        """The present chain: that of the last thought."""
        return next(reversed(self.chains.values()), None)

    @property
    def interrupted_chain(self) -> Chain | None:
        """The unfinished chain that the last thought left, if that thought started a new one."""
        if len(self.chains) < 2:
            return None
        present, earlier = islice(reversed(self.chains.values()), 2)
        return earlier if len(present.thoughts) == 1 and earlier.unfinished else None

    @property
    def last_thought(self) -> Node | None:
        return next(reversed(self.thoughts.values()), None)

    @property
    def thought_total(self) -> int:
        """Thoughts since the session was last cleared, in the window or not."""
        return len(self.thoughts) + self.evicted_count

    @property
    def has_evicted(self) -> bool:
        return bool(self.evicted_count or self.evicted_records)

    @property
    def estimated_thoughts(self) -> int:
        last = self.last_thought
        return self.estimate or (last.fields["totalThoughts"] if last else DEFAULT_ESTIMATE)

    def chain_thoughts(self) -> list[Node]:
        chain = self.chain
        return list(chain.thoughts.values()) if chain else []

    def is_conclusion(self, node: Node) -> bool:
        chain = self.chains.get(node.chain)
        return bool(chain and node.id in chain.conclusions)

    def is_claim(self, node: Node) -> bool:
        return node.category == "hypothesis" or self.is_conclusion(node)

    def resolve(self, name: str) -> str | None:
        """The id that an id or a bare thought number means to a tool, if the window has it."""
        last = self.last_thought
        return self.resolve_in(self.chain, last.branch if last else None, name)

    def resolve_in(self, chain: Chain | None, branch: str | None, name: str) -> str | None:
        name = name.strip().lower()
        if name in self.nodes or name in self.items or name in self.findings:
            return name
        number = _THOUGHT_NUMBER.fullmatch(name)
        candidates = chain.by_number.get(int(number[1])) if number and chain else None
        if not candidates:
            return None
        return next((n for n in reversed(candidates) if n.branch == branch), candidates[-1]).id

    def nodes_of(self, ids: Iterable[str]) -> list[Node]:
        """The thoughts and records among these ids that are still in the window."""
        return [self.nodes[node_id] for node_id in ids if node_id in self.nodes]

    def has_fallen(self, some_id: str) -> bool:
        if node := self.nodes.get(some_id):
            return not node.active
        item = self.items.get(some_id)
        return bool(item and item.refuted_by)

    def fate(self, some_id: str) -> tuple[str, str] | None:
        """`revised` or `refuted`, and the first thought that did it. None if it is neither."""
        subject = self.nodes.get(some_id) or self.items.get(some_id)
        if isinstance(subject, Node) and subject.revised_by:
            return "revised", subject.revised_by
        return ("refuted", subject.refuted_by[0]) if subject and subject.refuted_by else None

    def item_status(self, item: Item) -> ItemStatus:
        if item.refuted_by:
            return "refuted"
        if item.completed:
            return "resolved"
        # Newest first, because the newest is the likeliest to be active.
        if item.chain is None or any(self.nodes[i].active for i in reversed(item.raisers)):
            return "open"
        return "moot"

    def grounds(self, thoughts: Iterable[Node]) -> list[Node]:
        """The active ones among these thoughts, and all that they rest on in any chain.

        What is open for a chain is what is open on its grounds.
        """
        return self.support(*(node for node in thoughts if node.active))

    def chain_items(self, *kinds: Kind) -> list[Item]:
        """The items of the goal, the plan, the present chain and its grounds, open or not.

        With no `kinds`, it gives every kind.
        """
        kinds = kinds or ITEM_KINDS
        ids = {*self.plan, *(self.chain.items_by_text.values() if self.chain else ())}
        if self.goal:
            ids.update(self.goal.criteria, self.goal.milestones)
        if len(self.chains) > 1 and not set(kinds).isdisjoint(RAISED_ITEMS):
            ids.update(item.id for item in self.items_of(self.grounds(self.chain_thoughts())))
        return [
            self.items[i] for i in sorted((i for i in ids if kind_of(i) in kinds), key=id_order)
        ]

    def open_items(self, *kinds: Kind) -> list[Item]:
        return [item for item in self.chain_items(*kinds) if self.item_status(item) == "open"]

    def items_of(self, nodes: Iterable[Node], *kinds: Kind) -> list[Item]:
        """The items that these nodes raise or depend on. With no `kinds`, it gives every kind."""
        kinds = kinds or RAISED_ITEMS
        ids = {i for node in nodes for i in (*node.items, *node.depends_on) if kind_of(i) in kinds}
        return [self.items[i] for i in sorted(ids, key=id_order) if i in self.items]

    def unlapsed_findings(self, nodes: Iterable[Node]) -> list[LoggedFinding]:
        """The findings on the active ones among these nodes that nothing dismisses, errors first.

        A warning among them may have been repaired since. To list warnings, use
        `analysis.findings.open_findings`, which asks each check.
        """
        found = [
            finding
            for node in nodes
            if node.findings and node.active
            for finding in node.findings
            # Restoring a thought is the repair of its stale-premise finding. The rule is here
            # because the fold counts open errors, and cannot ask a check.
            if not finding.resolved_by
            and not (finding.code == STALE_PREMISE_CODE and node.restored_by)
        ]
        return sorted(found, key=lambda finding: finding.level != "error")

    def open_errors(self, nodes: Iterable[Node]) -> list[LoggedFinding]:
        return [finding for finding in self.unlapsed_findings(nodes) if finding.level == "error"]

    def chain_errors(self) -> list[LoggedFinding]:
        """The open errors on the present chain's grounds."""
        if not any(finding.level == "error" for finding in self.findings.values()):
            return []
        return self.open_errors(self.grounds(self.chain_thoughts()))

    def walk_support(self, *starts: Node) -> Iterator[Node]:
        """These nodes and all that they depend on, lazily, so that a search can stop early."""
        seen = {node.id for node in starts}
        pending = list(starts)
        while pending:
            node = pending.pop()
            yield node
            for premise in node.depends_on:
                if premise not in seen and premise in self.nodes:
                    seen.add(premise)
                    pending.append(self.nodes[premise])

    def support(self, *starts: Node) -> list[Node]:
        """These nodes and all that they depend on, oldest first."""
        return sorted(self.walk_support(*starts), key=lambda node: node.order)

    def witnesses(self, node: Node) -> Iterator[Node]:
        """The thoughts whose evidence counts as this one's: itself, its tests and resolvers.

        To ask about many thoughts at once, use the module `witnesses`.
        """
        yield from self.direct_witnesses(node)
        for item_id in self.testable_items(node):
            yield from self.resolvers(item_id)

    def direct_witnesses(self, node: Node) -> Iterator[Node]:
        yield node
        yield from (test for test in self.tests.get(node.id, {}).values() if test.active)
        yield from self.nodes_of(node.resolved_by + node.restored_by)

    def testable_items(self, node: Node) -> set[str]:
        """Its assumptions and disconfirming tests, whose resolvers are witnesses of it."""
        kinds = (Kind.ASSUMPTION, Kind.DISCONFIRMING_TEST)
        return {
            i for i in (*node.items, *node.depends_on) if kind_of(i) in kinds and i in self.items
        }

    def resolvers(self, item_id: str) -> Iterator[Node]:
        """Those in the window, newest first."""
        for resolver in reversed(self.items[item_id].resolved_by):
            if resolver in self.nodes:
                yield self.nodes[resolver]
            elif not is_qualified(resolver):
                return  # The rest are older, so they have left too.

    def has_evidence(self, node: Node) -> bool:
        return "evidence" in node.inherited or any(w.evidence for w in self.witnesses(node))

    def is_challenged(self, node: Node) -> bool:
        """Whether it has raised an objection or a disconfirming test, open or settled."""
        return "challenge" in node.inherited or any(kind_of(i) in CHALLENGES for i in node.items)

    def is_in_doubt(self, node: Node) -> bool:
        """Whether it has an open error, assumption, objection or disconfirming test."""
        if "doubt" in node.inherited or (node.findings and self.open_errors([node])):
            return True
        raised = (self.items[i] for i in node.items if kind_of(i) in DOUBTS)
        return any(self.item_status(item) == "open" for item in raised)

    def is_flagged(self, subject: Node | Item) -> bool:
        """Whether the text came with a thought that tries to instruct a later reader."""
        if isinstance(subject, Node):
            return subject.flagged
        # Every raiser has the same text, and there may be as many as the window has thoughts.
        ends = (*islice(subject.raisers, 1), *islice(reversed(subject.raisers), 1))
        return any(self.nodes[raiser].flagged for raiser in ends)
