from collections.abc import Iterator
from typing import NamedTuple

from ultimatethinking.ledger.chain_index import ChainIndex, index_of
from ultimatethinking.ledger.dismissal import dismisses
from ultimatethinking.ledger.model import Chain, Node
from ultimatethinking.ledger.view import ledger_of, node_of
from ultimatethinking.plugin import Check, Finding, Thought, View
from ultimatethinking.prose.figures import Figure, figure_at, replacements
from ultimatethinking.prose.numerals import Number, find_numbers
from ultimatethinking.prose.surroundings import regex, sentence_after, sentence_before

_CODE = "outdated-figure"
_MOST_FIGURES = 5  # replaced ones, in one thought
_MOST_USES = 10  # of each
_MOST_REVISIONS = 20  # of a revision, in a row

_CALLED_OLD = (
    r"\b(?:earlier|previously|formerly|originally|initially"
    r"|at first|first (?:estimate|guess|figure|reading|number)|used to|no longer|wrong(?:ly)?"
    r"|incorrect(?:ly)?|mis(?:read|take|took|count|calc|typ)\w*|typo|erroneous\w*|outdated|stale"
    r"|obsolete|supersed\w+|revis(?:ed|ion)|correct(?:ed|ion)|replace[sd]|discard\w*|retract\w*"
    r"|(?:i|we)(?: had|'d)? (?:said|wrote|assumed|thought|read|used|quoted)|came from)\b"
)
_DENIED = (
    r"(?:(?:n't|\b(?:not|never|instead of|(?:up|down) from|(?<!more |less )than|versus|vs\.?"
    r"|ignore|forget|was|were))(?: [a-z]+){0,2}"
    r"|\b(?:old|older|previous|prior|former|original|initial)(?: [a-z]+){0,3}[:,]?) \W?$"
)
_DISOWNED = r"(?: ?[a-z/%]++){0,4}? \(?(?:was|were|is not|isn't|(?:is )?(?:the )?old)\b"

_PEAK = (
    {"thought": "Peak load is 4,750 requests a second."},
    {"thought": "It is 9,200 requests a second.", "isRevision": True, "revisesThought": 1},
)


class _Use(NamedTuple):
    passage: str
    number: Number


class _Replaced(NamedTuple):
    source: Node
    old: Figure
    new: Figure


# Replaced figures by value; and by the id that it names, each revision.
_Index = ChainIndex[_Replaced | Node]


class OutdatedFigure(Check):
    code = _CODE
    level = "warning"
    description = (
        "A figure that a revision replaced with another is used again in the chain, whether or "
        "not the thought has `references`. Small, round and well-known numbers pass, as does the "
        "same number with another unit, and a thought that calls it the old value or gives the "
        "new one too. It does not see a result that was worked out from the old figure."
    )
    fires_on = ((*_PEAK, {"thought": "Size the fleet for 4750 requests a second."}),)
    silent_on = (
        (*_PEAK, {"thought": "The earlier 4,750 came from staging."}),
        (*_PEAK, {"thought": "The table has 4,750 rows."}),
    )

    def run(self, view: View, thought: Thought) -> Iterator[Finding]:
        ledger, node = ledger_of(view), node_of(thought)
        chain = ledger.chains[node.chain]
        index = index_of(chain, _CODE, _file)
        if not index or dismisses(ledger, node, _CODE):
            return
        stated: dict[float, list[_Use]] = {}
        for passage in thought.passages:
            for number in find_numbers(passage):
                stated.setdefault(float(number.value), []).append(_Use(passage, number))
        for value in [value for value in stated if value in index][:_MOST_FIGURES]:
            (replaced,) = index.newest(value, 1)
            assert isinstance(replaced, _Replaced)
            source, old, new = replaced
            uses = stated[value][:_MOST_USES]
            if new.value in stated or not _relies_on(old, uses):
                continue
            revision = _standing_revision(chain, source)
            if not revision or revision is node:
                continue
            if revision.id != source.revised_by:
                since = replacements(_claims(source), _claims(revision))
                newest = next((now for then, now in since if then.value == value), None)
                if not newest or newest.value in stated:
                    continue
                new = newest
            yield Finding(
                f"{uses[0].number.written} is from {source.id}, and {revision.id} replaced it with "
                f"{new.shown}: revise {node.id} to use that.",
                about=[node.id, source.id, revision.id],
            )


def _file(index: _Index, chain: Chain, node: Node) -> None:
    for named in node.revises:
        # Revising a revised thought replaces the revision that stood for it.
        for source in (chain.thoughts.get(named), *index.newest(named, 1)):
            if isinstance(source, Node) and source.revised_by == node.id:
                pairs = replacements(_claims(source), _claims(node))
                index.add(source, {old.value: _Replaced(source, old, new) for old, new in pairs})
        index.add(node, {named: node})


def _claims(node: Node) -> str:
    return ". ".join(Thought(node).passages)


def _standing_revision(chain: Chain, node: Node) -> Node | None:
    for _ in range(_MOST_REVISIONS):
        if node.revised_by not in chain.thoughts:
            return node if node.active else None
        node = chain.thoughts[node.revised_by]
    return None


def _relies_on(old: Figure, uses: list[_Use]) -> bool:
    for passage, number in uses:
        before = sentence_before(passage, number.start).lower()
        after = sentence_after(passage, number.end).lower()
        if (
            regex(_CALLED_OLD).search(f"{before} {after}")
            or regex(_DENIED).search(before)
            or regex(_DISOWNED).match(after)
        ):
            return False
    return any((figure := figure_at(*use)) and old.is_used_by(figure) for use in uses)
